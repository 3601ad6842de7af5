"""`hushfind build` on a site as owners have them, and a visitor's search of what it wrote."""

import json
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from playwright.async_api import expect
from typer.testing import CliRunner

from hushfind.app.commands import building
from hushfind.app.commands.tree import command_tree
from hushfind.app.static import out_folder
from hushfind.app.static.build import Options, build
from hushfind.errors import InputError
from tests.support.browser import accessibility_violations
from tests.support.pdfs import text_pdf
from tests.support.site import Site

BOX = '<hushfind-search></hushfind-search><script type="module" src="search/hushfind.js"></script>'
# Each of these would be fetched only if some result called for it.
TELLING_STYLES = """<link rel="icon" href="data:,"><style>
@font-face { font-family: Own; src: url(greek.woff2); unicode-range: U+370-3FF }
body { font-family: Own, serif; color: rgb(1, 2, 3) }
a[href*="menu"] { background: url(menu.png) }
a[href*="menu"]::after { content: url(after.png) }
</style>"""
LINKS = '<a href="otters/">Otters</a> <a href="fees.pdf">Fees</a> <a href="gone.html">Gone</a>'


def page(title, body, head=""):
    start = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>{head}'
    return f"{start}<main><h1>{title}</h1>{body}</main>".encode()


FILES = {
    "index.html": page("Harbour", f"{BOX}<p>Welcome to the harbour. {LINKS}", TELLING_STYLES),
    "otters/index.html": page("Otters", '<h2 id="food">Food</h2><p>Otters eat sea urchins.'),
    "café menu #1.html": page("Menu &lt;b&gt;", "<p>Urchins from the sea, with λεμόνι."),
    "fees.pdf": text_pdf(["Mooring costs ten dollars."]),
    "salaries.pdf": text_pdf(["Unwanted salaries."]),
    "404.html": page("Not found", "<p>Unwanted error."),
    "old.html": page("Moved", "<p>Unwanted.", '<meta http-equiv=refresh content="0; url=otters/">'),
    "draft.html": page("Draft", "<p>Unwanted draft.", '<meta name="robots" content="noindex">'),
    "genindex.html": page("Index", '<div class="genindex-jumpbox">Unwanted words</div>'),
    "tags/sea/index.html": page("Sea", "<p>Unwanted list."),
    "search/notes.txt": b"The owner's.",
    "search/hushfind-0123456789abcdef.bin": b"Only named like one of the build's.",
}


def run_build(*arguments):
    result = CliRunner().invoke(command_tree(), ["build", *map(str, arguments)])
    assert result.exit_code == 0, result.exception
    return result.output


def dates(folder):
    return {file.name: file.stat().st_mtime_ns for file in folder.iterdir()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("static") / "docs"
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    arguments = [folder, "--out", folder / "search", "--exclude", "tags"]
    return SimpleNamespace(folder=folder, arguments=arguments, said=run_build(*arguments))


@pytest.fixture
def site(built):
    with closing(Site(folder=built.folder.parent)) as site:
        yield site


async def found(page, text):
    await page.get_by_role("searchbox").fill(text)
    await expect(page.locator(".hushfind-results")).to_have_attribute("aria-busy", "false")
    return await page.locator(".hushfind-title").evaluate_all("all => all.map((a) => a.pathname)")


def test_it_names_what_it_leaves_out(built):
    assert "a search of 4 pages" in built.said
    for name in (
        "salaries.pdf",
        "404.html",
        "old.html",
        "draft.html",
        "genindex.html",
        "tags/sea/",
    ):
        assert f"Left out {name}: " in built.said


def test_a_second_build_touches_only_what_it_no_longer_needs(built, monkeypatch):
    out = built.folder / "search"
    before = dates(out)
    (out / "hushfind-e3b0c44298fc1c14.bin").touch()  # That is the hash of no bytes.
    monkeypatch.setattr(building, "SUITABLE_BYTES", 1000)

    said = run_build(*built.arguments)

    assert dates(out) == before
    assert {"notes.txt", "hushfind-0123456789abcdef.bin"} < before.keys()
    assert "run a hub" in said
    assert "run a hub" not in built.said


@pytest.mark.parametrize(
    ("source", "out", "base_url", "cause"),
    [
        (".", ".", None, "Hushfind did not write it"),
        (".", "fees.pdf", None, "is a file"),
        ("missing", "new", None, "is not a folder"),
        (".", "new", "example.org/docs", "--base-url is"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(built, source, out, base_url, cause):
    before = dates(built.folder)

    with pytest.raises(InputError, match=cause):
        build(Options(str(built.folder / source), built.folder / out, base_url))

    assert dates(built.folder) == before


async def test_the_box_finds_pages_and_tells_the_host_nothing(site, open_page):
    page = await open_page(site.url("/docs/"), tolerated="404")
    assert "/docs/search/hushfind.json" not in site.requested_paths
    assert await found(page, "welcome") == ["/docs/"]
    await page.evaluate("document.fonts.ready")
    loaded = site.requested_paths

    assert await found(page, '"sea urchins"') == ["/docs/otters/"]
    await expect(page.get_by_role("link", name="Food")).to_have_attribute(
        "href", site.url("/docs/otters/#food")
    )
    assert await found(page, "moori") == await found(page, "dolars") == ["/docs/fees.pdf"]
    assert await found(page, "unwanted") == []
    assert await found(page, "λεμόνι") == ["/docs/caf%C3%A9%20menu%20%231.html"]
    await expect(page.locator(".hushfind-title")).to_have_text("Menu <b>")
    await expect(page.get_by_role("searchbox")).to_have_css("color", "rgb(1, 2, 3)")
    await page.keyboard.press("Enter")
    await page.screenshot()  # Painting is what asks for images.

    assert site.requested_paths == loaded
    assert page.url == site.url("/docs/")


async def test_the_page_has_results_before_the_text_arrives(built, site, open_page):
    manifest = json.loads((built.folder / "search" / out_folder.MANIFEST_NAME).read_text())
    name, released = out_folder.content_name(manifest["cards"][0]["name"]), threading.Event()
    text = (built.folder / "search" / name).read_bytes()
    site.routes[f"/docs/search/{name}"] = lambda asked: released.wait(60) and asked.answer(text)

    page = await open_page(site.url("/docs/search/#q=food"))

    await expect(page.locator(".hushfind-title")).to_have_text("Otters")
    await expect(page.get_by_role("status")).to_have_text("1 result. Loading the text…")
    released.set()
    await expect(page.locator(".hushfind-snippet")).to_contain_text("Otters eat sea urchins.")
    assert await accessibility_violations(page) == {}
    await found(page, "sea & salt")
    assert page.url == site.url("/docs/search/#q=sea%20%26%20salt")


def test_a_start_url_is_crawled_within_its_folder_and_robots_txt(site, tmp_path):
    site.redirect("/docs", "/docs/")
    site.serve("/robots.txt", body=b"User-agent: *\nDisallow: /docs/fees")
    listed = "".join(f"<url><loc>{site.url(p)}</loc></url>" for p in ("/docs/tags/sea/", "/blog/"))
    site.serve("/docs/sitemap.xml", body=f"<urlset>{listed}</urlset>".encode())

    made = build(Options(site.url("/docs"), tmp_path, "https://example.org/manual"))

    assert [each.path for each in made.pages if each.document] == ["", "otters/", "tags/sea/"]
    assert [each.path for each in made.pages if each.reason] == ["fees.pdf", "gone.html"]
    assert not {"/docs/fees.pdf", "/blog/"} & set(site.requested_paths)
    assert made.root == "https://example.org/manual/"
    assert "127.0.0.1" not in (tmp_path / out_folder.MANIFEST_NAME).read_text()
