import json
import re
import threading

import trustme
from playwright.async_api import expect

from hushfind.wire.sites import SiteOptions
from tests.support.browser import PHONE, accessibility_violations
from tests.support.simulation import prose
from tests.web.console import count, press, refresh, sign_in_link, signed_in
from tests.web.watching import api_paths, notice

# Chromium logs each refusal, as of a site that is removed while its size is asked for.
REFUSALS = "Failed to load resource"
TYPED = {
    "Label": "Otters",
    "Languages": "en, fr",
    "Include": "/\n /more/ \n",
    "Exclude": "/news/",
    "Ignore lines": "Visitors today",
    "Ignore selectors": ".ticker, #clock",
    "File hosts": "files.example",
    "Max depth": "4",
    "Max pages": "50",
    "Trap limit": "9",
    "Delay": "0.01",
    "Min recrawl": "1.5",
    "Max recrawl": "48",
}
SENT = {
    "label": "Otters",
    "languages": ["en", "fr"],
    "include": ["/", "/more/"],
    "exclude": ["/news/"],
    "ignore": ["Visitors today"],
    "ignore_selectors": [".ticker, #clock"],
    "file_hosts": ["files.example"],
    "max_depth": 4,
    "max_pages": 50,
    "trap_limit": 9,
    "delay_seconds": 0.01,
    "min_recrawl_hours": 1.5,
    "max_recrawl_hours": 48,
    "render": "always",
    "screenshots": True,
    "images": False,
    "paused": True,
}


def field(page, name):
    return page.get_by_role("dialog").get_by_label(re.compile(rf"^\s*{name}"))


def last_body(proxy, method):
    return json.loads([each for each in proxy.exchanges if each.method == method][-1].body)


def undocumented(proxy, description):
    """Return the requests to the API that its description does not have."""
    calls = ((e.method, re.sub(r"/\d+", "/{}", e.path)) for e in proxy.exchanges)
    paths = {re.sub(r"\{\w+\}", "{}", path): each for path, each in description["paths"].items()}
    return {(m, p) for m, p in calls if "/api/" in p and m.lower() not in paths.get(p, {})}


async def test_signing_in_and_out_and_a_hub_that_comes_and_goes(up, open_page, make_proxy):
    proxy = make_proxy(up.url, prefix="/find/")
    token = re.search(r"/admin#token=(\w+)", up.output)[1]
    page = await open_page(sign_in_link(proxy.url, "stale"), REFUSALS)
    refusal, away = page.locator("#refusal"), page.locator("#away")

    await expect(refusal).to_contain_text("refused this sign-in link")
    await page.get_by_label("Admin token").fill("not the tøken ☃")
    await press(page, "Sign in")
    await expect(refusal).to_contain_text("refused that token")

    await page.goto(sign_in_link(proxy.url, token))
    await signed_in(page)
    devtools = await page.context.new_cdp_session(page)
    entries = (await devtools.send("Page.getNavigationHistory"))["entries"]
    assert {entry["url"] for entry in entries} == {"about:blank", f"{proxy.url}admin"}
    assert await page.evaluate("localStorage.length + document.cookie") == "0"
    await page.reload()
    await signed_in(page)

    proxy.instead = lambda exchange: (502, [], b"Bad gateway")
    await refresh(page)
    await expect(away).to_contain_text("does not answer")
    proxy.instead = lambda exchange: None
    await expect(away).to_be_empty()

    await press(page, "Add a site")
    proxy.instead = lambda exchange: (401, [], b'{"error": "This needs the admin token."}')
    await refresh(page)
    await expect(refusal).to_contain_text("has expired")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    proxy.instead = lambda exchange: None

    await page.get_by_label("Admin token").fill(up.token("admin"))
    await press(page, "Sign in")
    await signed_in(page)
    await press(page, "Sign out")
    await expect(page.get_by_label("Admin token")).to_have_value("")
    await expect(page.locator("#figures")).to_be_empty()
    assert await page.evaluate("sessionStorage.length") == 0


async def test_a_site_is_added_edited_crawled_and_removed(up, site, open_page, make_proxy):
    site.serve("/", html='<title>Otters</title><p>They eat urchins. <a href="/gone">More</a>')
    proxy, authority = make_proxy(up.url), trustme.CA()
    certificate = authority.cert_pem.bytes().decode()
    link = sign_in_link(proxy.url, up.token("admin"))
    page = await signed_in(await open_page(link, REFUSALS))

    await press(page, "Add a site")
    for summary in await page.locator("#site-form summary").all():
        await summary.click()
    pem = authority.private_key_pem.bytes().decode() + certificate
    for name, text in (TYPED | {"Start URL": site.url(), "CA certificate": pem}).items():
        await field(page, name).fill(text)
    await field(page, "Render").select_option("always")
    await field(page, "Take a screenshot").check()
    await field(page, "Fetch the images").uncheck()
    await field(page, "Paused").check()
    assert await accessibility_violations(page) == {}
    await press(page, "Save")
    await expect(page.locator("#sites .state")).to_have_text("Paused")
    assert last_body(proxy, "POST") == SENT | {"source": site.url(), "ca_certificate": certificate}
    assert {*SENT, "ca_certificate", "public_history"} == set(SiteOptions.model_fields)

    await press(page, "Edit Otters")
    await expect(field(page, "Include")).to_have_value("/\n/more/")
    await field(page, "Languages").fill("Klingon")
    await press(page, "Save")
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(
        "Languages: Write"
    )
    await expect(field(page, "Languages")).to_be_focused()
    await field(page, "Languages").fill("")
    await field(page, "Take a screenshot").uncheck()
    await field(page, "Forget").check()
    await field(page, "Render").select_option("never")
    await press(page, "Save")
    await expect(page.locator("#news")).to_have_text("Saved Otters.")
    changed = {"languages": [], "render": "never", "screenshots": False, "ca_certificate": ""}
    assert last_body(proxy, "PATCH") == changed

    await press(page, "Resume Otters")
    await expect(count(page, "Failed")).to_have_text("1")
    await expect(page.get_by_role("button", name="Pause Otters")).to_be_focused()
    await expect(count(page, "On disk")).to_have_text(re.compile(r"^[1-9]\d* kB$"))
    await press(page, "Report Otters")
    await page.locator("summary", has_text="http-404, on 1 page").click()
    await expect(page.get_by_role("dialog").get_by_role("link")).to_have_attribute(
        "href", site.url()
    )
    await press(page, "Close")

    site.serve("/", html="<title>Otters</title><p>Now they eat clams and crabs instead.")
    await press(page, "Recrawl Otters")
    await expect(page.locator("#news")).to_have_text("Recrawling Otters.")
    up.client.wait()
    await press(page, "Remove Otters")
    loss = "destroys 1 document, 1 older version and 1 logged change"
    await expect(page.get_by_role("dialog")).to_contain_text(loss)
    await page.keyboard.press("Enter")  # The focus starts on Cancel.
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert len(up.client.sites()) == 1
    await press(page, "Remove Otters")
    await press(page, "Remove it")
    await expect(page.locator("#sites")).to_contain_text("nothing to search yet")
    assert up.client.sites() == []
    description = await (await page.request.get(f"{up.url}/api/v1/openapi.json")).json()
    assert api_paths(proxy)
    assert undocumented(proxy, description) == set()


async def test_a_refresh_keeps_focus_selection_and_what_is_typed(up, open_page):
    up.push([notice("a", "Fees."), {"url": "https://second.example/", "text": "Dues."}])
    page = await signed_in(await open_page(sign_in_link(up.url, up.token("admin")), REFUSALS))
    edit = page.get_by_role("button", name="Edit second.example")
    await edit.focus()
    await page.locator("#sites .address").last.evaluate("e => getSelection().selectAllChildren(e)")

    up.client.remove_site(up.client.sites()[0].id)
    up.push([{"url": "https://second.example/more", "text": "Levies."}])
    await refresh(page)
    await expect(count(page, "Documents")).to_have_text(["2"])
    await expect(edit).to_be_focused()
    assert "second.example" in await page.evaluate("String(getSelection())")

    await page.keyboard.press("Enter")
    await field(page, "Label").fill("Half a na")
    up.push([{"url": "https://second.example/most", "text": "Tolls."}])
    await refresh(page)
    await expect(count(page, "Documents")).to_have_text(["3"])
    await expect(field(page, "Label")).to_be_focused()
    await expect(field(page, "Label")).to_have_value("Half a na")


async def test_progress_workers_and_a_check_on_a_dark_phone(up, site, open_page):
    site.serve("/", html="Otters" + "".join(f'<a href="/{n}">page {n}</a>' for n in range(30)))
    seen = threading.Event()
    for n in range(30):
        site.routes[f"/{n}"] = lambda request: seen.wait(120) and request.answer(status=404)
    up.client.add_site(site.url(), delay_seconds=0.05)
    link = sign_in_link(up.url, up.token("admin"))
    page = await signed_in(await open_page(link, REFUSALS, **PHONE, color_scheme="dark"))

    await expect(page.locator("#queue tr")).to_have_text([re.compile(r"Depth 1\s*(29|30)")])
    await expect(page.locator("#figures")).to_contain_text("for the URLs known so far")
    await expect(page.locator("#plot").get_by_role("img")).to_have_accessible_name(
        re.compile(r"to 1, with \d+ URLs fetched")
    )
    await expect(page.locator("polyline.ahead")).to_have_attribute(
        "points", re.compile(r"^[\d., ]+$")
    )
    await expect(page.locator("#workers")).to_contain_text("would not help")
    assert await accessibility_violations(page) == {}
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    up.clear()
    seen.set()

    await press(page, "Add a worker")
    await field(page, "Name").fill("vps-console")
    await press(page, "Issue a token")
    await expect(page.locator("#setup")).to_contain_text(f"HUSHFIND_URL={up.url}")
    token = re.search(r"HUSHFIND_TOKEN=(\w+)", await page.locator("#setup").inner_text())[1]
    await press(page, "Close")
    await expect(page.locator("body")).not_to_contain_text(token)
    await expect(page.get_by_role("row", name="vps-console")).to_contain_text("Never")
    await expect(page.get_by_role("button", name="Revoke local")).to_have_count(0)
    await press(page, "Revoke vps-console")
    await press(page, "Revoke it")
    await expect(page.get_by_role("row", name="vps-console")).to_have_count(0)
    assert "vps-console" not in [worker.name for worker in up.client.workers()]

    up.push([notice("a", "Fees.")])
    await press(page, "Run a check")
    await expect(page.locator("#checked")).to_contain_text("1 document and 1 file. All is sound.")
    await expect(page.locator("#storage")).to_contain_text("up to date")


async def test_a_folder_is_offered_only_its_own_options(up, open_page, tmp_path):
    for name in ("pay.txt", "open.txt"):
        (tmp_path / name).write_text(f"The otter in {name}")
    page = await signed_in(await open_page(sign_in_link(up.url, up.token("admin")), REFUSALS))

    await press(page, "Add a site")
    for summary in await page.locator("#site-form summary").all():
        await summary.click()
    await field(page, "Min recrawl").fill("9000")
    await field(page, "Start URL").fill("~/papers")
    await press(page, "Save")
    refusal = page.get_by_role("dialog").get_by_role("alert")
    await expect(refusal).to_contain_text("Start URL or folder: Write a folder's full path")
    await expect(field(page, "Min recrawl")).to_be_hidden()
    await field(page, "Start URL").fill(str(tmp_path))
    await field(page, "Exclude").fill("/pay")
    await field(page, "Public history").check()
    await press(page, "Save")
    await expect(page.locator("#news")).to_contain_text("Added")

    up.client.wait()
    (folder,) = up.client.sites()
    assert (folder.documents, folder.public_history, folder.min_recrawl_hours) == (1, True, 6)


async def test_a_narrower_scope_is_confirmed_then_listed_and_explained(up, site, open_page):
    paths = [f"/news/{letter}" for letter in "abcdefg"]
    site.serve("/", html="Otters" + "".join(f'<a href="{path}">more</a>' for path in paths))
    for path in paths:
        site.serve(path, html=f"<p>{prose(path)}")
    up.crawl(site.url(), label="Otters")
    link = sign_in_link(up.url, up.token("admin"))
    page = await signed_in(await open_page(link, REFUSALS, **PHONE))

    await press(page, "Edit Otters")
    await page.get_by_text("Include and exclude").click()
    await field(page, "Exclude").fill("/news/, /rules/")
    await press(page, "Save")
    await expect(page.locator("#question")).to_contain_text("Take 7 documents out of search?")
    assert up.client.sites()[0].documents == 8
    await press(page, "Save and take out")
    await expect(count(page, "Documents")).to_have_text("1")
    await expect(count(page, "Skipped")).to_have_text("7")

    await press(page, "Report Otters")
    await page.locator("#report summary", has_text="excluded").click()
    await expect(page.locator("#report li a")).to_have_count(7)
    found = int(await page.locator(".coverage dd").first.inner_text())
    saved = {}
    for form in ("CSV", "JSON"):
        async with page.expect_download() as saving:
            await press(page, f"Export as {form}")
        saved[form] = (await (await saving.value).path()).read_text()
    assert len(saved["CSV"].splitlines()) - 1 == len(json.loads(saved["JSON"])["urls"]) == found
    await press(page, "Close")

    await page.get_by_label("Its address").fill(site.url("/news/a"))
    await press(page, "Explain")
    await expect(page.locator("#explanation")).to_contain_text("matches “Exclude” /news/")
    await expect(page.locator("#explanation")).to_contain_text("Withdrawn")
    assert await accessibility_violations(page) == {}
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
