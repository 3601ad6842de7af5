"""Makes the fixtures in `format-1` with the release that wrote that format, commit 565594b.

The fixtures stand for what users have stored, so they are never made again with later code. This
script records how they came to be. It needs MariaDB, Redis, Chromium and a `/srv` of its own. From
a checkout of that commit:

    unshare -rm sh -c 'mount -t tmpfs none /srv && PYTHONPATH=. .venv/bin/python SCRIPT FOLDER'

For each deployment it writes the data folder, a backup, the watch file, the browser's storage, and
in `expected.json` what the release itself answered. For `servers` it also writes MySQL's tables.
"""

import asyncio
import gzip
import hashlib
import json
import random
import shutil
import sys
import tarfile
from pathlib import Path

import httpx2
import pymysql
from playwright.async_api import async_playwright
from sqlalchemy import make_url

from hushfind import __version__
from hushfind.hub import blobs
from tests.support.browser import switch_to
from tests.support.needs import program
from tests.support.pdfs import text_pdf
from tests.support.running import Running, hushfind
from tests.support.services import MariaDB, Redis
from tests.support.site import Site
from tests.web.watching import visit_changes, watch, watches

BOARD = "http://board.example"
PAPERS, WORK = Path("/srv/papers"), Path("/srv/hushfind")
QUERIES = ["permit fee", '"ferry timetable"']
SEARCHES = ["permit", "heron", "décret", "lighthouse", '"ferry timetable"', "dredging", "minutes"]
GONE = {  # Each of these held a word that no other document has.
    "removed": {"url": f"{BOARD}/regatta", "word": "spinnaker"},
    "noindex": {"url": f"{BOARD}/staff", "word": "marmalade"},
    "excluded": {"url": f"{BOARD}/drafts/plan", "word": "zeppelin"},
    "deleted": {"url": "folder://2/papers/salaries.txt", "word": "pomegranate"},
    "purged": {"url": f"{BOARD}/complaint", "word": "porcupine"},
}


def page(title, *paragraphs, head=""):
    body = "".join(f"<p>{each}</p>" for each in paragraphs)
    return f"<html lang=en><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def fees(dollars):
    """Return a page that is long enough for its older versions to be kept as deltas."""
    numbers = random.Random(1)
    berths = (f"Berth {n} is {numbers.randrange(10**6)} millimetres long." for n in range(150))
    return page("Fees", f"The permit fee is {dollars} dollars.", *berths)


def serve_pdf(site, days):
    pdf = text_pdf([f"A heron survey is due in {days} days.", "Second page."], title="Survey")
    site.serve(f"{BOARD}/survey.pdf", body=pdf, headers={"Content-Type": "application/pdf"})


def import_records(hub, **texts):
    records = (
        {"url": f"https://laws.example/{name}", "title": name, "text": text, "language": "fr"}
        for name, text in texts.items()
    )
    succeed(hub.run("import", "-", input="\n".join(map(json.dumps, records))))


def succeed(command):
    assert command.returncode == 0, command.stderr
    return command.stdout


def recrawl(hub):
    for site in hub.client.sites():
        if site.kind != "import":
            hub.client.recrawl_site(site.id)
    hub.client.wait()


def first_crawl(hub, site):
    paths = ["fees", "ferry", "regatta", "staff", "drafts/plan", "complaint", "survey.pdf"]
    paths += [f"notices/{n}" for n in range(8)]  # So that the pages that go are no outage.
    site.serve(f"{BOARD}/", page("Harbour board", *(f'<a href="/{p}">{p}</a>' for p in paths)))
    for n in range(8):
        site.serve(f"{BOARD}/notices/{n}", page(f"Notice {n}", f"Buoy {n} has a new lamp."))
    site.serve(f"{BOARD}/fees", fees("ten"))
    site.serve(f"{BOARD}/ferry", page("Ferry", "The ferry timetable starts at six."))
    site.serve(f"{BOARD}/regatta", page("Regatta", "Every boat may carry one spinnaker."))
    site.serve(f"{BOARD}/staff", page("Staff", "The clerk brings marmalade on Mondays."))
    site.serve(f"{BOARD}/drafts/plan", page("Plan", "A zeppelin mast may go on the pier."))
    site.serve(f"{BOARD}/complaint", page("Complaint", "A neighbour keeps a porcupine."))
    serve_pdf(site, 30)
    PAPERS.mkdir()
    (PAPERS / "minutes.txt").write_text("The minutes say that dredging starts in May.\n")
    (PAPERS / "lighthouse.md").write_text("# Lighthouse\n\nThe lighthouse is painted white.\n")
    (PAPERS / "salaries.txt").write_text("The keeper is paid one pomegranate a day.\n")
    hub.crawl(f"{BOARD}/", delay_seconds=0, label="Harbour board", max_pages=500)
    hub.crawl(str(PAPERS))
    import_records(hub, ports="Le décret fixe les droits de port.", quais="Les quais sont publics.")


def first_edits(hub, site):
    site.serve(f"{BOARD}/fees", fees("twenty"))
    site.serve(f"{BOARD}/ferry", page("Ferry", "The ferry timetable starts at seven."))
    site.serve(f"{BOARD}/staff", page("Staff", "The pilot brings marmalade on Fridays."))
    site.serve(f"{BOARD}/drafts/plan", page("Plan", "A zeppelin mast may go on the hill."))
    site.serve(f"{BOARD}/complaint", page("Complaint", "A neighbour feeds a porcupine."))
    serve_pdf(site, 60)
    (PAPERS / "minutes.txt").write_text("The minutes say that dredging starts in August.\n")
    (PAPERS / "salaries.txt").write_text("The keeper is paid half a pomegranate a day.\n")
    recrawl(hub)
    import_records(hub, ports="Le décret double les droits de port.", phares="Un phare éclaire.")


def last_edits(hub, site):
    """No watch has seen these."""
    site.serve(f"{BOARD}/fees", fees("thirty"))
    site.serve(f"{BOARD}/regatta", status=410)
    noindex = '<meta name="robots" content="noindex">'
    site.serve(f"{BOARD}/staff", page("Staff", "The pilot brings marmalade.", head=noindex))
    (PAPERS / "salaries.txt").unlink()
    hub.client.change_site(hub.client.sites()[0].id, exclude=["/drafts/"])
    for _ in range(3):  # A loss is believed only when it is seen again.
        recrawl(hub)
    hub.client.purge(GONE["purged"]["url"])
    for gone in GONE.values():
        assert hub.found(gone["word"]) == [], gone


async def use(hub, site, out):
    """Crawl and edit, with watches in a file and in a browser that see the first edits."""
    file = WORK / "watches" / "watches.json"
    first_crawl(hub, site)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=program("chromium-headless-shell", "chromium"),
            args=["--no-proxy-server"],
        )
        context = await browser.new_context(service_workers="block")
        tab = await context.new_page()
        await tab.goto(hub.url)
        for query in QUERIES:
            succeed(hub.run("watch", "add", query, "--file", file))
            await watch(tab, query)
        await switch_to(tab, "Hashed")
        await tab.goto("about:blank")
        first_edits(hub, site)
        succeed(hub.run("watch", "run", "--file", file))
        await visit_changes(tab, hub.url)
        await watches(tab).filter(has_text="permit").click()  # The other's match stays unread.
        await tab.locator(".change h5").first.wait_for()
        await tab.wait_for_timeout(1000)
        write_json(out / "browser.json", await context.storage_state(indexed_db=True))
        await browser.close()
    shutil.copytree(file.parent, out / "watches", ignore=shutil.ignore_patterns("*.lock"))
    last_edits(hub, site)
    return json.loads(succeed(hub.run("watch", "run", "--json", "--file", file)))


def answers(hub):
    """Return what the release says that it holds."""
    signed = {"authorization": f"Bearer {hub.token('admin')}"}

    def get(route, **query):
        answer = httpx2.get(f"{hub.url}/api/v1/{route}", params=query, headers=signed)
        return answer.raise_for_status()

    def history(url):
        versions = get("history", url=url).json()["versions"]
        for version in versions:
            if not version["removed"]:
                text = get("version", id=version["id"]).json()["text"]
                version["text_sha256"] = hashlib.sha256(text.encode()).hexdigest()
        return versions

    current = sorted(each.url for each in hub.client.documents())
    gone = [each["url"] for kind, each in GONE.items() if kind != "purged"]
    return {
        "tokens": {role: hub.token(role) for role in ("admin", "local")}
        | {"worker": hub.client.add_worker("oslo-1").token},
        "sites": get("sites").json()["sites"],
        "documents": current,
        "gone": GONE,
        "histories": {url: history(url) for url in current + gone},
        "changes": get("changes", limit=1000).json()["changes"],
        "log": get("changes/log").json(),
        "searches": {query: sorted(hub.found(query)) for query in SEARCHES},
    }


def mysql_statements(address):
    """Yield what makes the tables again, one statement a line."""
    url = make_url(address)
    login = url.translate_connect_args(username="user")
    with pymysql.connect(**login) as connection, connection.cursor() as cursor:

        def rows(query):
            cursor.execute(query)
            return cursor.fetchall()

        def literal(value):
            return f"X'{value.hex()}'" if isinstance(value, bytes) else connection.escape(value)

        for (table,) in rows("SHOW TABLES"):
            yield " ".join(rows(f"SHOW CREATE TABLE `{table}`")[0][1].split())
            columns = rows(f"SHOW COLUMNS FROM `{table}`")
            names = ", ".join(f"`{each[0]}`" for each in columns if "GENERATED" not in each[5])
            for row in rows(f"SELECT {names} FROM `{table}`"):
                yield f"INSERT INTO `{table}` ({names}) VALUES ({', '.join(map(literal, row))})"


def write_json(path, content):
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def make(out, **deployment):
    out.mkdir(parents=True)
    data, site = WORK / "data", Site()  # The site is the crawler's proxy, so it has a name.
    with Running(data, proxy=site.origin, forked=False, **deployment) as hub:
        digest = asyncio.run(use(hub, site, out))
        expected = answers(hub) | {"digest": digest}
    site.close()
    write_json(out / "expected.json", expected)

    blobs.PACKED_AT_ONCE = 1  # A hub makes packs only in a site of thousands of documents.
    imported = next(each["id"] for each in expected["sites"] if each["kind"] == "import")
    newest = {versions[-1]["content"] for versions in expected["histories"].values()}
    blobs.Blobs(data / "documents").pack(imported, newest)
    assert any(data.rglob("*.pack")) and any(data.rglob("*.delta"))

    succeed(hushfind("backup", WORK / "backup.tar", data=data, **deployment))
    (out / "backup.tar.gz").write_bytes(gzip.compress((WORK / "backup.tar").read_bytes()))
    with tarfile.open(out / "data.tar.gz", "w:gz") as archive:
        archive.add(data, "data")
    if deployment:
        statements = mysql_statements(deployment["database_url"])
        (out / "tables.sql").write_text("".join(f"{each};\n" for each in statements))
    shutil.rmtree(WORK)
    shutil.rmtree(PAPERS)


if __name__ == "__main__":
    assert __version__ == "0.1.0.dev0", "Run this with the release."
    make(Path(sys.argv[1], "embedded"))
    with MariaDB("/srv/mariadb") as mariadb, Redis("/srv/redis") as redis:
        make(Path(sys.argv[1], "servers"), database_url=mariadb.new_database(), redis_url=redis.url)
