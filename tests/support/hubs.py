"""A hub in the test's own process, under a clock that the test moves."""

from contextlib import asynccontextmanager

from hushfind.blind.query_session import QuerySession
from hushfind.hub.crawl.ingester import Delivery
from hushfind.hub.crawl.leasing import LOCAL
from hushfind.hub.hub import open_hub
from hushfind.hub.limits import DEFAULT_LIMITS
from hushfind.hub.storage.home import occupy
from hushfind.query.parser import parse
from hushfind.settings import Settings
from hushfind.snapshot.reader import Snapshot
from hushfind.sql.tables import urls
from hushfind.system.data_folder import DataFolder
from hushfind.wire.documents import Document, PushedDocument
from hushfind.wire.sites import NewSite
from hushfind.wire.work import Failure, LeaseRequest, Report


class Clock:
    def __init__(self):
        self.now = 1_800_000_000.0

    def __call__(self):
        return self.now


@asynccontextmanager
async def hub_on(folder, clock=None, limits=DEFAULT_LIMITS, **deployment):
    settings = Settings(data=folder, **{"database_url": None, "redis_url": None} | deployment)
    with occupy(DataFolder(settings.data), settings.s3_url) as home:
        async with open_hub(settings, home, clock or Clock(), limits=limits) as hub:
            yield hub


async def push(hub, **texts):
    """Store and index a document for each name, at https://docs.example/NAME."""
    pushed = [PushedDocument(url=f"https://docs.example/{n}", text=t) for n, t in texts.items()]
    await hub.importer.store(pushed)
    await hub.indexer.catch_up()


async def found(hub, query):
    """Return the last part of each hit's URL."""
    request = parse(query).request.model_copy(update={"limit": 100})
    return [hit.url.rpartition("/")[2] for hit in (await hub.searcher.search(request)).hits]


async def found_blindly(hub, request):
    """Return the result that a visitor gets from the published snapshot, if all of it is files."""
    segments = (await hub.snapshots.manifest()).segments
    snapshot = Snapshot(segments, lambda file: hub.snapshots.file(file.name).read_bytes())
    return QuerySession(snapshot, request).result(request.offset, request.limit)


async def take(hub, count=1, local=False, **asking):
    """Lease as a worker does."""
    return await hub.leasing.lease(LeaseRequest(count=count, **asking), LOCAL if local else 1)


async def report_robots(hub, lease, robots=""):
    """Answer for robots.txt, and spare the test the hub's guess at a sitemap."""
    await deliver(hub, Report(lease=lease.id, robots=robots))
    await hub.database.write(lambda sql: sql.execute(urls.delete().filter_by(role="guess")))


async def add_site(hub, source, robots="", **options):
    """Add a site and answer for its robots.txt. Nothing is ever fetched: the test is the worker."""
    site = await hub.sites.add(NewSite(source=source, **options))
    (lease,) = await take(hub, 8)
    assert lease.kind == "robots"
    await report_robots(hub, lease, robots)
    return site


async def report_page(hub, lease, text="words", links=()):
    document = Document(text=text, type="html")
    report = Report(lease=lease.id, status=200, document=document, links=list(links))
    return await deliver(hub, report)


async def report_failure(hub, lease, reason="timeout", retry=True, **fields):
    failure = Failure(reason=reason, detail=f"It ended in {reason}.", retry=retry)
    return await deliver(hub, Report(lease=lease.id, failure=failure, **fields))


async def deliver(hub, report, *parts):
    """Hand the hub one report, and return whether it took it."""
    return (await hub.ingester.take_all([Delivery(report, *parts)]))[0]
