"""Printed lines to paragraphs, judged by their text alone.

A wrong guess costs a line break too many or too few, never a word.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from hushfind.analysis.terms import LINE_END_HYPHEN, fold, is_unspaced
from hushfind.fetcher.convert.pdf.layer import PDFIUM_HYPHEN

MIN_FULL_LINE_LENGTH = 30
MIN_FULL_UNSPACED_LENGTH = 10
MAX_HEADING_LINES = 4
MAX_LINKING_WORD_LENGTH = 5  # A line that ends in "of" or "under" goes on, even with a number.

_HYPHENS = "-\u00ad\u2010" + PDFIUM_HYPHEN
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\uffff]")
_LIST_MARKER = re.compile(
    r"[•▪◦●■–—*\uf0b7-] |\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)] |\((?:\w{1,3}\.\d+|[A-Z])\) "
)
# A number, perhaps after a word such as "Article", and then the start of a sentence. Not a date.
_PROVISION = re.compile(
    r"(?:§ ?|[^\W\d_]+\.? )?(?:\d{1,3}[a-zA-Z]?(?:[.-]\d+)*|[IVXL]+\b)[.:]?"
    r"(?:$| ?[-–—] | ?\(1\) | (?!\w+,? \d{4})(?P<initial>[^\W\d_]))"
)
_UNSPACED_PROVISION = re.compile(r"第[\d〇零一二三四五六七八九十百千]+[条條章节節編编](?:\s|$)")
# Making paragraphs may add, drop or merge these and spaces. All other characters last.
_PASSING = (
    rf"{_HYPHENS}\x00-\x1f\x7f-\xa0\u0300-\u036f\u1680\u2000-\u200a\u2028\u2029\u202f\u205f"
    r"\u3000\u3099\u309a\uffff"
)
_PASSING_CHARACTER = re.compile(f"[{_PASSING}]")
_LASTING = re.compile(f"[^{_PASSING} ]")


def paragraphs(text: str, headings: Iterable[str] = ()) -> list[str]:
    """Return a page's text as one heading, paragraph, list item or table row a string."""
    text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))
    lines = [" ".join(words) for line in text.splitlines() if (words := line.split())]
    if not lines:
        return []
    usual_length = sorted(map(len, lines))[len(lines) // 2]
    full_length = max(MIN_FULL_LINE_LENGTH, usual_length * 0.8)
    ended = [_end(line, following, full_length) for line, following in pairwise(lines)]
    for first, last in _heading_lines(lines, set(map(letters, headings))):
        for at in range(max(0, first - 1), min(last + 1, len(ended))):
            if at in (first - 1, last):
                ended[at] = lines[at] + "\n"
            else:
                ended[at] = ended[at].replace("\n", " ")
    return "".join([*ended, lines[-1]]).replace(PDFIUM_HYPHEN, LINE_END_HYPHEN).split("\n")


def letters(text: str) -> str:
    """Return what a heading and its bookmark share, though only one may be numbered."""
    return "".join(filter(str.isalpha, fold(text)))


class Places:
    """Tells where the characters of a page's text are in its paragraphs."""

    def __init__(self, text: str, lines: list[str]) -> None:
        self._text, self._lines = text, lines

    def line(self, offset: int) -> int:
        line = bisect_right(self._starts, self._rank(offset)) - 1
        return max(0, min(line, len(self._lines) - 1))

    def only_line_with(self, text: str) -> int | None:
        found = [number for number, line in enumerate(self._lines) if text in line]
        return found[0] if len(found) == 1 else None

    def spans(self, ranges: list[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
        """Yield ranges of the text as a line, a start and an end. Those that touch are joined."""
        joined: list[list[int]] = []
        for start, end in sorted((self._rank(start), self._rank(end)) for start, end in ranges):
            if joined and start <= joined[-1][1]:
                joined[-1][1] = max(end, joined[-1][1])
            else:
                joined.append([start, end])
        for start, end in joined:
            for line in range(bisect_right(self._starts, start) - 1, len(self._lines)):
                if (first := self._starts[line]) >= end:
                    break
                offsets = [each.start() for each in _LASTING.finditer(self._lines[line])]
                if offsets := offsets[max(0, start - first) : end - first]:
                    yield line, offsets[0], offsets[-1] + 1

    def _rank(self, offset: int) -> int:
        """Return how many lasting characters come before an offset."""
        return _count_lasting(self._text[:offset])

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(_count_lasting, self._lines))]


def _count_lasting(text: str) -> int:
    return len(text) - text.count(" ") - len(_PASSING_CHARACTER.findall(text))


def _heading_lines(lines: list[str], titles: set[str]) -> Iterator[tuple[int, int]]:
    """Yield the first and last of the printed lines that spell each title."""
    spelled = list(map(letters, lines)) if titles else []
    for first, opening in enumerate(spelled):
        if opening and not lines[first][0].islower():
            growing = accumulate(spelled[first : first + MAX_HEADING_LINES])
            lasts = (last for last, title in enumerate(growing, first) if title in titles)
            if (last := next(lasts, None)) is not None:
                yield first, last


def _end(line: str, following: str, full_length: float) -> str:
    """Return the line with whatever belongs between it and the one that follows."""
    last, first = line[-1], following[0]
    if last in _HYPHENS and line[-2:-1].isalnum() and first.isalnum():
        return line[:-1] + LINE_END_HYPHEN
    if _runs_on(first) and (_runs_on(last) or last in "，、"):
        is_full = len(line) >= MIN_FULL_UNSPACED_LENGTH
        return line if is_full and not _UNSPACED_PROVISION.match(following) else line + "\n"
    unfinished = len(line) >= full_length and (last.isalpha() or last == ",")
    if (unfinished or first.islower()) and not _starts_provision(line, following):
        return line + " "
    return line + "\n"


def _starts_provision(line: str, following: str) -> bool:
    """Say whether the following line starts a numbered provision or an item of a list."""
    if _LIST_MARKER.match(following):
        return True
    if following[0].islower() or not (number := _PROVISION.match(following)):
        return False
    word = line.rpartition(" ")[2]
    goes_on = word.endswith(",") or (word.islower() and len(word) <= MAX_LINKING_WORD_LENGTH)
    # A number alone is a mark, and one that ends a sentence is the end of a reference.
    is_whole = number.end() < len(following) or (" " in following and following[-1].isalnum())
    return is_whole and not goes_on and not (number["initial"] or "").islower()


def _runs_on(character: str) -> bool:
    """Say whether a character's script breaks lines within words. Korean has spaces."""
    return not character.isascii() and is_unspaced(character) and not "가" <= character <= "힣"
