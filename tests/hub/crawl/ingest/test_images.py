import pytest
from sqlalchemy import select

from hushfind.hub.crawl.ingest import images
from hushfind.hub.monitoring.site_report import site_report
from hushfind.sql.tables import changes
from hushfind.wire.documents import Document, Picture
from hushfind.wire.sites import SiteOptions
from hushfind.wire.work import Showing
from tests.hub.maintenance.test_purge import SECRET, settle, traces
from tests.support.hubs import found, take
from tests.support.simulation import DAY, Simulation, absolute, error, page, prose, redirect


class Gallery(Simulation):
    """Every image is there, unless the test gives it another answer."""

    def answer(self, lease):
        answer = super().answer(lease)
        if lease.kind != "image" or answer is not self.fallback:
            return answer
        if lease.etag:
            return {"status": 304, "unchanged": True}
        shown = lease.showing
        bits = prose(shown.url)[:8].encode().hex()
        picture = Picture(thumbnail="AAAA", hash=bits, page=shown.page, width=300, height=200)
        image = Document(title=shown.alt, text=shown.caption, type="jpeg", picture=picture)
        return {"status": 200, "document": image, "headers": {"etag": "1"}}

    def show(self, path, alts, *links):
        shown = [Showing(url=absolute(url), alt=alt) for url, alt in alts.items()]
        self.answers[path] = page(prose(path), *links, images=shown) | {"headers": {}}

    async def images(self, words):
        await settle(self.hub)
        return sorted(await found(self.hub, f"{words} in:images"))

    async def set(self, **options):
        await self.hub.sites.change(self.site_id, SiteOptions(**options))
        await self.work()


@pytest.fixture
def gallery(web):
    return Gallery(web.hub, web.clock)


async def test_images_wait_behind_pages_and_are_neither_documents_nor_news_nor_trouble(hub, clock):
    web = Gallery(hub, clock)
    web.robots = "User-agent: *\nDisallow: /private/"
    paths = ["/a.jpg", "/lost.jpg", "/moved.jpg", "/private/b.jpg", "https://other.example/c.jpg"]
    web.answers = {"/lost.jpg": error(404), "/moved.jpg": redirect("/new.jpg")}
    web.show("/", dict.fromkeys(paths, "otter"), "/page")
    web.show("/page", {})
    await web.start()
    requested = [each.path for each in web.requests]
    web.show("/page", {"/later.jpg": "otter"})
    await web.recrawl()

    assert await web.images("otter") == ["a.jpg", "later.jpg", "moved.jpg"]
    assert requested.index("/page") < requested.index("/a.jpg")
    assert not web.times("/private/b.jpg") and not web.times("https://other.example/c.jpg")
    assert await found(hub, "otter") == await hub.database.rows(select(changes)) == []
    report = await hub.database.read(site_report, await web.site(), web.clock.now)
    assert (report.site.documents, report.site.images_found) == (2, 3)
    assert (report.site.urls.failed, report.broken_links, (await hub.status()).troubles) == (
        0,
        [],
        [],
    )
    assert report.reasons == []
    assert (await hub.checker.check()).faults == []


async def test_an_image_follows_its_words_and_goes_when_no_page_shows_it(gallery):
    web = gallery
    web.show("/", {"/a.jpg": "seal"}, "/page")
    web.show("/page", {"/a.jpg": "sea otter", "/b.jpg": "otter"})
    await web.start()
    assert await web.images("otter") == ["a.jpg", "b.jpg"]

    web.show("/page", {"/a.jpg": "river beaver"})
    await web.recrawl()
    assert (await web.images("otter"), await web.images("beaver")) == ([], ["a.jpg"])

    web.answers["/page"] = error(404)
    await web.recrawl()
    assert await web.images("beaver") == ["a.jpg"]  # It may be an outage.
    await web.live(DAY / 4)
    assert (await web.images("beaver"), await web.images("seal")) == ([], ["a.jpg"])


async def test_words_that_change_during_a_download_are_not_lost(gallery):
    web = gallery
    web.show("/", {"/a.jpg": "seal"})
    await web.start()
    await web.hub.sites.recrawl(web.site_id)
    await web.report(*await take(web.hub, 8))
    leases = await take(web.hub, 8)
    web.show("/", {"/a.jpg": "otter"})

    for lease in sorted(leases, key=lambda each: each.kind == "image"):
        await web.report(lease)
    await web.work()

    assert "image" in [each.kind for each in leases]
    assert await web.images("otter") == ["a.jpg"]


async def test_an_image_on_many_pages_is_decoration_until_it_is_on_few(gallery):
    web, paths = gallery, [f"/{letter}" for letter in "abcdefghijklmnop"[: images.MAX_PAGES]]
    for path in paths:
        web.show(path, {"/crest.png": "crest"})
    web.show("/", {"/crest.png": "crest"}, *paths)
    await web.start()
    assert await web.images("crest") == []
    assert "decoration" in (await web.why("/crest.png")).explanation

    web.show("/", {}, *paths)
    await web.recrawl()
    assert await web.images("crest") == ["crest.png"]


async def test_a_purged_page_takes_its_images_and_its_words_for_shared_ones(gallery):
    web = gallery
    web.show("/", {"/shared.jpg": "seal"}, "/page")
    web.show("/page", {"/own.jpg": SECRET, "/shared.jpg": SECRET})
    await web.start()
    assert await web.images(SECRET) == ["own.jpg", "shared.jpg"]

    await web.hub.purger.purge(absolute("/page"))

    assert await traces(web.hub) == set()
    await web.work()
    assert await web.images("seal") == ["shared.jpg"]
    await web.hub.purger.purge(absolute("/shared.jpg"))
    await web.recrawl()
    assert await web.images("seal") == []
    assert (await web.hub.checker.check()).faults == []


async def test_images_have_a_cap_of_their_own_and_follow_the_sites_options(gallery):
    web = gallery
    web.show("/", {f"/{name}.jpg": "otter" for name in "abc"}, "/page")
    web.show("/page", {})
    await web.start(max_pages=2)
    site = await web.site()
    assert (site.documents, site.images_found) == (2, 2)
    assert "--max-pages" in site.hints[0]

    for options, left in [
        ({"max_pages": 3}, "abc"),
        ({"exclude": ["/a.jpg"]}, "bc"),
        ({"images": False}, ""),
        ({"images": True}, "bc"),
    ]:
        await web.set(**options)
        assert await web.images("otter") == [f"{name}.jpg" for name in left]
    await web.set(max_pages=1)
    assert len(await web.images("otter")) == 1


async def test_a_picture_that_comes_to_be_linked_is_read_as_a_page(gallery):
    web = gallery
    web.show("/", {"/scan?id=1": "otter"})
    await web.start()
    assert await web.images("otter") == ["scan?id=1"]

    web.show("/", {"/scan?id=1": "otter"}, "/scan?id=1")
    web.answers["/scan?id=1"] = page("decree")
    await web.recrawl()

    assert (await web.images("otter"), await found(web.hub, "decree")) == ([], ["scan?id=1"])


async def test_a_change_of_metadata_alone_is_indexed_but_is_no_change(web):
    await web.publish("/a")
    post = Document(text=prose("/a"), type="html", article=True, published="2024-03-25", author="A")
    web.answers["/a"] = {"status": 200, "document": post}

    await web.recrawl()
    await settle(web.hub)

    assert await found(web.hub, f"{post.text[:6]} in:news") == ["a"]
    assert await web.hub.database.rows(select(changes)) == []
