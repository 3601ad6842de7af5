"""What the page's own files cost a first visit."""

import httpx2
from playwright.async_api import expect

from hushfind.app.site.bundles import join_modules
from tests.support.browser import titles
from tests.web.library import REPORT

MODULES = {
    "/a/entry.js": """import { name as other, where } from "../b/one.js";
import * as one from "../b/one.js";
/** A comment, with a ` in it. */
const name = "entry // /* kept */";
export async function told() {
  /** @type {string[]} */ const late = (await one.late()).name;
  return [name, other, where, late];
}
""",
    "/b/one.js": """const own = "one";
export { own as name };
export const where = new URL(import.meta.url).pathname;
export const late = () => import("./two.js");
""",
    "/b/two.js": 'export const name = "two";',
}


async def test_a_link_opens_with_few_requests_and_bytes(archive, make_proxy, open_page):
    proxy = make_proxy(archive.url, prefix="/search/")

    page = await open_page(f"{proxy.url}#q=reserves")

    await expect(titles(page)).to_have_text([REPORT["title"]])
    own = {each.path: each.answer_bytes for each in proxy.exchanges if "/api/" not in each.path}
    print(own)
    assert len(own) <= 10
    assert sum(own.values()) < 200_000


async def test_joined_modules_keep_their_scopes_and_addresses(web_folder, blank_page):
    files = {path: source.encode() for path, source in MODULES.items()}
    served = {"/a/entry.js": join_modules("/a/entry.js", files), "/b/two.js": files["/b/two.js"]}
    for path, body in served.items():
        web_folder.serve(f"/under{path}", body=body, headers={"Content-Type": "text/javascript"})

    told = await blank_page.evaluate("import('/under/a/entry.js').then(({ told }) => told())")

    assert told == ["entry // /* kept */", "one", "/under/b/one.js", "two"]


def test_a_file_comes_in_a_coding_that_was_asked_for_and_only_once(library):
    codings = {"gzip, br": "br", "br;q=0, gzip;q=0.5": "gzip", "identity": None}
    with httpx2.Client(base_url=library.url) as http:
        answers = [http.get("/search.js", headers={"accept-encoding": each}) for each in codings]
        again = http.get("/search.js", headers={"if-none-match": answers[0].headers["etag"]})

    assert [each.headers.get("content-encoding") for each in answers] == list(codings.values())
    assert len({each.content for each in answers}) == 1
    assert again.status_code == 304
