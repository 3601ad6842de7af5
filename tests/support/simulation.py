"""A site that exists only in memory, and a worker that tells an in-process hub what it answers.

An answer is the fields of a `Report`, or a function from a path to them. Nothing is ever fetched.
"""

import random
import zlib
from collections import namedtuple
from functools import lru_cache

from hushfind.hub.monitoring.why import explain
from hushfind.wire.documents import Document
from hushfind.wire.sites import NewSite
from hushfind.wire.work import Entry, Failure, LeaseRequest, Report
from tests.support.hubs import deliver

ORIGIN = "http://127.0.0.1:9"
HOUR, DAY = 3600, 86_400

Request = namedtuple("Request", "path time status")


@lru_cache(maxsize=50_000)
def prose(seed, words=40):
    """Return made-up words that no other seed gives."""
    letters = random.Random(seed).choices("abcdefghijklmnopqrstuvwxyz", k=6 * words)
    return " ".join("".join(letters[at : at + 6]) for at in range(0, len(letters), 6))


def absolute(path):
    return ORIGIN + path if path.startswith("/") else path


def page(text, *links, **fields):
    tag = f"{zlib.crc32(repr((text, links)).encode()):x}"
    fields |= {"links": list(map(absolute, links)), "headers": {"etag": tag}}
    return {"status": 200, "document": Document(text=text, type="html"), **fields}


def titled(title, *lines, **structure):
    """Return a page with a title, or whatever other fields of a `Document` are given."""
    document = Document(title=title, text="\n".join(lines), **{"type": "html"} | structure)
    return {"status": 200, "document": document}


def sitemap(dates, **fields):
    """List paths with their `lastmod`. One that ends in .xml is another sitemap."""
    entries = [
        Entry(url=absolute(path), modified=date, is_sitemap=path.endswith(".xml"))
        for path, date in dates.items()
    ]
    return {"status": 200, "entries": entries, **fields}


def redirect(target):
    return {"status": 301, "redirect": absolute(target)}


def failure(reason, retry=True, **fields):
    return {"failure": Failure(reason=reason, detail=f"It gave {reason}.", retry=retry), **fields}


def error(status, **fields):
    return failure(f"http-{status}", status == 429 or status >= 500, status=status, **fields)


class Simulation:
    def __init__(self, hub, clock):
        self.hub, self.clock = hub, clock
        self.robots, self.answers, self.requests = "", {}, []
        self.fallback = error(404)
        self.outage = None  # The answer for every page, while it is set.

    async def start(self, **options):
        self.site_id = (await self.hub.sites.add(NewSite(source=f"{ORIGIN}/", **options))).id
        await self.work()

    async def publish(self, *paths, **options):
        """Crawl a front page that links to these pages."""
        self.answers |= {path: page(prose(path)) for path in paths}
        self.answers["/"] = page(prose("/"), *paths)
        await self.start(**options)

    async def work(self, count=16):
        """Do all that is due now."""
        for _ in range(2):  # What a tidying of the queue releases comes out in the second pass.
            self.clock.now += 1
            while leases := await self.hub.leasing.lease(LeaseRequest(count=count), 1):
                for lease in leases:
                    await self.report(lease)

    async def report(self, lease):
        await deliver(self.hub, Report(lease=lease.id, **self.answer(lease)))

    async def live(self, seconds, step_seconds=HOUR):
        for _ in range(int(seconds / step_seconds)):
            self.clock.now += step_seconds
            await self.work()

    async def recrawl(self):
        await self.hub.sites.recrawl(self.site_id)
        await self.work()

    def answer(self, lease):
        path = lease.url.removeprefix(ORIGIN)
        answer = self.outage or self.answers.get(path, self.fallback)
        if lease.kind == "robots":
            answer = {"robots": self.robots}
        elif callable(answer):
            answer = answer(path)
        if lease.etag and lease.etag == answer.get("headers", {}).get("etag"):
            answer = {"status": 304, "unchanged": True}
        self.requests.append(Request(path, self.clock.now, answer.get("status")))
        return answer

    def times(self, path):
        return [request.time for request in self.requests if request.path == path]

    async def documents(self):
        """Return the name of each document's content, by path."""
        listed = await self.hub.doc_store.page(None, 0, 100_000)
        return {entry.url.removeprefix(ORIGIN): entry.content for entry in listed.documents}

    async def text(self, path):
        return (await self.hub.doc_store.read(absolute(path))).document.text

    async def site(self):
        return await self.hub.sites.get(self.site_id)

    async def why(self, path):
        return await self.hub.database.read(explain, absolute(path))
