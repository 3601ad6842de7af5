"""A section's label as a term, the same for a document's label and for one that is typed.

The JavaScript twin gives the same terms: both pass `web/label-vectors.json`.
"""

from functools import lru_cache

import regex

from hushfind.analysis.terms import fold
from hushfind.structure.numbers import roman

MOST_IN_RANGE = 50

_RANGE = regex.compile(r"(.*?)([0-9]\S*) (?:to|and|à|et|bis|und|[-–]) ([0-9]\S*)")
_PARTS = regex.compile(r"\p{N}+|[\p{L}\p{M}]+|\(")
# Alone, `L` and `C` are letters, as any is after a number or in brackets.
_NUMERAL = regex.compile(r"(?<![^ ]|[0-9] )(?:[ivx]|[ivxlc]{2,})(?![^ ,.(])")
_LETTERED = regex.compile(r", ([A-Z]\.[0-9.]+)$")


@lru_cache(maxsize=4096)
def label_term(label: str) -> str:
    """Return a label's term. No word has it, since it starts with a sign.

    Case, spaces and punctuation do not count, except for the bracket that opens a subsection.
    `IV` is `4`.
    """
    plain = _NUMERAL.sub(lambda match: str(roman(match[0].upper()) or match[0]), fold(label))
    return " ".join(["§", *_PARTS.findall(plain)])


def label_terms(label: str) -> list[str]:
    """Return the terms of a label and of those that it is within, the narrowest first.

    The first of them that a document has names the passage where the section would open.
    """
    parts = label_term(label).split(" (")
    return [" (".join(parts[:count]) for count in range(len(parts), 0, -1)]


def covered_labels(label: str) -> list[str]:
    """Return a label, or those of the sections in a range such as `5 to 8`.

    `Annex A, A.2` is also `A.2`, since its letter names the annex.
    """
    if " " not in label:
        return [label]
    if not (match := _RANGE.fullmatch(label)):
        return [label, *_LETTERED.findall(label)]
    prefix, first, last = match.groups()
    is_whole = first.isdecimal() and last.isdecimal()
    between = range(int(first) + 1, int(last))[:MOST_IN_RANGE] if is_whole else ()
    return [f"{prefix}{number}" for number in (first, *between, last)]
