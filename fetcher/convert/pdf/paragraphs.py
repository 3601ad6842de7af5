"""Printed lines to paragraphs, judged by their text alone.

A wrong guess costs a line break too many or too few, never a word.
"""

import re
import unicodedata
from itertools import pairwise

from hushfind.analysis.terms import LINE_END_HYPHEN, is_unspaced

MIN_FULL_LINE_LENGTH = 30
MIN_FULL_UNSPACED_LENGTH = 10

_PDFIUM_HYPHEN = "\ufffe"  # Stands for a hyphen and the line break after it.
_HYPHENS = "-\u00ad\u2010" + _PDFIUM_HYPHEN
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\uffff]")
_LIST_MARKER = re.compile(r"[•▪◦●■–—*-] |\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)] ")


def paragraphs(text: str) -> list[str]:
    """Return a page's text as one paragraph, list item or table row a string."""
    text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))
    lines = [" ".join(words) for line in text.splitlines() if (words := line.split())]
    if not lines:
        return []
    usual_length = sorted(map(len, lines))[len(lines) // 2]
    full_length = max(MIN_FULL_LINE_LENGTH, usual_length * 0.8)
    ended = [_end(line, following, full_length) for line, following in pairwise(lines)]
    return "".join([*ended, lines[-1]]).replace(_PDFIUM_HYPHEN, LINE_END_HYPHEN).split("\n")


def _end(line: str, following: str, full_length: float) -> str:
    """Return the line with whatever belongs between it and the one that follows."""
    last, first = line[-1], following[0]
    if last in _HYPHENS and line[-2:-1].isalnum() and first.isalnum():
        return line[:-1] + LINE_END_HYPHEN
    if _runs_on(first) and (_runs_on(last) or last in "，、"):
        return line if len(line) >= MIN_FULL_UNSPACED_LENGTH else line + "\n"
    unfinished = len(line) >= full_length and (last.isalpha() or last == ",")
    if (unfinished or first.islower()) and not _LIST_MARKER.match(following):
        return line + " "
    return line + "\n"


def _runs_on(character: str) -> bool:
    """Say whether a character's script breaks lines within words. Korean has spaces."""
    return not character.isascii() and is_unspaced(character) and not "가" <= character <= "힣"
