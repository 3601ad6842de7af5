import asyncio

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushfind.errors import NotFoundError
from hushfind.hub.limits import Limits
from hushfind.hub.snapshot import publisher
from hushfind.hub.snapshot.files import table_file_bytes
from hushfind.hub.snapshot.store import GRACE_SECONDS, SnapshotStore
from hushfind.query.parser import parse
from hushfind.snapshot.columns import pack_columns, read_columns
from tests.support.hubs import found_blindly, hub_on, push

seeded = settings(derandomize=True, deadline=None, database=None)


async def segment(hub):
    await hub.publisher.publish()
    return (await hub.snapshots.manifest()).segments[0]


async def test_a_snapshot_is_what_a_fresh_index_of_the_live_documents_would_give(hub, tmp_path):
    await push(hub, gone="whistleblowers otters", kept="beavers")
    await push(hub, kept="sea otters")
    await hub.sites.delete_document("https://docs.example/gone")
    await hub.indexer.catch_up()
    async with hub_on(tmp_path / "fresh") as fresh:
        await push(fresh, kept="sea otters")
        assert await segment(hub) == await segment(fresh)

    request = parse("otter whistleblowers").request
    assert await found_blindly(hub, request) == await hub.searcher.search(request)


async def test_the_publisher_rests_between_cuts_and_keeps_the_old_files_a_while(tmp_path, clock):
    async with hub_on(tmp_path, clock, Limits(publish_seconds=0.01)) as hub:
        old = await segment(hub)
        await push(hub, a="otters")
        await asyncio.sleep(0.3)
        assert (await hub.snapshots.manifest()).documents == 0

        clock.now += 3600
        async with asyncio.timeout(60):
            while not hub.publisher.is_level():
                await asyncio.sleep(0.01)
        assert hub.snapshots.file(old.postings.name).exists()
        clock.now += GRACE_SECONDS
        await hub.publisher.publish()
        with pytest.raises(NotFoundError, match="retired"):
            hub.snapshots.file(old.postings.name)


async def test_the_rest_after_a_long_build_is_a_few_minutes(tmp_path, clock, monkeypatch):
    async with hub_on(tmp_path, clock, Limits(publish_seconds=3600)) as hub:
        build = publisher.build

        async def slowly(*arguments):
            return (await build(*arguments))._replace(seconds=600)

        monkeypatch.setattr(publisher, "build", slowly)
        await hub.publisher.publish()
        await push(hub, a="otters")
        for seconds, documents in [(publisher.MAX_REST_SECONDS - 1, 0), (2, 1)]:
            clock.now += seconds
            await hub.publisher.publish_if_due()
            assert (await hub.snapshots.manifest()).documents == documents


async def test_replaced_tables_are_kept_only_up_to_a_size(tmp_path):
    async with hub_on(tmp_path, limits=Limits(publish_seconds=3600), whole_cards_bytes=0) as hub:
        snapshots = []
        for name in "abcd":
            await push(hub, **{name: f"otters {name}"})
            await hub.publisher.publish()
            snapshots.append(hub.snapshots.current)
        folder, tables = hub.snapshots.folder, snapshots[0].tables()
        size = sum((folder / f"{table.name}.table").stat().st_size for table in tables)
        assert size == sum(map(table_file_bytes, tables))

        for allowed, served in [(2 * size, snapshots[1:]), (0, snapshots[2:])]:
            store = SnapshotStore(folder, allowed)
            for snapshot in snapshots:
                store.put(snapshot, 0)
            assert [each for each in snapshots if each in store._served()] == served


async def test_a_restarted_hub_serves_its_snapshot_at_once_unless_a_site_has_gone(tmp_path):
    async with hub_on(tmp_path) as hub:
        await push(hub, a="otters")
        await hub.publisher.publish()
    async with hub_on(tmp_path) as hub:
        assert hub.publisher.is_level()
        await hub.sites.remove(1)  # As if the hub died before it could withdraw anything.
    async with hub_on(tmp_path) as hub:
        assert hub.snapshots.current is None


@seeded
@given(st.lists(st.integers(0, 2**53 - 1)), st.data())
def test_columns_read_back_and_a_file_cut_short_is_refused(numbers, data):
    file = pack_columns({"a": np.array(numbers, np.int64)}, ["note"])
    columns, notes = read_columns(file)
    assert (columns["a"][:].tolist(), notes) == (numbers, ["note"])

    with pytest.raises(ValueError):
        read_columns(file[: data.draw(st.integers(0, len(file) // 2))])
