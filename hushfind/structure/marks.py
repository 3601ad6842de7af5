"""Finds the lines that start as a provision, a part or a schedule does.

A mark is only a candidate. `chains` decides which of them number the document.
"""

import re
from typing import NamedTuple

from hushfind.structure.lines import TITLE_LENGTH, Lines, is_title
from hushfind.structure.numbers import FIRST_WORDS, HAN, LATIN, ROMAN, Key, key

_ARTICLE = "article|articles|art|artikel|artículo|articulo|articolo|artigo|artykuł|статья"
_SECTION = "section|sections|sec|secs"
_RULE = "rule|regulation|reg|clause|règle|paragraph"
_PART = (
    "part|chapter|title|book|division|subdivision|subpart|subchapter|subtitle|partie|chapitre|titre"
    "|livre|sous-section|teil|kapitel|abschnitt|unterabschnitt|titel|buch|parte|capítulo|título"
    "|sección|capo|titolo|sezione|deel|hoofdstuk|afdeling"
)
_SCHEDULE = (
    "schedule|annex|appendix|exhibit|attachment|annexe|appendice|anlage|anhang|anexo|allegato"
    "|bijlage|附件|附录|附錄|別表"
)
_MONTH = "jan|feb|fév|mar|mär|apr|avr|may|mai|jun|jui|jul|aug|aoû|sep|oct|okt|nov|dec|dez|déc"

_NUMBER = (
    r"(?:[A-Z]\.?|[LRD]\.? ?\*?)?\d{1,5}[A-Za-z]{0,3}(?:[.\-–]\d{1,5}[A-Za-z]{0,2}){0,5}"
    rf"(?: (?:{'|'.join(LATIN)})\b(?! \d))?"
)
_RANGE = rf"(?: (?:to|and|à|et|bis|und|[-–]) (?P<last>{_NUMBER}))?"
_REST = r"(?P<stop>\.?[—–]|[.:º°]{0,2}(?:\s+[-—–:](?=\s))?(?=\s|$))\s*"
# A star refers to a footnote, and may have a word for screen readers in front.
_BARE = re.compile(rf"(?:(?:[^\W\d]+ ?)?\*+ ?)?(?P<number>{_NUMBER}){_RANGE}\*?{_REST}")
_BRACKETED = re.compile(r"\[(?P<number>\d{1,4})(?P<last>)(?P<stop>\])\s+")
_WORDED = re.compile(
    rf"(?:(?P<sign>§§?)|(?i:(?P<article>{_ARTICLE})|(?P<section>{_SECTION})|{_RULE})\.?)\s*"
    rf"(?P<number>(?ai:{'|'.join(FIRST_WORDS)})|{_NUMBER}|{ROMAN}){_RANGE}{_REST}"
)
_HAN_NUMBER = rf" ?[{HAN}\d]{{1,8}}(?:\.\d{{1,3}}){{0,3}} ?"
_HAN_ARTICLE = re.compile(rf"第({_HAN_NUMBER})[条條](?:[之の]({_HAN_NUMBER}))?(?:\s+|$|(?=[【（]))")
_HAN_PART = re.compile(rf"(?P<label>第{_HAN_NUMBER}(?P<word>[编編章节節]))(?:\s+|$)")
_DIVISION = re.compile(
    rf"(?P<word>(?i:(?P<schedule>{_SCHEDULE})|{_PART}|{_ARTICLE}|{_SECTION}))"
    rf"(?:(?:\s+|(?![A-Z]))(?P<number>(?:\d{{1,4}}[A-Za-z]?|{ROMAN}(?:er|[A-Z])?|[A-Z]|[{HAN}]{{1,4}})"
    r"(?:[.-]\d{1,3}){0,3}))?(?:[.:]?(?:\s*[-—–:])?(?:\s+|$)|[—–]|(?=[(/]|[A-Z][a-zé]))"
)
# What follows a number that is a date or a citation.
_NO_PROVISION = re.compile(
    rf"(?i:(?:{_MONTH})\w{{0,6}}\.?,? \d{{4}})|(?:Abs|Absatz|Satz|Nr)\b|[A-Z]\.\s?[A-Z]\.\S* [§\d]"
)
_LEADER = re.compile(r"(?:\.\s?\.\s?\.|…|\t)\s*\d{1,4}$")
# How every mark and division starts. Most lines fail this one quick test, and need no other.
_START = re.compile(
    rf".{{0,4}}\d|[§第]|[^\W\d]*+ ?\*|(?i:{_ARTICLE}|{_SECTION}|{_RULE}|{_PART}|{_SCHEDULE})"
)
_OPENERS = "([“\"«„‘'*（【"


class Mark(NamedTuple):
    """A line that starts with what may be a provision's number."""

    line: int
    style: str  # The kind of word before the number, or for a bare number what comes after it.
    label: str
    first: Key
    last: Key  # It differs from `first` in a range such as `5 to 8`.
    rest: str

    @property
    def is_worded(self) -> bool:
        return self.style.isalpha()


class Division(NamedTuple):
    """A line that names a part or a schedule."""

    line: int
    word: str
    label: str
    rest: str
    is_schedule: bool


def candidates(lines: Lines) -> list[tuple[int, str]]:
    """Return the lines that may hold a mark or a division, each with its text."""
    return [each for each in enumerate(lines.text) if each[1][0] != "(" and _START.match(each[1])]


def find_marks(lines: Lines, among: list[tuple[int, str]]) -> list[Mark]:
    """Return every line that could open a provision."""
    found = []
    for line, text in among:
        if line in lines.rows or not (mark := _mark(line, text)):
            continue
        rest, is_heading = mark.rest, line in lines.levels
        if not rest:  # A number alone is a page's.
            is_mark = mark.is_worded or is_heading or mark.style == "."
        else:
            opens = rest[0] in _OPENERS or (rest[0].isalpha() and not rest[0].islower())
            is_mark = (opens or (is_heading and "." in text[: -len(rest)])) and not (
                "\t" in rest or _NO_PROVISION.match(rest) or _LEADER.search(rest[-12:])
            )
        if is_mark:
            found.append(mark)
    return found


def _mark(line: int, text: str) -> Mark | None:
    if match := _BARE.match(text) or _BRACKETED.match(text):
        style = match["stop"][:1].strip()
    elif match := _WORDED.match(text):
        style = next((name for name in ("sign", "article", "section") if match[name]), "rule")
    elif match := _HAN_ARTICLE.match(text):
        parts = key("-".join(filter(None, match.groups())).strip())
        return Mark(
            line,
            "article",
            ("-" if match[2] else ".").join(parts),
            parts,
            parts,
            text[match.end() :],
        )
    else:
        return None
    number = "1" if match["number"].lower() in FIRST_WORDS else match["number"]
    if style.isalpha():
        number = re.sub(r"^([LRD])\.? ?\*?(?=\d)", r"\1", number)
    first = last = key(number)
    if match["last"]:
        number, last = text[match.start("number") : match.end("last")], key(match["last"])
    return Mark(line, style, number, first, last, text[match.end() :])


def find_divisions(lines: Lines, among: list[tuple[int, str]]) -> list[Division]:
    """Return every line that could open a part or a schedule."""
    found = []
    for line, text in among:
        is_heading = line in lines.levels
        if len(text) > 2 * TITLE_LENGTH and not is_heading:
            continue
        if match := _HAN_PART.match(text):
            label, is_schedule = match["label"], False
        elif (match := _DIVISION.match(text)) and not text[0].islower():
            label = f"{match['word'].capitalize()} {match['number'] or ''}".strip()
            is_schedule = bool(match["schedule"])
            # Without a number, `Schedule` may be the first word of any title.
            if not match["number"] and not (is_schedule and _stands_alone(text, match.end())):
                continue
        else:
            continue
        rest = text[match.end() :]
        is_named = not rest or rest[0] in "([/" or is_title(rest) or rest.isupper()
        is_citation = rest[:1].islower() and not text[: match.end()].isupper()
        is_listed = line in lines.rows or _LEADER.search(rest[-12:])
        if (is_heading or is_named) and not (is_citation or is_listed):
            found.append(Division(line, match["word"].lower(), label, rest, is_schedule))
    return found


def _stands_alone(text: str, end: int) -> bool:
    return text[:end].isupper() or text[end : end + 1] in ("", "(")
