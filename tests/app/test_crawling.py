"""A real `up` against sites that misbehave, and the politeness of several workers together."""

import gzip
import secrets
from contextlib import ExitStack
from itertools import pairwise

from tests.support.running import Process, eventually
from tests.support.simulation import prose

PACE_SECONDS = 0.2


def html(request, text):
    request.answer(text.encode(), headers={"Content-Type": "text/html"})


def linking(*paths):
    return "".join(f'<a href="{path}">more</a>' for path in paths)


def serve_sitemaps(site):
    """Serve a sitemap compressed not at all, once and twice. Return their lines of robots.txt."""
    for times in range(3):
        site.serve(f"/mapped{times}", f"<p>mapped {prose(times)}")
        body = (
            '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
            f"<url><loc>{site.url(f'/mapped{times}')}</loc></url></urlset>"
        ).encode()
        for _ in range(times):
            body = gzip.compress(body)
        headers = {"Content-Encoding": "gzip"} if times == 2 else {}
        site.serve(f"/map{times}.xml.gz", body=body, headers=headers)
    return "".join(f"Sitemap: {site.url(f'/map{times}.xml.gz')}\n" for times in range(3))


def misbehave(site):
    rules = "\ufeffUser-agent: *\nDisallow: /drafts\nDisallow: /files/\nAllow: /files/public/\n"
    site.serve("/robots.txt", body=(rules + serve_sitemaps(site)).encode())
    site.serve("/p", '<meta http-equiv="refresh" content="0; url=/q">')
    site.serve("/q", '<meta http-equiv="refresh" content="0; url=/p">')
    site.serve("/news", '<meta http-equiv="refresh" content="600"><p>bulletin')
    site.serve("/get?z=1&a=2", "<p>ordered")
    site.serve("/files/public/a.txt", body=b"disclosed", headers={"Content-Type": "text/plain"})
    for depth in (1, 2, 3):
        site.serve(f"/level{depth}", f"<p>{prose(f'level{depth}')}{linking(f'/level{depth + 1}')}")
    site.serve("/level4", "<p>buried")
    front = "<p>welcome</p>" + linking(
        *("/p", "/news", "/get?z=1&amp;a=2", "/drafts", "/files/b.pdf", "/files/public/a.txt"),
        *("/hearings?y=1", "/level1", "/notice/7/", "/withdrawn"),
    )

    def anything_else(request):
        if request.path.startswith("/hearings"):
            year = int(request.path.partition("=")[2])
            html(request, f"<p>No hearings in {year}</p>{linking(f'/hearings?y={year + 1}')}")
        elif request.path.startswith("/notice/7/"):
            html(request, f"<p>gazetted</p>{linking('more/')}")
        elif request.path.startswith("/rule;"):
            html(request, "<p>enacted")
        else:
            html(request, front + linking(f"/rule;jsessionid={secrets.token_hex()}.node2?id=4"))

    site.fallback = anything_else


def test_a_misbehaving_site_gives_each_of_its_pages_once(up, site):
    misbehave(site)
    crawled = up.crawl(site.url(), trap_limit=5, render="never")

    for word, paths in {
        "welcome": ["/"],
        "bulletin": ["/news"],
        "ordered": ["/get?z=1&a=2"],
        "enacted": ["/rule?id=4"],
        "disclosed": ["/files/public/a.txt"],
        "mapped": ["/mapped0", "/mapped1", "/mapped2"],
        "buried": ["/level4"],
        "gazetted": ["/notice/7/"],
    }.items():
        assert sorted(up.found(word)) == list(map(site.url, paths))
    assert not {"/drafts", "/files/b.pdf"} & set(site.requested_paths)
    assert len(set(site.requested_paths)) == len(site.requested_paths) < 40
    assert "--trap-limit" in crawled.hints[0]
    assert "redirect-loop" in [each.reason for each in up.client.report(crawled.id).reasons]

    before = list(up.client.documents())
    up.client.recrawl_site(crawled.id)
    up.client.wait()
    assert list(up.client.documents()) == before


def test_a_site_is_held_while_its_robots_txt_answers_503(up, site):
    site.serve("/robots.txt", "<h1>Busy</h1>", status=503)
    site.serve("/", "<p>otter")
    up.client.add_site(site.url())
    eventually(lambda: site.visits)
    assert set(site.requested_paths) == {"/robots.txt"}

    del site.routes["/robots.txt"]
    eventually(lambda: "/" in site.requested_paths)
    up.client.wait()
    assert up.found("otter") == [site.url()]


def test_a_server_that_stops_and_returns_loses_no_page(up, site, make_site):
    closing = {"Connection": "close"}  # An open connection would outlive its server.
    site.fallback = lambda request: request.answer(status=404, headers=closing)
    for path in ("/", "/a", "/b"):
        site.serve(path, f"<p>{prose(path)}{linking('/a', '/b')}", headers=closing)
    site_id = up.crawl(site.url()).id
    before = list(up.client.documents())

    def another_round():
        up.client.recrawl_site(site_id)
        up.client.wait()
        assert list(up.client.documents()) == before
        return up.client.site(site_id).health

    site.close()
    assert [another_round(), another_round()] == ["unreachable"] * 2
    make_site(port=site.server.server_port).routes = site.routes
    assert another_round() == "ok"
    assert len(before) == 3


def test_three_workers_keep_each_hosts_pace_and_order_and_fetch_nothing_twice(
    up, make_site, tmp_path
):
    sites = [make_site() for _ in range(5)]
    paths = ["/", "/a", "/b", *(f"/{x}{y}" for x in "ab" for y in "ab")]
    paths += [f"{path}{z}" for path in paths[3:] for z in "ab"]
    for site in sites:
        for path in paths:
            children = [child for child in paths if child[:-1] == path]
            site.serve(path, f"<p>{prose(path)}{linking('/', *children)}")

    with ExitStack() as workers:
        signed_in = {"url": up.url, "token": up.token("worker"), "data": tmp_path / "none"}
        for name in ("second", "third"):
            workers.enter_context(Process(tmp_path / f"{name}.log", "worker", **signed_in))
        for site in sites:
            up.client.add_site(site.url(), delay_seconds=PACE_SECONDS)
        up.client.wait()

    for site in sites:
        assert sorted(site.requested_paths) == sorted([*paths, "/robots.txt", "/sitemap.xml"])
        assert min(b.time - a.time for a, b in pairwise(site.visits)) >= PACE_SECONDS
        depths = [len(path) for path in site.requested_paths if path in paths]
        assert depths == sorted(depths)
