import asyncio
import ipaddress
import socket

import pytest

from hushfind.errors import InputError
from hushfind.hub.crawl.frontier.url_queue import MAX_ATTEMPTS
from hushfind.hub.crawl.sites import registry
from hushfind.hub.limits import DEFAULT_LIMITS
from hushfind.wire.sites import NewSite, SiteOptions
from hushfind.wire.work import LEASE_SECONDS, LeaseUpdate, Report
from tests.support.hubs import (
    add_site,
    deliver,
    found,
    hub_on,
    report_failure,
    report_page,
    report_robots,
    take,
)

HOME = "http://127.0.0.1:1"


async def start(hub, *paths, **options):
    """Add a site whose front page links to these paths."""
    site = await add_site(hub, f"{HOME}/", **options)
    (lease,) = await take(hub, 1)
    await report_page(hub, lease, links=[HOME + path for path in paths])
    return site


async def next_paths(hub, count=10):
    return sorted(lease.url.removeprefix(HOME) for lease in await take(hub, count))


async def test_shallow_urls_come_first_and_then_those_with_fewest_attempts(hub, clock):
    await start(hub, "/a", "/b", "/c")
    (failing,) = await take(hub, 1)
    await report_failure(hub, failing, "crash")
    clock.now += 60
    order = []
    while leases := await take(hub, 1):
        order.append(leases[0].url)
        await report_page(hub, leases[0], links=[f"{HOME}/deep"])

    assert order[2:] == [failing.url, f"{HOME}/deep"]


async def test_workers_that_ask_at_once_get_different_urls(hub):
    await start(hub, *(f"/{n}" for n in range(40)))

    batches = await asyncio.gather(*(take(hub, 8) for _ in range(6)))

    leased = [lease.url for batch in batches for lease in batch]
    assert len(leased) == len(set(leased)) == 40


async def test_hosts_take_turns(hub, clock):
    for home in ("http://127.0.0.1:1", "http://127.0.0.1:2"):
        await hub.sites.add(NewSite(source=f"{home}/"))
    order = []
    for _ in range(10):
        clock.now += 1
        (lease,) = await take(hub, 1)
        order.append(lease.url[17])
        if lease.kind == "robots":
            await report_robots(hub, lease)
        else:
            await report_page(hub, lease, links=[f"{lease.url}{n}" for n in range(5)])

    assert "".join(order) in ("12" * 5, "21" * 5)


async def test_an_expired_lease_goes_to_another_worker_and_a_late_report_adds_nothing(hub, clock):
    await add_site(hub, f"{HOME}/")
    (lost,) = await take(hub, 1)
    assert not await take(hub, 1)
    clock.now += LEASE_SECONDS + 10
    (again,) = await take(hub, 1)

    assert await report_page(hub, again, "otters")
    assert not await report_page(hub, again, "repeated")
    assert not await report_page(hub, lost, "late")
    await hub.indexer.catch_up()
    assert (await found(hub, "otters"), await found(hub, "late repeated")) == ([""], [])


async def test_a_url_that_kills_every_worker_is_given_up(hub, clock):
    site = await add_site(hub, f"{HOME}/")
    attempts = 0
    while await take(hub, 1):
        attempts += 1
        clock.now += 10_000

    assert attempts == 1 + MAX_ATTEMPTS
    assert (await hub.sites.get(site.id)).urls.failed == 1


async def test_a_renewed_lease_lasts_and_a_released_one_returns_at_once(hub, clock):
    await add_site(hub, f"{HOME}/")
    (lease,) = await take(hub, 1)
    for _ in range(3):
        clock.now += LEASE_SECONDS - 1
        await hub.leasing.update(LeaseUpdate(renew=[lease.id]))
        assert not await take(hub, 1)

    await hub.leasing.update(LeaseUpdate(release=[lease.id]))
    assert await next_paths(hub) == ["/"]


async def test_a_paced_host_has_one_download_and_its_pause_starts_when_that_ends(hub, clock):
    site = await start(hub, "/a", "/b", "/c")
    await hub.sites.change(site.id, SiteOptions(delay_seconds=2))
    (first,) = await take(hub, 8)
    clock.now += 10
    assert not await take(hub, 8)

    await hub.leasing.update(LeaseUpdate(downloaded=[first.id]))
    clock.now += 1.9
    assert not await take(hub, 8)
    clock.now += 0.2
    assert len(await take(hub, 8)) == 1  # While the first is still being converted.


async def test_crawl_delay_is_obeyed_on_a_site_with_no_pace(hub, clock):
    await add_site(hub, f"{HOME}/", robots="User-agent: hushfind\nCrawl-delay: 7")
    clock.now += 6.9
    assert not await take(hub, 1)
    clock.now += 0.2
    assert (await take(hub, 1))[0].paced


async def test_only_what_scope_and_robots_allow_is_leased(hub):
    robots = "User-agent: *\nDisallow: /rules/files/\nAllow: /rules/files/public/"
    await add_site(hub, f"{HOME}/rules/index.html", robots=robots)
    (lease,) = await take(hub, 1)
    paths = ["/rules/a", "/rules/logo.png", "/news/b", "/media/c.PDF", "/rules/files/b.pdf"]
    links = [HOME + path for path in [*paths, "/rules/files/public/a.pdf"]]
    await report_page(
        hub, lease, links=[*links, "http://127.0.0.1:2/rules/a", "file:///etc/passwd"]
    )

    assert await next_paths(hub) == ["/media/c.PDF", "/rules/a", "/rules/files/public/a.pdf"]


async def test_a_paused_site_gives_no_work_until_it_is_resumed(hub):
    site = await start(hub, "/a")
    await hub.sites.change(site.id, SiteOptions(paused=True))
    assert await next_paths(hub) == []
    assert not await hub.leasing.is_busy()

    await hub.sites.change(site.id, SiteOptions(paused=False))
    assert await next_paths(hub) == ["/a"]


@pytest.fixture
def dns(monkeypatch):
    """Names that resolve without any query leaving this machine."""
    table = {"example.org": "93.184.215.14", "wiki.corp": "10.0.0.5"}

    async def look_up(host, proxied):
        return [ipaddress.ip_address(table.get(host, host))]

    monkeypatch.setattr(registry, "look_up", look_up)


@pytest.mark.usefixtures("dns")
@pytest.mark.parametrize(
    ("source", "delay", "private"),
    [
        ("example.org", 1, None),
        ("http://wiki.corp/", 1, "http://wiki.corp"),
        ("127.0.0.1:1", 0, HOME),
    ],
)
async def test_pace_and_private_access_follow_the_address(hub, source, delay, private):
    site = await hub.sites.add(NewSite(source=source))
    (lease,) = await take(hub, 1)

    assert (site.delay_seconds, lease.private_origin) == (delay, private)


async def test_a_name_that_does_not_resolve_is_refused(monkeypatch):
    def fail(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", fail)
    with pytest.raises(InputError, match=r"exmaple\.org was not found\. Check its spelling"):
        await registry.look_up("exmaple.org")


@pytest.mark.usefixtures("dns")
async def test_a_start_url_that_redirects_moves_the_scope_but_opens_no_private_address(hub):
    site = await add_site(hub, "http://example.org/rules/", delay_seconds=0)
    (lease,) = await take(hub, 1)
    await deliver(hub, Report(lease=lease.id, redirect="https://www.example.org/rules/en/home"))
    (robots,) = await take(hub, 1)

    assert (robots.url, robots.private_origin) == ("https://www.example.org/robots.txt", None)
    assert (await hub.sites.get(site.id)).scope == "https://www.example.org/rules/"


@pytest.mark.parametrize("down_seconds", [0, 10 * LEASE_SECONDS])
async def test_after_a_restart_a_lease_is_kept_for_the_grace_period(tmp_path, clock, down_seconds):
    async with hub_on(tmp_path, clock) as hub:
        await add_site(hub, f"{HOME}/")
        (lease,) = await take(hub)
    clock.now += down_seconds

    async with hub_on(tmp_path, clock) as hub:
        clock.now += DEFAULT_LIMITS.restart_grace_seconds - 1
        assert await take(hub) == []
        clock.now += 5
        assert [each.url for each in await take(hub)] == [lease.url]
