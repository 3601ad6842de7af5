import random
from types import SimpleNamespace

import pytest
import redis as redis_client
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from hushfind.analysis.terms import hex_hash
from hushfind.errors import InputError, UnavailableError
from hushfind.hub.index import indexer
from hushfind.hub.index.generation import Generation
from hushfind.hub.jobs.failures import without_culprits
from hushfind.hub.storage.blobs import blob_name
from hushfind.query.parser import parse
from hushfind.sql.tables import metadata
from hushfind.wire.documents import Heading, PushedDocument
from tests.support.hubs import found, hub_on, push


async def test_the_migrations_make_exactly_the_tables_that_the_code_uses(hub):
    differences = await hub.database.read(
        lambda connection: compare_metadata(MigrationContext.configure(connection), metadata)
    )
    assert differences == []


async def test_a_changed_document_is_found_by_its_new_words_only(hub):
    await push(hub, a="otters swim", b="otters dive")
    await push(hub, a="beavers build")
    await hub.sites.delete_document("https://docs.example/b")
    await hub.indexer.catch_up()

    assert (await found(hub, "otters"), await found(hub, "beavers")) == ([], ["a"])


async def test_many_small_batches_rank_as_one_rebuilt_index_does(hub):
    rng = random.Random(1)
    words = ["tax", "taxes", "taxed", "levy", "levies", "duty", "rebate", "the", "of"]
    for _ in range(8):
        texts = {f"d{rng.randrange(12)}": rng.choices(words, k=rng.randrange(1500)) for _ in "abc"}
        await push(hub, **{name: " ".join(text) for name, text in texts.items()})
    requests = [
        parse(q).request for q in ("tax", "levy duty", '"the rebate of" -"tax tax tax tax"')
    ]
    before = [await hub.searcher.search(request) for request in requests]

    await hub.indexer.rebuild()
    await hub.indexer.catch_up()

    assert all(result.hits for result in before)
    assert [await hub.searcher.search(request) for request in requests] == before
    assert len(list(hub.stores.folder.glob("*.cards"))) == 1


@pytest.mark.parametrize("written", [False, True])
async def test_a_batch_that_is_cut_short_is_redone_once(tmp_path, deployment, monkeypatch, written):
    add = Generation.add

    def crash(*arguments):
        if written:
            add(*arguments)
        raise UnavailableError("Cut short.")

    async with hub_on(tmp_path, **deployment) as hub:
        await push(hub, a="old otters")
        with monkeypatch.context() as patch:
            patch.setattr(Generation, "add", crash)
            with pytest.raises(UnavailableError):
                await push(hub, a="new otters", b="more otters")
    async with hub_on(tmp_path, **deployment) as hub:
        await hub.indexer.catch_up()
        assert (sorted(await found(hub, "otters")), await found(hub, "old")) == (["a", "b"], [])


@pytest.mark.parametrize("loss", ["deleted", "cut short", "outdated"])
async def test_an_index_that_cannot_be_used_is_rebuilt_at_start(tmp_path, monkeypatch, loss):
    async with hub_on(tmp_path) as hub:
        await push(hub, a="otters")
    for file in (tmp_path / "index").iterdir():
        if loss == "deleted":
            file.unlink()
        elif loss == "cut short":
            file.write_bytes(file.read_bytes()[:20])
    if loss == "outdated":
        monkeypatch.setattr(indexer, "INDEX_FORMAT", 999)

    async with hub_on(tmp_path) as hub:
        await hub.indexer.catch_up()
        assert await found(hub, "otters") == ["a"]
        assert hub.indexer.view.generation.number == 2


async def test_redis_holds_bit_fields_under_term_hashes(tmp_path, redis):
    async with hub_on(tmp_path, redis_url=redis.url) as hub:
        await push(hub, a="currency " * 3)
        prefix = f"hf:{hub.home.identity:x}:1:"
    with redis_client.Redis.from_url(redis.url) as client:
        block = client.bitfield(f"{prefix}{hex_hash('currency')}0")
        assert block.get("u27", 0).get("u8", 27).get("u7", 40).execute() == [1, 0, 3]
        assert client.bitcount(f"{prefix}live") == 1


async def test_a_damaged_document_costs_only_itself(hub, caplog):
    await push(hub, a="otters", b="more otters")
    entry = await hub.doc_store.read("https://docs.example/a")
    (hub.blobs.store.path / blob_name(entry.site, entry.content)).write_bytes(b"junk")

    await hub.indexer.rebuild()
    await hub.indexer.catch_up()

    assert await found(hub, "otters") == ["b"]
    assert "https://docs.example/a was not indexed" in caplog.text


async def test_odd_metadata_is_indexed_and_a_password_in_a_url_is_refused(tmp_path):
    headings = [Heading(line=n, anchor="暗" * 200) for n in range(900)]
    odd = {"text": "otter\n" * 900, "language": "русский", "headings": headings}
    async with hub_on(tmp_path) as hub:
        await hub.importer.store([PushedDocument(url="https://docs.example/a", **odd)])
        await hub.indexer.catch_up()
        assert await found(hub, "otter") == ["a"]
        with pytest.raises(InputError, match="password"):
            await hub.importer.store([PushedDocument(url="https://ann:pw@docs.example/", text="")])


async def test_a_document_that_makes_a_batch_fail_is_named_and_stops_no_other(caplog):
    async def work(items):
        return [1 / int(item.url) for item in items]

    items = [SimpleNamespace(url=url) for url in "1204"]
    assert await without_culprits(work, items, "Lost") == [1, 0.5, 0.25]
    assert "cost it 0. Lost." in caplog.text


async def test_a_removed_site_leaves_search_at_once_and_then_the_disk(hub):
    await push(hub, a="otters")
    await hub.importer.store([PushedDocument(url="https://other.example/b", text="otters")])
    await hub.indexer.catch_up()

    await hub.sites.remove(1)
    await hub.indexer.sites_changed()

    assert await found(hub, "otters") == ["b"]
    await hub.change_detector.catch_up()
    assert [folder.name for folder in hub.blobs.store.path.iterdir()] == ["2"]


async def test_tables_are_refused_to_a_folder_that_lacks_their_documents(tmp_path, mariadb):
    url = mariadb.new_database()
    async with hub_on(tmp_path / "first", database_url=url):
        pass
    with pytest.raises(InputError, match="belong to another data folder"):
        async with hub_on(tmp_path / "second", database_url=url):
            pass
