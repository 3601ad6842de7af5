"""Stored documents are converted again from their originals, and that is never a change."""

import hashlib
from io import BytesIO

import pytest
import zstandard
from sqlalchemy import select

from hushfind.errors import InputError
from hushfind.hub.api.changes import list_changes
from hushfind.hub.history.findings import CONVERTED_AGAIN
from hushfind.hub.history.listing.timeline import ChangesQuery
from hushfind.hub.storage.database import write_state
from hushfind.sql.tables import versions
from hushfind.wire.documents import Document
from hushfind.wire.site_options import SiteOptions
from hushfind.wire.work import LeaseRequest, Report
from tests.support.change_log import entries
from tests.support.hubs import deliver
from tests.support.simulation import ORIGIN, Simulation, absolute, failure


class Converting(Simulation):
    """Its originals are text. A better converter parts their cells by tabs."""

    def __init__(self, hub, clock):
        super().__init__(hub, clock)
        self.served, self.stored, self.kinds = {"/": "Fees", "/a": "Permit | 120"}, {}, []
        self.separator, self.fields, self.conversion = " | ", {}, {}

    async def report(self, lease):
        path, original = lease.url.removeprefix(ORIGIN), None
        if path not in self.served:
            return await super().report(lease)
        self.kinds.append((path, lease.kind))
        if lease.kind == "convert":
            text = self.stored[path]
            fields = {"converted": hashlib.sha256(text.encode()).hexdigest()} | self.conversion
        elif lease.kind == "ocr":
            text, fields = self.stored[path] + " and a figure", {}
        else:
            text = self.stored[path] = self.served[path]
            fields = {"status": 200, "links": [absolute("/a")]} | self.fields
            original = BytesIO(zstandard.compress(text.encode()))
        document = Document(text=text.replace(" | ", self.separator), type="html")
        report = Report(lease=lease.id, **{"document": document} | fields)
        return await deliver(self.hub, report, original)

    async def upgrade(self):
        self.separator, self.kinds = "\t", []
        await self.hub.database.write(write_state, converter=0)
        await self.hub.leasing.open()

    async def history(self):
        rows = await self.hub.database.rows(select(versions).order_by(versions.c.id))
        return [self.hub.doc_store.load(row.site_id, row.content).text for row in rows]


@pytest.fixture
def web(web):
    return Converting(web.hub, web.clock)


async def test_it_takes_the_place_of_the_version_without_a_request(hub, clock):
    await (web := Converting(hub, clock)).start()
    await web.upgrade()
    assert (await hub.status()).outdated == 2 and await hub.leasing.is_busy()

    await web.work()
    assert sorted(web.kinds) == [("/", "convert"), ("/a", "convert")]
    assert (await hub.status()).outdated == 0 and not await hub.leasing.is_busy()
    await web.recrawl()
    assert await web.history() == ["Fees", "Permit\t120"]


@pytest.mark.parametrize("is_under_way", [False, True])
async def test_a_page_that_is_due_is_converted_again_before_it_is_fetched(web, is_under_way):
    await web.start()
    await web.upgrade()
    held = await web.hub.leasing.lease(LeaseRequest(count=9), 1) if is_under_way else []
    web.served["/a"] = "Permit | 160"
    await web.recrawl()
    for lease in held:
        await web.report(lease)
    await web.work()
    assert [kind for path, kind in web.kinds if path == "/a"] == ["convert", "page"]
    assert await web.history() == ["Fees", "Permit\t120", "Permit\t160"]


@pytest.mark.parametrize(
    ("fetched", "converted"),
    [
        ({}, {"ocr_pages": 1, "document": Document(text="")}),
        ({"rendered": True}, {}),
        ({}, {"document": None} | failure("no-original")),
        ({}, {"document": None} | failure("damaged", retry=False)),
    ],
    ids=["scan", "rendered", "passing failure", "failure"],
)
async def test_what_its_original_does_not_give_keeps_its_text(web, fetched, converted):
    web.fields, web.conversion = fetched, converted
    await web.start()
    await web.upgrade()
    await web.work()
    assert await web.history() == ["Fees", "Permit | 120"]
    assert not await web.hub.leasing.is_busy()


async def test_the_figures_that_a_new_converter_finds_are_read_and_are_no_news(web):
    web.conversion = {"ocr_pages": 1}
    await web.start()
    await web.upgrade()
    await web.work()
    assert await web.history() == ["Fees", "Permit\t120"]

    for lease in await web.hub.leasing.lease(LeaseRequest(count=9, ocr=True), 1):
        await web.report(lease)
    await web.hub.change_detector.catch_up()
    assert await web.text("/a") == "Permit\t120 and a figure"
    changes = (await list_changes(web.hub, ChangesQuery(all=True))).changes
    assert {change.minor for change in changes} == {CONVERTED_AGAIN}


async def test_a_lease_that_expires_is_given_again(web):
    await web.start()
    await web.upgrade()
    assert await web.hub.leasing.lease(LeaseRequest(count=9), 1)
    await web.live(120, 60)
    assert await web.history() == ["Fees", "Permit\t120"]


async def test_new_selectors_reach_the_converter_and_a_bad_one_is_refused(web):
    await web.start()
    with pytest.raises(InputError, match="ignore_selectors: 'div\\[' is no CSS selector"):
        await web.hub.sites.change(web.site_id, SiteOptions(ignore_selectors=["div["]))
    await web.hub.sites.change(web.site_id, SiteOptions(ignore=["Visitors today"]))
    assert (await web.hub.status()).outdated == 0

    await web.hub.sites.change(web.site_id, SiteOptions(ignore_selectors=[" .weather "]))
    leases = await web.hub.leasing.lease(LeaseRequest(count=9), 1)
    assert [(each.kind, each.ignore_selectors) for each in leases] == [
        ("convert", [".weather"])
    ] * 2


def test_a_real_worker_applies_new_selectors_without_asking_the_site(up, site):
    site.serve("/", "<main><p>A permit costs $120.</p><p class=sky>It is sunny.</p></main>")
    added = up.crawl(site.url())
    requests = len(site.visits)

    def set_rules(*options):
        done = up.run("site", "set", added.id, *options)
        assert done.returncode == 0, done.stderr
        up.client.wait()
        return up.client.site(added.id).ignore, up.client.document(site.url()).document.ignored

    assert set_rules("--ignore-selector", ".sky", "--ignore", "Visitors") == (["Visitors"], [1])
    assert set_rules("--clear", "ignore-selector", "--ignore", "Hits") == (["Visitors", "Hits"], [])
    assert len(site.visits) == requests
    assert len(up.client.history(site.url()).versions) == 1


async def test_what_a_better_converter_finds_in_a_page_is_fetched_and_is_no_news(hub, clock):
    await (web := Converting(hub, clock)).start()
    await web.upgrade()
    web.served["/shown"], web.conversion = "Order", {"links": [absolute("/shown")]}
    await web.work()

    assert await web.text("/shown") == "Order"
    assert await entries(hub) == []
