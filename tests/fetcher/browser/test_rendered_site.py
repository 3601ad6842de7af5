import json

from hushfind.wire.work import SAMPLES
from tests.support import needs
from tests.support.fetching import outcome
from tests.support.prose import prose


def shell(content):
    return f"<div id=root></div><script>root.innerHTML = {json.dumps(content)}</script>"


def test_a_site_built_by_scripts_is_crawled_and_reaches_no_other_server(up, site, make_site):
    needs.program("chromium", "chromium-browser")
    other = make_site()
    call = f"<script>fetch('{other.url('/secret')}', {{mode: 'no-cors'}})</script>"
    site.serve("/", shell("<p>Otters eat urchins. <a href=/kelp>More</a>"))
    site.serve("/kelp", shell(f"<p>Kelp forests recover. <img src={other.url('/pixel')}>") + call)

    up.crawl(site.url())

    assert up.found("urchins") == [site.url()]
    assert up.found("forests") == [site.url("/kelp")]
    assert up.client.search("forests", "hashed").hits[0].preview
    assert other.visits == []


async def test_a_pages_scripts_obey_robots_txt_and_what_that_costs_is_named(site, fetch):
    needs.program("chromium", "chromium-browser")
    site.serve("/robots.txt", body=b"User-agent: *\nDisallow: /private/")
    for path in ("/private/app.js", "/app.js"):
        site.serve(path, body=b"root.innerHTML = '<p>Otters eat urchins.'")
    forbidden = "<div id=root></div><img src=/private/a.png><script src=/private/app.js></script>"
    site.serve("/unfilled", forbidden)
    site.serve("/partly", forbidden + "<script src=/app.js></script>")

    named = site.origin.replace("127.0.0.1", "site.test")
    unfilled = await fetch(f"{named}/unfilled", render="auto")
    partly = await fetch(f"{named}/partly", render="auto")

    assert not [path for path in site.requested_paths if path.startswith("/private/")]
    assert outcome(unfilled) == ("forbidden-script", False)
    assert "urchins" in partly.document.text
    assert "/private/app.js" in unfilled.failure.detail and "/private/app.js" in partly.note.detail
    assert site.requested_paths.count("/robots.txt") == 1


def test_each_kind_of_page_is_rendered_only_if_its_samples_gain_by_it(up, site):
    needs.program("chromium", "chromium-browser")
    rules = [f"/rule/{number}" for number in range(8)]
    script = "<script src=/site.js></script>"
    code = """fetch("/rendered"); document.querySelector("p").append(" Copy");
        if (window.rows) rows.innerHTML = "<tr><td><a href=/order>Kelp Ltd</a>" """
    site.serve("/site.js", body=code.encode())
    site.serve("/", "".join(f"<a href={path}>Page</a>" for path in [*rules, "/orders"]))
    for path in rules:
        site.serve(path, f"<p>{prose(path)}</p>{script}")
    table = "<table><tbody id=rows><tr><td>Wczytywanie</table>"
    site.serve("/orders", f"<p>{prose('orders') * 8}</p>{table}{script}")
    site.serve("/order", "<p>The licence is revoked.")

    up.crawl(site.url())

    orders = site.url("/orders")
    assert (up.found("kelp ltd")[0], up.found("revoked")) == (
        site.url("/orders"),
        [site.url("/order")],
    )
    assert (up.found("copy"), site.requested_paths.count("/rendered")) == ([orders], SAMPLES + 1)
