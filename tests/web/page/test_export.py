"""A list of results as CSV, from the page and from the command line."""

import csv
import io

import pytest
from playwright.async_api import expect

from hushfind.app.result_export import HEADER, ResultExport
from tests.support.browser import search, settled, switch_to
from tests.support.prose import prose
from tests.support.running import Running

TITLES = ['=HYPERLINK("http://a.example")', "45-106", "a;=1+1", "Décret\n“𠮷”", "@home"]
COUNT = 130


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    """Every pair of a phrase is in each order, so only its card shows whether the phrase is."""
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


def exported(running, query, mode, most=None, offset=0):
    export = ResultExport(running.client, query, mode, most)
    return HEADER + "".join(batch.lines for batch in export.batches(offset)), export.shortfall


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
    assert "Leave out" in orders.run("search", "harbour", "--csv", "--limit", 5).stderr


def test_a_blind_export_checks_every_phrase(orders):
    table, shortfall = exported(orders, '"harbour dues waived"', "blind")

    assert (len(rows_of(table)), shortfall) == (COUNT // 2, "")
    assert table == exported(orders, '"harbour dues waived"', "hashed")[0]


def test_an_export_that_meets_its_limit_says_how_to_go_on(orders):
    first, shortfall = exported(orders, "harbour", "hashed", most=110)
    rest, nothing = exported(orders, "harbour", "hashed", most=20, offset=110)

    assert "--offset 110" in shortfall and not nothing
    assert rows_of(first) + rows_of(rest) == rows_of(exported(orders, "harbour", "hashed")[0])


@pytest.mark.parametrize("mode", ["Blind", "Hashed"])
async def test_the_page_saves_the_same_file(orders, open_page, mode):
    page = await open_page(orders.url)
    await settled(page)
    await switch_to(page, mode)
    await search(page, "harbour")

    async with page.expect_download() as saving:
        await start_export(page)

    saved = await saving.value
    assert saved.suggested_filename == "results.csv"
    assert (await saved.path()).read_bytes().decode() == exported(orders, "harbour", "hashed")[0]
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
