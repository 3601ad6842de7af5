"""Recognises the citation of a provision in a query, such as `s. 45(1)` or `§ 5 Abs. 2`.

The JavaScript twin finds the same.
"""

from typing import NamedTuple

import regex

from hushfind.analysis.labels import label_term, label_terms
from hushfind.structure.numbers import roman
from hushfind.wire.search import MAX_LABEL_TERMS

_START, _END = r"(?<![\p{L}\p{N}./-])", r"(?![\p{L}\p{N}])"
_ROMAN = "(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc])"
_DIGITS = "[0-9]{1,5}[a-z]{0,3}(?:[.–-][0-9]{1,5}[a-z]{0,2}){0,5}"
_NUMBER = (
    rf"premier|(?:[a-z]\.?|[lrd]\.? ?\*?)?{_DIGITS}"
    f"(?: (?:bis|ter|quater|quinquies|sexies|septies|octies|nonies|decies))?|{_ROMAN}"
)
_WORDS = (
    "(?:sub)?(?:section|paragraphe?|clause|rule)|article|artikel|art[ií]culo|articolo|artigo"
    "|regulation|r[èe]gle|alin[ée]a|item"
)
_CODE = r"u\.?s\.?c\.?|c\.?f\.?r\.?|u\.?s\.? code"
_SHORT = rf"(?:(?:{_CODE}) ?)?§§?|¶|{_CODE}|(?:subs|subsec|sec|art|para|par|reg|cl|ss|s)\.?|r\."
_DIVISIONS = (
    "schedule|annexe?|appendix|exhibit|anlage|anhang|part|partie|teil|chapter|chapitre|kapitel"
)
_ITEM = r"[0-9]{1,3}(?:\.[0-9]{1,3})?[a-z]?|[a-z](?:\.[0-9]{1,2})?|[ivx]{2,5}"
_WITHIN = (
    rf" ?\(({_ITEM})\)|(?:(?<=\))| )([a-z])\)|,? (?:abs|absatz|nr|nummer|lit|buchst|buchstabe|al"
    rf"|alin[ée]a|para?|paragraphe?|subsection|point)(?:\. ?| )\(?({_ITEM}){_END}\)?"
    r"|(?:,? satz|(?<=abs\.? ?[0-9]{1,2}) s\.) ?[0-9]{1,2}(?![0-9])"
)
# A number with no word: `3.2`, `45(1)`, `A.2` or `L. 561-2`.
_BARE = r"(?=[0-9]+[a-z]?(?:\.[0-9]|\()|[a-z]\.[0-9]|[lrd]\.? ?[0-9]+-[0-9])"
# The first level below the number, in `art. I, § 8` and in `§ 5 II`.
_INNER = (
    rf"(?<=art(?:icle|\.)? [0-9a-z]+),? (?:§|sec(?:tion|\.)?) ?(?P<inner>[0-9]{{1,3}}){_END}"
    r"|(?<=§ ?[0-9]+[a-z]?) (?P<numeral>[ivx]{1,4})(?![^ ])"
)
_PROVISION = regex.compile(
    rf"{_START}(?<!\p{{L}}['’](?=s))(?:(?P<word>{_WORDS}) |(?P<short>{_SHORT}) ?|{_BARE})"
    rf"(?P<number>{_NUMBER}){_END}(?:{_INNER})?(?P<within>(?:{_WITHIN})*)",
    regex.IGNORECASE,
)
_DIVISION = regex.compile(
    rf"{_START}(?:{_DIVISIONS}) (?P<number>{_DIGITS}|{_ROMAN}(?:\.[0-9])?|[a-z]){_END}",
    regex.IGNORECASE,
)
_SUBSECTIONS = regex.compile(_WITHIN, regex.IGNORECASE)
_GAP = regex.compile(",? | (?:of|to|in|de) (?:the |l['’])?", regex.IGNORECASE)


class Citation(NamedTuple):
    """A citation, and where it stands in the text."""

    start: int
    end: int
    label: str  # As a document has it: `45(1)`, `Schedule 2, 4`.
    is_sure: bool  # False for `s45` and `3.2.1`, which may be a model or a version.
    word: str  # The one before its number, if that is written in full, as it may be in a title.
    is_article: bool = False

    def terms(self) -> list[str]:
        """Return the label terms to look for, in order."""
        terms = label_terms(self.label)[1 - MAX_LABEL_TERMS :]
        # In a contract or a constitution, an article is a part that holds sections.
        is_part = self.is_article and self.label.count("(") < 2 and "-" not in self.label
        return [label_term(f"article {self.label.replace('(', ', ')}")] * is_part + terms


def find_citation(text: str) -> Citation | None:
    """Return the likeliest citation in tidied text. A title may hold others.

    A provision comes before a part or a schedule, and one at an end before one in the middle.
    """
    provisions = [each for match in _PROVISION.finditer(text) if (each := _provision(match))]
    divisions = [
        Citation(*match.span(), match[0], True, match[0].partition(" ")[0].lower())
        for match in _DIVISION.finditer(text)
        if _is_number(match)
    ]
    for found in ([e for e in provisions if e.is_sure], divisions, provisions):
        if found:
            is_first = found[0].start == 0 and found[-1].end < len(text)
            return _in_schedule(found[0] if is_first else found[-1], divisions, text)
    return None


def _provision(match: regex.Match[str]) -> Citation | None:
    word, short, number, within = match.group("word", "short", "number", "within")
    is_glued = bool(short) and short.isalpha() and match[0][len(short)] != " "
    if not _is_number(match) or (number.isalpha() and is_glued):
        return None
    inner = match["inner"] or roman((match["numeral"] or "").upper())
    items = [inner, *map("".join, _SUBSECTIONS.findall(within))]
    label = "1" if number.lower() in ("premier", "1er") else number
    label += "".join(f"({item})" for item in items if item)
    is_sure, is_article = bool(word or short) and not is_glued, match[0][:3].lower() == "art"
    return Citation(*match.span(), label, is_sure, (word or "").lower(), is_article)


def _is_number(match: regex.Match[str]) -> bool:
    """Say whether its number is no word, as it is in `schedule a meeting`."""
    number = match["number"]
    is_word = number.isalpha() and number.islower() and number != "premier"
    return not is_word or match.end() == len(match.string)


def _in_schedule(cited: Citation, divisions: list[Citation], text: str) -> Citation:
    """Join `Schedule 2, s. 4` and `section 4 of Schedule 2`. A part has no numbering of its own."""
    for each in divisions:
        first, last = sorted((each, cited))
        is_schedule = each.word.startswith(("s", "a", "e"))
        if is_schedule and cited not in divisions and _GAP.fullmatch(text[first.end : last.start]):
            return Citation(first.start, last.end, f"{each.label}, {cited.label}", True, each.word)
    return cited
