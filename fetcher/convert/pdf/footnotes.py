"""Raised footnote marks, and the notes that they refer to."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from hushfind.fetcher.convert.pdf.layer import SAME_BASELINE_POINTS, Layer, PrintedLine
from hushfind.fetcher.convert.superscripts import CONTEXT_LENGTH, superscript

SMALLER = 0.93  # Of the size of the text around.
MIN_RISE, MAX_RISE = 0.15, 0.8  # Likewise.
MAX_MARK_LENGTH = 16
MAX_LONE_MARK_LENGTH = 8  # PDFium may give a mark a line of its own.

_LABEL = re.compile(r"\(?(\d{1,4}(?!\d)|[*†‡]|(?:[a-z]|[ivx]{2,4})(?=[.)]? ?[A-Z]|$))")
_LETTERED_NOTE = re.compile(r"\n\(?([a-z]|[ivx]{2,4})\)?\s{0,3}[A-Z][a-z]")
_PARTED_ORDINAL = re.compile(r"[0-9]\s{1,2}(st|nd|rd|th|er|re|e)\b")
_NUMBER_END = r"[0-9*†‡](?![0-9])"
_ATTACHED_LETTERS = re.compile(r"[0-9),;](?:[a-z]|[ivx]{2,4})\b")
_WORD = re.compile(r"[^\W\d]{3}|[A-Z][a-z]")
_GAP = re.compile(r"\s*")


class Edit(NamedTuple):
    """What takes the place of a range of a page's text."""

    start: int
    end: int
    text: str = ""


class Mark(NamedTuple):
    label: str
    offset: int
    edit: Edit
    beside_size: float
    """The size of the text that it follows, or 0 if it opens a line."""


def find_marks(layer: Layer) -> list[Mark]:
    """Return the raised runs.

    Letters are looked at only if they cling to a number or a sign, or open a line, as notes do.
    """
    letters = {*_LETTERED_NOTE.findall(layer.text), *_PARTED_ORDINAL.findall(layer.text)}
    lettered = sorted(rf"|{each}\b" for each in letters)
    ends, lines = re.compile(_NUMBER_END + "".join(lettered)), layer.lines
    marks, starts = list[Mark](), [line.start for line in lines]
    sizes = [line.size for line in lines]
    offsets = [found.start() for found in ends.finditer(layer.text)]
    offsets += [found.start() + 1 for found in _ATTACHED_LETTERS.finditer(layer.text)]
    for offset in sorted(offsets):
        line = lines[at := bisect_right(starts, offset) - 1]
        is_lone = len(line.text) <= MAX_LONE_MARK_LENGTH
        if not is_lone and layer.baseline(offset) < line.baseline + SAME_BASELINE_POINTS:
            continue
        if line.degrees or (marks and offset < marks[-1].edit.end):
            continue
        size = layer.size(offset)
        is_small = size < SMALLER * max(sizes[max(0, at - 1) : at + 2])
        if is_small and (mark := _mark(layer, line, offset, size)):
            marks.append(mark)
    return marks


def find_notes(lines: list[PrintedLine], marks: list[Mark], goes_on: bool) -> Iterator[PrintedLine]:
    """Yield the lines of a page's footnotes. The last page's may be known to go on."""
    calls = [mark for mark in marks if mark.beside_size]
    labels = {label for mark in calls for label in re.findall(r"\w+|[*†‡]", mark.label)}
    if not (lines and (calls or goes_on)):
        return
    sizes = [mark.beside_size for mark in calls] or [line.size for line in lines]
    limit = SMALLER * max(sizes)
    lowest = min(line.baseline for line in lines)
    called_at = [mark.edit[:2] for mark in calls]
    for is_small, group in groupby(lines, lambda line: line.size < limit):
        run = list(group) if is_small else []
        if not run or min(line.baseline for line in run) > lowest + 3 * limit:
            continue
        for at, line in enumerate(run):
            label = _LABEL.match(line.text)
            opens = label[1] in labels if label else goes_on and line.text[0].islower()
            # The small lines of a formula have no words.
            has_words = any(_WORD.search(each.text) for each in run[at : at + 2])
            if opens and has_words and not any(a <= line.start < b for a, b in called_at):
                yield from run[at:]
                break


def _mark(layer: Layer, line: PrintedLine, offset: int, size: float) -> Mark | None:
    """Return the run of text around a character, if it is raised beside its neighbours."""
    text, level = layer.text, layer.baseline(offset)

    def reach(offsets: range) -> int:
        last = offset
        for at in offsets[:MAX_MARK_LENGTH]:
            if not text[at].isspace():
                if abs(layer.baseline(at) - level) > SAME_BASELINE_POINTS:
                    break
                last = at
        return last

    def raised_beside(at: int) -> float:
        if not 0 <= at < len(text) or size >= SMALLER * (other := layer.size(at)):
            return 0
        return other * (MIN_RISE * other < level - layer.baseline(at) < MAX_RISE * other)

    start = reach(range(offset - 1, line.start - 1, -1))
    end = reach(range(offset + 1, line.end)) + 1
    context = text[max(0, start - CONTEXT_LENGTH) : start]
    before, label = context.rstrip(), text[start:end]
    first = start - len(context) + len(before)
    following = end + len(gap[0] if (gap := _GAP.match(text, end)) else "")
    if beside := raised_beside(first - 1):
        # After a number it could be a power, unless the page has such a note.
        note = rf"\n{re.escape(label)}\s{{0,3}}[A-Z][a-z]"
        written = superscript(before, label, before[-1:].isdigit() and bool(re.search(note, text)))
        if following < len(text) and abs(layer.baseline(following) - layer.baseline(first - 1)) < 1:
            is_spaced = text[following].isalnum() or text[end:following] == " "
            written, end = written.rstrip() + " " * is_spaced, following
        return Mark(label, offset, Edit(first, end, written), beside)
    if start == line.start and raised_beside(following):
        return Mark(label, offset, Edit(start, following, label + " "), 0)
    return None
