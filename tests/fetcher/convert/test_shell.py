import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html
from tests.support.needs import shared

BUNDLE = "<script src=/app.js></script>"
HEADER = "<header><a href=/>Otter Authority</a> <a href=/rules>Rules</a></header>"
FOOTER = "<div>" + "The Otter Authority is a public body. " * 8 + "</div>"
ARTICLE = "<p>" + "Otters eat sea urchins. " * 60 + "</p>"


def needs_browser(html):
    return convert_html(SourceFile("https://site.test/", "text/html", html)).needs_browser


@pytest.mark.parametrize(
    "html",
    [
        f"<div id=root></div>{BUNDLE}",
        "<script type=module src=/app.js></script><otter-app></otter-app>",
        f"<p>Please enable JavaScript to continue.{BUNDLE}",
        f"<noscript>You need to enable JavaScript.</noscript><a href=/>Otters</a>{BUNDLE}",
        f"{HEADER}<main></main>{FOOTER}{BUNDLE}",
        f"{HEADER}<main><h1>Rules</h1><div class=list></div></main>{FOOTER}{BUNDLE}",
        f"{HEADER}<div>Loading…</div>{FOOTER}{BUNDLE}",
        f"{HEADER}<div>Chargement en cours...</div>{FOOTER}{BUNDLE}",
        f"{HEADER}<h1>{{{{ rule.title }}}}</h1>{FOOTER}{BUNDLE}",
        f"{HEADER}<ul id=list></ul>{FOOTER}<script>list.innerHTML = '<li>One'</script>",
        "<h1>Rules</h1><script>document.write('<a href=/1>One</a>')</script>",
        f"<h1>Rules</h1><div id=listing></div>{BUNDLE}",
        "<p>One moment<script>location.replace('/rules')</script>",
    ],
)
def test_a_shell_needs_a_browser(html):
    assert needs_browser(html.encode())


@pytest.mark.parametrize(
    "html",
    [
        "<div id=root></div>",
        "<div id=root></div><script type=application/ld+json>{}</script>",
        f"<p>The office is closed today.{BUNDLE}",
        f"<p>Loading docks are at the rear.{BUNDLE}",
        f"{HEADER}<main><h1>Map</h1><img src=map.png></main>{BUNDLE}",
        f"{HEADER}<p>Closed.<script>document.head.append(document.createElement('script'))</script>"
        f"{FOOTER}",
        f"<noscript>Enable JavaScript for comments.</noscript>{ARTICLE}<div id=app></div>{BUNDLE}",
        f"<div id=root>{ARTICLE}</div>{BUNDLE}",
    ],
)
def test_a_page_that_has_its_content_needs_none(html):
    assert not needs_browser(html.encode())


def test_real_pages_with_scripts_need_none():
    pages = list(shared("pages").glob("*.html"))

    assert pages
    assert [page.name for page in pages if needs_browser(page.read_bytes())] == []
