"""Refuses the queries that cannot be watched."""

from hushfind.errors import InputError
from hushfind.query.parser import MAX_QUERY_LENGTH, parse
from hushfind.wire.search import MAX_FILTERS, MAX_TERMS


def require_watchable(query: str) -> str:
    """Return a query as it is kept, or say why it cannot be watched. `sort:` does no harm."""
    parsed = parse(query)
    if parsed.truncated:
        raise InputError(
            f"A watch takes at most {MAX_TERMS} words, {MAX_FILTERS} filters and "
            f"{MAX_QUERY_LENGTH:,} characters. Split it into several."
        )
    if parsed.request.tab != "all" or parsed.request.like:
        raise InputError(
            "A watch cannot use in: or like:, as changes do not say what kind a document is or "
            "what it is like. Take that out of the query."
        )
    if not parsed.request.asks_anything():
        raise InputError("That watch has no word and no filter. Give it at least one.")
    return query.strip()
