"""Filters, pages and folded groups of the list of changes, on both databases."""

from datetime import UTC, datetime

from hushfind.hub.api.changes import list_changes
from hushfind.hub.history.listing.timeline import ChangesQuery
from hushfind.wire.documents import PushedDocument
from tests.support.change_log import entries
from tests.support.simulation import DAY


async def test_changes_are_filtered_paged_both_ways_and_folded(hub, clock):
    async def store(host="a", **texts):
        pushed = [
            PushedDocument(url=f"https://{host}.example/{n}", text=t) for n, t in texts.items()
        ]
        await hub.importer.store(pushed)
        await hub.importer.end_imports()

    async def names(**query):
        return "".join(change.url[-1] for change in await entries(hub, **query))

    await store(p="Fee: $1", q="Fee: $1", r="Fee: $1", s="Rules\nLast updated: 2026-03-01")
    await store("b", x="Fee: $1")
    await store(p="Fee: $2", s="Rules\nLast updated: 2026-03-02", n="A new page")
    first_day = datetime.fromtimestamp(clock.now, UTC)
    clock.now += DAY
    await store(q="Fee: $2")
    await store("b", x="Fee: $2")
    await store(r="Fee: $2")
    second_day = datetime.fromtimestamp(clock.now, UTC)

    assert [await names(), await names(all=True), await names(minor=True)] == [
        "pnqxr",
        "psnqxr",
        "s",
    ]
    assert [await names(kind="new"), await names(site=2), await names(group=1)] == ["n", "x", "pqr"]
    assert await names(day=first_day.date()) == await names(until=second_day) == "pn"
    assert await names(since=second_day) == "qxr"
    folded = await entries(hub, fold=True)
    assert [(c.url[-1], c.group_size) for c in folded] == [("n", 1), ("x", 1), ("r", 3)]
    assert await names(fold=True, day=first_day.date()) == "pn"
    for way, expected in (("after", "nxr"), ("before", "rxn")):
        cursor, paged = 0, ""
        while cursor is not None:
            page = await list_changes(hub, ChangesQuery(fold=True, limit=1, **{way: cursor}))
            cursor, paged = page.next, paged + page.changes[0].url[-1]
        assert paged == expected
