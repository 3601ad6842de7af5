"""Names the headings of a passage's sections, as `hushfind/search/headings.py` looks them up."""

from functools import lru_cache

from hushfind.analysis.terms import query_words, readable, term_hash
from hushfind.search.headings import heading_name


def heading_names(headings: list[str], title: str) -> list[str]:
    """Return the names of some headings. One that repeats the title counts as the title."""
    names = (_name(readable(heading)) for heading in headings)
    return [name for name in names if name and name != _name(title)]


@lru_cache(maxsize=4096)
def _name(heading: str) -> str:
    return heading_name(map(term_hash, query_words(heading)))
