"""Listings that scripts fill or page through, read by a real fetcher with one browser."""

import json
import ssl
from itertools import pairwise
from urllib.parse import parse_qs

import pytest
import pytest_asyncio
import trustme

from tests.support import needs
from tests.support.fetching import Harness, outcome

pytestmark = pytest.mark.asyncio(loop_scope="module")

HTML = {"Content-Type": "text/html"}
NAMES = ["Abalone", "Barnacle", "Cockle", "Dogfish", "Eelgrass", "Fulmar"]
PROSE = "<h1>Orders</h1>" + "<p>The Otter Authority publishes every order that it makes. " * 24
POSTBACK = """<script>function __doPostBack(target, argument) {
    document.forms[0].__EVENTARGUMENT.value = argument; document.forms[0].submit() }</script>"""
LOADER = """<script>let page = 0; async function load(replace) {
    const answer = await fetch(`/rows?page=${++page}`);
    if (answer.ok) rows.innerHTML = (replace ? "" : rows.innerHTML) + (await answer.json());
    at.textContent = `Page ${page} of 3` } load(true)</script>"""
TABLE = "<table><tbody id=rows><tr><td>Loading...</table><p id=at></p>"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def read():
    needs.program("chromium", "chromium-browser")
    harness = Harness()
    yield lambda url, **fields: harness(url, **{"render": "auto"} | fields)
    await harness.fetcher.close()


def rows(page):
    names = NAMES[2 * page - 2 : 2 * page]
    return "".join(f"<tr><td>{name} Ltd<td><a href=/{name}.pdf>Order</a>" for name in names)


def serve_rows(site, html):
    site.serve("/", PROSE + html)
    for page in (1, 2, 3):
        site.serve(f"/rows?page={page}", body=json.dumps(rows(page)).encode())


def serve_grid(site):
    def grid(request):
        posted = parse_qs(getattr(request, "form", ""))
        page = int(posted.get("__EVENTARGUMENT", ["Page$1"])[0][5:])
        if posted and request.headers["Cookie"] != "session=1":
            return request.answer(b"Expired", 400)
        link = "<td><a href=\"javascript:__doPostBack('grid','Page${0}')\">{0}</a>"
        pager = "".join(f"<td><span>{n}</span>" if n == page else link.format(n) for n in (1, 2, 3))
        html = f"""<form method=post action=/><input type=hidden name=__EVENTARGUMENT>{PROSE}
            <table id=grid>{rows(page)}<tr><td colspan=2><table><tr>{pager}</table></table>"""
        return request.answer((html + POSTBACK).encode(), 200, HTML | {"Set-Cookie": "session=1"})

    site.routes["/"] = grid


def listed(report):
    """Return the names in the order of their rows, once it is sure that each has its link."""
    names = [line.split()[0] for line in report.document.text.split("\n") if " Ltd" in line]
    files = [link.rpartition("/")[2] for link in report.links if link.endswith(".pdf")]
    assert files == [f"{name}.pdf" for name in names]
    return names


async def test_a_grid_is_posted_back_to_its_end_at_the_sites_pace(read, site):
    serve_grid(site)

    report = await read(site.url(), pause_seconds=0.8)

    assert (listed(report), report.note, report.scripts_add) == (NAMES, None, True)
    visits = [visit for visit in site.visits if visit.path == "/"]
    assert [visit.method for visit in visits] == ["GET", "POST", "POST"]
    assert min(b.time - a.time for a, b in pairwise(visits[1:])) >= 0.8


@pytest.mark.parametrize(
    "way",
    [
        "<button onclick='load(true)'>Suivant »</button>",
        "<a href=# onclick='load()'>Load more orders</a>",
        "<div style='height:2000px'></div><i id=end></i><script>new IntersectionObserver("
        "([end]) => end.isIntersecting && load()).observe(end)</script>",
        "<select name=page onchange='load(true)'><option>1<option>2<option>3</select>",
    ],
    ids=["next", "more", "scroll", "menu"],
)
async def test_rows_that_are_fetched_a_page_at_a_time_make_one_document(read, site, way):
    serve_rows(site, TABLE + way + LOADER)

    report = await read(site.url())

    assert (listed(report), report.note) == (NAMES, None)
    assert report.document.text.count("Page ") == 1


@pytest.mark.parametrize(
    ("robots", "fields", "cause"),
    [
        ("Disallow: /rows?page=2", {}, "robots.txt forbids"),
        ("", {"max_pages": 1}, "page 1, which is the limit"),
    ],
)
async def test_a_listing_that_is_cut_short_keeps_its_rows_and_is_named(
    read, site, robots, fields, cause
):
    site.serve("/robots.txt", body=f"User-agent: *\n{robots}".encode())
    serve_rows(site, TABLE + "<button onclick='load(true)'>Next</button>" + LOADER)

    report = await read(site.url(), **fields)

    assert (listed(report), report.note.reason) == (NAMES[:2], "not-fully-read")
    assert cause in report.note.detail and "/rows?page=2" not in site.requested_paths


async def test_a_pager_whose_script_is_missing_is_named(read, site):
    pager = "<a href=\"javascript:__doPostBack('grid','Page$2')\">2</a>"
    site.serve("/", f"{PROSE}<table>{rows(1)}</table>{pager}")

    assert "did nothing" in (await read(site.url())).note.detail


async def test_a_table_whose_rows_never_come_is_named_and_keeps_the_rows_it_had(read, site):
    site.serve("/", PROSE + TABLE + LOADER)
    site.serve("/rows?page=1", status=503)

    first, later = await read(site.url()), await read(site.url(), was_rendered=True)

    assert "/rows?page=1" in first.note.detail and first.document
    assert outcome(later) == ("script-failed", True)


async def test_no_form_but_a_pagers_is_submitted(read, site):
    survey = f"""<form method=post action=/survey><table>{rows(1)}</table>
        <input type=radio name=happy><button>Next</button></form>
        <form method=post action=/rate><button>1</button><button>2</button></form>
        <form method=post id=login target=frame><input type=password></form><iframe name=frame>
        </iframe><script>login.submit()</script>
        <button onclick="login.target = ''; login.submit()">Older</button>"""
    site.serve("/", PROSE + survey)

    report = await read(site.url())

    assert {visit.method for visit in site.visits} == {"GET"}
    assert "would submit a form" in report.note.detail


@pytest.mark.parametrize(
    "form",
    [
        "<table>{}</table><form method=post><input type=hidden name=page value=1>Name <input>",
        "<form method=post><table>{}</table><label><input type=checkbox>I agree</label>",
        "<table>{}</table><form method=post><input type=hidden name=page value=/>Was it useful?",
    ],
    ids=["complaint", "declaration", "feedback"],
)
async def test_a_form_that_follows_rows_is_not_taken_for_their_pager(read, site, form):
    site.serve("/", f"{PROSE}{form.format(rows(1))}<button>Next</button></form>")

    await read(site.url())

    assert {visit.method for visit in site.visits} == {"GET"}


async def test_a_gate_whose_script_sets_the_cookie_is_passed_once(read, site):
    gate = "<body onload=\"document.cookie = 'ok=1'; location.reload()\">One moment"

    def answer(request):
        page = f"<table>{rows(1)}</table>" if request.headers["Cookie"] == "ok=1" else gate
        request.answer(page.encode(), 200, HTML)

    site.routes["/"] = answer
    site.serve("/shut", gate)

    assert listed(await read(site.url())) == NAMES[:2]
    assert (await read(site.url("/shut"))).failure.reason == "redirect-loop"
    assert site.requested_paths.count("/shut") == 2


async def test_without_a_browser_what_is_not_read_is_named(read, site):
    serve_grid(site)
    site.serve("/loading", PROSE + TABLE + LOADER)
    form = "<form method=post><input name=firm><select name=year></select><button>Find</button>"
    site.serve("/register", f"<h1>Register</h1>{form}</form>")
    site.serve("/about", f"<header>{form}</form></header>{PROSE}{POSTBACK}")

    paths = ("/", "/loading", "/register", "/about")
    grid, loading, register, about = [await read(site.url(p), render="never") for p in paths]

    assert "pager" in grid.note.detail and "--render auto" in loading.note.detail
    assert "search form" in register.note.detail and about.note is None


async def test_scripts_come_from_a_server_that_the_sites_ca_vouches_for_and_no_other(
    read, make_site
):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    site = make_site(tls=context)
    serve_rows(site, TABLE + LOADER)
    trusted = {"ca_certificate": authority.cert_pem.bytes().decode()}

    site.serve("/", PROSE + TABLE + LOADER, headers={"Set-Cookie": "__Host-a=1; Path=/; Secure"})

    assert listed(await read(site.url(), **trusted)) == NAMES[:2]
    assert [v.headers["Cookie"] for v in site.visits if "rows" in v.path] == ["__Host-a=1"]

    def change_certificate(request):
        trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
        request.answer((PROSE + TABLE + LOADER).encode(), 200, HTML)

    site.routes["/"] = change_certificate
    assert listed(await read(site.url(), **trusted)) == []
    assert site.requested_paths.count("/rows?page=1") == 1
