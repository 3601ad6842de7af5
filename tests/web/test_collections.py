"""One public site in front of several hubs."""

from contextlib import ExitStack

import httpx2
import pytest
from playwright.async_api import expect

from hushfind import Client
from hushfind.errors import AccessError, InputError, UnavailableError
from hushfind.settings import load_settings
from hushfind.watching.file import WatchFile
from tests.support.browser import accessibility_violations, search, settled, titles
from tests.support.running import Command, eventually
from tests.support.services import HOST, free_port
from tests.web.watching import notice, visit_changes, watch, watches

KEY = "a-reader-key-of-some-length"
SEARCH_BOTH = """async () => {
  const { Searcher } = await import("./search.js");
  const found = [];
  for (const name of ["fees", "fines", "fees"]) {
    const { result } = await new Searcher(`${location.origin}/${name}`).search("dollars");
    found.push(result.hits.map(({ title }) => title));
  }
  return found;
}"""


@pytest.fixture(scope="module")
def front(shared_up, tmp_path_factory):
    """`fees` is open, `fines` has a reader key, and the hub of `down` does not run."""
    folder = tmp_path_factory.mktemp("front")
    if shared_up.process.poll() is not None:
        shared_up.start()
    keyed, site, down = (f"http://{HOST}:{free_port()}" for _ in range(3))
    hubs = {"fees": shared_up.url, "fines": keyed, "down": down}
    options = (f"--collection={name}={url}" for name, url in hubs.items())
    commands = {
        keyed: Command(folder / "hub.log", "hub", data=folder / "data", reader_key=KEY),
        site: Command(folder / "serve.log", "serve", *options),
    }
    with ExitStack() as stack:
        for url, command in commands.items():
            command.settings["port"] = url.rpartition(":")[2]
            command.start()
            stack.callback(command.kill)
        eventually(lambda: all("running at" in each.output for each in commands.values()))
        shared_up.push([notice("fee", "The fee is ten dollars.")])
        with Client(keyed, (folder / "data" / "admin.token").read_text().strip()) as operator:
            operator.push([notice("fine", "The fine is fifty dollars.")])
            operator.flush()
        yield site
    shared_up.clear()


@pytest.mark.parametrize("mode", ["hashed", "blind"])
def test_clients_with_one_cache_each_get_their_own_collection(front, tmp_path, mode):
    def found(name, key=None):
        with Client(f"{front}/{name}", key, tmp_path) as client:
            return [hit.title for hit in client.search("dollars", mode).hits]

    assert [found("fees"), found("fines", KEY), found("fees")] == [["fee"], ["fine"], ["fee"]]
    assert len(list(tmp_path.iterdir())) == 2
    with pytest.raises(AccessError):
        found("fines")
    with pytest.raises(UnavailableError, match="not answering"):
        found("down")


def test_only_the_public_routes_of_named_collections_are_served(front):
    with httpx2.Client(base_url=front, trust_env=False) as http:
        absent = ["/api/v1/collection", "/other/", "/fees/admin", "/fees/api/v1/status"]
        assert {http.get(path).status_code for path in absent} == {404}
        assert http.get("/fees").headers["location"] == "fees/"
        assert "fines" in http.get("/fines/").headers["www-authenticate"]


def test_each_collection_has_a_watch_file_of_its_own():
    files = (WatchFile.of_hub(load_settings(url=f"http://{HOST}/{name}")) for name in "ab")

    assert len({file.path for file in files}) == 2


@pytest.mark.parametrize("typed", ["laws", "a/b=http://h", "a=h", "a=http://h,a=http://i"])
def test_a_collection_that_is_written_wrongly_is_refused(typed):
    with pytest.raises(InputError, match="HUSHFIND_COLLECTIONS"):
        load_settings(collections=typed)


async def test_a_browser_keeps_results_watches_and_keys_apart(front, open_page):
    page = await open_page(front, tolerated="401")
    await expect(page.get_by_role("link")).to_have_text(["fees", "fines", "down"])
    assert await accessibility_violations(page) == {}

    await page.goto(f"{front.replace('://', f'://reader:{KEY}@')}/fines/")
    await watch(page, "dollars")
    await expect(titles(page)).to_have_text(["fine"])

    requests = []
    page.on("request", lambda request: requests.append(request))
    await page.goto(front)
    await page.get_by_role("link", name="fees").click()
    await settled(page)
    await search(page, "dollars")
    await expect(titles(page)).to_have_text(["fee"])
    assert not [each.url for each in requests if "/fines/" in each.url]
    assert await page.evaluate(SEARCH_BOTH) == [["fee"], ["fine"], ["fee"]]

    for name, queries in {"fees": [], "fines": ["dollars"]}.items():
        await visit_changes(page, f"{front}/{name}")
        await expect(watches(page)).to_have_count(len(queries))
