"""The structure of Office files, CSV, PDF and plain text, and the edits that only it shows."""

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.convert.pdf.paragraphs import paragraphs
from hushfind.structure.digest import digest
from tests.support.needs import shared
from tests.support.office import ODF, docx, open_document, pptx, xlsx
from tests.support.pdfs import PdfMaker, text_pdf

HEAD, ROW, MOVED = ("Firm", "Fee", "Rebate"), ("Acme", "500", ""), ("Acme", "", "500")
OLD, NEW = "https://docs.example/2024", "https://docs.example/2025"


def read(data, name="download"):
    return convert(SourceFile(f"https://docs.example/{name}", "", data)).document


def each(template, values):
    return "".join(template.replace("@", value) for value in values)


def grid(row_template, cell_template, row):
    return each(row_template, (each(cell_template, cells) for cells in (HEAD, row)))


def lines(document):
    return document.text.split("\n")


def struck_text(document):
    return [lines(document)[span.line][span.start : span.end] for span in document.struck]


def paragraph(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"


# Each of these makes a file of one table, the sentence "No fee." and a link named "Guide".


def word(row, struck, link):
    cell = f"<w:tc>{paragraph('@')}</w:tc>"
    return read(
        docx(
            f"<w:tbl>{grid('<w:tr>@</w:tr>', cell, row)}</w:tbl>"
            f"<w:p><w:r><w:rPr>{'<w:strike/>' * struck}</w:rPr><w:t>No fee.</w:t></w:r></w:p>"
            f"<w:p><w:fldSimple w:instr='HYPERLINK \"{link}\"'><w:r><w:t>Guide</w:t></w:r>"
            "</w:fldSimple></w:p>"
        )
    )


def rtf(row, struck, link):
    table = grid(r"\trowd\cellx1\cellx2\cellx3\intbl @\row ", r"@\cell ", row)
    sentence = rf"\pard{{\strike{int(struck)} No fee.}}\par"
    field = rf'{{\field{{\*\fldinst HYPERLINK "{link}"}}{{\fldrslt Guide}}}}'
    return read(rf"{{\rtf1\ansi {table}{sentence}{field}\par}}".encode())


def open_document_body(row, struck, link):
    cell = "<table:table-cell><text:p>@</text:p></table:table-cell>"
    return (
        f"<table:table>{grid('<table:table-row>@</table:table-row>', cell, row)}</table:table>"
        f'<text:p><text:span text:style-name="{"struck" * struck}">No fee.</text:span></text:p>'
        f'<text:p><text:a xlink:href="{link}">Guide</text:a></text:p>'
    )


def odt(*content):
    return read(open_document("text", open_document_body(*content)))


def odp(*content):
    slide = f"<draw:page>{open_document_body(*content)}</draw:page>"
    return read(open_document("presentation", slide))


def ods(*content):
    table, rest = open_document_body(*content).split("</table:table>")
    row = f"<table:table-row><table:table-cell>{rest}</table:table-cell></table:table-row>"
    return read(open_document("spreadsheet", f"{table}{row}</table:table>"))


def excel(row, struck, link):
    def cell(name, text, style=0):
        return f'<c r="{name}" s="{style}" t="str"><v>{text}</v></c>' if text else ""

    rows = [
        "".join(map(cell, ("B1", "C1", "D1"), HEAD)),
        "".join(map(cell, ("B2", "C2", "D2"), row)),
        cell("B3", "No fee.", 2 * struck) + cell("C3", "Guide"),
    ]
    links = '<hyperlinks><hyperlink ref="C3" r:id="hyperlink"/></hyperlinks>'
    return read(xlsx(each("<row>@</row>", rows), links, link))


def powerpoint(row, struck, link):
    table = grid("<a:tr>@</a:tr>", "<a:tc><a:p><a:r><a:t>@</a:t></a:r></a:p></a:tc>", row)
    shapes = (
        f"<a:tbl>{table}</a:tbl><p:sp><p:txBody><a:p>"
        f'<a:r><a:rPr strike="{"sng" if struck else "no"}Strike"/><a:t>No fee.</a:t></a:r>'
        '<a:r><a:rPr><a:hlinkClick r:id="hyperlink"/></a:rPr><a:t> Guide</a:t></a:r>'
        "</a:p></p:txBody></p:sp>"
    )
    return read(pptx(shapes, link))


def pdf(row, struck, link):
    strike = "<</Subtype/StrikeOut/QuadPoints[40 772 83 772 40 759 83 759]/Rect[40 759 83 772]>>"
    maker = PdfMaker()
    maker.add_page(
        "Fees\nNo fee. Or less.\nGuide",
        annotations=f"<</Subtype/Link/Rect[40 745 71 758]/A<</S/URI/URI({link})>>>>"
        + strike * struck,
    )
    return read(maker.finish())


def typed(name, separator):
    return lambda row, *_: read("\n".join(map(separator.join, (HEAD, row))).encode(), name)


OFFICE = [word, rtf, odt, odp, ods, excel, powerpoint]
TYPED = [typed("a.csv", ","), typed("a.tsv", "\t"), typed("a.txt", "\t"), typed("a.txt", " | ")]


@pytest.mark.parametrize("make", OFFICE + TYPED)
def test_a_value_that_moves_to_another_column_makes_another_document(make):
    old, new = make(ROW, False, OLD), make(MOVED, False, OLD)

    for document, row in ((old, ROW), (new, MOVED)):
        (table,) = document.tables
        assert (document.structured, table.header_rows) == (True, 1)
        assert lines(document)[table.first :][:2] == ["\t".join(HEAD), "\t".join(row)]
    assert digest(old) != digest(new)


@pytest.mark.parametrize("make", [*OFFICE, pdf])
def test_a_struck_sentence_makes_another_document(make):
    old, new = make(ROW, False, OLD), make(ROW, True, OLD)

    assert (struck_text(old), struck_text(new)) == ([], ["No fee."])
    assert old.text == new.text and digest(old) != digest(new)


@pytest.mark.parametrize("make", [*OFFICE, pdf])
def test_a_link_that_leads_elsewhere_makes_another_document(make):
    old, new = make(ROW, False, OLD), make(ROW, False, NEW)

    (link,) = new.links
    assert (link.text, link.target) == ("Guide", NEW) and "Guide" in lines(new)[link.line]
    assert old.text == new.text and digest(old) != digest(new)


def test_word_headings_and_provisions_have_the_numbers_that_a_reader_sees():
    forms = [("decimal", "Article %1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for level, (form, text) in enumerate(forms)
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    number = '<w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr>'.format
    body = (
        paragraph("Fees", number(0) + '<w:outlineLvl w:val="0"/>')
        + paragraph("Pay", number(1))
        + each(paragraph("@", number(2)), ["in May", "in cash"])
        + paragraph("Notes", '<w:outlineLvl w:val="1"/>')
    )

    document = read(docx(body, numbering=numbering))

    assert lines(document) == ["Article 1 Fees", "1.1 Pay", "(a) in May", "(b) in cash", "Notes"]
    assert [(heading.line, heading.level) for heading in document.headings] == [(0, 1), (4, 2)]
    assert [(x.items, x.end, x.ordered) for x in document.lists] == [
        ([1], 4, True),
        ([2, 3], 4, True),
    ]


MASTER_PAGE = (
    f'<a xmlns="{ODF}:office:1.0"><master-styles><master-page><footer><p>Draft</p></footer>'
    "</master-page></master-styles></a>"
)


@pytest.mark.parametrize(
    ("data", "is_margin"),
    [
        (docx(paragraph("Fees"), header=paragraph("Draft")), True),
        (docx(paragraph("Fees"), comments=paragraph("Draft")), False),
        (open_document("text", "<text:p>Fees</text:p>", {"styles.xml": MASTER_PAGE}), True),
        (rb"{\rtf1{\footerr {\b Draft}\par}Fees{\b0\deleted\revauthdel1 {due}}\par}", True),
        (rb"{\rtf1 Fees{\*\annotation Draft}\par}", False),
        (xlsx("", "<headerFooter><oddHeader>&amp;CDraft</oddHeader></headerFooter>"), True),
    ],
    ids=range(6),
)
def test_headers_footers_and_comments_are_kept_out_of_the_text(data, is_margin):
    document = read(data)

    assert document.text == "Fees"
    assert [(part.lines, part.navigation) for part in document.clutter] == [(["Draft"], is_margin)]


def test_a_slide_has_a_heading_and_lists():
    shape = "<p:sp><p:nvSpPr><p:nvPr><p:ph {}/></p:nvPr></p:nvSpPr><p:txBody>{}</p:txBody></p:sp>"
    plain = "<a:p><a:r><a:t>@</a:t></a:r></a:p>"
    step = plain.replace("<a:r>", '<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR"/></a:pPr><a:r>')
    body = each(plain, ["Pay"]) + each(step, ["Sign", "Send"]) + each(plain, ["Wait"])

    document = read(
        pptx(shape.format('type="title"', each(plain, ["Fees"])) + shape.format("", body))
    )

    assert [heading.line for heading in document.headings] == [0]
    assert [(x.items, x.end, x.ordered, x.markers) for x in document.lists] == [
        ([1, 4], 5, False, []),
        ([2, 3], 4, True, ["a)", "b)"]),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "Fees\n\nFirm,Fee,Rebate\nAcme,500\nBolt,,7",
        "Fees;;\n;;\nFirm;Fee;Rebate\n;;\nAcme;500;\nBolt;;7\n;;",
        ",Fees\n,Firm,Fee,Rebate,,\n,Acme,500,,,\n,Bolt,,7,,",
        "Fees\nExported:\t3 May\nFirm\tFee\tRebate\nAcme\t500\t\nBolt\t\t7",
    ],
)
def test_the_header_is_found_below_titles_and_empty_rows(saved):
    document = read(saved.encode(), "a.csv")

    table = document.tables[-1]
    assert (document.title, table.header_rows) == ("Fees", 1)
    assert lines(document)[table.first : table.end] == [
        "Firm\tFee\tRebate",
        "Acme\t500\t",
        "Bolt\t\t7",
    ]


def test_a_legacy_workbook_has_its_header_below_its_title():
    document = read(shared("documents/uk-finance-survey.xls"))

    assert lines(document)[document.tables[-1].first].startswith("Type of Finance\t2009\t2010")


def test_plain_text_keeps_its_structure_without_its_blank_lines():
    document = read(b"Fees\n\n| a | b |\n|---|---|\n|   | 2 |\n\n- one\n  more\n- two\n", "a.txt")

    assert lines(document) == ["Fees", "a\tb", "\t2", "- one", "more", "- two"]
    assert [(table.first, table.end) for table in document.tables] == [(1, 3)]
    assert [(each.items, each.end) for each in document.lists] == [([3, 5], 6)]


def test_a_strike_over_two_printed_lines_is_one_span_of_their_paragraph():
    quads = "70.8 786 114 786 70.8 773 114 773 40 772 83 772 40 759 83 759"
    strike = f"<</Subtype/StrikeOut/QuadPoints[{quads}]/Rect[40 759 114 786]>>"
    maker = PdfMaker()
    maker.add_page("Cover")
    maker.add_page("Fees are due\nin May. Pay soon.", annotations=strike)

    assert struck_text(read(maker.finish())) == ["are due in May."]


def test_bookmarks_give_headings_their_levels_and_lines():
    page = (
        "Fees that are owed by dealers and by their\nAgents\n"
        "Every dealer shall pay the fee that is set for the\nLate Payment\nvat is added."
    )
    outline = [("Fees that are owed by dealers and by their agents", 0, [("Late payment", 0)])]

    document = read(text_pdf([page], outline=outline))

    assert [(lines(document)[each.line], each.level) for each in document.headings] == [
        ("Fees that are owed by dealers and by their Agents", 1),
        ("Late Payment", 2),
    ]


@pytest.mark.parametrize(
    ("ending", "following", "count"),
    [
        *(("transactions", start, 2) for start in ("7 Every person", "9.6 (1) Every", "§ 12 Fees")),
        *(("transactions", start, 2) for start in ("Article 6", "Sec. 3. Fees", "(1.1) Every")),
        *(("received", rest, 1) for rest in ("12 March 2024", "30 days later", "Article 6 of it")),
        ("under", "Article 6 Paragraph 2", 1),
    ],
)
def test_a_numbered_provision_of_a_pdf_starts_a_line(ending, following, count):
    assert len(paragraphs(f"Duty to report large and suspicious {ending}\n{following}")) == count


def test_a_merged_cell_heads_every_row_that_it_covers():
    cell = '<c t="str"><v>@</v></c>'
    rows = each("<row>@</row>", (each(cell, row) for row in (HEAD, ROW, ("", "7"))))
    merges = each('<mergeCell ref="@"/>', ["A2:A3", "A3:B3", "A8:B9"])  # One sound, two not.
    first, more = (
        f"<w:tcPr><w:vMerge w:val='{kind}'/></w:tcPr>" for kind in ("restart", "continue")
    )
    cells = [
        map(paragraph, HEAD),
        [first + paragraph("Acme"), paragraph("500")],
        [more, paragraph("7")],
    ]
    table = each("<w:tr>@</w:tr>", (each("<w:tc>@</w:tc>", row) for row in cells))

    for data in (xlsx(rows, merges), docx(f"<w:tbl>{table}</w:tbl>")):
        document = read(data)
        assert document.tables[0].cells(lines(document))[2] == ["Acme", "7", ""]
