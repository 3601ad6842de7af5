"""`Client`: searching, with the change log and the operator's calls."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Self

from hushfind.client.searching import Searching
from hushfind.system.archives import backup_file
from hushfind.transport import OnRequest, Transport
from hushfind.wire import checked
from hushfind.wire.changes import Change, Changes, History
from hushfind.wire.coverage import FoundUrl, FoundUrls
from hushfind.wire.documents import (
    MAX_PUSHED_DOCUMENTS,
    Document,
    DocumentEntry,
    DocumentList,
    Push,
    PushedDocument,
    PushResult,
    StoredDocument,
)
from hushfind.wire.operating import (
    Check,
    Holdings,
    IssuedWorker,
    NewWorker,
    Overview,
    Purged,
    PurgeQuery,
    Worker,
    Workers,
)
from hushfind.wire.site_options import NewSite, Preview, SiteOptions
from hushfind.wire.sites import Activity, Site, SiteReport, Sites, Status, Why
from hushfind.wire.versions import Diff

PUSH_CHARACTERS = 4_000_000
POLL_SECONDS = 0.1


class Client(Searching):
    """Searching needs no token, or a private site's reader key. The rest needs the admin token.

    Blind search keeps the site's snapshot in the `cache` folder, and looks for a newer one if it
    last did so more than `refresh_seconds` ago. Hashed search keeps only the vocabulary there, and
    looks for a newer one in the background, once a minute at most. `on_request` is shown the route
    and body of every request that a search makes.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        cache: Path | str | None = None,
        refresh_seconds: float = 2,
        on_request: OnRequest | None = None,
    ) -> None:
        super().__init__(Transport(url, token, on_request, shy=True), cache, refresh_seconds)
        self._history = Transport(url, token, shy=True)  # Its token must not mark the searches.
        self._admin = Transport(url, token)
        self._token = token

    def visitor(self, **options: Any) -> "Client":
        """Return another client of the same site, with these options of the constructor."""
        return Client(self.url, self._token, **options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections."""
        for transport in (self._public, self._history, self._admin):
            transport.close()

    def status(self) -> Status:
        """Say what the hub holds and is doing."""
        return self._admin.call(Status, "GET status")

    def wait(self, meanwhile: Callable[[], None] | None = None) -> None:
        """Return once nothing is due or leased, and all that is stored can be found.

        `meanwhile` is called several times a second while the crawl goes on.
        """
        while self._is_crawling():
            if meanwhile:
                meanwhile()
            time.sleep(POLL_SECONDS)
        self.flush()

    def _is_crawling(self) -> bool:
        return self._admin.call(Activity, "GET activity").crawling

    def flush(self) -> None:
        """Return once all that is stored can be found, without waiting for the crawl."""
        self._admin.send("POST index/flush", timeout=None)
        self._forget_snapshot()

    def reindex(self) -> None:
        """Build the index again from the documents, and return when that is done."""
        self._admin.send("POST index/rebuild")
        self.flush()

    def sites(self) -> list[Site]:
        """List the sites."""
        return self._admin.call(Sites, "GET sites").sites

    def site(self, site_id: int) -> Site:
        """Read one site."""
        return self._admin.call(Site, f"GET sites/{site_id}")

    def add_site(self, /, source: str, **options: Any) -> Site:
        """Start crawling a site. The options are the fields of `SiteOptions`."""
        return self._admin.call(Site, "POST sites", checked(NewSite, options | {"source": source}))

    def change_site(self, /, site_id: int, **options: Any) -> Site:
        """Set fields of `SiteOptions`."""
        return self._admin.call(Site, f"PATCH sites/{site_id}", checked(SiteOptions, options))

    def preview_add(self, /, source: str, **options: Any) -> Preview:
        """Say what `add_site` would remove, without doing it."""
        new = checked(NewSite, options | {"source": source})
        return self._admin.call(Preview, "POST previews", new, patient=True)

    def preview_change(self, /, site_id: int, **options: Any) -> Preview:
        """Say what `change_site` would remove, without doing it."""
        given = checked(SiteOptions, options)
        return self._admin.call(Preview, f"POST sites/{site_id}/preview", given, patient=True)

    def recrawl_site(self, site_id: int) -> Site:
        """Make every URL of a site due now."""
        return self._admin.call(Site, f"POST sites/{site_id}/recrawl")

    def report(self, site_id: int) -> SiteReport:
        """Return a site's health, what was read and what was not, and its broken links."""
        return self._admin.call(SiteReport, f"GET sites/{site_id}/report")

    def urls(self, site_id: int, reason: str | None = None) -> Iterator[FoundUrl]:
        """Yield all of a site's URLs or files with what became of each, or those of one reason."""
        which = {"reason": reason} if reason else {}
        after: str | None = "0"
        while after is not None:
            route = f"GET sites/{site_id}/urls"
            page = self._admin.call(FoundUrls, route, None, False, after=after, **which)
            yield from page.urls
            after = page.next

    def coverage_csv(self, site_id: int = 0) -> Iterator[bytes]:
        """Yield, in pieces, a CSV file of one site's `urls`, or of every site's."""
        return self._admin.stream("GET coverage.csv", params={"site": site_id})

    def why(self, url: str) -> Why:
        """Say why a page is or is not in the index."""
        return self._admin.call(Why, "GET why", url=url)

    def remove_site(self, site_id: int) -> None:
        """Delete a site with its documents."""
        self._admin.send(f"DELETE sites/{site_id}", timeout=None)

    def documents(self, site_id: int = 0) -> Iterator[DocumentEntry]:
        """Yield the documents of one site, or of all."""
        after: int | None = 0
        while after is not None:
            page = self._admin.call(
                DocumentList, "GET documents", site=site_id, after=after, limit=1000
            )
            yield from page.documents
            after = page.next

    def document(self, url: str) -> StoredDocument:
        """Read a document."""
        return self._admin.call(StoredDocument, "GET document", url=url)

    def changes(self, after: int = 0, site_id: int = 0, all: bool = False) -> Iterator[Change]:
        """Yield the news after a cursor, which is a change's id, oldest first.

        With `all`, minor changes are among it.
        """
        cursor: int | None = after
        while cursor is not None:
            page = self._history.call(
                Changes, "GET changes", after=cursor, site=site_id, all=all, limit=1000
            )
            yield from page.changes
            cursor = page.next

    def history(self, url: str) -> History:
        """List a URL's versions. Like the next three, this tells the server which document."""
        return self._admin.call(History, "GET history", url=url)

    def version(self, version_id: int) -> Document:
        """Return what a version said."""
        return self._admin.call(Document, "GET version", id=version_id)

    def original(self, version_id: int) -> bytes:
        """Return the bytes that a version was made from."""
        return self._admin.send("GET version/original", params={"id": version_id})

    def diff(self, old: int, new: int) -> Diff:
        """Compare two versions of a document."""
        return self._admin.call(Diff, "GET diff", old=old, new=new)

    def push(self, documents: Iterable[PushedDocument | dict[str, Any]]) -> PushResult:
        """Store any number of documents, each with at least `url` and `text`."""
        results = (self._admin.call(PushResult, "POST documents", p) for p in _pushes(documents))
        return sum(results, PushResult())

    def delete(self, url: str) -> None:
        """Take a document out of search."""
        self._admin.send("DELETE document", params={"url": url})

    def purge(self, url: str) -> Purged:
        """Erase a document with its history, and keep its URL out."""
        named = checked(PurgeQuery, {"url": url})
        erased = self._admin.call(Purged, "POST purged", named, patient=True)
        self.flush()
        return erased

    def unpurge(self, url: str) -> None:
        """Let a purged URL be fetched or imported again."""
        self._admin.send("DELETE purged", params={"url": url})

    def overview(self) -> Overview:
        """Say how the crawl is getting on, and whether more workers would help."""
        return self._admin.call(Overview, "GET overview")

    def holdings(self, site_id: int) -> Holdings:
        """Say what is stored for a site."""
        return self._admin.call(Holdings, f"GET sites/{site_id}/holdings")

    def workers(self) -> list[Worker]:
        """List the workers."""
        return self._admin.call(Workers, "GET workers").workers

    def add_worker(self, name: str, address: str | None = None) -> IssuedWorker:
        """Issue a token for a worker that will reach the hub at an address."""
        new = checked(NewWorker, {"name": name, "address": address or self.url})
        return self._admin.call(IssuedWorker, "POST workers", new)

    def revoke_worker(self, worker_id: int) -> None:
        """End a worker's token."""
        self._admin.send(f"DELETE workers/{worker_id}")

    def check(self) -> Check:
        """Compare tables, documents and index, and repair what can be rebuilt."""
        return self._admin.call(Check, "POST check", patient=True)

    def backup(self, path: Path | str) -> None:
        """Save all that cannot be rebuilt in a tar file."""
        with backup_file(Path(path)) as file:
            file.writelines(self._admin.stream("GET backup", timeout=None))


def _pushes(documents: Iterable[PushedDocument | dict[str, Any]]) -> Iterator[Push]:
    batch, size = list[PushedDocument](), 0
    for document in documents:
        batch.append(checked(PushedDocument, document))
        size += len(batch[-1].text)
        if size >= PUSH_CHARACTERS or len(batch) == MAX_PUSHED_DOCUMENTS:
            yield Push(documents=batch)
            batch, size = [], 0
    if batch:
        yield Push(documents=batch)
