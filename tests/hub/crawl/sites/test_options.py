"""Each option of a site takes effect on what is known already, or is refused."""

import pytest
from sqlalchemy import select

from hushfind.errors import InputError
from hushfind.hub.api.sites import UrlsQuery, site_urls
from hushfind.hub.documents.lookup import find
from hushfind.sql.tables import changes, versions
from hushfind.wire import checked
from hushfind.wire.documents import PushedDocument
from hushfind.wire.sites import NewSite, SiteOptions
from tests.support.hubs import push, take
from tests.support.simulation import HOUR, ORIGIN, page, prose, sitemap

PAGES = ("/news/a", "/news/b", "/rules/a", "/about")


async def set_options(web, **options):
    return await web.hub.sites.change(web.site_id, SiteOptions(**options))


async def withdrawn(web, path):
    return (await web.hub.database.read(find, ORIGIN + path)).withdrawn


async def listed(web, reason, site_id=None):
    found = await site_urls(web.hub, site_id or web.site_id, UrlsQuery(reason=reason))
    return {each.url.removeprefix(ORIGIN) for each in found.urls}


async def paths_of(web, site_id):
    entries = (await web.hub.doc_store.page(site_id, 0, 100)).documents
    return {entry.url.removeprefix(ORIGIN) for entry in entries}


async def test_a_refused_request_changes_nothing(web, tmp_path):
    sites, folder = web.hub.sites, str(tmp_path)
    for refused in (
        NewSite(source=folder, paused=True, min_recrawl_hours=9000),
        NewSite(source=folder, exclude=["drafts, old"]),
        NewSite(source=f"{ORIGIN}/", paused=True, min_recrawl_hours=9000),
        NewSite(source=f"{ORIGIN}/rules/", exclude=["/rules/"]),
    ):
        with pytest.raises(InputError):
            await sites.add(refused)
        assert await sites.all() == []
        assert not web.hub.auth.holds_private

    await web.publish(*PAGES)
    before = await web.site()
    with pytest.raises(InputError, match=r"^max_recrawl_hours: The shortest"):
        await set_options(web, label="Other", exclude=["/news/"], max_recrawl_hours=1)
    assert await web.site() == before


async def test_an_option_that_would_do_nothing_is_refused_by_its_name(web, tmp_path):
    sites = web.hub.sites
    await push(web.hub, a="Otters")
    await sites.add(NewSite(source=str(tmp_path)))
    await sites.add(NewSite(source=f"{ORIGIN}/"))
    values = {
        "label": "Otters",
        "languages": ["fr"],
        "paused": True,
        "public_history": True,
        "include": ["/a"],
        "exclude": ["/b"],
        "file_hosts": ["files.example"],
        "ignore": ["Visitors today"],
        "ignore_selectors": [".ticker"],
        "max_depth": 2,
        "max_pages": 2,
        "trap_limit": 2,
        "delay_seconds": 2,
        "min_recrawl_hours": 9,
        "max_recrawl_hours": 99,
        "ca_certificate": "text",
        "render": "always",
        "screenshots": True,
        "images": False,
    }
    assert values.keys() == SiteOptions.model_fields.keys()
    taken = {}
    for site in await sites.all():
        for name, value in values.items():
            try:
                changed = await sites.change(site.id, SiteOptions(**{name: value}))
            except InputError as error:
                assert str(error).startswith(f"{name}: ")
            else:
                assert getattr(changed, name) == value
                taken.setdefault(site.kind, set()).add(name)

    assert taken["import"] == {"label", "languages", "ignore"}
    fetched = {"paused", "include", "exclude", "ignore_selectors"}
    assert taken["folder"] == {*taken["import"], *fetched, "public_history"}
    assert taken["crawl"] == values.keys() - {"public_history", "ca_certificate"}
    with pytest.raises(InputError, match=r"^render: Screenshots need a browser"):
        await sites.change(site.id, SiteOptions(render="never"))
    with pytest.raises(InputError, match="never fetched"):
        await sites.recrawl(1)


async def test_adding_a_known_site_again_adds_to_its_patterns(web):
    await web.publish(*PAGES, exclude=["/news/"])
    await web.start(exclude=["/rules/"])

    assert (await web.site()).exclude == ["/news/", "/rules/"]
    assert set(await web.documents()) == {"/", "/about"}


async def test_patterns_work_as_people_type_them(web):
    await web.publish(*PAGES)
    for typed, removed in {
        "127.0.0.1:9/news/": 2,
        "127.0.0.1/news/": 2,
        "HTTPS://www.127.0.0.1:9/news/": 2,
        "./news/": 2,
        ' "/news/" ': 2,
        "/news/, /rules/": 3,
        "/news/,/rules/;": 3,
        "/news/ /rules/": 3,
        "127.0.0.1:9/news/, 127.0.0.1:9/about": 3,
        "/news,rules/": 0,
    }.items():
        preview = await web.hub.sites.preview_change(web.site_id, SiteOptions(exclude=[typed]))
        assert (typed, preview.removed) == (typed, removed)
    for unclear in ("news, rules", "https://other.example/news/", " "):
        with pytest.raises(InputError, match=r"^exclude: "):
            await set_options(web, exclude=[unclear])
    assert len(await web.documents()) == 5


@pytest.mark.parametrize("typed", ["127.0.0.1:9/news/", "/news/, /other/"])
async def test_excluded_pages_are_withdrawn_listed_and_explained_and_return(web, typed):
    await web.publish(*PAGES)
    await set_options(web, exclude=[typed])
    assert set(await web.documents()) == {"/", "/rules/a", "/about"}

    web.answers["/"] = page(prose("/"), "/about", "/news/linked")
    web.answers["/sitemap.xml"] = sitemap({"/news/mapped": None})
    await web.work()
    why, site = await web.why("/news/a"), await web.site()
    assert why.withdrawn and "--exclude" in why.explanation and "withdrawn" in why.explanation
    assert await listed(web, "excluded") == {"/news/a", "/news/b", "/news/linked", "/news/mapped"}
    assert (site.urls.skipped, site.hints, web.times("/news/linked")) == (4, [], [])

    await set_options(web, exclude=[])
    await web.work()
    assert set(await web.documents()) == {"/", *PAGES}
    assert await withdrawn(web, "/news/a") is None


async def test_a_lower_limit_takes_effect_and_is_previewed(web_on_both):
    web = web_on_both
    chain = {"/": ["/a", "/b"], "/a": ["/a2"], "/b": [], "/a2": ["/a3"], "/a3": []}
    web.answers = {path: page(prose(path), *links) for path, links in chain.items()}
    await web.start()

    await set_options(web, max_depth=2)
    assert set(await web.documents()) == {"/", "/a", "/b", "/a2"}
    preview = await web.hub.sites.preview_change(web.site_id, SiteOptions(max_pages=3))
    assert (preview.removed, len(await web.documents())) == (1, 4)
    await set_options(web, max_pages=3)
    await web.recrawl()
    assert set(await web.documents()) == {"/", "/a", "/b"}
    assert (await listed(web, "max-depth"), await listed(web, "max-pages")) == ({"/a3"}, {"/a2"})
    assert await withdrawn(web, "/a2") == "limit"

    await set_options(web, max_depth=9, max_pages=9)
    await web.work()
    assert set(await web.documents()) == set(chain)


async def test_a_narrower_site_takes_its_pages_and_gives_them_back(web_on_both):
    web, rules = web_on_both, ("/rules/", "/rules/a", "/rules/old")
    await web.publish("/about", *rules)
    web.answers["/rules/a"] = page(prose("/rules/a") + "\nThe fee is 5.")
    await web.recrawl()

    narrower = await web.hub.sites.add(NewSite(source=f"{ORIGIN}/rules/", exclude=["/rules/old"]))
    await web.work()
    assert await paths_of(web, narrower.id) == {"/rules/", "/rules/a"}
    assert await paths_of(web, web.site_id) == {"/", "/about"}

    web.answers |= {path: page(prose(path)) for path in ("/rules/new", "/rules/older", "/far")}
    web.answers["/"] = page(prose("/"), "/about", *rules, "/rules/new", "/rules/older")
    web.answers["/rules/"] = page(prose("/rules/"), "/far")
    await web.recrawl()
    assert await paths_of(web, narrower.id) == {"/rules/", "/rules/a", "/rules/new"}
    assert await paths_of(web, web.site_id) == {"/", "/about", "/far"}
    assert await listed(web, "excluded", narrower.id) == {"/rules/old", "/rules/older"}

    await web.hub.sites.remove(narrower.id)
    assert (await web.hub.database.read(find, f"{ORIGIN}/rules/a")).version_count == 2
    assert "The fee is 5." in await web.text("/rules/a")
    await web.work()
    assert set(await web.documents()) == web.answers.keys()


async def test_pages_that_a_narrower_site_took_are_no_news_and_outlast_the_wider(web):
    await web.publish("/rules/", "/rules/a")
    narrower = await web.hub.sites.add(NewSite(source=f"{ORIGIN}/rules/"))
    await web.work()
    await web.hub.change_detector.catch_up()
    assert await web.hub.database.rows(select(changes)) == []

    with pytest.raises(InputError, match="Exclude them there"):
        await set_options(web, exclude=["/rules/a"])
    await set_options(web, exclude=["/rules/"])

    await web.hub.sites.remove(web.site_id)
    await web.hub.change_detector.catch_up()
    assert await paths_of(web, narrower.id) == {"/rules/", "/rules/a"}
    assert {row.site_id for row in await web.hub.database.rows(select(versions))} == {narrower.id}


async def test_a_change_of_pace_moves_what_was_planned(web, clock):
    await web.publish("/a", delay_seconds=3000)
    await set_options(web, delay_seconds=0)
    await web.work()
    assert set(await web.documents()) == {"/", "/a"}

    await set_options(web, min_recrawl_hours=200)
    clock.now += 199 * HOUR
    assert await take(web.hub) == []


async def test_a_new_language_reaches_the_documents_that_are_indexed(web):
    await web.hub.importer.store([PushedDocument(url="https://docs.example/a", text="Loutres")])
    await web.hub.indexer.catch_up()

    site = await web.hub.sites.change(1, SiteOptions(languages=["fr"]))

    assert await web.hub.indexer.unindexed() == site.documents == 1


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"languages": ["english"]}, "languages.0: Write each language as its code"),
        ({"label": 'The "best"'}, "label: Write one line of text"),
        ({"delay_seconds": 9999}, "delay_seconds: It must be at most 3,600."),
        ({"depth": 1}, "depth: There is no such field"),
        ({"source": "~/papers"}, "source: Write a folder's full path"),
        ({"file_hosts": ["*.example.org"]}, "file_hosts: '*.example.org' is no host"),
    ],
)
async def test_a_refusal_names_its_field_and_says_what_to_write(web, fields, words):
    with pytest.raises(InputError) as refusal:
        await web.hub.sites.add(checked(NewSite, {"source": f"{ORIGIN}/"} | fields))
    assert str(refusal.value).startswith(words)
