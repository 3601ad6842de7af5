from hushfind.hub.crawl.frontier import hops
from hushfind.wire.work import Hop
from tests.support.hubs import Clock, add_site, hub_on, take
from tests.support.simulation import ORIGIN


async def test_a_hop_waits_out_the_pause_and_stays_on_its_origin(tmp_path):
    clock = Clock()
    async with hub_on(tmp_path, clock) as hub:
        await add_site(hub, f"{ORIGIN}/", delay_seconds=3)
        clock.now += 10
        (lease,) = await take(hub)

        async def verdict(url):
            hop = Hop(lease=lease.id, url=url, has_cookies=True)
            return await hub.database.read(hops.judge, hop)

        own = await verdict(f"{ORIGIN}/session")
        assert (own.follow, own.is_own, own.pause_seconds) == (True, False, 3)
        assert not (await verdict("https://elsewhere.example/session")).follow
