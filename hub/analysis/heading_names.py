"""Names the headings of a passage's sections, as `hushfind/search/headings.py` looks them up."""

from functools import lru_cache

from hushfind.analysis.terms import fold, query_terms, term_hash
from hushfind.index.card_sections import card_sections
from hushfind.index.cards import Card
from hushfind.search.headings import heading_name


def heading_names(card: Card) -> list[str]:
    """Return the names of those that open in it. One that repeats the title counts as the title."""
    if not card.boundaries:
        return []
    names = (_name(each.heading) for each in card_sections(card) if each.first >= 0)
    return [name for name in names if name and name != _name(card.title)]


@lru_cache(maxsize=4096)
def _name(heading: str) -> str:
    return heading_name(term_hash(term.text) for run in query_terms(fold(heading)) for term in run)
