"""A page of results depends on the query, the offset and the snapshot, and on nothing else."""

import pytest

from hushfind import Client
from hushfind.blind.searcher import MAX_ROUNDS_TO_SKIP, MAX_TERMS_IN_A_TICK
from hushfind.errors import InputError
from hushfind.results.execution import Search
from hushfind.wire.search import MAX_MORE
from tests.support.phrases import MATCHES, PHRASE, serving_phrases


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with serving_phrases(tmp_path_factory.mktemp("phrases") / "data") as running:
        yield running


@pytest.mark.parametrize("query", [PHRASE, f"{PHRASE} sort:date", f"harbour -{PHRASE}"])
def test_paging_lists_what_hashed_search_does_and_every_round_shows_its_beginning(visitor, query):
    more = 0
    for offset in range(0, MATCHES, 10):
        exact = visitor.search(query, "hashed", offset=offset)
        while True:
            result = visitor.search(query, offset=offset, more=more)
            assert result.hits == exact.hits[: len(result.hits)]
            assert len(result.hits) + result.pending >= len(exact.hits) > 0
            if not result.pending:
                break
            more += 1

    assert more > 0


def test_a_page_is_the_same_however_it_was_reached(hub, visitor):
    for offset, more in [(0, 0), (0, 0), (0, 1), (0, 2), (10, 2), (20, 2), (20, 4), (0, 0)]:
        with Client(hub.url) as newcomer:
            bookmarked = newcomer.search(PHRASE, offset=offset, more=more)

        assert visitor.search(PHRASE, offset=offset, more=more) == bookmarked


def test_asking_for_more_ranks_again_only_if_it_read_more_postings(visitor, monkeypatch):
    ranked, rank = [], Search.__init__
    monkeypatch.setattr(Search, "__init__", lambda *given: ranked.append(1) or rank(*given))

    visitor.search(PHRASE, more=4)

    assert len(ranked) == 1


def test_a_later_page_of_true_candidates_needs_no_asking_for_more(visitor):
    query = '"dues waived and dues" sort:date'

    assert visitor.search(query, offset=20).hits == visitor.search(query, "hashed", offset=20).hits


@pytest.mark.parametrize("query", [PHRASE, "harbour", "absent"])
def test_rounds_depend_only_on_the_offset_and_on_asking_for_more(visitor, proxy, query):
    def rounds(**page):
        start = len(proxy.posts)
        visitor.search(query, **page)
        return len(proxy.posts) - start

    assert [rounds(), rounds(), rounds(more=1), rounds(more=3), rounds(more=3)] == [2, 2, 2, 4, 8]
    assert [rounds(offset=n) for n in (10, 20, 5000)] == [3, 4, 2 + MAX_ROUNDS_TO_SKIP]


@pytest.mark.parametrize(("mode", "more"), [("blind", -1), ("blind", MAX_MORE + 1), ("hashed", 1)])
def test_more_is_refused_where_it_cannot_be_given(visitor, mode, more):
    with pytest.raises(InputError, match="more"):
        visitor.search(PHRASE, mode, more=more)


@pytest.mark.parametrize("end", ["-7", "+7", '"circular 7"', "-site:a.example", "before:2000"])
def test_what_is_left_out_of_a_long_query_does_not_widen_its_result(visitor, end):
    query = "harbour " * (MAX_TERMS_IN_A_TICK + 1) + end
    result = visitor.search(query)

    assert result.truncated
    assert result.total == visitor.search(query, "hashed").total < 3 * MATCHES


def test_too_many_exclusions_are_refused_after_the_same_rounds_as_any_search(visitor, proxy):
    with pytest.raises(InputError, match="Take some out"):
        visitor.search("harbour" + " -absent" * MAX_TERMS_IN_A_TICK)

    assert len(proxy.posts) == 2
