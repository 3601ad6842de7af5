"""A list of results as CSV, from the page and from the command line."""

import csv
import io
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from hushfind import Client
from hushfind.app.result_export import HEADER, ResultExport
from hushfind.blind import rounds
from hushfind.results.execution import Search
from tests.support.browser import downloaded, search, settled, switch_to
from tests.support.prose import prose
from tests.support.running import Running

TITLES = ['=HYPERLINK("http://a.example")', "45-106", "a;=1+1", "Décret\n“𠮷”", "@home"]
COUNT = 130
NEAR = "harbour /2 waived"  # Half of the orders match, and only their cards show which.
PHRASE = '"harbour dues waived"'


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    """Every pair of a phrase is in each order, but the phrase is in only half."""
    with Running(tmp_path_factory.mktemp("orders") / "data", whole_cards_bytes=0) as running:
        running.push(
            {
                "url": f"https://port.example/order/{n};=x",
                "title": TITLES[n] if n < len(TITLES) else f"Order {n}",
                "text": f"Harbour dues {'stand' if n % 2 else 'waived'}. Other dues waived. "
                + prose(n),
            }
            for n in range(COUNT)
        )
        yield running


@pytest.fixture
def slept(monkeypatch):
    """Time passes between a client's rounds only as it sleeps, and this lists how long."""
    passed = []
    clock = SimpleNamespace(monotonic=lambda: sum(passed), sleep=passed.append)
    monkeypatch.setattr(rounds, "time", clock)
    return passed


def step(export, size):
    return "".join(progress.lines for progress in export.step(size))


def hashed(running, query):
    return HEADER + step(ResultExport(running.client, query, "hashed"), 1000)


def shapes(proxy):
    """Return all that the rounds since the last call showed, bar the ciphertext."""
    seen = [(e.path, e.headers, len(e.body), e.answer_bytes) for e in proxy.posts]
    proxy.exchanges.clear()
    return seen


def rows_of(table):
    return list(csv.DictReader(io.StringIO(table.removeprefix("\ufeff"))))


async def start_export(page):
    await page.get_by_role("button", name="Export as CSV").click()
    await page.get_by_role("button", name="Start the export").click()


def test_the_command_prints_every_result_and_crawled_text_stays_text(orders):
    done = orders.run("search", "harbour", "--csv", "--mode", "hashed")

    rows = rows_of(done.stdout)
    assert (done.returncode, done.stderr) == (0, f"Exported {COUNT} results.\n")
    assert [row["rank"] for row in rows] == [str(n + 1) for n in range(COUNT)]
    titles = {row["url"]: row["title"] for row in rows}
    assert [titles[f"https://port.example/order/{n}%3B=x"] for n in range(len(TITLES))] == [
        *(f"'{TITLES[0]}", "'45-106", "a;'=1+1", "Décret “𠮷”", "'@home")
    ]
    assert "Leave out" in orders.run("search", "harbour", "--csv", "--json").stderr


def test_the_command_names_what_is_beyond_its_step_and_how_to_get_it(orders):
    first = orders.run("search", "harbour", "--csv", "--limit", 10)
    rest = orders.run("search", "harbour", "--csv", "--mode", "hashed", "--offset", 10)

    assert (first.returncode, rest.returncode) == (1, 0)
    assert f"{COUNT - 10} more would follow" in first.stderr and "--offset 10" in first.stderr
    assert rows_of(first.stdout) + rows_of(rest.stdout) == rows_of(hashed(orders, "harbour"))


def test_a_blind_step_is_the_same_to_the_server_for_any_words(orders, make_proxy, slept):
    proxy, seen, shortfalls = make_proxy(orders.url), [], []
    with Client(proxy.url) as client:
        client.load()
        for query in ("zebra", "title:home", PHRASE, "harbour", NEAR):
            proxy.exchanges.clear()
            slept.clear()
            export = ResultExport(client, query, "blind")
            step(export, 20)
            seen.append((len(proxy.exchanges), shapes(proxy), [round(each, 6) for each in slept]))
            shortfalls.append(bool(export.shortfall))

    assert all(each == seen[0] for each in seen) and len(seen[0][1]) == 5
    assert shortfalls == [False, False, True, True, True]


def test_blind_steps_add_up_to_the_list_and_check_no_card_twice(orders, slept, monkeypatch):
    supplied, supply = [], Search.supply
    monkeypatch.setattr(
        Search, "supply", lambda s, cards: supplied.extend(cards) or supply(s, cards)
    )
    export = ResultExport(orders.client, NEAR, "blind")

    table = HEADER + step(export, 30)
    assert export.can_go_on and "more would follow" in export.shortfall
    while export.can_go_on:
        table += step(export, 30)

    assert (table, export.shortfall) == (hashed(orders, NEAR), "")
    assert len(supplied) == len(set(supplied)) == COUNT


def test_a_blind_export_from_an_offset_has_the_later_rows(orders, slept):
    export = ResultExport(orders.client, "harbour", "blind", offset=15)

    assert rows_of(HEADER + step(export, 5)) == rows_of(hashed(orders, "harbour"))[15:20]


async def test_the_page_makes_the_same_rounds_for_any_words_and_goes_on_if_asked(
    orders, make_proxy, open_page
):
    proxy, seen = make_proxy(orders.url), []
    page = await open_page(proxy.url)
    await downloaded(page, proxy)
    for query in ("title:home", PHRASE, "harbour"):
        await search(page, query)
        proxy.exchanges.clear()
        async with page.expect_download(timeout=120_000) as saving:
            await start_export(page)
        seen.append(shapes(proxy))
        saved = (await (await saving.value).path()).read_bytes().decode()
        assert rows_of(saved) == rows_of(hashed(orders, query))[:100]

    assert seen[0] == seen[1] == seen[2] and len(seen[0]) == 13
    assert (await saving.value).suggested_filename == "results-first-100.csv"
    await expect(page.locator(".export span")).to_contain_text("30 more would follow.")
    async with page.expect_download(timeout=120_000) as saving:
        await page.get_by_role("button", name="Go on").click()
    assert shapes(proxy) == seen[0]
    assert (await (await saving.value).path()).read_bytes().decode() == hashed(orders, "harbour")


async def test_the_page_saves_the_same_file_in_hashed_mode(orders, open_page):
    page = await open_page(orders.url)
    await settled(page)
    await switch_to(page, "Hashed")
    await search(page, "harbour")

    async with page.expect_download() as saving:
        await start_export(page)

    saved = await saving.value
    assert saved.suggested_filename == "results.csv"
    assert (await saved.path()).read_bytes().decode() == hashed(orders, "harbour")
    await expect(page.locator(".export span")).to_have_text(f"{COUNT} results exported.")


async def test_a_stopped_export_saves_what_it_has_and_says_so(orders, open_page):
    page = await open_page(orders.url)
    await settled(page)
    await switch_to(page, "Hashed")
    await search(page, "harbour")

    async def hold_the_second(route):
        if not route.request.post_data_json["offset"]:
            await route.continue_()

    await page.route("**/api/v1/search", hold_the_second)
    await start_export(page)
    await expect(page.locator(".export span")).to_contain_text(f"{COUNT} results, 100 read")
    async with page.expect_download() as saving:
        await page.get_by_role("button", name="Stop").click()

    assert (await saving.value).suggested_filename == "results-first-100.csv"
    await expect(page.locator(".export span")).to_contain_text("The list is not whole.")
