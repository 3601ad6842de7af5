import json
import struct
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from io import BytesIO

import olefile
import pytest

from hushfind.analysis.terms import document_terms, fold, query_terms
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.convert.office.number_formats import shown
from hushfind.fetcher.failures import FetchError
from tests.support.needs import shared
from tests.support.office import ODF, docx, open_document, xlsx, zipped


def read(data):
    return convert(SourceFile("https://docs.example/download", "", data)).document


def holds(text, phrase):
    places = {(term, position) for term, position, *_ in document_terms(fold(text))}
    wanted = [(term[0], term[1]) for run in query_terms(fold(phrase)) for term in run]
    starts = (position for term, position in places if term == wanted[0][0])
    return any(all((term, start + at) in places for term, at in wanted) for start in starts)


def test_every_phrase_of_the_real_files_is_found():
    for name, expected in json.loads(shared("documents/expected.json").read_bytes()).items():
        if not name.endswith(".pdf"):
            document = convert(
                SourceFile(f"file:///{name}", "", shared(f"documents/{name}"))
            ).document
            assert document.type == name.rpartition(".")[2]
            assert [p for p in expected["phrases"] if not holds(document.text, p["text"])] == []


def test_two_legacy_word_files_convert_at_once():
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(read, [shared("documents/court-opinion.doc")] * 2)
    assert first == second and "Attorney General of Indiana" in first.text


def test_tracked_changes_read_as_accepted():
    body = (
        '<w:p><w:r><w:t xml:space="preserve">Reply within </w:t></w:r>'
        "<w:del><w:r><w:delText>ten</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>thirty</w:t></w:r></w:ins>"
        '<w:r><w:t xml:space="preserve"> days</w:t></w:r></w:p>'
    )
    assert read(docx(body)).text == "Reply within thirty days"


def test_cells_are_found_however_far_apart_and_in_filtered_rows():
    rows = (
        '<row r="1"><c r="A1" t="inlineStr"><is><t>levy</t></is></c><c s="1"><v>45376</v></c></row>'
        '<row r="5000" hidden="1"><c r="XFD5000" t="str"><f>B2</f><v>rebate</v></c></row>'
        '<row r="1048576"><c r="XFD1048576" s="1"/></row>'
    )
    assert read(xlsx(rows)).text == "Fees\nlevy\t25-Mar-24\n" + "\t" * 16_383 + "rebate"


@pytest.mark.parametrize(
    ("stored", "code", "text"),
    [
        ("0.30000000000000004", "General", "0.3"),
        ("123456789012", "", "123456789012"),
        ("1234567.505", "[$£-809]#,##0.00", "£1,234,567.51"),
        ("-1200", r"#,##0_);[Red]\(#,##0\)", "(1,200)"),
        ("-2.5", '0.0#" days"', "-2.5 days"),
        ("0.175", "0.0%", "17.5%"),
        ("501", "00000", "00501"),
        ("5550123", r"000\-0000", "555-0123"),
        ("2500000", '0.0,,"m"', "2.5m"),
        ("12345", "0.00E+00", "1.23E+04"),
        ("45376", r"[$-809]d\ mmmm\ yyyy;@", "25 March 2024"),
        ("45376.5625", "dd/mm/yy h:mm AM/PM", "25/03/24 1:30 PM"),
        ("1.5", "[h]:mm:ss", "36:00:00"),
        ("1e300", "yyyy", "1e300"),
    ],
)
def test_numbers_read_as_their_cells_show_them(stored, code, text):
    assert shown(stored, code) == text


def test_an_open_spreadsheet_gives_a_line_a_row():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = f"<table:table-row>{cell.format('levy')}{cell.format('a|b')}</table:table-row>"
    document = read(open_document("spreadsheet", f"<table:table>{row}</table:table>"))
    assert (document.type, document.text) == ("ods", "levy\ta|b")


def test_each_slide_is_a_page_even_an_empty_one():
    slides = (
        '<draw:page><draw:frame presentation:class="title"><text:p>Otters</text:p></draw:frame>'
        "<text:p>eat<text:s/><text:span>ur</text:span>chins</text:p></draw:page>"
        "<draw:page/><draw:page><text:p>Kelp</text:p></draw:page>"
    )
    document = read(open_document("presentation", slides))
    assert (document.title, document.text) == ("Otters", "Otters\neat urchins\nKelp")
    assert document.pages == [0, 2, 2]


def test_powerpoint_slides_are_pages_in_the_order_shown():
    document = read(shared("documents/nist-oscal.pptx"))
    assert document.text.split("\n")[document.pages[1]] == "Overview"


def test_properties_give_title_author_and_date():
    document = read(
        rb"{\rtf1\ansi\ansicpg1252{\info{\title D\'e9cret}{\author Ana}{\creatim\yr2024\mo3\dy5}}x}"
    )
    assert (document.title, document.author) == ("Décret", "Ana")
    assert document.published == date(2024, 3, 5)


LOCK = {
    "META-INF/manifest.xml": f'<manifest xmlns="{ODF}:manifest:1.0"><encryption-data/></manifest>'
}
REPEATED = (
    '<table:table><table:table-row table:number-rows-repeated="1000000">'
    '<table:table-cell table:number-columns-repeated="16000"><text:p>x</text:p>'
    "</table:table-cell></table:table-row></table:table>"
)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: open_document("text", "", LOCK), "locked"),
        (lambda: docx("<w:p/>")[:200], "damaged"),
        (lambda: xlsx("<row>"), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(2000), "damaged"),
        (lambda: zipped({"_rels/.rels": bytes(31_000_000), "xl/workbook.xml": ""}), "too-large"),
        (lambda: open_document("spreadsheet", REPEATED), "too-large"),
    ],
)
def test_an_unreadable_file_is_refused_for_good_with_its_reason(make, reason):
    with pytest.raises(FetchError) as caught:
        read(make())
    assert (caught.value.failure.reason, caught.value.failure.retry) == (reason, False)


def test_a_file_of_pictures_alone_is_noted():
    pictures, words = (docx(f"<w:p><w:r>{x}</w:r></w:p>") for x in ("<w:drawing/>", "<w:t>a</w:t>"))
    assert convert(SourceFile("https://docs.example/a", "", pictures)).note.reason == "no-text"
    assert convert(SourceFile("https://docs.example/a", "", words)).note is None


def test_hidden_rows_and_columns_of_a_legacy_workbook_are_read():
    content = (shared("documents") / "uk-finance-survey.xls").read_bytes()
    with olefile.OleFileIO(buffer := BytesIO(content), write_mode=True) as file:
        records, at = bytearray(file.openstream("Workbook").read()), 0
        while at + 4 <= len(records):
            kind, length = struct.unpack_from("<HH", records, at)
            if kind == 0x0208:  # A row.
                records[at + 16] |= 0x20
            elif kind == 0x007D:  # Some columns.
                records[at + 12] |= 0x01
            at += 4 + length
        file.write_stream("Workbook", bytes(records))
        hidden = buffer.getvalue()

    assert hidden != content
    assert read(hidden).text == read(content).text != ""
