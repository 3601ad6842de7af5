"""The switch between the modes, and the download that blind mode needs."""

import re
import threading

import httpx2
import pytest
from playwright.async_api import expect

from tests.support.browser import (
    accessibility_violations,
    search,
    search_box,
    settled,
    switch_to,
    titles,
)
from tests.web.library import DECREE, REPORT
from tests.web.visit import NO_STORAGE, suggesting

SAVE_DATA = 'Object.defineProperty(navigator.connection, "saveData", { value: true })'


@pytest.fixture
def proxy(library, make_proxy):
    return make_proxy(library.url)


def is_file(exchange):
    return "/snapshot/files/" in exchange.path


def files(proxy):
    return list(filter(is_file, proxy.exchanges))


def file_names(proxy):
    return {file.path.rpartition("/")[2] for file in files(proxy)}


@pytest.fixture
def vocabulary(library):
    manifest = httpx2.get(f"{library.url}/api/v1/snapshot?format=2", trust_env=False).json()
    (segment,) = manifest["segments"]
    return segment["vocabulary"]["name"]


async def test_one_can_search_while_the_index_downloads(proxy, open_page):
    released = threading.Event()
    proxy.before_answer = lambda exchange: is_file(exchange) and released.wait(30)
    page = await open_page(proxy.url)
    await expect(page.get_by_role("progressbar")).to_have_accessible_name(re.compile(r"of \d+ kB"))

    await page.keyboard.type("reserves\n")
    assert await accessibility_violations(page) == {}
    released.set()

    await expect(titles(page)).to_have_text([REPORT["title"]])
    await expect(page.get_by_role("progressbar")).to_have_count(0)


async def test_a_damaged_file_is_named_and_never_leads_to_hashed_mode(proxy, open_page):
    def damage(exchange):
        status, headers, body = proxy.forward(exchange)
        return status, headers, body[:-1] + bytes([body[-1] ^ 1])

    proxy.instead = lambda exchange: is_file(exchange) and damage(exchange)
    page = await open_page(f"{proxy.url}#q=reserves")

    await expect(page.get_by_role("alert")).to_contain_text("damaged")
    said = await page.get_by_role("alert").inner_text()
    assert any(file.path.rpartition("/")[2][:12] in said for file in files(proxy))
    proxy.instead = lambda exchange: None
    await page.get_by_role("button", name="Try again").click()
    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert proxy.posts == []


async def test_hashed_mode_is_remembered_and_downloads_only_the_vocabulary(
    proxy, open_page, vocabulary
):
    page = await open_page(proxy.url)
    await settled(page)
    await switch_to(page, "Hashed")
    await suggesting(page, "reser")
    await page.evaluate(
        "caches.keys().then((all) => Promise.all(all.map((n) => caches.delete(n))))"
    )
    proxy.exchanges.clear()

    await page.reload()
    await suggesting(page, "reser")
    await search(page, "reserves")

    await expect(page.get_by_role("button", name="Hashed mode")).to_be_visible()
    assert [post.path for post in proxy.posts] == ["/api/v1/search"]
    assert file_names(proxy) == {vocabulary}
    await switch_to(page, "Blind")
    await page.reload()
    await expect(page.get_by_role("button", name="Blind mode")).to_be_visible()


async def test_the_switch_works_where_storage_is_denied(proxy, open_page):
    page = await open_page(proxy.url, script=NO_STORAGE)

    await switch_to(page, "Hashed")
    await search(page, "reserves")

    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert len(proxy.posts) == 1


async def test_a_link_cannot_choose_hashed_mode(proxy, open_page):
    page = await open_page(f"{proxy.url}?mode=hashed#q=reserves&mode=hashed")

    await expect(titles(page)).to_have_text([REPORT["title"]])
    assert proxy.posts == []


async def test_blind_searches_are_sent_hashed_only_when_made_again(proxy, open_page):
    page = await open_page(proxy.url)
    await search(page, "décret")
    await search(page, "reserves")

    await switch_to(page, "Hashed")
    assert await accessibility_violations(page) == {}
    await page.reload()
    await page.go_back()
    await expect(search_box(page)).to_have_value("décret")
    await settled(page)
    await expect(page.get_by_role("heading", name="has not been sent")).to_be_visible()
    assert proxy.posts == []

    await search_box(page).press("Enter")
    await expect(titles(page)).to_have_text([DECREE["title"]])
    assert len(proxy.posts) == 1


async def test_the_first_visit_asks_nothing_and_fetches_each_thing_once(proxy, open_page):
    page = await open_page(f"{proxy.url}#q=reserves", script=SAVE_DATA)

    await expect(titles(page)).to_have_text([REPORT["title"]])
    paths = [exchange.path for exchange in proxy.exchanges]
    assert sorted(paths) == sorted(set(paths))
