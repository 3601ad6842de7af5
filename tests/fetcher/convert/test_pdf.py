"""A PDF's text layer, its metadata, and which of its pages are left to OCR."""

import json
import random
import subprocess
import sys
from datetime import date
from io import BytesIO

import pytest
from PIL import Image
from pypdfium2 import PdfDocument, PdfMatrix

from hushfind.analysis.terms import LINE_END_HYPHEN
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.pdf import draft
from hushfind.fetcher.convert.pdf.garbling import is_garbled
from hushfind.fetcher.convert.pdf.paragraphs import paragraphs
from hushfind.fetcher.convert.pdf.reading import convert_pdf
from hushfind.fetcher.failures import FetchError
from hushfind.language import guess_language
from tests.support.needs import shared
from tests.support.pdfs import PdfMaker, pages_with, scanned_pdf, text_pdf


def convert(data, **options):
    return convert_pdf(
        SourceFile("https://files.example/a.pdf", "application/pdf", data, **options)
    )


def refusal(data):
    with pytest.raises(FetchError) as caught:
        convert(data)
    assert not caught.value.failure.retry
    return caught.value.failure


def test_every_phrase_of_the_sample_text_pdfs_is_on_its_page():
    samples = json.loads(shared("documents/expected.json").read_text())
    for name, sample in samples.items():
        if not name.endswith(".pdf") or "unreadable" in sample:
            continue
        conversion = convert(shared("documents") / name)

        assert len(conversion.document.pages) == sample["page_count"], name
        assert (conversion.ocr_pages == sample["page_count"]) == sample["needs_ocr"], name
        for phrase in [] if sample["needs_ocr"] else sample["phrases"]:
            assert set(phrase["pages"]) <= set(pages_with(phrase["text"], conversion.document))


def test_empty_pages_keep_their_numbers():
    conversion = convert(text_pdf(["", "Otters", "", "", "Urchins", ""]))

    assert len(conversion.document.pages) == 6
    assert pages_with("otters", conversion.document) == [2]
    assert pages_with("urchins", conversion.document) == [5]
    assert conversion.ocr_pages == 0


@pytest.mark.parametrize(
    ("printed", "typed"),
    [
        ("a certi\ufb01cate", "certificate"),
        ("the prospec-\ntus says", "the prospectus says"),
        ("a broker-\ndealer", "broker-dealer"),
        ("Rule 45-\n106", "45-106"),
        ("金融庁に登録されている暗号\n資産交換業", "暗号資産"),
    ],
)
def test_words_are_found_as_people_type_them(printed, typed):
    assert pages_with(typed, convert(text_pdf([printed])).document) == [1]


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (
            "Fees\r\nA fee is due\r\neach year.\r\nIt rises.",
            "Fees|A fee is due each year.|It rises.",
        ),
        (
            "Every dealer shall file a report with the\nCommission.",
            "Every dealer shall file a report with the Commission.",
        ),
        ("Send us\na) a form\nb) a fee", "Send us|a) a form|b) a fee"),
        ("pre\u00ad \r\nvent", f"pre{LINE_END_HYPHEN}vent"),
        ("Total -\nNet 4", "Total -|Net 4"),
        ("등록된 가상자산 사업자는 매년\n보고한다", "등록된 가상자산 사업자는 매년|보고한다"),
    ],
)
def test_lines_become_paragraphs(printed, expected):
    assert paragraphs(printed) == expected.split("|")


def test_metadata_and_bookmarks_are_kept():
    pages = ["Preface", "Running head\n2.1 Annual fees\nThey are due in May."]
    outline = [("Not in the text", 0), ("Annual Fees", 1)]

    document = convert(text_pdf(pages, "Fee rules", outline)).document

    assert (document.title, document.author, document.type) == ("Fee rules", "Ada Clerk", "pdf")
    assert document.published == date(2024, 2, 29)
    assert [document.text.split("\n")[h.line] for h in document.headings] == ["2.1 Annual fees"]


def test_a_junk_title_gives_way_to_the_link_and_then_to_the_headline():
    data = text_pdf(["Fee rules"], title="Microsoft Word - final2.doc")

    assert convert(data, link_text="Schedule of fees").document.title == "Schedule of fees"
    assert convert(data).document.title == "Fee rules"


def test_the_headline_is_the_largest_type():
    document = convert(shared("documents/cdc-report-two-column.pdf")).document

    assert document.title == "Coronary Heart Disease and Stroke Deaths — United States, 2006"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The fee is due in May, and shall be paid to the clerk.", "en"),
        ("Les frais sont dus au greffe dans le mois qui suit la demande.", "fr"),
        ("Die Gebühr ist mit dem Antrag fällig und wird nicht erstattet.", "de"),
        ("Alabama 18,870 Alaska 209", None),
    ],
)
def test_the_language_is_told_from_the_text(text, language):
    assert guess_language(text) == language


def test_a_stamped_scan_needs_ocr_but_one_with_a_hidden_text_layer_does_not():
    assert convert(scanned_pdf(["licence revoked"], stamp="Page 1")).ocr_pages == 1
    assert convert(scanned_pdf(["licence revoked"], "licence revoked", hidden=True)).ocr_pages == 0


@pytest.mark.parametrize(("scale", "ocr_pages"), [(1, 1), (0.1, 0)])
def test_a_picture_inside_a_form_counts_at_the_size_it_is_shown(scale, ocr_pages):
    output = BytesIO()
    with PdfDocument(scanned_pdf(["licence revoked"])) as scan, PdfDocument.new() as pdf:
        form = scan.page_as_xobject(0, pdf).as_pageobject()
        form.transform(PdfMatrix().scale(scale, scale))
        page = pdf.new_page(*scan.get_page_size(0))
        page.insert_obj(form)
        page.gen_content()
        pdf.save(output)

    assert convert(output.getvalue()).ocr_pages == ocr_pages


def test_a_text_layer_of_font_codes_needs_ocr():
    assert convert(text_pdf(["\ue001\ue002\ue003 \ue004\ue005\ue006", "Sound"])).ocr_pages == 1
    assert is_garbled("7KH\x03IHH\x03LV\x03GXH\x03LQ\x030D\\")
    assert is_garbled("!\"#$%&#'()#*+,#$-%.")
    assert not is_garbled("Fees .......... $(1,200) $(300) 12% ******** ________")


def test_the_screenshot_is_a_small_webp_of_the_first_page():
    screenshot = convert(text_pdf(["Fees are due in May.\n" * 50, ""])).screenshot

    with Image.open(BytesIO(screenshot)) as image:
        assert (image.format, image.width) == ("WEBP", 480)
        assert image.convert("L").getextrema()[0] < 128
    assert len(screenshot) < 15_000


@pytest.mark.parametrize("box", [b"[0 0 14400 1]", b"[0 0 1 14400]", b"[0 0 0000 00]"])
def test_a_page_of_any_shape_is_taken(box):
    data = text_pdf(["First", "Second"]).replace(b"[0 0 612 792]", box, 1)

    assert pages_with("second", convert(data).document) == [2]


def test_a_locked_pdf_is_refused_as_locked():
    assert refusal(shared("documents/user-password.pdf")).reason == "locked"


@pytest.mark.parametrize("data", [b"", b"<html>Sign in</html>", text_pdf(["Fees"])[:150]])
def test_a_damaged_pdf_is_refused_as_damaged(data):
    assert refusal(data).reason == "damaged"


def test_a_damaged_pdf_is_not_mistaken_for_the_locked_one_before_it():
    refusal(shared("documents/user-password.pdf"))

    assert refusal(text_pdf([])).reason == "damaged"


def test_a_broken_page_costs_only_itself():
    conversion = convert(text_pdf(["One", "Two"]).replace(b"/Count 2", b"/Count 3"))

    assert pages_with("two", conversion.document) == [2]
    assert conversion.note.detail.startswith("1 of its 3 pages")


def test_too_many_pages_are_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(draft, "MAX_PAGES", 2)

    failure = refusal(text_pdf(["a", "b", "c"]))

    assert (failure.reason, "over 2 pages" in failure.detail) == ("too-large", True)


PEAK_OF_CONVERSION = """
import re, sys
from pathlib import Path
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.pdf.reading import convert_pdf
document = convert_pdf(SourceFile("", "", Path(sys.argv[1]))).document
print(len(document.pages), re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads its peak memory from /proc")
def test_2000_pages_and_200_megabytes_pass_in_less_memory_than_the_file_takes(tmp_path):
    noise = Image.frombytes("L", (500, 200), random.Random(1).randbytes(100_000))
    maker, path = PdfMaker(compression=0), tmp_path / "large.pdf"
    for number in range(2000):
        maker.add_page(f"Page {number}", noise)
    size = path.write_bytes(maker.finish())

    output = subprocess.check_output([sys.executable, "-c", PEAK_OF_CONVERSION, path])
    path.unlink()

    pages, peak_kilobytes = map(int, output.split())
    assert (pages, size > 200e6) == (2000, True)
    assert peak_kilobytes < 150_000
