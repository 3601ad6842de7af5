"""What docs/your-site.md promises, with its own examples: a brand, a search box and a path."""

import os
import socket
import subprocess
from importlib.resources import files
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import quote_plus, urljoin
from xml.etree import ElementTree

import httpx2
import pytest
from PIL import Image
from playwright.async_api import expect
from selectolax.lexbor import LexborHTMLParser

from hushfind import Client
from tests.support import needs
from tests.support.browser import accessibility_violations, search, settled, titles
from tests.support.running import Process
from tests.support.services import HOST, Service
from tests.test_docs import DOCS, examples
from tests.web.console import sign_in_link, signed_in
from tests.web.library import GUIDANCE
from tests.web.test_private import KEY, keyed, with_key
from tests.web.watching import visit_changes

__all__ = ["keyed"]

MANUAL = DOCS / "your-site.md"
NAME = "<i>Quai</i> & Café \\1"
HOSTILE_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
  <rect width="9" height="9"/><script>document.querySelector("rect").remove()</script>
</svg>"""
WORDS = "+ledger -c++ R&D"
# All that a page's analytics could listen to.
RECORDER = """<link rel="icon" href="data:,"><script>
  const record = (text) => (sessionStorage.heard = (sessionStorage.heard ?? "") + text);
  addEventListener("input", ({ target }) => record(target.value), true);
  addEventListener("message", ({ data }) => record(JSON.stringify(data)));
  navigation.addEventListener("navigate", ({ destination }) => record(destination.url));
</script>"""


class Caddy(Service):
    """Caddy with the manual's lines, which serves `target` at `url`."""

    def __init__(self, folder):
        super().__init__(folder)
        self.url, self.target = f"http://{HOST}:{self.port}/search/", None

    def _command(self):
        (lines,) = examples(MANUAL, "caddyfile")
        lines = lines.replace("127.0.0.1:8000", self.target)
        options = f"{{\nadmin off\ndefault_bind {HOST}\n}}\n"
        (self.folder / "Caddyfile").write_text(f"{options}http://:{self.port} {{\n{lines}}}\n")
        return [needs.program("caddy"), "run", "--config", "Caddyfile"]

    def _spawn(self, command):
        homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(self.folder))
        with self.log.open("ab") as log:
            return subprocess.Popen(command, cwd=self.folder, env=os.environ | homes, stderr=log)

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0


@pytest.fixture(scope="module")
def branded(library, tmp_path_factory):
    """A public site with a name, an SVG logo and the manual's stylesheet."""
    folder = tmp_path_factory.mktemp("branded")
    (folder / "logo.svg").write_text(HOSTILE_LOGO)
    (folder / "look.css").write_text(*examples(MANUAL, "css"))
    brand = {"name": NAME, "logo": folder / "logo.svg", "stylesheet": folder / "look.css"}
    with Process(folder / "log", "serve", port=0, url=library.url, **brand) as site:
        yield site


@pytest.fixture(scope="module")
def several(library, keyed, tmp_path_factory):
    """Two collections with a PNG logo, under /search/ behind Caddy."""
    folder = tmp_path_factory.mktemp("several")
    Image.new("RGB", (300, 100), "red").save(folder / "logo.png")
    caddy = Caddy(folder / "caddy")
    settings = {"name": "Quai", "logo": folder / "logo.png", "public_url": caddy.url}
    hubs = f"open={library.url},keyed={keyed.url}"
    with Process(folder / "log", "serve", port=0, collections=hubs, **settings) as site:
        caddy.target = site.url.removeprefix("http://")
        with caddy:
            yield SimpleNamespace(url=caddy.url)


def get(url, **headers):
    return httpx2.get(url, headers=headers, trust_env=False)


def template(answer):
    (url,) = ElementTree.fromstring(answer.content).findall("{*}Url")
    assert url.get("type") == "text/html"
    return url.get("template")


def heard(proxy):
    said = " ".join(each.text for each in proxy.exchanges).lower()
    return [word for word in ("ledger", "referer") if word in said]


async def test_the_pages_take_the_name_as_text_the_logo_and_the_styles(
    branded, make_proxy, open_page
):
    proxy = make_proxy(branded.url)
    page = await open_page(proxy.url, tolerated="sandboxed")

    for path, title in (("", NAME), ("changes.html", f"Changes – {NAME}")):
        await page.goto(proxy.url + path)
        await expect(page).to_have_title(title)
        await expect(page.locator(".brand")).to_have_text(NAME)
        await expect(page.locator(".brand img")).not_to_have_js_property("naturalWidth", 0)
        await expect(page.locator("html")).to_have_css("--accent", "#7a1f3d")
        tab_icon = await page.locator("link[rel=icon]").get_attribute("href")
        assert tab_icon.startswith("data:image/svg+xml;base64,")
    assert get(f"{proxy.url}manifest.webmanifest").json()["name"] == NAME
    described = ElementTree.fromstring(get(f"{proxy.url}opensearch.xml").content)
    assert [described.findtext(f"{{*}}{tag}") for tag in ("ShortName", "Description")] == [
        NAME[:16],
        NAME,
    ]

    await page.goto(f"{proxy.url}icon.svg")
    assert await page.evaluate("document.querySelectorAll('rect').length") == 1


async def test_chromium_would_install_each_site(
    browser, library, branded, several, make_proxy, tmp_path
):
    proxy = make_proxy(library.url)
    # The other tests' profiles are incognito, where nothing is installed.
    profile = await browser.browser_type.launch_persistent_context(
        tmp_path,
        executable_path=needs.program("chromium", "chromium-browser"),
        args=[f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}", "--no-proxy-server"],
    )
    async with profile:
        (page,) = profile.pages
        session = await profile.new_cdp_session(page)
        await page.goto(with_key(f"{several.url}keyed/"))
        for url in (f"{branded.url}/", f"{several.url}keyed/", f"{several.url}open/", proxy.url):
            await page.goto(url)
            assert await session.send("Page.getInstallabilityErrors") == {
                "installabilityErrors": []
            }
            manifest = (await session.send("Page.getAppManifest"))["manifest"]
            assert (manifest["scope"], manifest["startUrl"]) == (url, f"{url}index.html")

        await settled(page)
        proxy.exchanges.clear()
        for words in ("ledger", "reserves"):
            await search(page, words)
    # A linked icon is asked for again at each search. These must not be.
    assert [e.path for e in proxy.exchanges if "manifest" in e.path.rpartition(".")[2]] == []
    assert [e.path for e in proxy.exchanges if e.path.endswith((".png", ".xml"))] == []


async def test_the_address_bars_template_searches_without_sending_the_words(
    library, make_proxy, open_page
):
    proxy = make_proxy(library.url)
    page = await open_page(proxy.url)
    link = await page.locator("link[rel=search]").evaluate("link => link.href")
    await page.goto("about:blank")

    await page.goto(template(get(link)).replace("{searchTerms}", quote_plus(WORDS)))

    await expect(page.locator("#query")).to_have_value(WORDS)
    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    assert heard(proxy) == []


def test_the_template_has_only_a_checked_host(library):
    url = f"{library.url}/opensearch.xml"

    forwarded = {"x-forwarded-proto": "https", "x-forwarded-host": "other.example"}
    assert (
        template(get(url, host="localhost", **forwarded)) == "https://localhost/?#q={searchTerms}"
    )
    for host in ("other.example", "localhost:80@other.example", '[::1%"x]'):
        assert get(url, host=host).status_code == 400


def snippet(index, proxy):
    return examples(MANUAL, "html")[index].replace("https://search.example.org/", proxy.url)


@pytest.mark.parametrize("is_framed", [False, True], ids=["form", "frame"])
async def test_a_box_on_another_site_sends_the_words_in_the_fragment(
    library, site, make_proxy, open_page, is_framed
):
    proxy = make_proxy(library.url, prefix="/search/")
    site.serve("/", html=RECORDER + snippet(is_framed, proxy))
    page = await open_page(site.url("/"))
    box = page.frame_locator("iframe") if is_framed else page

    await box.get_by_role("searchbox").press_sequentially(f"{WORDS}\n")

    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    await expect(page.locator("#query")).to_have_value(WORDS)
    assert heard(proxy) == []
    await page.goto(site.url("/"))
    assert ("ledger" in await page.evaluate("sessionStorage.heard ?? ''")) != is_framed
    assert set(site.requested_paths) == {"/"}


async def test_without_their_scripts_the_boxes_send_nothing(library, site, make_proxy, open_page):
    proxy = make_proxy(library.url)
    site.serve("/", html=RECORDER + snippet(0, proxy) + snippet(1, proxy))
    page = await open_page(site.url("/"), java_script_enabled=False)

    for box in (page, page.frame_locator("iframe")):
        await box.get_by_role("searchbox").press_sequentially("ledger\n")
        await expect(box.get_by_role("searchbox")).to_have_value("ledger")

    assert (page.url, site.requested_paths, heard(proxy)) == (site.url("/"), ["/"], [])


def test_the_box_keeps_its_words_from_the_browser_as_the_search_page_does():
    def attributes(name):
        form = LexborHTMLParser(files("hushfind.web").joinpath(name).read_bytes()).css_first("form")
        return [
            {
                key: value
                for key, value in node.attributes.items()
                if key not in ("id", "placeholder")
            }
            for node in (form, form.css_first("input"))
        ]

    assert attributes("box.html") == attributes("index.html")


async def test_only_the_box_can_be_framed_and_it_speaks_french(library, open_page):
    page = await open_page(f"{library.url}/box.html#lang=fr", tolerated="404")

    await expect(page.get_by_role("button")).to_have_text("Rechercher")
    assert set(await accessibility_violations(page)) <= {
        "landmark-one-main",
        "page-has-heading-one",
    }
    for path in ("", "changes.html", "admin"):
        policy = get(f"{library.url}/{path}").headers["content-security-policy"]
        assert "frame-ancestors 'none'" in policy


async def test_collections_work_under_a_path_behind_caddy(several, open_page, tmp_path):
    page = await open_page(several.url.rstrip("/"), tolerated="401")
    await expect(page.get_by_role("heading")).to_have_text("Quai")

    await page.goto(f"{several.url}open#q=ledger")
    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    await page.goto(with_key(f"{several.url}keyed/#q=fee"))
    await expect(titles(page)).to_have_text(["fees"])

    own = f"{several.url}open/"
    assert template(get(f"{own}opensearch.xml")) == f"{own}?#q={{searchTerms}}"
    assert Image.open(BytesIO(get(f"{own}icon-512.png").content)).getpixel((256, 256))[0] == 255
    for path in ("opensearch.xml", "manifest.webmanifest", "service-worker.js", "box.html"):
        assert get(f"{several.url}keyed/{path}").status_code == 401
    with Client(f"{several.url}keyed", KEY, tmp_path) as client:
        assert [hit.title for hit in client.search("fee").hits] == ["fees"]


async def test_nothing_of_a_hub_leads_out_of_its_path(library, make_proxy, open_page):
    proxy = make_proxy(library.url, prefix="/search/")
    page = await open_page(f"{proxy.url}#q=ledger")
    links = "[...document.querySelectorAll('[href], [src]')].map((each) => each.href ?? each.src)"
    await expect(titles(page)).to_have_text([GUIDANCE["title"]])
    found = await page.evaluate(links)
    await visit_changes(page, proxy.url)
    found += await page.evaluate(links)
    await page.goto(sign_in_link(proxy.url, library.token("admin")))
    await signed_in(page)
    found += await page.evaluate(links)

    own = {url for url in found if str(url).startswith(urljoin(proxy.url, "/"))}
    assert f"{proxy.url}api/v1/changes.atom" in own
    assert [url for url in own if not url.startswith(proxy.url)] == []
    assert [e.path for e in proxy.exchanges if not e.path.startswith("/search/")] == []
    described = f"{proxy.url}api/v1/openapi.json"
    assert urljoin(described, get(described).json()["servers"][0]["url"]) == proxy.url
