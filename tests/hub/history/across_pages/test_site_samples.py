"""What the evidence of a site's stamps costs when many sites change together."""

import pytest

from hushfind.hub.history.across_pages import samples
from hushfind.hub.limits import Limits
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import hub_on

SITES = range(1, 51)


def notice(site, number, day):
    text = f"Notice {number} of board {site}.\nCurrent to 2026-03-{day:02}"
    return PushedDocument(url=f"https://board{site}.example/{number}", text=text)


@pytest.mark.parametrize(("most_kept", "read_again"), [(samples.MAX_KEPT_ITEMS, 1), (0, 3)])
async def test_only_the_changed_documents_of_fifty_sites_are_read_again_while_there_is_room(
    tmp_path, monkeypatch, most_kept, read_again
):
    monkeypatch.setattr(samples, "MAX_KEPT_ITEMS", most_kept)
    read, without_culprits = [], samples.without_culprits
    async with hub_on(tmp_path, limits=Limits(detect_changes_seconds=3600)) as hub:
        rules = hub.change_detector._samples.rules
        await hub.importer.store([notice(site, n, 1) for site in SITES for n in range(3)])
        for site in SITES:
            await rules(site)
        await hub.importer.store([notice(site, 0, 2) for site in SITES])
        monkeypatch.setattr(
            samples,
            "without_culprits",
            lambda work, cases, loss: read.extend(cases) or without_culprits(work, cases, loss),
        )

        found = [(await rules(site)).evidence for site in SITES]

    assert len(read) == read_again * len(SITES)
    for before, after in found:
        assert (before.pages, sorted(before.counts.values())) == (3, [3])
        assert (after.pages, sorted(after.counts.values())) == (3, [1, 2])
