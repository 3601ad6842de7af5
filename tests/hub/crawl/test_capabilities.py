"""Work that only some workers can do: scans, pages that need a browser, and folders."""

import io

import zstandard

from hushfind.hub.crawl.capabilities import ABSENCE_SECONDS
from hushfind.hub.storage.blobs import content_name
from hushfind.wire.documents import Document, PushedDocument
from hushfind.wire.sites import NewSite
from hushfind.wire.work import LEASE_SECONDS, LeaseUpdate, Listing, Report
from tests.support.hubs import add_site, deliver, found, push, report_page, report_robots, take

HOME = "http://127.0.0.1:1"


async def report_file(hub, lease, text, original=b"bytes", **fields):
    report = Report(lease=lease.id, document=Document(text=text, type="pdf"), **fields)
    await deliver(hub, report, original and io.BytesIO(zstandard.compress(original)))
    await hub.indexer.catch_up()


async def test_a_scan_waits_for_a_worker_with_ocr_and_is_not_downloaded_again(hub, clock):
    site = await add_site(hub, f"{HOME}/scan.pdf")
    await report_file(hub, *await take(hub), "stamp", ocr_pages=30)
    clock.now += 10
    status = await hub.status()
    assert (status.lacking, status.troubles[0].reason) == (["ocr"], "needs-ocr")
    assert (await take(hub), await hub.leasing.is_busy()) == ([], False)
    assert await found(hub, "stamp") == ["scan.pdf"]

    (lease,) = await take(hub, ocr=True)
    for pages in range(1, 11):
        clock.now += LEASE_SECONDS - 10
        await hub.leasing.update(LeaseUpdate(renew=[lease.id], pages_read={lease.id: pages}))
    ocr = (await hub.status()).ocr
    assert (ocr.pages, ocr.seconds_left) == (20, 20 * (LEASE_SECONDS - 10))
    await report_file(hub, lease, "licence revoked", original=None)
    assert await found(hub, "revoked") == ["scan.pdf"]

    await hub.sites.recrawl(site.id)
    await report_robots(hub, *await take(hub))
    (again,) = await take(hub)
    assert not await deliver(hub, Report(lease=again.id, copy_of=content_name(b"other")))
    assert await deliver(hub, Report(lease=again.id, copy_of=content_name(b"bytes")))
    assert (await take(hub, ocr=True), await found(hub, "revoked")) == ([], ["scan.pdf"])


async def test_a_page_that_needs_a_browser_is_named_and_goes_only_to_a_worker_with_one(hub, clock):
    await add_site(hub, f"{HOME}/")
    await deliver(hub, Report(lease=(await take(hub))[0].id, needs_browser=True))
    clock.now += ABSENCE_SECONDS

    assert await take(hub) == []
    status = await hub.status()
    assert (status.lacking, status.troubles[0].url) == (["browser"], f"{HOME}/")
    assert [lease.url for lease in await take(hub, browser=True)] == [f"{HOME}/"]


async def test_only_a_local_worker_is_given_a_folder_its_files_or_their_scans(hub, tmp_path):
    await hub.sites.add(NewSite(source=str(tmp_path)))
    assert await take(hub) == []
    (lease,) = await take(hub, local=True)
    await deliver(hub, Report(lease=lease.id, listing=Listing(files={"a.pdf": "1"})))
    assert await take(hub) == []
    await report_file(hub, *await take(hub, local=True), "", ocr_pages=1)

    assert await take(hub, ocr=True) == []
    assert len(await take(hub, local=True, ocr=True)) == 1


async def test_no_link_redirect_or_listing_of_a_crawl_leads_to_a_file(hub, tmp_path):
    folder = await hub.sites.add(NewSite(source=str(tmp_path), paused=True))
    await add_site(hub, f"{HOME}/")
    targets = [f"{folder.scope}a.pdf", "file:///etc/hosts.pdf"]
    await report_page(hub, *await take(hub), links=[*targets, f"{HOME}/a", f"{HOME}/b"])
    first, second = await take(hub, 2)
    await deliver(hub, Report(lease=first.id, redirect=targets[0]))
    await deliver(hub, Report(lease=second.id, listing=Listing(files={"a.pdf": "1"})))

    assert (await hub.sites.get(folder.id)).urls.queued == 1
    assert await take(hub, 8, local=True) == []


async def test_a_rare_misreading_is_found_under_its_common_word_but_only_in_scans(hub):
    await push(hub, common="government " * 3 + "modern " * 9, typed="a modem")
    scan = PushedDocument(
        url="https://docs.example/scan", text="the govemment, a modem, modem", ocr=True
    )
    await hub.importer.store([scan])
    await hub.indexer.catch_up()

    assert await found(hub, "governments") == await found(hub, "government") == ["common", "scan"]
    assert await found(hub, '"government"') == await found(hub, "modern") == ["common"]
    assert "govemment" in (await hub.doc_store.read(scan.url)).document.text
