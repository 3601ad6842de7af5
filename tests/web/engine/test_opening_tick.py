"""On a large snapshot, a query's first round has a short tick, and the next is made in flight."""

import pytest

from hushfind import Client
from hushfind.blind import rounds
from hushfind.snapshot.reader import Snapshot
from tests.support.running import Running

WORK = 5 * rounds.WORK_PER_TICK
SEARCH = """async (work) => {
  const { BlindSearcher } = await import("/engine/blind/searcher.js");
  const { Rounds } = await import("/engine/blind/rounds.js");
  const { slowdown } = await import("/engine/runtime/speed.js");
  const open = Rounds.of;
  Rounds.of = (tables, _, site) => open(tables, work, site);
  const engine = new BlindSearcher(`${location.origin}/api/v1/`);
  await engine.load();

  // Time passes only in timers, and reads are seen being made by the randomness that they draw.
  const [send, later, draw] = [fetch, setTimeout, crypto.getRandomValues.bind(crypto)];
  const [waits, drawnInFlight] = [[], []];
  let [now, draws] = [Date.now(), 0];
  Date.now = () => now;
  crypto.getRandomValues = (array) => (draws++, draw(array));
  window.setTimeout = (then, wait = 0) => {
    if (wait < 100 || wait > 600 * slowdown()) return later(then, wait);
    waits.push(wait / slowdown() / 1000);
    return later(() => ((now += wait), then()));
  };
  window.fetch = async (url, options) => {
    const before = draws;
    const answer = await send(url, options);
    await new Promise((resolve) => later(resolve, 50));
    if (options?.body) drawnInFlight.push(draws > before);
    return answer;
  };
  await engine.search("otter", 0, 10, now, 1);
  return { waits, drawnInFlight };
}"""
LATER_TICKS = [0.6, 0.6, 0.6]  # Cards, and postings and cards again for more.


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with Running(tmp_path_factory.mktemp("opening") / "data", whole_cards_bytes=0) as running:
        running.push([{"url": "https://a.example/", "text": "sea otter"}])
        yield running


async def test_in_the_browser(hub, open_page):
    page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")

    seen = await page.evaluate(SEARCH, WORK)

    assert seen["waits"] == pytest.approx([0.1, *LATER_TICKS])
    assert seen["drawnInFlight"][1:3] == [True, True]


def test_in_python(hub, monkeypatch):
    class Time:
        monotonic, sleep = float, (waits := []).append

    monkeypatch.setattr(rounds, "time", Time)
    monkeypatch.setattr(Snapshot, "work", property(lambda _: WORK, lambda *_: None), raising=False)
    with Client(hub.url) as client:
        client.search("otter", more=1)

    assert Time.waits == pytest.approx([0.2, *LATER_TICKS])
