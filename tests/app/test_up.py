"""`hushfind up` and its parts, as an operator meets them."""

import json
import os
import ssl
import stat

import httpx2
import psutil
import pytest
import trustme

from hushfind import Client
from hushfind.analysis.terms import hex_hash
from hushfind.errors import UnavailableError
from hushfind.hub.limits import Limits
from tests.support.running import Process, Running, eventually, hushfind
from tests.support.services import MariaDB, Redis, free_port


def chain(site, length):
    for n in range(length):
        link = f'<a href="/{n + 1}">next</a>' if n + 1 < length else ""
        site.serve(f"/{n or ''}", f"<title>Page {n}</title><p>otter number{n}</p>{link}")


def one_line(result):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def test_a_site_is_crawled_and_searched_from_the_command_line(up, site):
    site.serve("/robots.txt", body=b"User-agent: *\nDisallow: /drafts")
    links = "".join(f'<a href="{path}">x</a>' for path in ("/drafts", "/hidden", "/bad", "/old"))
    site.serve("/", f'<p>Welcome</p>{links}<a href="/ad" rel="nofollow">x</a>')
    site.serve("/hidden", '<meta name="robots" content="noindex"><p>decret secret</p>')
    site.serve("/bad", body=b"junk", headers={"Content-Encoding": "gzip"})
    site.redirect("/old", "/new")
    page = b"<meta charset=windows-1252><title>\x1b[31m[red]T</title><p>d\xe9cret"
    site.serve("/new", body=page, headers={"Content-Type": "text/html"})

    assert up.run("site", "add", site.origin.removeprefix("http://")).returncode == 0
    assert "2 documents searchable" in up.run("wait").stdout

    (hit,) = json.loads(up.run("search", "décret", "-welcome", "--json").stdout)["hits"]
    assert (hit["url"], hit["snippet"]) == (site.url("/new"), "décret")
    printed = up.run("search", "décret").stdout
    assert "[red]T" in printed and "\x1b" not in printed
    assert not {"/drafts", "/ad"} & set(site.requested_paths)
    assert all(visit.headers["User-Agent"].startswith("Hushfind/") for visit in site.visits)
    # Forbidden, noindex and a redirect. The sitemap that it lacks is not counted.
    assert json.loads(up.run("status", "--json").stdout)["sites"][0]["urls"]["skipped"] == 3


def test_a_site_can_be_renamed_recrawled_and_removed(up, site):
    chain(site, 2)
    up.crawl(site.url())
    site.serve("/1", "<p>beaver</p>")

    up.run("site", "set", site.origin, "--label", "Pond Board")
    up.run("site", "recrawl")
    up.client.wait()
    assert up.found('beaver site:"pond board"') == [site.url("/1")]

    assert "Removed Pond Board" in up.run("site", "remove", "pond board", input="y\n").stdout
    assert up.found("beaver") == []


def test_a_redirect_never_leads_a_worker_to_another_private_server(up, site, make_site):
    inner = make_site()
    site.redirect("/", inner.url("/"))

    crawled = up.crawl(site.url())

    assert inner.visits == []
    assert "127.0.0.1" in crawled.problem


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_everything_ends_together_and_the_next_start_resumes(tmp_path, site, deployment, ending):
    chain(site, 30)
    with Running(
        tmp_path / "data", site.url(), "--delay", "0.05", **deployment, forked=False
    ) as up:
        eventually(lambda: up.found("number3"))
        up.client.push([{"url": "https://docs.example/a", "text": "acknowledged"}])
        children = psutil.Process(up.process.pid).children(recursive=True)
        status = getattr(up, ending)()
        if ending == "stop":
            assert (status, "Traceback" in up.output) == (0, False)
        eventually(lambda: not any(map(is_running, children)))

        up.forked = True
        # The dead worker's lease would be kept for it for 12 seconds.
        up.constants = {"hushfind.app.services.LIMITS": Limits(restart_grace_seconds=1)}
        up.start().client.wait()

        assert len(up.found("otter", limit=100)) == 30
        assert up.found("acknowledged") == ["https://docs.example/a"]
    assert len(site.requested_paths) <= 33  # robots.txt, a sitemap, and at most one page again.


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_hub_worker_and_public_site_run_apart(tmp_path, site):
    chain(site, 3)
    with Running(tmp_path / "data", command="hub", whole_cards_bytes=0) as hub:
        elsewhere = {"data": tmp_path / "none", "url": hub.url}
        with (
            Process(tmp_path / "worker.log", "worker", token=hub.token("worker"), **elsewhere),
            Process(tmp_path / "serve.log", "serve", port=0, **elsewhere) as public,
            Client(public.url) as visitor,
        ):
            hub.crawl(site.url())
            assert visitor.search("otter").total == visitor.search("otter", "hashed").total == 3
            assert "<title>" in httpx2.get(public.url).text
            signed = {"authorization": f"Bearer {hub.token('admin')}"}
            assert httpx2.get(f"{public.url}/api/v1/status", headers=signed).status_code == 404
            hub.stop()
            with pytest.raises(UnavailableError, match="hub is not answering"):
                visitor.search("number1", "hashed")
    assert not (tmp_path / "none").exists()


def test_up_serves_https_with_a_certificate_and_commands_still_reach_it(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert")
    issued.private_key_pem.write_to_path(tmp_path / "key")
    options = ("--cert", tmp_path / "cert", "--key", tmp_path / "key")
    with Running(tmp_path / "data", *options, cors_origins="https://blog.example") as up:
        for origin, allowed in (("https://blog.example", True), ("https://else.example", False)):
            answer = httpx2.get(f"{up.url}/search.js", headers={"origin": origin}, verify=context)
            assert ("access-control-allow-origin" in answer.headers) == allowed
        assert up.url.startswith("https://")
        assert "hushfind site add" in up.run("status").stdout


def test_defaults_are_safe(up):
    page = httpx2.get(up.url)
    assert up.url.startswith("http://127.0.0.1:")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert page.headers["referrer-policy"] == "no-referrer"
    assert "set-cookie" not in page.headers
    assert httpx2.get(up.url, headers={"host": "rebound.example"}).status_code == 400
    assert up.token("admin") != up.token("worker")
    for name in ("admin.token", "local.token", "."):
        assert stat.S_IMODE((up.data / name).stat().st_mode) & 0o077 == 0


def test_a_search_leaves_no_trace_in_the_log_or_the_data_folder(up):
    up.push([{"url": "https://docs.example/a", "text": "otters"}])
    for mode in ("hashed", "blind"):
        up.found("whistleblower otters", mode)
    refused = httpx2.post(f"{up.url}/api/v1/search", json={"terms": ["whistleblower"]})

    assert refused.status_code == 400 and "whistleblower" not in refused.text
    files = [up.log, *(file for file in up.data.rglob("*") if file.is_file())]
    written = b"".join(file.read_bytes() for file in files)
    assert b"whistleblower" not in written and hex_hash("whistleblower").encode() not in written
    assert "/api/v1/search" not in up.output


def test_each_mistake_gets_one_line_with_its_remedy(up, tmp_path):
    fresh, dead = {"data": tmp_path / "fresh", "port": 0}, f"127.0.0.1:{free_port()}"
    port = up.url.rpartition(":")[2]

    assert "already running" in one_line(up.run("up"))
    assert "another --port" in one_line(hushfind("up", "--port", port, **fresh))
    assert "Write it like" in one_line(hushfind("up", "htps:/ /x", **fresh))
    assert "--cert and --key" in one_line(hushfind("up", "--cert", os.devnull, **fresh))
    assert "hushfind up" in one_line(hushfind("status", **fresh))
    assert "admin.token" in one_line(hushfind("status", url=up.url, token=up.token("worker")))
    assert "HUSHFIND_TOKEN" in one_line(hushfind("worker", url=up.url, token="wrong"))
    assert "site remove" in one_line(up.run("site", "add", dead))
    assert "No such file" in one_line(up.run("import", tmp_path / "absent.jsonl"))
    assert "HUSHFIND_REDIS_URL" in one_line(hushfind("up", redis_url=f"redis://{dead}", **fresh))
    line = one_line(hushfind("up", database_url=f"mysql://a:hunter2@{dead}/b", **fresh))
    assert "HUSHFIND_DATABASE_URL" in line and "hunter2" not in line


def test_a_hub_names_a_server_that_stopped_and_goes_on_when_it_returns(tmp_path):
    with MariaDB(tmp_path) as mariadb, Redis(tmp_path) as redis:
        servers = {"database_url": mariadb.new_database(), "redis_url": redis.url}
        with Running(tmp_path / "data", **servers) as up:
            up.push([{"url": "https://docs.example/a", "text": "otters"}])
            redis.kill()
            assert "Cannot use Redis" in one_line(up.run("search", "otters", "--mode", "hashed"))
            mariadb.kill()
            assert "Cannot use MySQL" in one_line(up.run("status"))
            mariadb.start()
            redis.start()

            eventually(lambda: up.run("wait").returncode == 0)
            assert up.found("otters") == ["https://docs.example/a"]
            assert "Traceback" not in up.output
