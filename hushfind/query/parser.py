"""The query syntax: typed text in, a request made of hashes out.

`parse` refuses nothing: what is not syntax is read as plain words, with a notice if it looks like
syntax. `web/term-vectors.json` and `web/connector-vectors.json` have examples.
"""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hushfind.errors import InputError
from hushfind.query import grammar
from hushfind.query.clauses import ClauseWriter, fitted, shorter_forms
from hushfind.query.connectors import with_connectors
from hushfind.query.filters import add_filter, as_filter, freed
from hushfind.query.naming import add_names
from hushfind.query.questions import without_lead
from hushfind.query.spellings import add_spellings
from hushfind.query.text import filter_value, tidy
from hushfind.query.tokens import Token, cut
from hushfind.wire.notices import Notice
from hushfind.wire.results import SearchResult
from hushfind.wire.search import (
    MAX_FILTERS,
    MAX_NESTING,
    MAX_PHRASE_TERMS,
    MAX_SECTIONS,
    MAX_TERMS,
    Choice,
    Clause,
    SearchRequest,
)

__all__ = ["Query", "filter_value", "fit", "parse", "parse_search", "shorter_forms", "tidy"]

MAX_QUERY_LENGTH = 10_000
TOO_DEEP = (
    f"Brackets go at most {MAX_NESTING} deep, and a NOT before several words counts as one more. "
    "Take some out."
)

_CONNECTOR = re.compile(r"[ )](?:AND|OR|NOT|\|\|)[ (]|^NOT ")  # Perhaps only between filters.


class Operator(NamedTuple):
    """A `name:value` as it was typed."""

    name: str
    value: str
    exclude: bool


@dataclass
class Query:
    """A parsed query. Only `request` may leave this machine."""

    request: SearchRequest = field(default_factory=SearchRequest)
    words: dict[str, str] = field(default_factory=dict)  # By hash.
    truncated: bool = False
    widened: bool = False  # What was left out may have kept documents from the results.
    too_deep: bool = False  # So it was read without its brackets.
    tokens: list[Token] = field(default_factory=list)
    understood: str | None = None
    notices: list[Notice] = field(default_factory=list)

    def prefixes(self) -> list[Choice]:
        """Return the choices that are a `prefix*`. As parsed, each stands only for itself."""
        return [choice for choice in self.request.leaves() if choice.exact and choice.forms]

    def wanted(self) -> list[Choice]:
        """Return the words and phrases that no NOT or `-` applies to."""
        return _wanted(self.request.clauses)

    def label(self, result: SearchResult) -> SearchResult:
        """Put the words back into a result that knows only their hashes."""
        for word in result.words:
            word.text = self.words.get(word.term)
        result.truncated = self.truncated
        result.understood, result.notices = self.understood, self.notices
        return result


def parse(text: str) -> Query:
    """Read a query as a person types it."""
    request, notices = SearchRequest(), list[Notice]()
    typed = tidy(text[:MAX_QUERY_LENGTH])
    tokens = _scan(typed, notices)
    filters = [token for token in tokens if token.kind == "filter"]
    for token in filters:
        add_filter(request, token, notices)
    is_cut = len(text) > MAX_QUERY_LENGTH
    is_cut |= len(request.filters) > MAX_FILTERS or len(request.sections) > MAX_SECTIONS
    del request.filters[MAX_FILTERS:], request.sections[MAX_SECTIONS:]

    parts = [t for t in tokens if t.runs or t.kind not in ("word", "filter", "unsupported")]
    parts, depth = grammar.balanced(parts, notices)
    is_strict, too_deep = grammar.is_boolean(parts), depth > MAX_NESTING
    parts = parts if is_strict and not too_deep else grammar.without_brackets(parts)
    parts = without_lead(parts, request, typed.rstrip(" ").endswith("?"))
    if grammar.is_too_deep(root := grammar.tree(parts, notices)):
        root, too_deep = grammar.tree(grammar.without_brackets(parts), notices), True

    writer = ClauseWriter()
    clauses = writer.clauses(root, is_strict)
    add_spellings(clauses, typed, writer.words)
    truncated, widened = is_cut or writer.truncated, is_cut or writer.widened
    query = Query(request, writer.words, truncated, widened, too_deep, tokens, None, notices)
    if is_strict or notices or request.sections or _CONNECTOR.search(typed):
        pieces = [grammar.described(root, is_strict), *(token.source for token in filters)]
        query.understood = " ".join(filter(None, pieces)) or None
    return fit(query, clauses, MAX_TERMS)


def parse_search(text: str) -> Query:
    """Read a search. Refuse one that has what only a watch can use, or that is past shortening."""
    query = parse(text)
    if any(token.kind == "filter" and token.name == "with" for token in query.tokens):
        raise InputError(
            "with: works only in a watch. To search, take it out or put a space after it."
        )
    if query.too_deep:
        raise InputError(TOO_DEEP)
    if query.widened:
        raise InputError(
            f"The query is too long. A search takes up to {MAX_QUERY_LENGTH:,} characters, "
            f"{MAX_FILTERS} filters, {MAX_SECTIONS} sections, {MAX_TERMS} words that are quoted, "
            f"required or excluded, and {MAX_PHRASE_TERMS} words in a phrase beside OR or /5. "
            "Take some out."
        )
    add_names(query.request, tidy(text))
    return query


def fit(query: Query, clauses: list[Clause], room: int) -> Query:
    """Return the query with as much of the clauses as has `room` terms."""
    kept, truncated, widened = fitted(clauses, room)
    return replace(
        query,
        request=query.request.model_copy(update={"clauses": kept}),
        truncated=query.truncated or truncated,
        widened=query.widened or widened,
    )


def operators(text: str) -> list[Operator]:
    """Return a query's `name:value` pairs, but `title:` and those with nothing in them."""
    return [
        Operator(token.name, token.value, token.occur == "not")
        for token in _scan(tidy(text[:MAX_QUERY_LENGTH]), [])
        if token.name not in ("", "title") and filter_value("site", token.value)
    ]


def _scan(text: str, notices: list[Notice]) -> list[Token]:
    return freed(with_connectors(list(map(as_filter, cut(text))), notices), notices)


def _wanted(clauses: list[Clause]) -> list[Choice]:
    choices = (choice for clause in clauses if clause.occur != "not" for choice in clause.any)
    return [leaf for c in choices for leaf in (_wanted(c.group) if c.group else c.leaves())]
