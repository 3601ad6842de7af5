"""A snapshot's lists of pairs agree with what the highlighter finds in the text."""

import random
from itertools import product

import numpy as np
import pytest

from hushfind.analysis.terms import term_hash
from hushfind.hub.limits import Limits
from hushfind.hub.snapshot.pairs import pair_lists
from hushfind.index.postings import LAST, Field, list_key, pair_term
from hushfind.query.parser import parse
from hushfind.results.highlighter import find, occurrences
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import found_blindly, hub_on, push
from tests.support.open_tables import OpenTables

TOKENS = ["sea", "Otter,", "—", "os.path", "12(1)(a)", "broker-dealer", "暗号化", "(c++)", "été"]
TERMS = "sea otter os path os.path 12 12(1) 12(1)(a) 1 a broker dealer 暗 暗号 号 号化 化 c c++ ete"


@pytest.mark.parametrize("at_once", [7, 10_000])
async def test_every_pair_is_listed_where_it_stands_and_nowhere_else(tmp_path, at_once):
    rng, terms = random.Random(3), list(map(term_hash, TERMS.split()))

    def line():
        return " ".join(["sea", *rng.choices(TOKENS, k=rng.randint(0, 6))])

    documents = [
        PushedDocument(
            url=f"https://a.example/{number}",
            title=line(),
            description=line(),
            text="\n".join(line() for _ in range(3)),
            pages=[0, 1, 2],
        )
        for number in range(20, 32)
    ]
    async with hub_on(tmp_path) as hub:
        await hub.importer.store(documents)
        await hub.indexer.catch_up()
        view, expected = hub.indexer.view, {}
        for passage in range(1, len(view.catalogue.pages)):
            card = view.card(passage)
            texts = [(card.text, card.tail, Field.TEXT)]
            if passage in view.catalogue["first"]:
                texts += [(card.title, "", Field.TITLE), (card.description, "", Field.ABOUT)]
            for text, tail, field in texts:
                found = find(f"{text} {tail}", frozenset(terms))
                for first, second in occurrences(found, list(product(terms, terms))):
                    place = list_key(pair_term(first[0], second[0]), field), passage
                    if first[3] < len(text):
                        expected[place] = expected.get(place, 1) | LAST * (second[3] > len(text))

        listed = [
            ((key, passage), value)
            for keys, starts, own in pair_lists(tmp_path, view.catalogue, view.card, False, at_once)
            for key, passage, value in zip(
                keys.repeat(np.diff(starts)), own.passages, own.values, strict=True
            )
        ]

    assert listed == sorted(expected.items()) and 1 + LAST in expected.values()


async def test_two_words_are_counted_exactly_however_many_documents_have_them(tmp_path):
    # The mask after "related" has every bit, so the hub's index cannot tell the two kinds apart.
    noise = " ".join(f"related w{n}" for n in range(60))
    kinds = ("party related", "related party")
    texts = {f"d{n}": f"{n} {kinds[n % 2]} {n} {noise}" for n in range(800)}
    async with hub_on(tmp_path) as hub:
        await push(hub, **texts)
        await hub.publisher.flush()
        for query in ('"related party"', 'party -"related party"'):
            result = await found_blindly(hub, parse(query).request)
            assert (result.total, result.unchecked) == (400, 0)
            assert result.hits == (await hub.searcher.search(parse(query).request)).hits


async def test_a_frequent_phrase_of_three_words_is_counted_without_its_text(tmp_path):
    rng = random.Random(1)
    kinds = ("money services business", "money services and services business")
    texts = {f"d{n}": f"{kinds[n % 2]} {rng.randbytes(600).hex()}" for n in range(240)}
    async with hub_on(tmp_path, limits=Limits(min_base_passages=0), whole_cards_bytes=0) as hub:
        await push(hub, **texts)
        await hub.publisher.flush()
        await push(hub, late=kinds[0], decoy=kinds[1])  # A recent segment has no triples.
        tables = await OpenTables.of(hub)
        assert len(tables.snapshot.segments) == 2
        for query in ('"money services business"', 'money -"money services business"'):
            result = tables.search(query)
            assert (result.total, result.unchecked) == (121, 0)
            assert tables.search(query, 1) == await hub.searcher.search(parse(query).request)
