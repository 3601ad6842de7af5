"""Ranking by a document's best section, and by words that a query repeats."""

import pytest

from hushfind.hub.limits import Limits
from hushfind.query.parser import parse
from hushfind.wire.documents import PushedDocument
from tests.support.acts import act
from tests.support.hubs import hub_on
from tests.support.prose import prose
from tests.support.shelf import SnapshotStore

SOUGHT = "Seizure of vessels\n201 An officer may detain a ship."
LOOKALIKE = "Costs of seizure of vessels\n1 The seizure of vessels is paid for by the vessels."
LONG = f"{LOOKALIKE}\n{act(200).text.partition('2006, c. 12, s. 8')[2]}\n{SOUGHT}"


@pytest.fixture
def shelf(up):
    return SnapshotStore(up)


def test_a_long_document_leads_with_the_section_that_the_query_names(shelf):
    title = {"title": "Seizure of Vessels", "text": prose(2)}
    shelf.holds(A=LONG, B=f"{LOOKALIKE}\nFees\n2 {prose(1)}", C=title, D="Otters swim.")

    for query in ("seizure of vessels", "Seizure, vessels", "seizure of +vessels -otter"):
        assert [name for name in shelf(query) if name != "C"] == ["A", "B"]
        (hit,) = (hit for hit in shelf.search(query).hits if hit.url.endswith("A"))
        assert hit.map.shown == len(hit.map.rows[0]) - 1 > 0
    assert shelf("seizure of vessels") == shelf('"seizure of vessels"') == "CAB"
    assert [name for name in shelf("vessels seizure") if name != "C"] == ["B", "A"]
    assert shelf("seizure of vessels -detain") == "CB"


def test_a_heading_keeps_the_words_that_ask_for_a_definition(shelf):
    shelf.holds(A=f"{LONG}\nDefinition of vessels\n202 They float.", B="Vessels and vessels.")

    assert shelf("definition of vessels") == "AB"


async def test_the_quick_selection_keeps_a_document_that_only_its_section_lifts(tmp_path):
    texts = [LONG, *(f"Seizure of vessels is rare. {prose(n)}" for n in range(60))]
    texts += [prose(n) for n in range(100, 200)]
    pushed = [PushedDocument(url=f"https://a.example/{n}", text=t) for n, t in enumerate(texts)]
    async with hub_on(tmp_path, limits=Limits(few_matches=10)) as hub:
        await hub.importer.store(pushed)
        await hub.indexer.catch_up()
        result = await hub.searcher.search(parse("seizure of vessels").request)
    assert result.hits[0].url == "https://a.example/0"


def test_a_word_counts_again_when_the_query_repeats_it(shelf):
    shelf.holds(A="An otter swims.", B="A beaver swims.")

    assert shelf("otter beaver otter") == "AB"
    assert shelf("otter beaver beaver") == "BA"
