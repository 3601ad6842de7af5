"""The page, the command line and the clients say how a query with connectors was read."""

import pytest
from playwright.async_api import expect

from hushfind.app.terminal.reports import caveats
from tests.support.browser import accessibility_violations, search, settled
from tests.support.running import Running

TEXTS = {"Banks": "A bank may hold crypto assets.", "Rivers": "A bank of a river."}


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("banks") / "data") as running:
        running.push(
            [{"url": f"https://a.example/{t}", "title": t, "text": TEXTS[t]} for t in TEXTS]
        )
        yield running


@pytest.mark.parametrize("mode", ["blind", "hashed"])
def test_a_clients_result_says_how_the_query_was_read(banks, mode):
    result = banks.client.search("bank NEAR river BUT NOT crypto", mode)

    assert [hit.title for hit in result.hits] == ["Rivers"]
    assert caveats(result) == [
        "Read as: bank AND river NOT crypto",
        "“NEAR” is not a connector here, so it is left out. Write “a /5 b”.",
    ]


@pytest.mark.parametrize(
    ("locale", "lead", "notice"),
    [("en-GB", "Read as", "has no partner"), ("fr-CA", "Requête comprise", "celle qui manque")],
)
async def test_the_page_says_how_the_query_was_read(banks, open_page, locale, lead, notice):
    page = await open_page(banks.url, locale=locale)
    await settled(page)

    await search(page, "(bank <b>river AND NOT crypto")

    await expect(page.locator(".understood")).to_contain_text(lead)
    await expect(page.locator(".understood code")).to_have_text("bank AND <b>river NOT crypto")
    await expect(page.locator(".understood + .caveat")).to_contain_text(notice)
    assert not await accessibility_violations(page)


async def test_a_filter_is_added_and_taken_away_without_changing_the_connectors(blank_page):
    added, removed = await blank_page.evaluate(
        """async () => {
          const { toggleFilter } = await import("./page/query/refine.js");
          const queries = ["(a OR b) NOT c", "a NOT type:pdf AND b"];
          return queries.map((query) => toggleFilter(query, "type", "pdf"));
        }"""
    )

    assert (added, removed) == ("(a OR b) NOT c type:pdf", "a AND b")
