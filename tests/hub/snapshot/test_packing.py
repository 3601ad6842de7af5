"""Pages are filled with records of postings and bundles of cards."""

import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hushfind.hub.snapshot.packing import PageFiller
from hushfind.index.cards import Card
from hushfind.snapshot.reader import KnownLists
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import hub_on
from tests.support.open_tables import OpenTables


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(1, 150), st.integers(0, 150)), min_size=1))
def test_a_page_is_never_overfilled_however_wrong_the_estimates(things):
    sizes, estimates = np.cumsum([(0, 0), *things], axis=0).T

    count, content = PageFiller(100).fill(estimates, lambda count: bytes(int(sizes[count])))

    assert len(content) == sizes[max(1, count)]
    assert (count > 0) == (len(content) <= 100) == (sizes[1] <= 100)


async def test_tables_hold_every_card_and_list_even_of_documents_that_outgrow_a_page(tmp_path):
    rng = random.Random(2)
    forms = ["bank", "banks", "banked", "banking", "bankings"]
    lines = [" ".join(rng.choices(forms, k=rng.randint(1, 40))) for _ in range(2500)]
    long = {"text": "\n".join(lines), "pages": list(range(len(lines)))}
    documents = [
        PushedDocument(url="https://a.example/long", **long),
        PushedDocument(url=f"https://a.example/{rng.randbytes(2020).hex()}", text="a bank"),
        PushedDocument(url="https://a.example/same", text="same old words " * 60_000),
        PushedDocument(url="https://a.example/empty", text=""),
    ]
    async with hub_on(tmp_path, whole_cards_bytes=0) as hub:
        await hub.importer.store(documents)
        tables, view = await OpenTables.of(hub), hub.indexer.view
        snapshot, pages = tables.snapshot, tables.pages
        cards, known, spans = pages(*snapshot.card_tables), KnownLists(snapshot), set()
        filed = view.catalogue.filed(np.flatnonzero(view.catalogue.live))
        in_index = np.append(0, view.catalogue.passages_of(filed))
        for passage in range(1, len(view.catalogue.pages)):
            table, start, end, line = snapshot.locate(passage)
            assert Card.inflate(table.stretch(cards, start, end), line) == view.card(
                in_index[passage]
            )
            spans.add((len(table.pages_of(start, end)), line > 0))
        assert spans == {(1, False), (1, True), (2, False)}

        known.records[0].pages = pages(*snapshot.postings_tables)
        known.open()
        keys = view.generation.store.keys().tolist()
        ours, theirs = (
            {key: set(zip(at[own.passages], own.values, strict=True)) for key, own in lists.items()}
            for lists, at in (
                (known.lists(keys), in_index),
                (view.generation.lists(keys), np.arange(len(in_index))),
            )
        )
        assert ours == theirs
