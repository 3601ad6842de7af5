"""What a PDF prints beside its sentences stays out of them, and makes no news."""

import textwrap

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.pdf.reading import convert_pdf
from hushfind.hub.analysis.wording import Wording
from hushfind.hub.history.classification import reason
from hushfind.hub.history.comparison import compare
from hushfind.structure.sections import sections
from hushfind.wire.documents import MARGIN_SIGN
from tests.support.needs import shared
from tests.support.pdfs import PdfMaker, holds, pages_with

RULING = [
    "The Commission finds that the dealer failed to keep the records that the Act requires of "
    "every registrant, and that it gave misleading answers to Market Oversight Staff during the "
    "inspection which took place in the spring.",
    "The dealer says that its former auditor was to blame, but it called no witness and offered no "
    "document in support of that claim, although it was twice invited to do so by the panel.",
    "A penalty of 5,000 dollars is imposed under section 58 of the Act, and is payable within "
    "thirty days of the day on which this ruling is served on the dealer or on its counsel.",
    "The registration of the dealer is suspended until the penalty has been paid in full and an "
    "independent monitor has reported that the records are complete and in good order.",
]


def read(data):
    return convert_pdf(SourceFile("https://files.example/a.pdf", "", data)).document


def printed(beside=None, per_page=6, width=60, ruling=RULING, each_line=None):
    """Return the ruling with what `beside` prints on each page, and `each_line` on each line."""
    lines = [line for paragraph in ruling for line in textwrap.wrap(paragraph, width)]
    maker = PdfMaker()
    for page, first in enumerate(range(0, len(lines), per_page), 1):
        parts = []
        for row, line in enumerate(lines[first : first + per_page]):
            y = 690 - 24 * row
            parts += (
                each_line(maker.at, row + 1, y, line) if each_line else [maker.at(100, y, line)]
            )
        maker.add_printed(*parts, *(beside(maker.at, page) if beside else ()))
    return read(maker.finish("Ruling on a dealer"))


def page_of(*lines):
    maker = PdfMaker()
    maker.add_printed(*(maker.at(72, 700 - 14 * row, line) for row, line in enumerate(lines)))
    return read(maker.finish())


def news(old, new):
    return [(hunk.removed, hunk.added) for hunk in compare(old, new) if not hunk.minor]


def is_whole(document):
    return all(holds(document.text, paragraph) for paragraph in RULING)


MARGINS = {
    "head and number": lambda at, page: [at(72, 750, "Ruling 24-7"), at(300, 40, str(page))],
    "numbered head": lambda at, page: [at(72, 750, f"{page + 40} Securities Bulletin")],
    "alternating": lambda at, page: [
        at(72, 750, ("Re Acme", f"Reasons, page {page}")[page % 2 == 0])
    ],
    "changing head": lambda at, page: [at(72, 750, "ABCDE"[page] * 5), at(520, 750, str(page + 9))],
    "foot": lambda at, page: [at(72, 52, "Tribunal des marchés"), at(72, 40, f"Page {page} de 9")],
    "dashes": lambda at, page: [at(300, 40, f"- {page + 6} -")],
    "roman": lambda at, page: [at(300, 40, ("i", "ii", "iii", "iv")[page - 1])],
    "court stamp": lambda at, page: [at(72, 770, f"Case 1:24-cv-7 Page {page} PageID {page + 88}")],
    "watermark": lambda at, page: [at(150, 300, "DRAFT", 90, degrees=45)],
    "pale watermark": lambda at, page: [at(150, 400, "SPECIMEN", 60, grey=0.8)],
}


@pytest.mark.parametrize("beside", MARGINS.values(), ids=MARGINS)
def test_sentences_run_on_past_the_margins_and_new_page_breaks_are_no_news(beside):
    old, new = printed(beside, per_page=5), printed(beside, per_page=4, width=66)
    edited = printed(beside, per_page=4, ruling=[p.replace("5,000", "9,000") for p in RULING])

    assert is_whole(old) and is_whole(new)
    assert sections(old) == sections(new) == []
    assert news(old, new) == []
    ((removed, added),) = news(old, edited)
    assert "5,000" in " ".join(removed) and "9,000" in " ".join(added)


def test_a_head_is_searched_once_and_a_bates_number_on_its_own_page():
    document = printed(lambda at, page: [at(72, 750, "Docket 24-7"), at(480, 30, f"ACME00{page}7")])
    numbered = printed(lambda at, page: [at(480, 30, f"ACME{page + 122:06}")])

    assert pages_with("docket 24-7", document) == [1]
    assert "Docket 24-7" in document.clutter[0].lines
    assert is_whole(numbered) and pages_with("ACME000124", numbered) == [2]


@pytest.mark.parametrize("per_page", [6, 30])
@pytest.mark.parametrize(
    ("stamp", "place"),
    [
        ("Downloaded by {} on {} May 2026", (72, 20, 8, 0)),
        ("Téléchargé par {} le {} mai 2026", (72, 770, 11, 0)),
        ("{}, University Library, 2026-05-0{}", (20, 200, 8, 90)),
        ("Copy of {} 2026-05-0{} 10:15", (590, 700, 8, 270)),
        ("Pobrano: {} 2026-05-0{} 10:15", (72, 20, 7, 0)),
        ("Copy supplied to {} on {} May 2026", (72, 20, 7, 0)),
        ("{} (192.0.2.{})", (72, 20, 7, 0)),
        ("{} - Abruf vom 0{}.05.2026", (72, 20, 7, 0)),
    ],
)
def test_a_new_download_stamp_is_minor(stamp, place, per_page):
    x, y, *setting = place
    old, new = (
        printed(lambda at, _, who=who: [at(x, y, stamp.format(*who), *setting)], per_page)
        for who in (("Ada", 3), ("Grace", 4))
    )

    assert is_whole(new) and pages_with("grace", new) == [1]
    assert reason(compare(old, new)) == "A running head, page number or stamp"


def test_other_small_print_at_the_foot_of_a_single_page_is_news():
    old, new = (
        printed(lambda at, _, day=day: [at(72, 20, f"In force from {day} May 2026", 7)], 30)
        for day in (3, 4)
    )

    assert news(old, new)


LINE_NUMBERS = {
    "pleading": lambda at, row, y, line: [at(60, y, str(row)), at(100, y, line)],
    "after its line": lambda at, row, y, line: [at(100, y, line), at(60, y, str(row))],
    "on the right": lambda at, row, y, line: [at(100, y, line), at(560, y, str(row), 8)],
}


@pytest.mark.parametrize("each_line", LINE_NUMBERS.values(), ids=LINE_NUMBERS)
def test_line_numbers_stay_out_of_the_sentences(each_line):
    document = printed(each_line=each_line)

    assert is_whole(document)
    assert document.clutter[0].lines[0] == "1 2 3 4 5 6"
    assert news(document, printed(each_line=each_line, per_page=8, width=66)) == []


def test_so_do_those_of_ruled_paper_and_those_of_every_fifth_line():
    def every_fifth(at, row, y, line):
        return [at(100, y, line), *[at(540, y, str(row))] * (row % 5 == 0)]

    ruled = printed(lambda at, _: [at(60, 714 - 24 * row, str(row)) for row in range(1, 29)])

    assert is_whole(ruled) and "27" not in ruled.text
    assert is_whole(printed(per_page=25, width=40, each_line=every_fifth))


def test_numbered_rows_and_paragraphs_keep_their_numbers():
    rows = page_of(*(f"{n} Acme Trading Company number {n * 37}" for n in range(1, 26)))
    lines = [line for n in range(1, 9) for line in (f"{n} The dealer shall keep all", "its books.")]

    assert "\n7 Acme" in rows.text and not rows.clutter
    assert "7 The dealer" in page_of(*lines).text


def test_headings_that_keep_step_with_the_pages_are_text():
    document = printed(lambda at, page: [at(72, 750, f"Article {page}")])

    assert all(f"Article {page}" in document.text for page in (1, 2, 3))
    assert MARGIN_SIGN not in document.text and not document.clutter


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("under section 58^4^ of the Act", "section 58 of the Act"),
        ("a fine of $1,000.^12^ It is due", "1,000 It is due"),
        ("the dealer^3,4^ appealed in 2019^5^.", "the dealer appealed in 2019"),
        ("the dealer^a^ appealed", "the dealer appealed"),
        ("under article 41^b^ of the code", "article 41 of the code"),
        ("clause 9(2)^iv^ applies,^c^ he said", "9(2) applies he said"),
        ("a term of 10^7^ years", "a term of 10 years"),
        ("on the 2^nd^ day", "the 2nd day"),
    ],
)
def test_a_phrase_matches_across_a_raised_mark(line, phrase):
    document = page_of(line, "^a^ See the order.", "^7^ The least.")

    assert pages_with(phrase, document) == [1]


def test_a_mark_is_still_shown():
    assert page_of("under section 58^4^ of the Act").text == "under section 58 ⁴ of the Act"


def test_a_footnote_stays_on_its_page_but_out_of_the_sentence_that_runs_past_it():
    def noted(on_page, per_page, note="^1^ See the order of 3 May."):
        ruling = [paragraph.replace("blame,", "blame,^1^") for paragraph in RULING]
        return printed(
            lambda at, page: [at(100, 90, note, 9)] * (page == on_page), per_page, 60, ruling
        )

    document = noted(1, 6)

    assert is_whole(document) and pages_with("the order of 3 May", document) == [1]
    assert news(document, noted(2, 3)) == []
    assert news(document, noted(1, 6, "^1^ See the order of 4 May."))


def test_a_word_that_is_broken_at_the_end_of_a_page_is_found():
    broken = printed(ruling=["The dealer was sus-", "pended for a year."], per_page=1)

    assert pages_with("was suspended", broken) == [1]
    assert news(broken, printed(ruling=["The dealer was suspended for a year."])) == []


def test_a_number_that_comes_to_open_a_line_is_no_news():
    first, last = "1. The dealer is registered.", "3. The appeal is dismissed."
    old = page_of(first, "2. It breached subsection (2) (a) of section 7.", last)
    new = page_of(first, "2. It breached subsection (2)", "(a) of section 7.", last)

    assert news(old, new) == news(new, old) == []


def test_a_pdf_with_a_running_head_is_a_copy_of_its_page():
    document = printed(lambda at, page: [at(72, 750, "Market Tribunal"), at(300, 40, str(page))])

    ours = Wording.of("", document.text.split("\n"), document.pages)
    assert ours.says_the_same(Wording.of("", RULING, []))


def test_real_heads_and_footnotes_are_passed_over():
    opinion = read(shared("documents/supreme-court-opinion.pdf"))
    register = read(shared("documents/federal-register-three-column.pdf"))

    assert holds(opinion.text, "the States' authority to control their waters")
    assert opinion.text.count("Cite as: 569") == 1
    assert holds(register.text, "the FAA also proposes to require")
