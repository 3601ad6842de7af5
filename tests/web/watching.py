"""What a visitor does with watches, for the tests of the Changes page."""

import json

from playwright.async_api import expect

from tests.support.browser import search, settled


def notice(name, text, **fields):
    return {"url": f"https://board.example/{name}", "title": name, "text": text} | fields


def publish(up, site, pages, crawled=None):
    """Serve pages by their titles, and crawl them, or crawl them again. Return the site."""
    paths = {title: "/" + title.replace(" ", "-") for title in pages}
    links = "".join(f'<a href="{path}"></a>' for path in paths.values())
    site.serve("/", f"<title>Board</title><p>Welcome to the board.</p>{links}")
    for title, body in pages.items():
        site.serve(paths[title], f"<html lang=en><title>{title}</title><main>{body}</main>")
    if not crawled:
        return up.crawl(site.url())
    up.client.recrawl_site(crawled.id)
    up.client.wait()
    return crawled


async def watch(page, query):
    await search(page, query)
    await page.get_by_role("button", name="Watch this search").click()
    await expect(page.locator("#watching").get_by_role("link")).to_have_text(query)


async def checked(page):
    """Wait until the Changes page has brought its watches up to date."""
    await expect(page.locator("#watches")).to_have_attribute("aria-busy", "false")
    await settled(page)


async def visit_changes(page, site_url):
    await page.goto(f"{site_url.rstrip('/')}/changes.html")
    await checked(page)


async def import_file(page, content):
    text = content if isinstance(content, str) else json.dumps(content)
    file = {"name": "watches.json", "mimeType": "application/json", "buffer": text.encode()}
    async with page.expect_file_chooser() as chooser:
        await page.get_by_role("button", name="Import").click()
    await (await chooser.value).set_files(file)


def watches(page):
    return page.locator("#watches li a")


def changed_titles(page):
    return page.locator(".change h4")


def api_paths(proxy):
    return [exchange.path for exchange in proxy.exchanges if "/api/" in exchange.path]
