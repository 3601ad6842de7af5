"""A query's `name:value` filters and options. Each applies to the whole query."""

import re
from dataclasses import replace
from datetime import date
from typing import cast
from urllib.parse import unquote

from hushfind.analysis.labels import label_terms
from hushfind.analysis.terms import hex_hash
from hushfind.query.notices import note
from hushfind.query.text import filter_value, section_name
from hushfind.query.tokens import Token
from hushfind.wire.notices import Notice
from hushfind.wire.search import MAX_LABEL_TERMS, Facet, Filter, SearchRequest, SectionFilter

FILE_LINK = re.compile(r"api/v1/file\?url=([^&#]+)")

_ALTERNATIVES = ("site", "type", "lang", "category", "section")
_OPTIONS = {
    "in": re.compile("images|news|video"),
    "sort": re.compile("relevance|date"),
    "like": re.compile("[0-9a-f]{16}"),
}
_DATE = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_LABEL = re.compile("[0-9]|(?:^| )(?:[ivxlc]+|[a-z])$|^(?:schedule|annexe?|appendix)$")


def as_filter(token: Token) -> Token:
    """Mark a word as a filter, if its name and value make one."""
    name, value = token.name, token.value
    if token.kind != "word" or name in ("", "title"):
        return token
    if name in _OPTIONS:
        is_filter = token.occur != "not" and bool(_OPTIONS[name].fullmatch(value.lower()))
    elif name in ("after", "before"):
        is_filter = _day(value) is not None
    else:
        is_filter = value.lower() == "minor" if name == "with" else bool(filter_value(name, value))
    return replace(token, kind="filter") if is_filter else token


def freed(tokens: list[Token], notices: list[Notice]) -> list[Token]:
    """Take away the connectors and brackets that only join filters: `NOT type:pdf` is `-type:pdf`.

    A filter can then be taken out of the query without changing the rest.
    """
    kept: list[Token] = []
    depth, has_operand, is_negating = 0, False, False
    for token in _unbracketed(tokens):
        if token.kind == "filter":
            has_not = bool(kept) and kept[-1].kind == "NOT" and bool(kept.pop())
            joiner = kept.pop().kind if kept and kept[-1].kind in ("AND", "OR", "near") else ""
            other = kept[-1] if kept and kept[-1].kind == "filter" else None
            is_negating = has_not or (is_negating and joiner == "OR" and bool(other))
            token = _negated(token, notices) if is_negating else token
            if depth or not _is_joined_well(other, joiner, token, is_negating):
                note(notices, "filter", f"{token.name}:")
        elif token.kind in ("AND", "OR", "near") and kept and kept[-1].kind == "filter":
            kept.append(token)  # Whether it stays depends on what follows.
            continue
        elif len(kept) > 1 and kept[-2].kind == "filter" and kept[-1].kind in ("AND", "OR", "near"):
            if kept[-1].kind != "AND":
                note(notices, "filter", f"{kept[-2].name}:")
            if not has_operand:
                kept.pop()
        if token.kind in ("word", "(", ")"):
            depth = max(0, depth + (token.kind == "(") - (token.kind == ")"))
            has_operand = token.kind != "("
        kept.append(token)
    return kept


def add_filter(request: SearchRequest, token: Token, notices: list[Notice]) -> None:
    """Put a filter or an option into a request. `with:` is for a watch to read."""
    name, value, exclude = token.name, token.value, token.occur == "not"
    if name in _OPTIONS:
        setattr(request, "tab" if name == "in" else name, value.lower())
    elif name in ("after", "before"):
        setattr(request, "after" if (name == "after") != exclude else "before", _day(value))
    elif name == "section":
        if not _LABEL.search(label := section_name(value)):
            note(notices, "heading", "section:")
        terms = [hex_hash(term) for term in label_terms(label)[:MAX_LABEL_TERMS]]
        request.sections.append(SectionFilter(label=terms, exclude=exclude))
    elif name != "with":
        hashed = hex_hash(filter_value(name, _address(value) if name == "site" else value))
        request.filters.append(Filter(facet=cast(Facet, name), value=hashed, exclude=exclude))


def _unbracketed(tokens: list[Token]) -> list[Token]:
    """Take away the brackets that hold only filters."""
    kept: list[Token] = []
    starts: list[int] = []
    for token in tokens:
        if token.kind == ")" and starts:
            start = starts.pop()
            kinds = {each.kind for each in kept[start + 1 :]}
            if "filter" in kinds and kinds <= {"filter", "OR"}:
                is_excluded = kept[start].occur == "not"
                kept[start : start + 1] = [Token("NOT", "NOT")] if is_excluded else []
                continue
        if token.kind == "(":
            starts.append(len(kept))
        kept.append(token)
    return kept


def _negated(token: Token, notices: list[Notice]) -> Token:
    if token.name in (*_OPTIONS, "with") or token.occur == "not":
        note(notices, "dangling", "NOT")
        return token
    return replace(token, source=f"-{token.source.removeprefix('+')}", occur="not")


def _is_joined_well(other: Token | None, joiner: str, token: Token, is_negating: bool) -> bool:
    """Say whether a connector before a filter asks for what filters do anyway."""
    is_alike = other and (other.name, other.occur) == (token.name, token.occur)
    if joiner == "OR":
        return (
            bool(is_alike) and token.name in _ALTERNATIVES and is_negating == (token.occur == "not")
        )
    if joiner == "AND":
        return not (is_alike and token.name in _ALTERNATIVES and token.occur != "not")
    return not joiner


def _address(typed: str) -> str:
    """Return a pasted link as the index names its document."""
    if link := FILE_LINK.search(typed):
        typed = unquote(link[1])
    return (
        typed.strip("<>").partition("#")[0].removeprefix("folder://") if "://" in typed else typed
    )


def _day(text: str) -> date | None:
    match = _DATE.fullmatch(text)
    try:
        return date(*(int(number or 1) for number in match.groups())) if match else None
    except ValueError:
        return None
