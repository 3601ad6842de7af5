import time

from tests.support.fetching import outcome

BLOCKED, MISSING, DOWN = ("blocked", True), ("soft-404", False), ("http-503", True)
DATE = "Wed, 21 Oct 2015 07:28:00 GMT"


async def test_a_known_page_is_asked_for_only_if_it_has_changed(site, fetch):
    site.serve("/", status=304)

    assert (await fetch(site.url(), etag='W/"1"', last_modified=DATE)).unchanged
    assert outcome(await fetch(site.url(), etag="a\r\nb: c")) == ("http-304", False)
    first, second = (visit.headers for visit in site.visits)
    assert (first["If-None-Match"], first["If-Modified-Since"]) == ('W/"1"', DATE)
    assert "If-None-Match" not in second


async def test_the_servers_wish_for_a_pause_is_reported(site, fetch):
    cases = {"120": 120, "9" * 400: 86_400, DATE: 0, "Fri, 01 Jan 2500 00:00:00 GMT": 86_400}
    for value, seconds in (cases | {"soon": None, "-1": None}).items():
        site.serve("/", status=429, headers={"Retry-After": value})
        for kind in ("page", "robots"):
            assert (await fetch(site.url(), kind)).retry_after_seconds == seconds


async def test_the_wait_for_an_answer_is_reported(site, fetch):
    site.routes["/"] = lambda request: (time.sleep(0.05), request.answer(status=404))

    assert (await fetch(site.url())).answer_seconds >= 0.05


async def test_a_cookie_that_a_page_insists_on_is_kept_for_one_fetch(site, fetch):
    def auth(request):
        if request.headers["Cookie"] == "seen=1":
            request.answer(b"<p>Otters")
        else:
            request.answer(status=302, headers={"Location": "/", "Set-Cookie": "seen=1; Path=/"})

    site.routes["/"] = auth

    assert [(await fetch(site.url())).document.text for _ in range(2)] == ["Otters"] * 2
    assert [visit.headers.get("Cookie") for visit in site.visits] == [None, "seen=1"] * 2


async def test_x_robots_tag_holds_for_a_pdf(site, fetch):
    pdf = (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>"
    )
    site.serve("/a.pdf", body=pdf, headers={"X-Robots-Tag": "noindex"})

    assert outcome(await fetch(site.url("/a.pdf"))) == ("noindex", False)
    assert fetch.offers == []


async def test_what_stands_in_for_a_page_is_named_and_not_rendered(site, fetch):
    for status, headers, html, expected in [
        (403, {"cf-mitigated": "challenge"}, "", BLOCKED),
        (202, {"x-amzn-waf-action": "challenge"}, "", BLOCKED),
        (503, {}, "<script>window._cf_chl_opt={}</script>", BLOCKED),
        (403, {}, "<p>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net", BLOCKED),
        (403, {}, "<script src='//ct.captcha-delivery.com/c.js'></script>", BLOCKED),
        (429, {}, "<h1>Are you a robot?</h1>", BLOCKED),
        (200, {}, "<iframe src='/_Incapsula_Resource?CWUDNSAI=9'></iframe>", BLOCKED),
        (200, {}, "<title>Making sure you&#39;re not a bot!</title>", BLOCKED),
        (200, {}, "<h1>Verify you are human</h1><p>Tick the box.", BLOCKED),
        (403, {}, "<h1>Forbidden</h1>", ("http-403", False)),
        (200, {}, "<title>Page not found | Otters</title><p>Try the menu.", MISSING),
        (200, {}, "<title>Otter</title><h1>Fehler 404: Seite nicht gefunden</h1>Leider", MISSING),
        (200, {}, "<h1>Oops! That page can\u2019t be found.</h1>", MISSING),
        (200, {}, "<h1>We're down for maintenance</h1><p>Back soon.", DOWN),
    ]:
        site.serve("/", html, status=status, headers=headers)

        assert outcome(await fetch(site.url(), render="always")) == expected, html


async def test_a_page_that_only_resembles_a_notice_is_kept(site, fetch):
    for html in [
        "<h1>Contact</h1><form><p>Verify you are human<div class=g-recaptcha></div></form>",
        "<h1>How captchas work</h1><p>Look for <code>window._cf_chl_opt</code>.",
        "<p>Otters<script src='/_Incapsula_Resource?SWJIYLWA=7'></script>",
        "<h1>Missing hiker not found</h1><p>The search goes on.",
        "<title>Rule 404</title><p>Character evidence.",
        "<h1>Pool closed for maintenance</h1><p>Until May.",
        "<h1>404 Not Found</h1><p>" + "This status means that nothing is there. " * 40,
    ]:
        site.serve("/", html)

        assert (await fetch(site.url())).document, html
