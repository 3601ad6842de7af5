"""The work before a round is bounded in both clients, and they still find the same."""

import pytest

from hushfind import Client
from hushfind.blind.query_session import CARDS_IN_A_TICK
from hushfind.blind.searcher import MAX_TERMS_IN_A_TICK
from hushfind.hub.limits import Limits
from hushfind.index.cards import Card
from tests.support.running import Running

NOTICES = 4 * CARDS_IN_A_TICK
TERMS = [
    {
        "title": "Glossary",
        "text": "list\nWhat a notice is put on, in order.",
        "headings": [{"line": 0}],
    },
    {"title": "List", "text": "The list is a long one. Tide table (T-tab) is a chart."},
    {"title": "Charts", "text": "Sea-map [2] is a chart of the water."},
]
SEARCH = """async (query) => {
  const { BlindSearcher } = await import("/engine/blind/searcher.js");
  const { Search } = await import("/engine/results/execution.js");
  const engine = new BlindSearcher(`${location.origin}/api/v1/`);
  await engine.load();
  const [send, supply, counts] = [fetch, Search.prototype.supply, []];
  let supplied = 0;
  Search.prototype.supply = function (cards) {
    supplied += cards.size;
    supply.call(this, cards);
  };
  window.fetch = (url, options) => {
    if (options?.body) counts.push(supplied);
    return send(url, options);
  };
  const { result } = await engine.search(query, 0, 10, Date.now());
  return { ...result, counts };
}"""


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """Its base is read blindly, and its recent segment is downloaded."""
    pages = list(range(Limits().min_base_passages))
    book = {"url": "https://a.example/", "text": "lonely\n" * len(pages), "pages": pages}
    recent = [{"text": f"The harbour notice {number}"} for number in range(NOTICES)] + TERMS
    with Running(tmp_path_factory.mktemp("tick") / "data", whole_cards_bytes=20_000) as running:
        running.push([book])
        running.push(each | {"url": f"https://a.example/{n}"} for n, each in enumerate(recent))
        yield running


@pytest.fixture
def in_browser(hub, open_page):
    async def search(query):
        page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
        return await page.evaluate(SEARCH, query)

    return search


async def test_most_downloaded_cards_are_checked_after_the_round(hub, in_browser, monkeypatch):
    events, inflate = [], Card.inflate
    monkeypatch.setattr(Card, "inflate", lambda *given: events.append("card") or inflate(*given))
    with Client(hub.url, on_request=lambda *sent: events.append(str(sent[:2]))) as client:
        ours = client.search('"the harbour notice"')
    theirs = await in_browser('"the harbour notice"')

    _, left = (place for place, event in enumerate(events) if "/reads" in event)
    assert theirs["counts"] == [0, events[:left].count("card")] == [0, CARDS_IN_A_TICK]
    assert (ours.total, ours.unchecked) == (theirs["total"], theirs["unchecked"]) == (NOTICES, 0)


@pytest.mark.parametrize(("end", "is_cut"), [("", False), (" notice", True), (" OR notice", True)])
async def test_a_query_too_long_for_a_tick_loses_its_end_and_says_so(hub, in_browser, end, is_cut):
    query = "absent " * (MAX_TERMS_IN_A_TICK - 1) + f"lonely{end}"

    ours, theirs = hub.client.search(query), await in_browser(query)

    assert (ours.total, ours.truncated) == (theirs["total"], theirs["truncated"]) == (1, is_cut)


@pytest.mark.parametrize(
    ("subject", "title"), [("list", "Glossary"), ("t-tab", "List"), ("sea-map", "Charts")]
)
async def test_both_clients_quote_the_same_definition(hub, in_browser, subject, title):
    ours = hub.client.search(f"define {subject}").answer

    assert (await in_browser(f"define {subject}"))["answer"] == ours.model_dump(mode="json")
    assert ours.title == title
