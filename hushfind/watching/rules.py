"""Refuses the queries that cannot be watched, or that can never match."""

import re

from hushfind.errors import InputError
from hushfind.query.parser import MAX_QUERY_LENGTH, TOO_DEEP, operators, parse
from hushfind.search.filters import value_hashes
from hushfind.watching.scope import Scope
from hushfind.watching.sections import is_subsection
from hushfind.wire.changes import WatchedSite
from hushfind.wire.search import MAX_FILTERS, MAX_SECTIONS, MAX_TERMS, Choice, Facet

_FACETS: tuple[Facet, ...] = ("type", "lang", "category")
_HARMLESS = ("word", "heading")  # Kinds of notice. So is `&`, as a watch needs every word.
_BARE_OPERATOR = re.compile("[+-]?(?:site|section):", re.IGNORECASE)


def require_watchable(query: str) -> str:
    """Return a query as it is kept, or say why it cannot be watched. `sort:` does no harm."""
    parsed, scope = parse(query), Scope(query)
    request = parsed.request
    if parsed.too_deep:
        raise InputError(TOO_DEEP)
    if parsed.truncated:
        raise InputError(
            f"A watch takes at most {MAX_TERMS} words, {MAX_FILTERS} filters, "
            f"{MAX_SECTIONS} sections and {MAX_QUERY_LENGTH:,} characters. Split it into several."
        )
    if request.tab != "all" or request.like:
        raise InputError(
            "A watch cannot use in: or like:, as changes do not say what kind a document is or "
            "what it is like. Take that out of the query."
        )
    if any(each.name == "with" and each.value.lower() != "minor" for each in operators(query)):
        raise InputError("The only with: is with:minor. Write that, or take it out.")
    if any(_BARE_OPERATOR.fullmatch(token.source) for token in parsed.tokens):
        raise InputError("A site: or section: has nothing after it. Leave no space at the colon.")
    for notice in parsed.notices:
        if notice.kind not in _HARMLESS and notice.typed != "&":
            raise InputError(f"That watch would not be read as it is typed. {notice.message}")
    has_words = any(clause.occur != "not" for clause in request.clauses)
    has_filters = any(not each.exclude for each in request.filters) or scope.sections
    if not (has_words or has_filters or request.after or request.before):
        raise InputError(
            "That watch only says what to leave out. Add a word or a site: to look for."
            if request.asks_anything() or scope.excluded_sections
            else "That watch has no word and no filter. Give it at least one."
        )
    if request.after and request.before and request.after >= request.before:
        raise InputError("That watch can never match: no day is both after: and before: those.")
    if name := _contradicted(query, scope):
        raise InputError(
            f"That watch can never match: it leaves out the {name} that it asks for. "
            "Take one of the two out."
        )
    return query.strip()


def require_covered(query: str, sites: list[WatchedSite]) -> None:
    """Refuse a `site:` that names nothing which the hub could ever have."""
    for address in Scope(query).sites:
        if not any(map(address.may_be_on, sites)):
            raise InputError(
                f"No site of this hub covers site:{address.typed}, so it can never match. "
                "Check the address, or ask the hub's operator to add the site."
            )


def _contradicted(query: str, scope: Scope) -> str | None:
    """Return what a query both needs and excludes, if anything."""
    clauses, sites, sections = scope.request.clauses, scope.sites, scope.sections
    excluded = [choice for clause in clauses if clause.occur == "not" for choice in clause.any]
    for clause in clauses:
        ruled_out = (any(_holds(choice, other) for other in excluded) for choice in clause.any)
        if clause.occur != "not" and all(ruled_out):
            return "word"
    if sites and all(any(map(site.is_within, scope.excluded_sites)) for site in sites):
        return "site"
    if sections and all(
        any(is_subsection(s, o) for o in scope.excluded_sections) for s in sections
    ):
        return "section"
    for facet in _FACETS:
        unwanted = {
            int(f.value, 16) for f in scope.request.filters if f.facet == facet and f.exclude
        }
        wanted = [
            each.value for each in operators(query) if each.name == facet and not each.exclude
        ]
        if wanted and all(value_hashes(facet, value) & unwanted for value in wanted):
            return "language" if facet == "lang" else facet
    return None


def _holds(choice: Choice, other: Choice) -> bool:
    """Say whether the other word or phrase stands wherever this one does."""
    if not (choice.terms and other.terms) or (other.title and not choice.title):
        return False
    if other.exact and len(other.terms) == 1:
        return choice.exact and choice.terms == other.terms
    return " ".join(other.terms) in " ".join(choice.terms)
