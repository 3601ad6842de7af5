"""Common words count only in titles, and a rare word finds its family, in both modes alike."""

import pytest
import pytest_asyncio

from hushfind.analysis.terms import term_hash
from hushfind.query.parser import parse
from hushfind.search.term_reader import Lookup, TermReader
from hushfind.snapshot.reader import KnownLists
from tests.support.large_collection import ENDINGS, QUERIES, STEMS, document, large_hub
from tests.support.open_tables import OpenTables

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def both(tmp_path_factory):
    async with large_hub(tmp_path_factory.mktemp("large")) as hub:
        tables = await OpenTables.of(hub)
        assert len(tables.snapshot.postings_tables) == 2

        def hashed(query):
            return hub.searcher.search_in(hub.indexer.view, parse(query).request)

        yield hashed, tables


@pytest.mark.parametrize("query", QUERIES)
async def test_both_modes_agree(both, query):
    hashed, tables = both
    needs_text = any(part in query for part in ('act of"', 'the act"', " /"))
    assert tables.search(query, more=40 * needs_text) == hashed(query)


async def test_a_common_word_counts_only_in_titles_unless_it_is_insisted_on(both):
    hashed, _ = both
    titled = sum(bool({"act", "acts"} & set(document(n).title.split())) for n in range(208))

    result = hashed("act")

    assert (result.total, result.words[0].common, result.words[0].documents) == (titled, True, 105)
    assert all(hit.title_marks for hit in result.hits)
    assert (hashed("+act").total, hashed("+act").words[0].common) == (
        207,
        False,
    )  # One page lost it.
    assert hashed("footer -act").total == 1
    assert not any(hit.missing for hit in hashed("act otter").hits)


async def test_only_live_documents_make_a_word_common(both):
    hashed, _ = both
    assert [word.common for word in hashed("half nearly").words] == [True, False]


async def test_a_common_word_that_no_title_has_is_still_found_by_itself(both):
    hashed, _ = both
    assert hashed("footer").total == 208
    assert hashed("footer otter").total == hashed("otter").total


async def test_a_common_word_needs_only_the_records_of_its_titles(both):
    _, tables = both
    known = KnownLists(snapshot := tables.snapshot)
    for records in known.records:
        titles = records.lacking([term_hash("act")], titles=True)
        records.pages = tables.pages(records.directory.table, titles)
    known.open()
    term_reader = TermReader(snapshot.catalogue, known.families, known, snapshot.large_documents)

    stats = term_reader.stats(Lookup(term_hash("act"), False, in_full=False))

    assert stats.common and not term_reader.partial and known.unread(stats.terms)


async def test_the_directory_counts_a_family_that_spans_two_groups(both):
    _, tables = both
    least, most = KnownLists(tables.snapshot).counted(term_hash("agreed"), exact=False)
    assert 105 <= least < most == 145


async def test_a_rare_family_is_not_downloaded_and_is_found_whole_by_any_of_its_forms(both):
    hashed, tables = both
    for stem in STEMS:
        for word in (stem, *(stem + ending for ending in ENDINGS)):
            assert not tables.snapshot.families.has(term_hash(word))
            result = tables.search(word)
            assert result == hashed(word) and (result.total >= 2 or stem in STEMS[:3])
