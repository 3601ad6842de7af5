"""A long name and a wide logo fit every page on a phone, and the feed bears the name."""

from xml.etree import ElementTree

import httpx2
import pytest
from PIL import Image

from tests.support.browser import PHONE
from tests.support.running import Process, Running
from tests.web.watching import notice

NAME = "Intergovernmental Harbour & Navigation Commission Library"
MEASURE = """() => {
  const heading = document.querySelector("h1");
  const name = new Range();
  name.selectNode((heading.querySelector("a") ?? heading).lastChild);
  const parts = [...name.getClientRects(), heading.querySelector("img").getBoundingClientRect()];
  const links = [...document.querySelectorAll(".masthead .tools > *")];
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return {
    lines: name.getClientRects().length,
    width: document.documentElement.scrollWidth,
    covered: links.some((link) => parts.some((part) => meet(part, link.getBoundingClientRect()))),
  };
}"""


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    """The addresses of a branded hub, and of a site with another name that lists it."""
    folder = tmp_path_factory.mktemp("branding")
    Image.new("RGB", (1200, 200), "teal").save(folder / "logo.png")
    (folder / "look.css").write_text(".brand img { width: auto; }")
    look = {"logo": folder / "logo.png", "stylesheet": folder / "look.css"}
    with Running(folder / "data", name=NAME, **look) as hub:
        hub.push([notice("Fees", "The fee is ten dollars.")])
        settings = {"collections": f"a={hub.url}", "name": f"{NAME} 2", **look}
        with Process(folder / "log", "serve", port=0, **settings) as site:
            yield {"hub": hub.url, "site": site.url}


@pytest.mark.parametrize(
    "address", ["{hub}/", "{hub}/#q=fee", "{hub}/changes.html", "{hub}/admin", "{site}/"]
)
@pytest.mark.parametrize("locale", ["en", "fr"])
async def test_the_name_and_the_logo_fit_a_phone(sites, open_page, address, locale):
    page = await open_page(address.format(**sites), locale=locale, **PHONE)

    measured = await page.evaluate(MEASURE)

    assert measured["lines"] <= 3 and not measured["covered"], measured
    assert measured["width"] == PHONE["viewport"]["width"]


@pytest.mark.parametrize(("home", "name"), [("{hub}", NAME), ("{site}/a", f"{NAME} 2")])
@pytest.mark.parametrize("query", ["", "?site=1"])
def test_the_feed_is_by_the_site_that_serves_it(sites, home, name, query):
    feed = httpx2.get(f"{home.format(**sites)}/api/v1/changes.atom{query}", trust_env=False)

    assert feed.status_code == 200, feed.text
    assert ElementTree.fromstring(feed.content).findtext("{*}author/{*}name") == name
