"""Judges whether a hyphen at the end of a printed line belongs to its word."""

import regex

from hushfind.analysis.terms import KEPT_HYPHEN, LINE_END_HYPHEN

SHORTEST_PART = 3  # Of a compound that is known only by its parts.

_BROKEN = regex.compile(rf"(?<=(\w{{0,40}})){LINE_END_HYPHEN}(?=(\w{{0,40}}))")
_WORDS = regex.compile(r"\w+")
_COMPOUNDS = regex.compile(r"\b(\w+)-(?=(\w+))")


def with_kept_hyphens(text: str) -> str:
    """Mark the hyphens that are to be shown, as in `long-term`. The text's terms stay the same."""
    if LINE_END_HYPHEN not in text:
        return text
    unbroken = " ".join(token for token in text.lower().split() if LINE_END_HYPHEN not in token)
    words, compounds = set(_WORDS.findall(unbroken)), set(_COMPOUNDS.findall(unbroken))

    def hyphen(match: regex.Match[str]) -> str:
        before, after = match.groups()
        parts = before.lower(), after.lower()
        is_kept = "".join(parts) not in words and (
            parts in compounds
            or not (before[-1:].isalpha() and after[:1].isalpha())
            or (after[0].isupper() != before.isupper() and len(before) > 1)
            or all(len(part) >= SHORTEST_PART and part in words for part in parts)
        )
        return KEPT_HYPHEN if is_kept else LINE_END_HYPHEN

    return _BROKEN.sub(hyphen, text)
