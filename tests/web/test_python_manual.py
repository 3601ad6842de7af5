"""The whole product on a real site: Python's manual is crawled, then searched in Chromium."""

import asyncio
from functools import cache
from urllib.parse import urldefrag, urljoin

from playwright.async_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.support import needs
from tests.support.browser import downloaded, search, switch_to, titles
from tests.support.running import Running

QUERY = "asyncio event loop"


@cache
def linked_pages():
    """Return the path of every HTML file that links lead to from the front page."""
    found, waiting = {"/index.html"}, ["/index.html"]
    while waiting:
        path = waiting.pop()
        links = LexborHTMLParser((needs.PYTHON_DOCS / path[1:]).read_bytes()).css("a[href]")
        for href in {urldefrag(link.attributes["href"] or "").url for link in links}:
            target = urljoin(path, href)
            is_page = target.endswith(".html") and (needs.PYTHON_DOCS / target[1:]).is_file()
            if is_page and target not in found:
                found.add(target)
                waiting.append(target)
    return found


async def expect_the_event_loop_page_first(page, site):
    await search(page, QUERY)
    await expect(titles(page)).to_have_count(10)
    link = await titles(page).first.get_attribute("href")
    assert urldefrag(link).url == site.url("/library/asyncio-eventloop.html")


async def test_the_manual_is_crawled_whole_and_searched_without_a_word_being_sent(
    deployment, tmp_path, make_site, make_proxy, open_page
):
    if not needs.PYTHON_DOCS.is_dir():
        needs.missing("python3.11-doc")
    site = make_site(folder=needs.PYTHON_DOCS)
    with Running(tmp_path / "data", **deployment) as up:
        await asyncio.to_thread(up.crawl, site.url("/index.html"))
        stored = {document.url for document in up.client.documents()}
        assert {site.url(path) for path in linked_pages()} - stored == set()

        proxy = make_proxy(up.url)
        page = await open_page(proxy.url)
        await downloaded(page, proxy)
        downloads = len(proxy.exchanges)
        assert sum(exchange.answer_bytes for exchange in proxy.exchanges) <= 2_000_000
        await expect_the_event_loop_page_first(page, site)
        rounds = proxy.exchanges[downloads:]
        assert [each.path.rpartition("/")[2] for each in rounds] == ["reads", "reads"]

        await switch_to(page, "Hashed")
        await expect_the_event_loop_page_first(page, site)
        assert len(proxy.posts) == len(rounds) + 1
        await page.close()

    said = " ".join(exchange.text for exchange in proxy.exchanges).lower()
    assert [word for word in QUERY.split() if word in said] == []
