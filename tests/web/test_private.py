"""The pages of a hub that keeps things from visitors, and of a public site in front of it."""

import re
from contextlib import closing
from http.client import HTTPConnection
from importlib.resources import files
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from hushfind.hub.api.routes import ENDPOINTS
from tests.support.browser import search, switch_to, titles
from tests.support.running import Process, Running
from tests.web.console import count, sign_in_link, signed_in
from tests.web.library import CIRCULARS
from tests.web.watching import api_paths, changed_titles, notice, visit_changes, watch

KEY = "a-reader-key-of-some-length"


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    """A hub with a reader key, whose postings and cards are read blindly."""
    data = tmp_path_factory.mktemp("keyed") / "data"
    with Running(data, command="hub", reader_key=KEY, whole_cards_bytes=0) as hub:
        hub.push([notice("fees", "The fee is ten dollars."), *CIRCULARS[:1]])
        yield hub


def with_key(url):
    """Chromium then answers a challenge itself, and remembers the key as if it had been typed."""
    return url.replace("://", f"://reader:{KEY}@")


def statuses(url, calls, token):
    found = set()
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        for method, path in calls:
            connection.request(method, path, headers={"authorization": f"Bearer {token}"})
            with connection.getresponse() as answer:
                answer.read()
                found.add(answer.status)
    return found


async def test_every_page_works_behind_a_reader_key(keyed, open_page):
    page = await open_page(with_key(keyed.url), tolerated="401")

    await watch(page, "fee")
    await expect(titles(page)).to_have_text(["fees"])
    await switch_to(page, "Hashed")
    await search(page, "fee")
    await expect(titles(page)).to_have_text(["fees"])

    keyed.push([notice("fees", "The fee is twenty dollars.")])
    await visit_changes(page, keyed.url)
    await expect(changed_titles(page)).to_have_text(["fees"])
    await expect(page.locator("#watches")).to_contain_text("1 unread")
    await page.get_by_role("button", name="Compare").click()
    await expect(page.locator(".edited ins")).to_have_text("twenty")

    await page.goto(sign_in_link(with_key(keyed.url), keyed.token("admin")))
    await signed_in(page)
    await expect(count(page, "Documents")).to_have_text(["1", "1"])
    assert "token" not in page.url


def test_a_public_site_has_nothing_of_the_console(keyed, tmp_path):
    scripts = [f"/admin/{file.name}" for file in (files("hushfind.web") / "admin").iterdir()]
    own = [("GET", path) for path in ("/admin", "/admin.html", "/style/admin.css", *scripts)]
    routes = [(e.method, re.sub(r"\{\w+\}", "1", e.path)) for e in ENDPOINTS if e.access == "admin"]

    with Process(tmp_path / "serve.log", "serve", port=0, url=keyed.url) as public:
        assert statuses(keyed.url, own, KEY) == {200}
        assert statuses(public.url, [("GET", "/"), ("GET", "/style/base.css")], KEY) == {200}
        for token in (KEY, keyed.token("admin")):
            assert statuses(public.url, own + routes, token) == {404}


async def test_private_history_leaves_no_control_that_leads_to_it(tmp_path, open_page, make_proxy):
    with Running(tmp_path / "data", command="hub", private_history=True) as hub:
        hub.push([notice("fees", "The fee is ten dollars.")])
        proxy = make_proxy(hub.url)

        page = await open_page(f"{proxy.url}#q=fee", tolerated="403")

        await expect(titles(page)).to_have_text(["fees"])
        await expect(page.get_by_role("link", name=re.compile("Changes|History"))).to_have_count(0)
        await expect(page.get_by_role("button", name="Watch this search")).to_have_count(0)
        assert not any("changes" in path for path in api_paths(proxy))
        await visit_changes(page, proxy.url)
        headings = page.get_by_role("heading", level=2)
        await expect(headings).to_have_text(["This site keeps its changes private"])
