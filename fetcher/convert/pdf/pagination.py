"""Printed pages to one text, in which a sentence runs on from a page to the next.

What was printed between its halves stays on its page, but moves to the end of a sentence. Only
page numbers, line numbers and the repeats of a running head are left out of search.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from hushfind.analysis.terms import LINE_END_HYPHEN
from hushfind.fetcher.convert.pdf.footnotes import Edit, find_notes
from hushfind.fetcher.convert.pdf.line_numbers import LineNumbers
from hushfind.fetcher.convert.pdf.margins import PAGE_NUMBER, is_stamp, running_lines
from hushfind.fetcher.convert.pdf.paragraphs import paragraphs
from hushfind.fetcher.convert.pdf.sheet import Part, Sheet
from hushfind.wire.documents import MARGIN_SIGN, Link, Struck

_Mark = TypeVar("_Mark", Link, Struck)

_SENTENCE_END = re.compile(r"""[.!?:;。]["”’)»]*(?: [⁰-⁹¹²³]+)?$""")
_BROKEN_WORD = re.compile(r"(?<=\w)[-\u00ad\u2010]{1,2}$")
_RULE = re.compile(r"[-_—–─]{3,}")
_DIGIT = re.compile(r"\d")
_COUNTER = re.compile(r"\b[1-9]\d{0,3}\b")  # Longer numbers are cited, as Bates numbers are.


@dataclass
class Pagination:
    """The lines of a document, and what `Document` has to say of them."""

    lines: list[str] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    notes: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    struck: list[Struck] = field(default_factory=list)
    unsearched: list[str] = field(default_factory=list)

    def add(self, part: Part, start: int, end: int) -> None:
        """Append a range of a part's lines."""
        shift = len(self.lines) - start
        self.lines += part.lines[start:end]
        self.links += _shifted(part.links, range(start, end), shift)
        self.struck += _shifted(part.struck, range(start, end), shift)


@dataclass
class _Page:
    body: Part
    notes: list[Part]
    margins: list[str]


def paginate(sheets: list[Sheet], headings: dict[int, list[str]]) -> Pagination:
    result = Pagination()
    pages = list(_divided(sheets, headings, result.unsearched))
    for page, following in pairwise(pages):
        _mend_word(page.body, following.body)
    notes: list[Part] = []
    margins: list[str] = []
    for index, page in enumerate(pages):
        result.pages.append(len(result.lines))
        body, notes, margins = page.body, notes + page.notes, margins + page.margins
        before = pages[index - 1].body.lines[-1:] if index else []
        after = [line for each in pages[index + 1 : index + 2] for line in each.body.lines[:1]]
        pause = _pause(["".join(before), *body.lines, "".join(after)])
        result.add(body, 0, pause or 0)
        if pause is not None:
            for note in notes:
                result.notes += range(len(result.lines), len(result.lines) + len(note.lines))
                result.add(note, 0, len(note.lines))
            result.lines += [MARGIN_SIGN + line for line in margins]
            notes, margins = [], []
        result.add(body, pause or 0, len(body.lines))
        if len(result.lines) == result.pages[-1]:
            result.lines.append("")  # So that no two pages start together.
        result.links += [] if body.lines else _shifted(body.links, range(1), len(result.lines) - 1)
    result.links.sort(key=lambda link: link.line)
    return result


def _divided(
    sheets: list[Sheet], headings: dict[int, list[str]], unsearched: list[str]
) -> Iterator[_Page]:
    """Divide each page into its text, its notes and its margins."""
    proven = {
        (round(each.x), each.step): each
        for sheet in sheets
        if (each := sheet.line_numbers) and each.is_sure
    }
    seen, note_goes_on = set[str](), False
    running = running_lines([sheet.edges for sheet in sheets])
    for index, (sheet, heads) in enumerate(zip(sheets, running, strict=True)):
        aside = sorted({*heads, *sheet.overprints}, key=lambda line: line.start)
        numbers = _number_cuts(sheet.line_numbers, list(proven.values()))
        cuts = sheet.cuts(aside) + numbers
        gone = {(cut.start, cut.end) for cut in cuts}
        rest = [line for line in sheet.lines if (line.start, line.end) not in gone]
        noted = list(find_notes(rest, sheet.marks, note_goes_on))
        above = rest[: rest.index(noted[0])][-1:] if noted else []
        rules = [line for line in above if _RULE.fullmatch(line.text)]
        cuts += sheet.cuts(rules)
        note_goes_on = bool(noted) and not _SENTENCE_END.search(noted[-1].text)
        notes = [sheet.part(cuts + sheet.cuts(noted, keep=True), is_main=False)] if noted else []
        body = sheet.part(cuts + sheet.cuts(noted), headings.get(index, []))
        margins: list[str] = []
        stamps = [text for text in sheet.additions if is_stamp(text) and _DIGIT.search(text)]
        for text in [text for line in aside for text in paragraphs(line.text)] + stamps:
            wording = _COUNTER.sub("", text).strip()
            is_new = wording not in seen and not PAGE_NUMBER.fullmatch(text)
            (margins if is_new else unsearched).append(text)
            seen.add(wording)
        if numbers:
            unsearched.append(" ".join(sheet.text[start:end].strip() for start, end, _ in numbers))
        unsearched += [*sheet.unsearched, *(line.text for line in rules)]
        added = [text for text in sheet.additions if text not in stamps]
        yield _Page(body, [*notes, Part(added, [], [])], margins)


def _number_cuts(numbers: LineNumbers | None, proven: list[LineNumbers]) -> list[Edit]:
    return numbers.cuts if numbers and any(map(numbers.is_like, proven)) else []


def _shifted(marks: list[_Mark], lines: range, shift: int) -> list[_Mark]:
    return [m.model_copy(update={"line": m.line + shift}) for m in marks if m.line in lines]


def _mend_word(page: Part, following: Part) -> None:
    """Move the rest of a word that a page's end broke up to its beginning."""
    if not (page.lines and following.lines and following.lines[0][0].islower()):
        return
    word, _, rest = following.lines[0].partition(" ")
    if not (hyphen := _BROKEN_WORD.search(page.lines[-1][-3:])):
        return
    if any(span.line == 0 for span in following.struck):
        return
    page.lines[-1] = page.lines[-1][: -len(hyphen[0])] + LINE_END_HYPHEN + word
    following.lines[0] = rest


def _pause(lines: list[str]) -> int | None:
    """Return the last place on a page where other lines can stand without parting a sentence.

    The first and last of the lines are those of the pages around.
    """
    places = [at for at in range(len(lines) - 2, -1, -1) if not lines[at + 1][:1].islower()]
    for at in places:
        last, following = lines[at], lines[at + 1]
        if not (last and following) or (
            _SENTENCE_END.search(last[-12:]) and following[0].isalpha()
        ):
            return at
    return next(iter(places), None)
