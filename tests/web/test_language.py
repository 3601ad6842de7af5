"""The search and Changes pages in French."""

import re
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.browser import accessibility_violations, search, settled, switch_to
from tests.web.visit import NO_STORAGE, Visit
from tests.web.watching import visit_changes

SAME_IN_FRENCH = {
    *("Hushfind", "Sites", "Passage", "Suggestions", "Site", "Type", "Date", "Images", "CSV"),
    *("Page {page}", "Version {number}", "{count} document", "{count} documents"),
    *("{count} site", "{count} sites", "{count} version", "{count} versions"),
}
# The texts of a page as it is served, and as it stands once `french-markup.js` has run.
MARKUP = """async ([name, folder]) => {
  const textsOf = (node) => {
    if (node instanceof Text) return [node.data];
    if (node.matches?.("noscript, code, kbd, pre, #language")) return [];
    const spoken = [...(node.attributes ?? [])].filter(({ name }) =>
      /^(alt|title|placeholder|aria-(label|description))$/.test(name));
    const children = [...(node.content ?? node).childNodes].flatMap(textsOf);
    return [...spoken.map(({ value }) => value), ...children];
  };
  const served = new DOMParser().parseFromString(await (await fetch(name)).text(), "text/html");
  const english = textsOf(served.body);
  document.body.replaceWith(served.body);
  await import(`./${folder}/french-markup.js`);
  return [english, textsOf(document.body)];
}"""
WEB = Path(str(files("hushfind.web")))
PHRASE_FILES = {"english.js", "french.js", "phrases.js"}
PHRASES = """async (paths) => {
  const modules = await Promise.all(paths.map((path) => import(`./${path}`)));
  const entries = (language) => modules.flatMap((own) => Object.entries(own[language] ?? {}));
  return ["english", "french"].map((language) => Object.fromEntries(entries(language).flatMap(
    ([key, phrase]) => typeof phrase === "string"
      ? [[key, phrase]]
      : Object.entries(phrase).map(([form, text]) => [`${key}.${form}`, text]))));
}"""


@pytest.mark.parametrize(("name", "folder"), [("index.html", "page"), ("changes.html", "changes")])
async def test_no_english_is_left_in_the_markup_or_the_phrases(web_folder, open_page, name, folder):
    web_folder.serve("/blank", html='<link rel="icon" href="icon.svg">')
    page = await open_page(web_folder.url("/blank"), locale="fr-CA")

    before, after = await page.evaluate(MARKUP, [name, folder])
    paths = [p.relative_to(WEB) for p in (WEB / folder).rglob("*.js") if p.name in PHRASE_FILES]
    english, french = await page.evaluate(PHRASES, [path.as_posix() for path in paths])

    assert list(english) == list(french)
    pairs = [*zip(before, after, strict=True), *zip(english.values(), french.values(), strict=True)]
    left = {old.strip() for old, new in pairs if old == new and re.search("[a-zA-Z]", old)}
    assert len(pairs) > 50 and left <= SAME_IN_FRENCH, left - SAME_IN_FRENCH
    for old, new in pairs:
        assert sorted(re.findall(r"\{\w+\}", old)) == sorted(re.findall(r"\{\w+\}", new))


def code_of(script):
    return re.sub(r"(?s:/\*\*.*?\*/)|(?<=\s)// .*", "", script.read_text(encoding="utf-8"))


def test_no_script_or_style_has_wording_of_its_own():
    tables = {*PHRASE_FILES, "markup.js", "french-markup.js"}
    scripts = [
        p for f in ("page", "changes") for p in (WEB / f).rglob("*.js") if p.name not in tables
    ]
    sentences = [
        (script.name, sentence)
        for script in scripts
        for sentence in re.findall(r'["`]([A-Z][a-z]+ [^"`]*)["`]', code_of(script))
    ]
    styles = "".join(sheet.read_text(encoding="utf-8") for sheet in WEB.glob("style/*.css"))
    spoken = re.findall(r'content: ".+" / "(.+)"', styles)

    assert scripts and sentences == []
    assert len(spoken) == 2 * styles.count(":lang(fr)")


async def test_french_follows_the_browser_and_the_switch_is_remembered(
    showcase, make_proxy, open_page
):
    proxy = make_proxy(showcase.url)
    visit = await Visit.start(proxy, open_page, locale="fr-FR")
    page, in_french = visit.page, {exchange.path for exchange in proxy.exchanges}

    async with visit.sending(searches=1):
        await search(page, "storms zebra")
    await expect(page.locator("html")).to_have_attribute("lang", "fr")
    await expect(page.get_by_role("status")).to_have_text(re.compile(r"1 résultat en [\d\s]+ ms"))
    caveat = await page.locator(".caveat").text_content()
    assert caveat == "Aucun document ne contient «\xa0zebra\xa0»."
    await search(page, "otter in:news")
    await expect(page.locator("time")).to_have_text(["1er juin 2024", "1er janv. 2020"])
    assert await accessibility_violations(page) == {}
    await visit_changes(page, proxy.url)
    await expect(page).to_have_title("Modifications – Hushfind")
    await expect(page.get_by_role("heading", name="Toutes les modifications")).to_be_visible()

    await page.get_by_role("button", name="English").click()

    await expect(page.get_by_role("heading", name="All changes")).to_be_visible()
    proxy.exchanges.clear()
    await page.goto(proxy.url)
    await settled(page)
    await expect(page.get_by_role("button", name="Français")).to_have_attribute("lang", "fr")
    assert {exchange.path for exchange in proxy.exchanges} <= in_french


async def test_without_storage_the_switch_works_and_an_english_error_is_marked(library, open_page):
    page = await open_page(library.url, script=NO_STORAGE, tolerated="Failed to load resource")
    await settled(page)

    await page.get_by_role("button", name="Français").click()

    await expect(page.get_by_role("button", name="Mode aveugle")).to_be_visible()
    await settled(page)
    await switch_to(page, "Haché")
    await page.context.set_offline(True)
    await search(page, "reserves")
    await expect(page.get_by_role("alert")).to_contain_text("n’est pas disponible")
    await expect(page.get_by_role("alert").locator("[lang=en]")).to_contain_text("did not answer")


async def test_the_console_stays_english(library, open_page):
    page = await open_page(f"{library.url}/admin", locale="fr-CA", tolerated="401")

    size = await page.evaluate('import("./page/common/wording.js").then((own) => own.size(1.5e6))')

    assert size == "1.5 MB"
