"""The split deployment as deploy/ sets it up: Caddy before the public site and the hub."""

import re
import socket
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import httpx2
import pytest

from hushfind import Client, __version__
from hushfind.errors import VersionError
from hushfind.fetcher import hub_link
from hushfind.hub.api.routes import ENDPOINTS
from tests.deploy.caddy import ADDRESS, Caddy
from tests.deploy.crawls import HeldSite
from tests.support.running import Process, Running, eventually
from tests.support.services import HOST, free_port

LIMIT = 3


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deployment")
    # Only the address that Caddy calls from is trusted, so others can stand for visitors.
    shared = {"trusted_proxies": HOST, "requests_per_minute": LIMIT, "public": True}
    with ExitStack() as stack:
        hub = Running(
            folder / "data", command="hub", port=free_port(), whole_cards_bytes=0, **shared
        )
        stack.enter_context(hub)
        site = stack.enter_context(Process(folder / "log", "serve", port=0, url=hub.url, **shared))
        caddy = stack.enter_context(Caddy(folder / "caddy", hub.url, site.url))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("SSL_CERT_FILE", str(caddy.authority))
        patch.setenv("no_proxy", "*")
        yield SimpleNamespace(hub=hub, site=site, caddy=caddy)


def visitor(parts, address=HOST):
    transport = httpx2.HTTPTransport(verify=parts.caddy.trust(), local_address=address)
    return httpx2.Client(base_url=parts.caddy.url, transport=transport, timeout=60)


def pasted(lines):
    """Return the settings that the printed lines hand to their last command."""
    *setting, command = lines.splitlines()
    assert command == "deploy/install worker"
    printed = subprocess.check_output(["sh", "-c", "\n".join([*setting, "env"])], text=True)
    return {name.lower(): value for name, value in re.findall("HUSHFIND_(URL|TOKEN)=(.*)", printed)}


def test_a_worker_crawls_through_caddy_and_a_hub_restart_until_revoked(parts, site, tmp_path):
    hub, held = parts.hub, HeldSite(site)
    issued = hub.client.add_worker("far", parts.caddy.url)
    settings = pasted(issued.setup) | {"forked": False}  # aiohttp reads SSL_CERT_FILE on import.
    with Process(tmp_path / "log", "worker", "--concurrency", 1, **settings) as worker:
        hub.client.add_site(held.start)
        held.wait_for_the_middle()
        hub.kill()
        held.go_on()
        eventually(lambda: "is unavailable (status 502)" in worker.output)
        hub.start().client.wait()

        assert set(hub.found("otter")) == held.urls

        hub.client.revoke_worker(issued.id)
        assert worker.process.wait(60) == 1
    assert "was revoked. Set HUSHFIND_TOKEN" in worker.output.splitlines()[-1]
    assert "Traceback" not in worker.output


async def test_a_worker_of_another_release_is_told_which_to_install(parts, monkeypatch):
    monkeypatch.setattr(hub_link, "__version__", "99.0.0")
    link = hub_link.HubLink(parts.hub.url, parts.hub.token("worker"))
    try:
        with pytest.raises(VersionError, match=rf"runs Hushfind 99\.0\.0.* Install {__version__} "):
            await link.lease(1, ocr=False, browser=False)
    finally:
        await link.close()


def test_both_kinds_of_search_work_over_https(parts):
    parts.hub.push([{"url": "https://docs.example/a", "text": "Beavers build dams."}])
    asked = []
    with Client(parts.caddy.url, on_request=lambda route, body: asked.append(route)) as client:
        for mode in ("blind", "hashed"):
            hits = eventually(lambda mode=mode: client.search("beavers", mode).hits)
            assert [hit.snippet for hit in hits] == ["Beavers build dams."]
    assert any(route.endswith("/reads") for route in asked)


def test_every_worker_route_reaches_the_hub_and_no_admin_route_does(parts):
    signed = {"authorization": f"Bearer {parts.hub.token('admin')}"}
    statuses = {"worker": set(), "admin": set()}
    with visitor(parts) as client:
        for endpoint in (each for each in ENDPOINTS if each.access in statuses):
            path = re.sub(r"\{\w+\}", "1", endpoint.path)
            answer = client.request(endpoint.method, path, headers=signed)
            statuses[endpoint.access].add(answer.status_code)
        pages = [client.get(path).status_code for path in ("/", "/admin", "/admin.html")]

    assert statuses["worker"] == {401}
    assert statuses["admin"] - {405} == {404}
    assert pages == [200, 404, 404]


@pytest.mark.parametrize("route", ["GET /api/v1/collection", "POST /api/v1/leases"])
def test_each_visitor_has_a_limit_that_no_header_evades(parts, route):
    with visitor(parts, "127.0.0.2") as greedy, visitor(parts, "127.0.0.3") as other:
        claims = [{"x-forwarded-for": f"192.0.2.{n}, {HOST}"} for n in range(4 * LIMIT)]
        statuses = [greedy.request(*route.split(), headers=each).status_code for each in claims]

        assert statuses[0] != 429
        assert 429 in statuses
        assert other.request(*route.split()).status_code == statuses[0]


def test_no_log_holds_a_visitors_address_even_when_requests_fail(parts):
    address, caddy = "127.0.0.44", parts.caddy
    request = f"GET /.well-known/acme-challenge/a HTTP/1.1\r\nHost: {ADDRESS}\r\n\r\n"
    for port in (caddy.port, caddy.plain_port):
        with socket.create_connection((ADDRESS, port), source_address=(address, 0)) as connection:
            connection.sendall(request.encode())
            assert connection.recv(100)
    parts.site.stop()  # No later test needs it, or Caddy.
    with visitor(parts, address) as client:
        assert client.get("/").status_code == 502
    caddy.stop()

    assert "certificate obtained" in caddy.log.read_text()
    assert address not in caddy.log.read_text() + parts.site.output + parts.hub.output
