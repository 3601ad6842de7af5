"""OCR with the real tesseract, on pictures kept small because it is slow."""

import asyncio
import os
from contextlib import suppress
from io import BytesIO

import psutil
import pytest
from PIL import Image, ImageDraw

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.ocr import tesseract
from hushfind.fetcher.convert.ocr.packs import LanguagePacks, pack_for
from hushfind.fetcher.convert.ocr.program import has_tesseract
from hushfind.fetcher.convert.ocr.reader import OcrReader
from hushfind.fetcher.convert.pdf.reading import convert_pdf
from hushfind.fetcher.failures import FetchError
from hushfind.hub.history.classification import reason
from hushfind.hub.history.comparison import compare
from hushfind.system.processes import ProcessPool
from tests.support.needs import missing, program, shared
from tests.support.pdfs import PdfMaker, pages_with, picture, scanned_pdf

NOTICE = "The licence of the dealer was revoked by the Commission after a public hearing in March."


@pytest.fixture(scope="module")
def pool():
    program("tesseract")
    pool = ProcessPool(1)
    yield pool
    asyncio.run(pool.close())


@pytest.fixture(autouse=True)
def usual_priority(monkeypatch):
    """Or the tests that run beside these would starve them."""
    monkeypatch.setattr(tesseract, "LOW_PRIORITY", os.nice(0))


async def read(pool, data, on_progress=lambda done: None, **options):
    source = SourceFile("https://files.example/scan", "", data, **options)
    return await OcrReader(pool).read(source, on_progress)


def running_tesseracts():
    """Return the arguments of each, which are None once it has ended."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            if child.name() == "tesseract":
                found.append(child.as_dict(["cmdline"])["cmdline"])
    return found


async def test_scanned_pages_are_merged_with_the_text_layer(pool):
    maker, progress = PdfMaker(), []
    maker.add_page("Notice of decision")
    maker.add_page("Exhibit B", picture("licence revoked"))
    maker.add_page("\ue001\ue002\ue003\ue004\ue005", picture("appeal dismissed"))

    conversion = await read(pool, maker.finish(), progress.append)

    document = conversion.document
    phrases = "notice of decision", "licence revoked", "exhibit b", "appeal dismissed"
    assert [pages_with(phrase, document) for phrase in phrases] == [[1], [2], [2], [3]]
    assert document.text.count("Exhibit B") == 1
    assert "\ue001" not in document.text
    assert (document.ocr, conversion.ocr_pages, conversion.note) == (True, 0, None)
    assert progress == [1, 2]


async def test_turned_and_skewed_pages_of_a_tiff_are_read(pool):
    first, *rest = (
        picture(NOTICE).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
        for degrees in (180, 97)
    )
    output = BytesIO()
    first.save(output, "TIFF", save_all=True, append_images=rest)

    document = (await read(pool, output.getvalue())).document

    assert pages_with("the dealer was revoked", document) == [1, 2]


async def test_a_french_scan_is_read_with_the_french_pack_unasked(pool):
    if "fra" not in await tesseract.installed_packs():
        missing("tesseract's French pack")

    conversion = await read(pool, shared("documents/scan-french.pdf"))

    assert "île intérieure" in conversion.document.text
    assert (conversion.document.language, conversion.note) == ("fr", None)


async def test_a_missing_pack_is_named_and_the_scan_is_read_without_it(pool):
    conversion = await read(pool, scanned_pdf(["licence revoked"]), languages=("tlh",))

    assert pages_with("licence revoked", conversion.document) == [1]
    assert conversion.note.reason == "language-pack"
    assert "apt install tesseract-ocr-tlh" in conversion.note.detail


def test_language_tags_pick_packs():
    tags = "fr-CA", "zh-Hans", "zh-Hant-HK", "zh-TW", "ceb"

    assert list(map(pack_for, tags)) == ["fra", "chi_sim", "chi_tra", "chi_tra", "ceb"]


def test_packs_follow_the_text_only_if_the_site_names_no_language():
    free, named = LanguagePacks({"eng", "fra"}, ()), LanguagePacks({"eng", "fra"}, ["en"])
    for packs in free, named:
        packs.adapt("fr")
        packs.adapt("zh")

    assert (free.chosen, named.chosen, named.note) == (["fra", "eng"], ["eng"], None)
    assert "tesseract-ocr-chi-sim" in free.note.detail


async def test_a_page_past_its_deadline_is_ended_and_reported(pool, monkeypatch):
    def shorten_deadline(done):
        monkeypatch.setattr(tesseract, "TIMEOUT_SECONDS", 0)

    monkeypatch.setattr("os.cpu_count", lambda: 1)

    conversion = await read(pool, scanned_pdf(["licence revoked", NOTICE]), shorten_deadline)

    assert pages_with("licence revoked", conversion.document) == [1]
    assert "1 of 2 pages" in conversion.note.detail
    assert running_tesseracts() == []


async def test_cancelling_leaves_no_tesseract_running(pool):
    job = asyncio.create_task(read(pool, scanned_pdf([NOTICE * 10])))
    async with asyncio.timeout(60):
        while not any("stdout" in (arguments or ()) for arguments in running_tesseracts()):
            await asyncio.sleep(0.01)

    job.cancel()
    await asyncio.wait([job])

    assert job.cancelled()
    assert running_tesseracts() == []


async def test_without_the_program_there_is_no_ocr(pool, monkeypatch, tmp_path):
    assert has_tesseract()
    monkeypatch.setenv("PATH", str(tmp_path))

    assert not has_tesseract()
    with pytest.raises(FetchError, match="could not be started"):
        await read(pool, scanned_pdf(["licence revoked"]))


async def test_a_false_text_layer_gives_way_to_what_the_page_shows(pool):
    maker = PdfMaker()
    maker.add_printed(maker.at(40, 700, NOTICE))

    data = maker.finish(copies_as=lambda letter: chr((ord(letter.upper()) - 62) % 26 + 65))

    document = (await read(pool, data)).document
    assert pages_with("the dealer was revoked", document) == [1]
    assert "FRPPLVVLRQ" not in document.text
    assert "FRPPLVVLRQ" in document.clutter[0].lines[0]


async def test_figures_are_read_once_and_the_text_does_not_wait_for_them(pool):
    maker, notice = PdfMaker(), picture("licence revoked")
    table = picture("Zenith Mining 4500\nAcme Trading 1200")
    strips = [table.crop((0, top, 1100, top + 31)) for top in range(0, 248, 31)]
    logo = maker.figure(72, 740, picture("Tribunal").crop((0, 60, 300, 140)))
    text = [maker.at(72, 700 - 14 * row, NOTICE[:80]) for row in range(9)]
    maker.add_printed(logo, *text)
    maker.add_printed(logo, *text, maker.figure(72, 400, notice))
    maker.add_printed(*text, maker.figure(90, 300, notice))
    maker.add_printed(*text, *(maker.figure(72, 400 - 11.16 * n, s) for n, s in enumerate(strips)))

    first = convert_pdf(SourceFile("", "", data := maker.finish()))
    document = (await read(pool, data)).document

    assert (first.ocr_pages, pages_with("the dealer", first.document)) == (2, [1, 2, 3, 4])
    assert pages_with("licence revoked", document) == [2]
    assert pages_with("Zenith Mining 4500", document) == [4]


async def test_each_cell_of_a_ruled_table_in_a_figure_is_read(pool):
    rows = ["Species Quota Season", "Halibut 4200 Spring", "Lingcod 1750 Autumn"]
    table, maker = Image.new("L", (1100, 210), "white"), PdfMaker()
    draw = ImageDraw.Draw(table)
    for number, cell in enumerate(" ".join(rows).split()):
        x, y = 5 + 360 * (number % 3), 12 + 60 * (number // 3)
        draw.rectangle((x, y, x + 360, y + 60), outline="black", width=2)
        draw.text((x + 15, y + 13), cell, "black", font_size=34)
    maker.add_printed(maker.at(72, 700, NOTICE[:80]), maker.figure(72, 400, table))

    document = (await read(pool, maker.finish())).document

    assert set(" ".join(rows).split()) <= set(document.text.split())


async def test_a_page_whose_letters_copy_out_as_spaces_is_read(pool):
    maker = PdfMaker()
    maker.add_printed(maker.at(40, 700, "The licence of the dealer was revoked"))
    maker.add_printed(maker.at(40, 700, "   "))
    data = maker.finish(copies_as=lambda _: " ")

    assert convert_pdf(SourceFile("", "", data)).ocr_pages == 1
    assert pages_with("the dealer was revoked", (await read(pool, data)).document) == [1]


async def test_a_new_stamp_on_a_scan_is_minor(pool):
    old, new = [
        (await read(pool, scanned_pdf(["licence revoked"], f"Downloaded by {name}"))).document
        for name in ("Ada", "Grace")
    ]

    assert pages_with("licence revoked", new) == [1]
    assert reason(compare(old, new))
