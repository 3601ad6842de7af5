"""Chooses the pages of postings that a round reads for a query.

It looks only at directories and rare words' lists, so its time does not grow with the collection.
"""

import math
from collections.abc import Collection, Iterable
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from hushfind.analysis.stop_words import UNMARKED_TERMS
from hushfind.index.postings import WORD_FIELDS, list_key
from hushfind.results.definitions import definition_terms, rival_terms
from hushfind.search import bm25
from hushfind.search.connectors import flattened, structure_terms
from hushfind.search.headings import heading_terms
from hushfind.search.matcher import lookups
from hushfind.search.more_like_this import like_terms
from hushfind.search.phrases import pair_terms, triple_terms
from hushfind.search.term_reader import Lookup, TermReader
from hushfind.snapshot.reader import KnownLists
from hushfind.snapshot.records import Records
from hushfind.wire.search import SearchRequest
from hushfind.wire.snapshot import READS_PER_ROUND

PAIR_WEIGHT, TITLE_WEIGHT = 4.0, 2.0
NAME_WEIGHT = 16.0  # Of a name or a cited label, which is no use until it is read whole.
FEW_PAGES = 2


class Need(NamedTuple):
    """The terms of one word, pair or place."""

    terms: Collection[int]
    titles: bool = False  # Only their title lists.
    weight: float | None = None  # By default the root of their IDF.
    is_slight: bool = False  # A stop word, which hardly changes a score.


def pages_wanted(
    term_reader: TermReader, known: KnownLists, request: SearchRequest
) -> list[list[int]]:
    """Return the pages to read of each table."""
    needs, spare = _needs(term_reader, known, request)
    count = term_reader.catalogue.live_count
    weights = [n.weight or math.sqrt(bm25.idf(known.unread(n.terms), count)) for n in needs]
    return [_share_out(records, needs, weights, spare) for records in known.records]


def _needs(
    term_reader: TermReader, known: KnownLists, request: SearchRequest
) -> tuple[list[Need], list[Need]]:
    """Return what the query needs, and what it may turn out to."""

    def need(word: Lookup) -> Need:
        terms = term_reader.family(word.term, word.exact).union(word.forms)
        is_common = term_reader.is_surely_common(word)
        is_slight = word.term in UNMARKED_TERMS and not word.exact
        return Need(terms, is_common, TITLE_WEIGHT if is_common else None, is_slight)

    places = [int(each.value, 16) for each in request.filters if each.facet == "site"]
    needs = [Need([place]) for place in (*places, *like_terms(request.like))]
    needs += [Need([int(t, 16)], weight=NAME_WEIGHT) for t in (*request.names, *request.pinpoint)]
    needs += [Need([term], weight=PAIR_WEIGHT) for term in structure_terms(request)]
    needs += [Need([term]) for term in heading_terms(request)]
    spare: list[Need] = []
    texts: list[Need] = []  # Of common words, which count if hardly any title has them.
    needs += [Need([term]) for term in definition_terms(request)]
    for clause in flattened(request):
        for choice in clause.any:
            words = lookups(clause, choice, False)
            pairs = pair_terms(phrase := tuple(word.term for word in words))
            triples = [Need([each], weight=PAIR_WEIGHT) for each in triple_terms(phrase)]
            # One settles a phrase of three words. Those of a longer one only narrow it.
            (needs if len(triples) == 1 else spare).extend(triples * known.has_triples)
            needs += [*(Need([pair], weight=PAIR_WEIGHT) for pair in pairs), *map(need, words)]
            if pairs:
                continue
            if needs[-1].titles:
                texts.append(Need(needs[-1].terms))
            elif known.unread([words[0].term]) <= len(known.records) and not _is_found(
                term_reader, needs[-1].terms
            ):
                # Other forms matter only if the word is absent, and until then get spare reads.
                others = filter(
                    None, [choice.instead, *rival_terms(request, choice), *choice.shorter]
                )
                forms = [need(words[0]._replace(term=int(each, 16), forms=())) for each in others]
                (spare if known.unread(needs[-1].terms) else needs).extend(forms)
    return needs, spare + texts


def _is_found(term_reader: TermReader, terms: Collection[int]) -> bool:
    return bool(term_reader.lists([list_key(t, field) for t in terms for field in WORD_FIELDS]))


def _share_out(
    records: Records, needs: list[Need], weights: list[float], spare: list[Need]
) -> list[int]:
    """Short lists come first and whole, the shortest first. The others share by their weights.

    If there are more needs than reads, stop words take what is left.
    """
    turns: list[tuple[bool, float, int]] = []
    for (terms, titles, _, is_slight), weight in zip(needs, weights, strict=True):
        pages = _one_round(records.lacking(terms, titles))
        waits = is_slight and len(needs) > READS_PER_ROUND
        turns += [
            (waits, -1 / len(pages) if len(pages) <= FEW_PAGES else (1 + place) / weight, page)
            for place, page in enumerate(pages)
        ]
    wanted = (page for _, _, page in sorted(turns, key=itemgetter(0, 1)))
    return _one_round(
        chain(wanted, *(records.lacking(terms, titles) for terms, titles, *_ in spare))
    )


def _one_round(pages: Iterable[int]) -> list[int]:
    """Return as many different pages as a round reads."""
    found: dict[int, None] = {}
    for page in pages:
        found[page] = None
        if len(found) == READS_PER_ROUND:
            break
    return list(found)
