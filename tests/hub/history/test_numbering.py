"""What a reader of the log finds after a backup has been restored."""

from hushfind.hub.api.changes import change_log
from hushfind.hub.maintenance.restore import restore
from hushfind.hub.storage.home import occupy
from hushfind.settings import Settings
from hushfind.system.data_folder import DataFolder
from tests.support.change_log import entries, in_files
from tests.support.hubs import hub_on, push


async def back_up(hub, file):
    file.write_bytes(b"".join([piece async for piece in await hub.backup()]))


async def restored(file, folder):
    with occupy(DataFolder(folder), None) as home:
        await restore(Settings(data=folder, database_url=None, redis_url=None), home, file)
    return folder


async def test_a_restored_log_keeps_its_name_and_ids_and_uses_none_twice(tmp_path):
    file = tmp_path / "backup.tar"
    async with hub_on(tmp_path / "first") as hub:
        for fee in (10, 20):
            await push(hub, a=f"The fee is {fee}.", b="Open daily.")
        (kept,) = await entries(hub)
        await back_up(hub, file)
        await push(hub, a="The fee is 30.")
        (lost,) = await entries(hub, after=kept.id)
        name, cursor = (await change_log(hub)).name, lost.id

    # The same backup twice, and then a backup of the restored hub.
    for attempt in range(3):
        async with hub_on(await restored(file, tmp_path / str(attempt))) as hub:
            assert ((await change_log(hub)).name, await entries(hub)) == (name, [kept])
            if attempt == 1:
                await back_up(hub, file)
            await push(hub, a="The fee is 30.", b=f"Closed for {attempt} days.")

            again, other = await entries(hub, after=cursor)

            assert again.key == lost.key != other.key
            assert [c.id for c in await in_files(hub)] == [kept.id, again.id, other.id]
            cursor = other.id
