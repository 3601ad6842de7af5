"""The catalogue is a small download, and orders documents as the index does."""

import random
from datetime import date

import numpy as np
import pytest

from hushfind.hub.limits import Limits
from hushfind.index.catalogue import COLUMNS, FACETS, LENGTHS, Catalogue, length_steps
from hushfind.query.parser import parse
from hushfind.snapshot.catalogue_file import Bundles, pack_catalogue, read_catalogue
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import found_blindly, hub_on


def generated(size):
    """Return a catalogue like that of the benchmark's pages, as it is filed, and its bundles."""
    rng = np.random.default_rng(1)
    words = rng.lognormal(6.3, 1.1, size).astype(np.int64)
    columns = dict.fromkeys(COLUMNS, np.zeros(size, np.int64)) | {
        "passages": 1 + words // 550,
        "length_step": length_steps(words),
        "title_length": rng.integers(3, 12, size),
        "published": rng.integers(730_000, 739_000, size) * (rng.random(size) < 0.99),
        "site": rng.integers(50, size=size),
        "type": (rng.random(size) < 0.2).astype(np.int64),
    }
    values = {facet: [f"{number}" for number in range(50)] for facet in FACETS}
    order = Catalogue(columns, np.ones(size, bool), values, words).filed(np.arange(size))
    columns = {name: column[order] for name, column in columns.items()}
    counts = columns["passages"]
    counts[0] = 1
    columns |= {"tie": np.arange(size), "first": np.cumsum(counts) - counts}
    places = np.arange(counts.sum()) - columns["first"].repeat(counts)
    pages = (1 + places // 2) * columns["type"].repeat(counts)
    cards = np.diff(np.arange(1, len(pages), 60), append=len(pages))
    bundles = Bundles(cards, rng.integers(62_000, 65_536, len(cards)))
    return Catalogue(columns, np.arange(size) > 0, values, pages), bundles


def test_a_large_catalogue_takes_about_two_bytes_a_document_and_loses_nothing():
    catalogue, bundles = generated(750_000)

    file = pack_catalogue(catalogue, bundles)
    read, read_bundles = read_catalogue(file)

    assert len(file) < 1_600_000
    assert all(np.array_equal(read[name], catalogue[name]) for name in COLUMNS)
    assert np.array_equal(read.pages, catalogue.pages) and np.array_equal(read_bundles, bundles)


def test_a_length_is_exact_up_to_64_words_and_close_after():
    lengths = np.append(np.arange(100_000), 2**31 - 1)
    errors = np.abs(LENGTHS[length_steps(lengths)] - lengths)
    assert not errors[:65].any() and (errors <= lengths / 65).all()


def twins(numbers):
    """Return documents that score alike, on a few sites and days."""
    return [
        PushedDocument(
            url=f"https://{'cab'[number % 3]}.example/{number}",
            text=f"otter {number}",
            type=("pdf", "html")[number % 2],
            published=date(2024, 1, 1 + number % 5) if number % 5 else None,
        )
        for number in numbers
    ]


@pytest.mark.parametrize("query", ["otter", "type:pdf", "otter sort:date"])
async def test_ties_fall_alike_in_any_order_of_indexing_and_across_segments(tmp_path, query):
    request = parse(query).request.model_copy(update={"limit": 100})
    numbers, orders = list(range(100)), []
    for seed in range(2):
        random.Random(seed).shuffle(numbers)
        async with hub_on(tmp_path / f"{seed}", limits=Limits(min_base_passages=50)) as hub:
            for some in (numbers[:94], numbers[94:]):
                await hub.importer.store(twins(some))
                await hub.publisher.flush()
            assert len((await hub.snapshots.manifest()).segments) == 2
            result = await hub.searcher.search(request)
            assert await found_blindly(hub, request) == result
            orders.append([(hit.published or date.min, hit.url) for hit in result.hits])

    assert orders[0] == orders[1] and len(orders[0]) >= 50
    days = [day for day, _ in orders[0]]
    assert query == "otter" or days == sorted(days, reverse=True)
