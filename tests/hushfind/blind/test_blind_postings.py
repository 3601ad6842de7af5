"""`Client` against a hub whose postings are read blindly too."""

import secrets
from contextlib import suppress

import httpx2
import pytest

from hushfind.errors import DamagedError
from tests.support.common_words import QUERIES, serving_common_words


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with serving_common_words(tmp_path_factory.mktemp("postings") / "data") as running:
        yield running


def is_settled(result):
    counts = (count for counts in result.facets.values() for count in counts)
    return not (result.partial or result.unchecked or any(count.unchecked for count in counts))


@pytest.mark.parametrize("query", QUERIES)
def test_no_round_shows_a_false_match_and_enough_rounds_give_the_hashed_result(visitor, query):
    matches = [visitor.search(query, "hashed", 100, offset).hits for offset in (0, 100)]
    lacking = {hit.url: hit.missing for hits in matches for hit in hits}
    for more in range(40):
        result = visitor.search(query, more=more)
        assert all(set(hit.missing) <= set(lacking[hit.url]) for hit in result.hits)
        if is_settled(result):
            break

    assert result == visitor.search(query, "hashed")


@pytest.mark.parametrize("query", ["connect", "connect rare3 of"])
def test_a_listing_gives_no_row_until_its_order_is_known(visitor, query):
    listing, steps = visitor.listing(query), []
    while not steps or steps[-1].partial:
        list(listing.read(10))
        steps.append(listing.take())
        assert len(steps) < 20

    assert not any(step.hits for step in steps[:-1])
    assert steps[-1].hits == visitor.search(query, "hashed").hits


def test_a_round_goes_to_the_rarest_words_and_then_to_the_likeliest_documents(visitor):
    result = visitor.search("connect rare3 of")
    assert [word.partial for word in result.words] == [True, False, False]
    assert result.partial and result.hits

    common, exact = visitor.search("connect"), visitor.search("connect", "hashed")
    assert common.partial and common.total < exact.total
    assert [hit.url for hit in common.hits] == [hit.url for hit in exact.hits]


def test_every_search_reads_every_table_alike(hub, visitor, proxy):
    def tables(query, **options):
        start = len(proxy.posts)
        visitor.search(query, **options)
        return [(e.path.split("/")[-2], len(e.body), e.answer_bytes) for e in proxy.posts[start:]]

    segments = httpx2.get(f"{hub.url}/api/v1/snapshot?format=2").json()["segments"]
    names = ["-".join(each[part]["name"] for each in segments) for part in ("postings", "cards")]
    first, *others = (tables(query) for query in ["", *QUERIES, "the", "the"])

    assert [name for name, *_ in first] == names and len(segments) == 2
    assert others == [first] * len(others)
    assert tables("the", more=1) == first
    assert tables("the", offset=10) == first + first[1:]


def test_spoiled_postings_do_not_change_what_is_sent(visitor, proxy):
    visitor.search("")
    forward, start = proxy.forward, len(proxy.posts)

    def spoiled(exchange):
        status, headers, body = forward(exchange)
        return status, headers, secrets.token_bytes(len(body)) if exchange.body else body

    proxy.forward = spoiled
    with pytest.raises(DamagedError):
        visitor.search("connect", rounds=2)
    assert len(proxy.posts) - start == 4
    proxy.forward = forward
    with suppress(DamagedError):
        visitor.search("connect", rounds=2, more=1)
    assert len(proxy.posts) - start == 6  # It goes on, as after a sound answer.
    assert visitor.search("connect").hits
