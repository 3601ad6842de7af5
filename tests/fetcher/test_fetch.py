import gzip
import socket
import tempfile
import time

import pytest

from hushfind.fetcher.http.body import MAX_BYTES_IN_MEMORY
from hushfind.fetcher.http.download import USER_AGENT
from hushfind.urls import origin
from hushfind.wire.work import MAX_ROBOTS_BYTES
from tests.support.fetching import outcome

TEXT = {"Content-Type": "text/plain"}


async def test_a_page_is_asked_for_as_linked_by_name_and_without_cookies(site, fetch):
    path, html = "/%7Eget?z=%2f&a=2", b"<title>Otters</title><a href=/next>Urchins</a>"
    headers = {"Content-Encoding": "gzip", "Set-Cookie": "id=1", "ETag": "caf\xe9"}
    site.serve(path, body=gzip.compress(html), headers=headers | {"Policy": "x" * 20_000})
    url = site.url(path).replace("127.0.0.1", "site.test")

    await fetch(url)
    report = await fetch(url)

    assert (report.status, report.document.title, fetch.original) == (200, "Otters", html)
    assert report.links == [origin(url) + "/next"]
    assert "etag" in report.headers and "set-cookie" not in report.headers
    assert site.visits[1].headers["User-Agent"] == USER_AGENT
    assert "Cookie" not in site.visits[1].headers


async def test_a_redirect_is_reported_and_not_followed(site, fetch):
    site.redirect("/old", "/caf\xe9#part")
    site.redirect("/bad", "mailto:otter@site.test")

    assert (await fetch(site.url("/old"))).redirect == site.url("/caf%E9")
    assert outcome(await fetch(site.url("/bad"))) == ("bad-redirect", False)
    assert site.requested_paths == ["/old", "/bad"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ({"status": 404}, ("http-404", False)),
        ({"status": 429}, ("http-429", True)),
        ({"status": 503}, ("http-503", True)),
        ({"html": "<script>render()</script>"}, ("empty", False)),
        ({"headers": {"Content-Type": "video/mp4"}}, ("unsupported-type", False)),
        ({"html": "not gzip", "headers": {"Content-Encoding": "gzip"}}, ("bad-response", True)),
    ],
)
async def test_an_answer_without_a_document_is_explained(site, fetch, answer, expected):
    site.serve("/", **answer)

    assert outcome(await fetch(site.url())) == expected
    assert fetch.original is None


async def test_a_server_that_cannot_be_reached_is_explained(fetch):
    assert outcome(await fetch("http://unknown.test/")) == ("dns", True)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        report = await fetch(f"http://site.test:{deaf.getsockname()[1]}/")
    assert outcome(report) == ("refused", True)


async def test_rules_for_crawlers_are_obeyed_where_they_address_us(site, fetch):
    cases = {
        ("<meta name=ROBOTS content='NoIndex, follow'>", ""): (False, True),
        ("<meta name=hushfind content=nofollow>", ""): (True, False),
        ("<meta name=robots content=none>", ""): (False, False),
        ("<meta name=otherbot content=none>", "max-image-preview: none"): (True, True),
        ("", "otherbot: noarchive, noindex"): (True, True),
        ("", "otherbot: nofollow, Hushfind: noindex"): (False, True),
        ("", "unavailable_after: Friday, 25 Jun 2100 15:00:00 PST, noindex"): (False, True),
    }
    for (meta, header), expected in cases.items():
        site.serve("/", f"{meta}<a href=/next>Next</a>", headers={"X-Robots-Tag": header})

        report = await fetch(site.url())

        assert (bool(report.document), bool(report.links)) == expected, (meta, header)


@pytest.mark.parametrize("host", ["127.0.0.1", "site.test"])
async def test_one_leases_permission_does_not_pass_to_the_next(site, fetch, host):
    site.serve("/", status=404)
    url = site.url().replace("127.0.0.1", host)

    assert (await fetch(url)).status == 404
    assert outcome(await fetch(url, permitted=False)) == ("private-address", False)
    assert len(site.visits) == 1


@pytest.mark.parametrize("fetch", [{"download_seconds": 0.3}], indirect=True)
async def test_an_answer_that_never_ends_meets_the_deadline(site, fetch):
    def drip(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        while request.wfile.write(b"x"):
            time.sleep(0.05)

    site.routes["/live"] = drip

    assert outcome(await fetch(site.url("/live"))) == ("timeout", True)


async def test_large_bodies_are_read_or_refused_and_leave_no_file(
    site, fetch, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    large = b"First\r\n" + b" " * MAX_BYTES_IN_MEMORY * 2 + b"last  line"
    site.serve("/large", body=large, headers=TEXT)
    bomb = gzip.compress(bytes(70_000_000), 1)
    site.serve(
        "/bomb", body=bomb, headers={"Content-Type": "text/html", "Content-Encoding": "gzip"}
    )

    document = (await fetch(site.url("/large"))).document

    assert (document.title, document.text, document.type) == ("First", "First\nlast line", "text")
    assert fetch.original == large
    assert outcome(await fetch(site.url("/bomb"))) == ("too-large", False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("fetch", [{"conversion_seconds": 0.5}], indirect=True)
async def test_a_conversion_that_drags_on_is_ended(site, fetch):
    site.serve("/deep", "<div>" * 100_000)

    assert outcome(await fetch(site.url("/deep"))) == ("too-complex", False)


async def test_robots_txt_is_followed_through_redirects_and_cut_at_a_line(site, fetch):
    rule = "Disallow: /drafts\n"
    site.redirect("/robots.txt", "/moved")
    site.serve("/moved", body=("\ufeff" + rule * MAX_ROBOTS_BYTES).encode())

    report = await fetch(site.url("/robots.txt"), "robots")

    assert report.robots == rule * (MAX_ROBOTS_BYTES // len(rule))


async def test_robots_txt_is_empty_when_absent_and_a_failure_when_unreachable(site, fetch):
    site.redirect("/loop", "/loop")
    site.serve("/down", "<p>Back soon", status=503)

    assert (await fetch(site.url("/absent"), "robots")).robots == ""
    assert (await fetch(site.url("/loop"), "robots")).robots == ""
    assert outcome(await fetch(site.url("/down"), "robots")) == ("http-503", True)
    assert site.requested_paths.count("/loop") == 6


async def test_robots_txt_cannot_redirect_to_another_private_origin(site, make_site, fetch):
    other = make_site()
    site.redirect("/robots.txt", other.url("/robots.txt"))

    report = await fetch(site.url("/robots.txt"), "robots")

    assert report.failure.reason == "private-address"
    assert other.visits == []
