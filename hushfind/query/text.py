"""Typed text, and the values of filters, in the form in which they are compared."""

import re

from hushfind.analysis.terms import fold, without_note_marks

_QUOTES = re.compile('["“”„‟«»「」]')
_SPACES = re.compile("[\x00-\x20\x85\u1680\u2028\u2029]+")
_CITING = re.compile(
    r"^(?:(?:sub)?section|sec|ss?|art(?:icle)?|para(?:graph)?|§+)\.? ?(?=[a-z]?[0-9])"
)


def tidy(text: str) -> str:
    """Return typed text normalised, with one kind of quote and single spaces."""
    return _SPACES.sub(" ", _QUOTES.sub('"', without_note_marks(text)))


def filter_value(facet: str, value: str) -> str:
    """Return a filter's value as it is hashed, the same for a query and for a document."""
    # A query cannot put a quote inside a value, so a label's own quotes must not count.
    value = _SPACES.sub(" ", _QUOTES.sub(" ", fold(value))).strip()
    if facet == "site":
        return re.sub(r"^(?:https?://)?(?:www\.)?", "", value).rstrip("/")
    if facet == "lang":
        return re.split("[-_]", value)[0]
    return value.removeprefix(".") if facet == "type" else value.rstrip("/")


def section_name(text: str) -> str:
    """Return a label or heading folded, and without an `s.` or `Article` before its number."""
    plain = filter_value("category", text).replace("’", "'").replace(" (", "(")
    return _CITING.sub("", plain).rstrip(".:,")
