"""`Client` against a hub whose cards are read blindly, with a proxy recording between them."""

import json
import random
import secrets

import httpx2
import pytest

from hushfind import Client
from hushfind.blind import rounds
from hushfind.errors import DamagedError, UnavailableError
from hushfind.results.execution import Search
from tests.support.proxy import Proxy
from tests.support.running import Running, eventually

WORDS = [f"w{a}{b}" for a in "abcd" for b in "aeiou"]
LONG_URL = f"https://docs.example/{random.Random(1).randbytes(2000).hex()}"


def corpus():
    rng = random.Random(3)
    for n in range(60):
        text = " ".join(rng.choices(WORDS, k=rng.choice([20, 300, 2000])))
        yield {"url": f"https://docs.example/{n}", "title": rng.choice(WORDS), "text": text}
    yield {"url": LONG_URL, "text": "lonely"}


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blind") / "data"
    with Running(folder, command="hub", whole_cards_bytes=0) as running:
        running.push(corpus())
        yield running


@pytest.fixture
def visitor(proxy, tmp_path):
    with Client(proxy.url, cache=tmp_path) as client:
        yield client


def tamper(proxy, part, change):
    """Alter the answers to requests whose path holds `part`."""
    forward = Proxy.forward.__get__(proxy)

    def altered(exchange):
        status, headers, body = forward(exchange)
        return change(status, headers, body) if part in exchange.path else (status, headers, body)

    proxy.forward = altered


def manifest(hub):
    return httpx2.get(f"{hub.url}/api/v1/snapshot?format=2").json()


def round_size(hub, table="cards"):
    pages = manifest(hub)["segments"][0][table]["pages"]
    return 12 * (3 * pages + 12_288)


def test_blind_reads_give_what_hashed_search_does(visitor):
    for query, page in [("waa wbe", {}), ("wco", {"offset": 20, "limit": 15}), ("lonely", {})]:
        assert visitor.search(query, **page) == visitor.search(query, "hashed", **page)
    assert visitor.search("lonely").hits[0].url == LONG_URL  # Its card spans several pages.


def test_no_unchecked_candidate_is_shown_and_more_rounds_reach_the_exact_result(visitor):
    query = '"waa wbe wci"'
    exact = visitor.search(query, "hashed", limit=100)
    results = [visitor.search(query)]
    while results[-1].unchecked:
        results.append(visitor.search(query, more=len(results)))

    assert results[0].unchecked > 0 and results[0].total > exact.total > 0
    assert {hit.url for r in results for hit in r.hits} <= {hit.url for hit in exact.hits}
    assert results[-1] == visitor.search(query, "hashed")


def test_every_search_makes_the_same_requests_and_never_the_same_bytes(hub, visitor, proxy):
    visitor.search("")
    shapes = set()
    for query in ["absent", "lonely", "waa", "waa", '"waa waa"', ""]:
        start = len(proxy.exchanges)
        visitor.search(query)
        own = proxy.exchanges[start:]
        shapes.add(tuple((e.path, str(e.headers), len(e.body), e.answer_bytes) for e in own))

    ((_, *posts),) = shapes
    assert all(path.endswith("/reads") for path, *_ in posts)
    assert [size for _, _, size, _ in posts] == [round_size(hub, "postings"), round_size(hub)]
    bodies = [exchange.body for exchange in proxy.posts]
    reads = [body[at : at + 64] for body in bodies for at in range(0, len(body), len(body) // 12)]
    assert len(set(reads)) == len(reads)


@pytest.mark.parametrize(("thinking", "leaves"), [(0.001, 0.2), (0.093, 0.2), (0.101, 0.3)])
def test_a_round_leaves_on_a_tick_however_long_ranking_took(
    visitor, proxy, monkeypatch, thinking, leaves
):
    class Time:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    clock, rank, left = Time(), Search.__init__, []
    monkeypatch.setattr(rounds, "time", clock)
    monkeypatch.setattr(Search, "__init__", lambda *a: (clock.sleep(thinking), rank(*a))[1])
    proxy.before_answer = lambda exchange: exchange.body and left.append(clock.now)

    visitor.search("waa")

    assert left == pytest.approx([0.1, leaves])  # Postings, and then cards.


def test_a_refused_round_is_not_sent_again_and_nothing_falls_back_to_hashes(visitor, proxy):
    tamper(proxy, "/reads", lambda *_: (503, [], b'{"error": "Busy."}'))
    with pytest.raises(UnavailableError, match="Busy"):
        visitor.search("waa")
    assert len(proxy.posts) == 1


def test_spoiled_answers_do_not_change_how_many_rounds_are_sent(visitor, proxy):
    tamper(
        proxy,
        "/reads",
        lambda status, headers, body: (status, headers, secrets.token_bytes(len(body))),
    )
    with pytest.raises(DamagedError):
        visitor.search("waa", limit=30)
    assert len(proxy.posts) == 4


@pytest.mark.parametrize("part", ["catalogue", "directory", "hint"])
def test_a_file_that_does_not_match_its_name_is_refused_by_name(hub, visitor, proxy, part):
    (segment,) = manifest(hub)["segments"]
    name = (segment | segment["cards"])[part]["name"]
    tamper(
        proxy,
        name,
        lambda status, headers, body: (status, headers, body[:-1] + bytes([body[-1] ^ 1])),
    )
    with pytest.raises(DamagedError, match=f"{name} is damaged"):
        visitor.search("waa")


@pytest.mark.parametrize(
    "change", [{"pages": 2**18 + 1}, {"pages": 0}, *({"page_bytes": n} for n in (2**17, 2, 4096))]
)
def test_a_manifest_with_absurd_sizes_is_refused(hub, visitor, proxy, change):
    absurd = manifest(hub)
    absurd["segments"][0]["cards"] |= change
    forward = proxy.forward
    proxy.forward = lambda e: (
        (200, [], json.dumps(absurd).encode()) if "/snapshot?" in e.path else forward(e)
    )
    with pytest.raises(DamagedError):
        visitor.search("waa")
    assert proxy.posts == []


def test_files_are_kept_between_clients_and_a_damaged_or_old_one_is_replaced(hub, proxy, tmp_path):
    def downloads(cache=tmp_path):
        proxy.exchanges.clear()
        with Client(proxy.url, cache=cache) as client:
            assert client.search("waa").hits
        return sum("/files/" in exchange.path for exchange in proxy.exchanges)

    assert (downloads(), downloads()) == (5, 0)
    kept = next(tmp_path.glob("*/*"))
    kept.write_bytes(b"damaged")
    kept.with_name("older").touch()
    assert (downloads(), len(list(tmp_path.glob("*/*")))) == (1, 5)
    assert downloads(cache=kept / "not a folder") == 5


@pytest.mark.parametrize(
    ("query", "remedy"), [("", "Upgrade this client"), ("?format=3", "operator to upgrade")]
)
def test_a_client_of_another_format_is_told_who_must_upgrade(hub, query, remedy):
    answer = httpx2.get(f"{hub.url}/api/v1/snapshot{query}")
    assert answer.status_code == 400 and remedy in answer.json()["error"]


def test_a_program_that_names_no_format_gets_the_current_manifest(hub):
    answer = httpx2.get(f"{hub.url}/api/v1/snapshot", headers={"user-agent": "curl/8"})
    assert answer.json() == manifest(hub)


def test_the_hub_refuses_a_round_of_the_wrong_size_or_for_another_table(hub):
    name = manifest(hub)["segments"][0]["cards"]["name"]
    short = httpx2.post(f"{hub.url}/api/v1/snapshot/tables/{name}/reads", content=bytes(100))
    retired = httpx2.post(
        f"{hub.url}/api/v1/snapshot/tables/{'0' * 64}/reads", content=bytes(round_size(hub))
    )
    assert (short.status_code, f"{round_size(hub):,} bytes" in short.text) == (400, True)
    assert (retired.status_code, "retired" in retired.text) == (404, True)


def test_a_visitor_in_mid_search_finishes_on_the_old_snapshot_unless_a_site_is_removed(
    hub, visitor, proxy
):
    def once(action):
        """Act between the manifest and the round."""
        pending = [action]
        proxy.before_answer = lambda _: pending and pending.pop()()

    def remove():
        hub.client.remove_site(hub.client.sites()[-1].id)

    hub.push([{"url": "https://other.example/a", "text": "lonely", "category": "Secret"}])
    visitor.search("")
    once(lambda: hub.push([{"url": "https://other.example/b", "text": "lonely"}]))
    assert (visitor.search("lonely").total, visitor.search("lonely").total) == (2, 3)
    old = manifest(hub)["segments"][0]["catalogue"]["name"]

    once(remove)
    assert visitor.search("lonely").total == 1
    assert httpx2.get(f"{hub.url}/api/v1/snapshot/files/{old}").status_code == 404
    hub.client.flush()
    assert not any(b"Secret" in file.read_bytes() for file in (hub.data / "snapshots").iterdir())


def test_a_file_damaged_on_the_hubs_disk_is_replaced(hub):
    file = hub.data / "snapshots" / manifest(hub)["segments"][0]["catalogue"]["name"]
    content = file.read_bytes()
    file.write_bytes(b"damaged")
    assert eventually(lambda: file.read_bytes() == content)


def test_audit_recovers_hashed_words_and_finds_one_blind_shape(hub):
    report = hub.run("audit", "lonely wbe").stdout
    hashed, blind = report.split("Blind search")
    assert "  lonely\n" in hashed and "  wbe\n" in hashed
    assert blind.count(f"{round_size(hub):,} bytes") == 3 and "one shape" in blind
    assert "no outside audit" in blind


def test_a_small_collection_is_searched_with_no_request_and_new_pages_show_unasked(up, tmp_path):
    sent = []
    up.push([{"url": "https://docs.example/a", "text": "otters"}])
    with Client(
        up.url, cache=tmp_path, refresh_seconds=600, on_request=lambda *r: sent.append(r)
    ) as client:
        client.search("")
        sent.clear()
        assert (client.search("otter").total, sent) == (1, [])

    up.client.push([{"url": "https://docs.example/b", "text": "otters"}])
    assert eventually(lambda: len(up.found("otter", "blind")) == 2)
