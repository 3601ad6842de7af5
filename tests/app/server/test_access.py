"""Who gets what: tokens, the reader key, private collections, and the public site's limits."""

import re
from importlib.resources import files

import httpx2
import pytest

from hushfind import Client
from hushfind.analysis.terms import hex_hash
from hushfind.errors import AccessError, ForbiddenError, InputError, NotFoundError
from hushfind.hub.api.routes import ENDPOINTS
from tests.support.running import Process, Running, eventually, hushfind

KEY = "a-long-reader-key"
PAGE = "https://docs.example/a"
# Spelled out, so that a route cannot be opened by a slip in its own declaration.
FOR_ANYONE = {"GET /health"}
FOR_READERS = {
    *("POST /outline", "POST /excerpt"),
    *("POST /search", "GET /collection", "GET /file", "GET /preview", "GET /openapi.json"),
    *("GET /snapshot", "GET /snapshot/files/{name}", "POST /snapshot/tables/{name}/reads"),
}
HISTORY = {
    *("GET /changes", "GET /changes/log", "GET /changes/files/{name}", "GET /changes.atom"),
    *("GET /changes.csv", "GET /history", "GET /version", "GET /version/original", "GET /diff"),
}
FOR_WORKERS = {"POST /leases", "POST /leases/update", "POST /leases/original", "POST /reports"}
FOR_WORKERS |= {"POST /leases/hop"}
ROUTES = {f"{e.method} {e.path.removeprefix('/api/v1')}" for e in ENDPOINTS} | {"GET /openapi.json"}


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    settings = {"reader_key": KEY, "private_history": True, "whole_cards_bytes": 0}
    with Running(tmp_path_factory.mktemp("keyed") / "data", command="hub", **settings) as hub:
        hub.push([{"url": PAGE, "text": "otters"}])
        yield hub


@pytest.fixture(scope="module")
def public(keyed):
    settings = {"url": keyed.url, "port": 0, "requests_per_minute": 5}
    with Process(keyed.log.with_name("serve.log"), "serve", **settings) as site:
        yield site


def signed(token):
    return {"authorization": f"Bearer {token}"} if token else {}


def opened(url, token=None, auth=None):
    """Return the routes that do not turn a caller away."""
    headers = signed(token) | {"user-agent": "curl/8"}  # Not taken for the `Client` of 0.1.
    options = {"headers": headers, "auth": auth, "timeout": 60}
    with httpx2.Client(base_url=f"{url}/api/v1", **options) as http:

        def lets_in(route):
            method, path = re.sub(r"\{\w+\}", "999", route).split()
            answer = http.request(method, path)
            assert answer.status_code < 500, route
            absent = answer.status_code in (404, 405) and len(answer.json()["error"]) < 20
            return not (absent or answer.status_code in (401, 403))

        return set(filter(lets_in, sorted(ROUTES)))


def test_on_an_open_hub_each_caller_gets_only_its_own_routes(up):
    anyone = FOR_ANYONE | FOR_READERS | HISTORY
    up.client.flush()  # So that there is a snapshot.

    assert opened(up.url) == opened(up.url, "wrong") == anyone
    assert opened(up.url, up.token("worker")) == anyone | FOR_WORKERS
    assert opened(up.url, up.token("admin")) == ROUTES - FOR_WORKERS


def test_with_a_reader_key_each_caller_gets_only_its_own_routes(keyed):
    url, admin = keyed.url, keyed.token("admin")

    assert opened(url) == opened(url, KEY[:-1]) == FOR_ANYONE
    assert opened(url, KEY) == opened(url, auth=("anyone", KEY)) == FOR_ANYONE | FOR_READERS
    assert opened(url, keyed.token("worker")) == FOR_ANYONE | FOR_WORKERS
    assert opened(url, admin) == ROUTES - FOR_WORKERS
    assert opened(url, auth=("", admin)) == FOR_ANYONE  # A browser would send that unasked.


def test_no_token_has_any_power_through_the_public_site(keyed, public):
    for token in (None, keyed.token("worker"), keyed.token("admin")):
        assert opened(public.url, token) == FOR_ANYONE
    assert opened(public.url, KEY) == FOR_ANYONE | FOR_READERS


def test_the_reader_key_guards_every_page(keyed, public):
    web = files("hushfind.web")
    paths = [f"/{p.relative_to(web).as_posix()}" for p in web.rglob("*.[jhcs][stv]*")]
    assert {"/index.html", "/engine/blind/pir.js", "/style/base.css"} <= set(paths)
    with httpx2.Client() as http:
        for url in (keyed.url, public.url):
            assert http.get(url, auth=("", KEY)).status_code == 200
            assert http.get(url).headers["www-authenticate"].startswith("Basic ")
            assert [path for path in paths if http.get(url + path).is_success] == []


def test_a_reader_searches_in_both_modes_but_history_is_the_operators(keyed, public):
    with Client(public.url, KEY) as reader, Client(public.url) as stranger:
        assert reader.search("otters").total == reader.search("otters", "hashed").total == 1
        assert not reader.collection().history
        with pytest.raises(ForbiddenError, match="history private"):
            reader.history(PAGE)
        for mode in ("blind", "hashed"):  # The reader's answers are in the site's cache by now.
            with pytest.raises(AccessError, match="HUSHFIND_READER_KEY"):
                stranger.search("otters", mode)
    assert len(keyed.client.history(PAGE).versions) == 1
    assert PAGE in hushfind("search", "otters", url=public.url, reader_key=KEY).stdout


def test_behind_a_proxy_each_visitor_has_a_limit_and_none_is_written_down(keyed, public):
    def ask(*hops):
        headers = signed(KEY) | {"x-forwarded-for": ", ".join(hops)}
        return http.get(f"{public.url}/api/v1/collection", headers=headers)

    with httpx2.Client() as http:
        # The proxy adds the last hop. A visitor can make up the others.
        answers = [ask(f"198.51.100.{n}", "203.0.113.7") for n in range(10)]
        other = ask("203.0.113.8")

    assert [each.status_code for each in (*answers[:5], other)] == [200] * 6
    refused = next(each for each in answers if each.status_code == 429)
    assert "Try again in" in refused.text and "retry-after" in refused.headers
    written = [keyed.log, public.log, *filter(lambda p: p.is_file(), keyed.data.rglob("*"))]
    assert not any(b"203.0.113" in file.read_bytes() for file in written)


def test_every_public_route_refuses_a_body_past_its_limit(keyed, public):
    for url in (keyed.url, public.url):
        for path, size in (("search", 1_000_001), ("snapshot/tables/a/reads", 50_331_649)):
            answer = httpx2.post(f"{url}/api/v1/{path}", content=bytes(size), headers=signed(KEY))
            assert answer.status_code == 413


def test_the_public_sites_cache_lets_go_of_what_was_purged(keyed, public):
    keyed.push([{"url": "https://docs.example/b", "text": "beavers"}])
    with Client(public.url, KEY) as reader:
        eventually(lambda: reader.search("beavers").total and reader.search("beavers", "hashed"))
        listing = reader._public.send("GET snapshot", params={"format": 2}).decode()

        keyed.client.purge("https://docs.example/b")

        eventually(lambda: not reader.search("beavers", "hashed").total)
        eventually(lambda: not reader.search("beavers").total)
        current = reader._public.send("GET snapshot", params={"format": 2}).decode()
        old = [name for name in re.findall("[0-9a-f]{64}", listing) if name not in current]
        urls = [f"{public.url}/api/v1/snapshot/files/{name}" for name in old]
        assert urls
        eventually(lambda: {httpx2.get(u, auth=("", KEY)).status_code for u in urls} == {404})


def test_a_folder_stays_on_its_machine_even_if_a_proxy_is_put_in_front(up, tmp_path):
    outside = {"headers": {"x-forwarded-for": "203.0.113.7"}}
    search = {"url": f"{up.url}/api/v1/search", "json": {"terms": [hex_hash("otters")]}}
    assert httpx2.post(**search, **outside).status_code == 200
    (tmp_path / "a.txt").write_text("otters")

    up.crawl(str(tmp_path))

    assert httpx2.post(**search).json()["total"] == 1
    assert "HUSHFIND_READER_KEY" in httpx2.post(**search, **outside).json()["error"]


def test_serving_what_is_private_beyond_loopback_takes_a_key_or_public(tmp_path, site):
    data, beyond = tmp_path / "data", {"allowed_hosts": "search.example"}
    (folder := tmp_path / "papers").mkdir()
    with Running(data, command="hub", **beyond) as hub:
        for source in (str(folder), site.url()):
            with pytest.raises(InputError, match="--public"):
                hub.client.add_site(source)
        with pytest.raises(NotFoundError):
            hub.client.site(1)
    with Running(data, "--public", command="hub", **beyond) as hub:
        hub.client.add_site(str(folder))
        assert httpx2.get(hub.url, headers={"host": "search.example"}).status_code == 200

    refused = hushfind("hub", data=data, port=0, **beyond)

    assert refused.returncode == 1 and f"{folder} is not public" in refused.stderr
