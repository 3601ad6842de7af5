"""What stands above the results: a quoted answer, or a panel for a site."""

from playwright.async_api import expect

from hushfind.app.terminal import output, reports
from tests.support.browser import search, search_box
from tests.web.showcase import FRONT, GLOSSARY

PANELS = """async ([sites, queries]) => {
  const { sitePanel } = await import("./page/results/panel.js");
  const facets = { site: [{ value: "Shop" }] };
  const panels = queries.map((query) => sitePanel(query, { facets }, sites));
  return panels.map((panel) => panel && panel.firstChild.textContent);
}"""


async def test_a_definition_and_a_sentence_are_quoted_with_their_source(visit):
    page, answer = visit.page, visit.page.locator(".answer")

    async with visit.sending(searches=4):
        await search(page, "define holt")
        await expect(answer.locator("blockquote")).to_have_text(GLOSSARY["text"].split("\n")[1])
        await expect(answer.locator("figcaption")).to_contain_text("Definition, quoted from")
        await expect(answer.get_by_role("link")).to_have_attribute(
            "href", f"{GLOSSARY['url']}#terms"
        )

        await search(page, "How long do pups stay with their mother?")
        await expect(answer.locator("blockquote")).to_have_text(GLOSSARY["text"].split("\n")[2])

        await search(page, "define pups")
        await expect(page.get_by_text("No definition was found.")).to_be_visible()

        await search(page, "holt")
        await expect(answer).to_have_count(0)


def test_a_terminal_shows_the_answer_and_near_copies(showcase):
    def printed(query):
        with output.console.capture() as capture:
            output.console.print(reports.results(showcase.client.search(query, "hashed")))
        return capture.get()

    assert f"Definition, quoted from {GLOSSARY['url']}#terms" in printed("define holt")
    assert "No definition was found." in printed("define pups")
    assert "Also at https://otters.example/survey" in printed("wardens")


async def test_a_query_that_names_a_site_gets_its_panel(visit):
    page, panel = visit.page, visit.page.get_by_role("region", name="About this site")

    async with visit.sending(searches=2):
        await search(page, "Coastal Wildlife Trust holt")
        await expect(panel.locator("blockquote")).to_have_text(FRONT["description"])
        await expect(panel.get_by_role("link").last).to_have_attribute("href", FRONT["url"])

        await visit.follow("Search this site")
        await expect(search_box(page)).to_have_value("holt site:otters.example")
        await expect(panel).to_have_count(0)


async def test_a_common_word_names_no_site(blank_page):
    bank, market = "Home - Bank of Canada (BoC)", "Market | Gifts"
    sites = [
        {"label": "Central", "url": "https://www.bankofcanada.example/", "title": bank},
        {"label": "Shop", "url": "https://market.example/", "title": market},
        {"label": "Rates", "url": "https://money.example/", "title": None},
    ]
    named = {
        "bank of canada": "Bank of Canada (BoC)",
        "Bank of Canada interest": "Bank of Canada (BoC)",
        "https://www.bankofcanada.example/": "Bank of Canada (BoC)",
        "central": "Bank of Canada (BoC)",
        "market": market,
        "rates": "Rates",
        "bank": None,
        "home": None,
        "money": None,  # Another site has more results for it.
        "market risk": None,
        'interest -"bank of canada"': None,
        "type:pdf": None,
    }

    found = await blank_page.evaluate(PANELS, [[s | {"documents": 1} for s in sites], list(named)])

    assert dict(zip(named, found, strict=True)) == named
