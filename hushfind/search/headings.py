"""Finds the sections whose heading is the whole query.

A long document has most words somewhere, so its words alone do not say that it has the section
that is sought. The index therefore has one term for each heading, in the passage where it stands.
"""

from collections.abc import Iterable

from hushfind.analysis.stop_words import UNMARKED_TERMS
from hushfind.analysis.terms import term_hash
from hushfind.index.postings import Field
from hushfind.search.term_reader import QueryTerm, TermReader
from hushfind.wire.search import SearchRequest

MAX_HEADING_TERMS = 8  # A longer query has no read to spare, and its words say enough.


def heading_name(terms: Iterable[int]) -> str:
    """Return what these words are indexed as when they are a heading, or "" if they are not.

    It is made of hashes, as a request has nothing else. Stop words do not count.
    """
    digits = [f"{term:012x}" for term in terms if term not in UNMARKED_TERMS]
    return " ".join(["¶", *digits]) if 0 < len(digits) <= MAX_HEADING_TERMS else ""


def heading_terms(request: SearchRequest) -> list[int]:
    """Return the term of the heading that a query spells out, if it is just words and phrases."""
    wanted = [clause.any for clause in request.all_clauses() if clause.occur != "not"]
    has_syntax = any(
        others or one.title or (one.exact and one.forms) or not one.terms for one, *others in wanted
    )
    if has_syntax or request.pinpoint:
        return []
    # The parser takes `definition of` off a query, but a heading keeps it.
    lead = [term_hash("definition")] if request.subject and not request.question else []
    name = heading_name(lead + [int(term, 16) for (one,) in wanted for term in one.terms])
    return [term_hash(name)] if name else []


def find_headings(term_reader: TermReader, request: SearchRequest, words: list[QueryTerm]) -> None:
    """Tell the query's words in which passages they make up a heading."""
    for term in heading_terms(request):
        term_reader.unread([term])  # The result is partial until this list is read.
        passages = term_reader.postings(term, Field.LABEL).passages
        for word in words:
            word.headings = passages if len(passages) else None
