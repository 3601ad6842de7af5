"""The change log of a hub in the test's own process, once it has caught up."""

from hushfind.hub.api.changes import change_log, list_changes
from hushfind.hub.history import log
from hushfind.hub.history.listing.timeline import ChangesQuery


async def entries(hub, is_patient=False, **query):
    await hub.change_detector.catch_up(is_patient)
    return (await list_changes(hub, ChangesQuery(**{"limit": 1000} | query))).changes


async def in_files(hub):
    """Return the entries as a watch reads them."""
    await hub.change_detector.catch_up()
    files = (await change_log(hub)).files
    return [c for file in files for c in log.read(hub.change_detector.folder, file.name).changes]
