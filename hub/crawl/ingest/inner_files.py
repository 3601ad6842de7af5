"""The files within a file, such as attachments: each is a document, or has a reason why not.

Each has a row of `urls`, so that reports count it and OCR finds it. That row is never fetched: it
follows its container, which is the outermost file. The hub makes the addresses from the
container's, so a worker can place nothing elsewhere. `DocumentStore` removes them with it.
"""

import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import BinaryIO, NamedTuple
from urllib.parse import quote

from sqlalchemy import Connection, bindparam, exists, select, update

from hushfind.errors import InputError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import inner_exclusion
from hushfind.hub.crawl.url_keys import duplicate_key
from hushfind.hub.documents.containers import CONTAINER, is_within
from hushfind.hub.documents.lookup import current
from hushfind.hub.documents.store import Content, DocumentStore, Withdrawal
from hushfind.hub.documents.versions import Version, latest_version, replace_content
from hushfind.hub.storage.blobs import unpack
from hushfind.hub.storage.database import change, drop, fetch_all, get
from hushfind.hub.storage.row_cache import is_ruled_out
from hushfind.sql.tables import DocumentRow, SiteRow, UrlRow, leases, urls
from hushfind.urls import is_folder_url, url_hash
from hushfind.wire import checked
from hushfind.wire.documents import MAX_URL_LENGTH, Document
from hushfind.wire.work import MAX_REPORT_BYTES, Failure, InnerReport

BATCH_FILES, BATCH_BYTES = 500, 16_000_000

_NOTHING = Failure(reason="empty", detail="It has no text, and only leads to another page.")
_SKIPS = url_queue.SKIPS | {"excluded", "hidden", "link", "special-file", "empty-file"}
_AT_REST = (State.DONE, State.SKIPPED, State.FAILED)
_HAS_ANY = select(exists().where(urls.c.container_id == bindparam("key")))


class Stored(NamedTuple):
    """What a worker said of an inner file, and its content on disk if it was read."""

    report: InnerReport
    version: Version | None


def write(
    doc_store: DocumentStore,
    site_id: int,
    reports: Sequence[InnerReport],
    part: BinaryIO | None,
    via: str | None,
) -> list[Stored]:
    """Put on disk what a report's `inner` part holds, a batch at a time. This blocks."""
    versions: list[Version] = []
    for batch in batches([each for each in reports if each.document_bytes], part or io.BytesIO()):
        for document, _ in batch:
            document.via, document.picture = via, None
        versions += doc_store.write_all(Content(site_id, *each) for each in batch)
    written = iter(versions)
    return [Stored(each, next(written) if each.document_bytes else None) for each in reports]


def batches(
    reports: list[InnerReport], part: BinaryIO
) -> Iterator[list[tuple[Document, BinaryIO]]]:
    """Yield the documents and compressed originals that the reports name, some at a time."""
    batch: list[tuple[Document, BinaryIO]] = []
    size = 0
    for report in reports:
        packed, original = part.read(report.document_bytes), part.read(report.original_bytes)
        if not original or len(original) != report.original_bytes:
            raise InputError("The part named `inner` is shorter than the report says. Send it all.")
        text = b"".join(unpack(io.BytesIO(packed), MAX_REPORT_BYTES))
        batch.append((checked(Document, text), io.BytesIO(original)))
        size += len(text) + len(original)
        if size >= BATCH_BYTES or len(batch) >= BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def address(container: str, path: Sequence[str]) -> str:
    """Return an inner file's URL. In a folder its container is as a subfolder, else a fragment."""
    names = (name for each in path for name in each.split("/") if name.strip("."))
    within = "/".join(quote(name, errors="replace") for name in names) or "unnamed"
    start = f"{container}/" if is_folder_url(container) else f"{container}#file="
    if len(start + within) > MAX_URL_LENGTH:
        kept = re.sub("%.?$", "", within[: max(0, MAX_URL_LENGTH - len(start) - 20)])
        within = f"{kept}-{url_hash(within):x}"
    return start + within


def has_any(connection: Connection, container_id: int) -> bool:
    """Say whether a URL's file was last found to hold others."""
    if is_ruled_out(connection, urls.c.container_id, container_id):
        return False
    return bool(connection.scalar(_HAS_ANY, {"key": container_id}))


def holds_any(connection: Connection, url: UrlRow) -> bool:
    """As `has_any`, for a file that may itself be within another."""
    if not url.container_id:
        return has_any(connection, url.id)
    return bool(
        connection.scalar(select(exists().where(is_within(urls, url.url, url.container_id))))
    )


def unchanged_container(
    connection: Connection, site: SiteRow, url: UrlRow, original: str, recipe: str
) -> Version | None:
    """Return a container's version, if it and its inner files were made from these very bytes."""
    row = current(connection, duplicate_key(url.url))
    if not (row and row.site_id == site.id and row.original == original):
        return None
    latest = latest_version(connection, row)
    is_same = (latest.original, latest.recipe) == (original, f"{recipe} {CONTAINER}")
    return Version.of(latest) if is_same and has_any(connection, url.id) else None


def read_container_again(connection: Connection, inner: UrlRow) -> None:
    """Put an inner file that was queued back to rest, and have its container read in full."""
    rest = State.SKIPPED if inner.reason in _SKIPS else State.FAILED
    change(connection, urls, inner.id, state=State.DONE if current(connection, inner.url) else rest)
    if not (container := get(connection, urls, inner.container_id)):
        return
    if row := current(connection, duplicate_key(container.url)):
        replace_content(connection, row, Version.of(latest_version(connection, row)), None)
    resting = update(urls).filter_by(id=container.id).where(urls.c.state.in_(_AT_REST))
    connection.execute(resting.values(url_queue.REQUEUED | url_queue.UNCONDITIONAL))


class Contents:
    """Makes a container's inner files those of its latest report, in the caller's transaction."""

    def __init__(
        self,
        connection: Connection,
        doc_store: DocumentStore,
        site: SiteRow,
        container: UrlRow,
        recipe: str,
        baseline: bool,
        can_ocr: bool,
        now: float,
    ) -> None:
        self._connection, self._doc_store, self._container = connection, doc_store, container
        self._site = site
        self._recipe, self._baseline, self._can_ocr, self._now = recipe, baseline, can_ocr, now

    def replace(self, files: Sequence[Stored]) -> None:
        """Record these files, and remove those that the container no longer holds."""
        connection, container = self._connection, self._container
        had = select(urls).filter_by(container_id=container.id)
        before = {row.id: row for row in fetch_all(connection, had, UrlRow)}
        listed = self._addressed(files)
        for key in before.keys() - listed.keys():
            self._remove(before[key])
        new = {key: {"url": url} for key, (url, _) in listed.items() if key not in before}
        shared = {"role": "inner", "container_id": container.id, "depth": container.depth + 1}
        url_queue.insert_new(connection, container.site_id, new, baseline=self._baseline, **shared)
        if any(row.site_id != container.site_id for row in before.values()):
            moved = update(urls).filter_by(container_id=container.id)
            connection.execute(moved.values(site_id=container.site_id, **url_queue.NOT_HELD))
        excluded = inner_exclusion.among(self._site, (url for url, _ in listed.values()))
        holders = {tuple(file.report.path[:-1]) for file in files}
        for row in fetch_all(connection, had, UrlRow) if listed else ():
            file = listed[row.id][1]
            if why := excluded.get(row.url):
                inner_exclusion.leave_out(connection, self._doc_store, row, why, file.version)
            else:
                is_holder = tuple(file.report.path) in holders
                self._take(row, file, self._recipe + f" {CONTAINER}" * is_holder)

    def _addressed(self, files: Sequence[Stored]) -> dict[int, tuple[str, Stored]]:
        """Give each file an address. `a.zip/b` may be both a path and a file within `a.zip`."""
        listed: dict[int, tuple[str, Stored]] = {}
        start = duplicate_key(self._container.url)
        for number, file in enumerate(files):
            url = address(start, file.report.path)
            while url_hash(url) in listed:
                url += f"~{number}"
            listed[url_hash(url)] = url, file
        return listed

    def _remove(self, url: UrlRow) -> None:
        self._connection.execute(leases.delete().filter_by(url_id=url.id))
        drop(self._connection, urls, url.id)
        if is_folder_url(url.url):
            self._doc_store.withdraw(self._connection, url.url, "deleted")
        else:
            self._doc_store.remove(self._connection, url.url)

    def _take(self, url: UrlRow, file: Stored, recipe: str) -> None:
        connection, (report, version) = self._connection, file
        row = current(connection, url.url)
        is_sound = not (row and row.damaged)
        awaited = url.state in (State.OCR, State.LEASED) and url.held and Version(*url.held)
        if version and awaited and awaited.original == version.original and is_sound:
            return  # OCR is about to read these very bytes.
        if url.state == State.LEASED:
            connection.execute(leases.delete().filter_by(url_id=url.id))
        done = {"fetched_at": self._now, "attempts": 0, **url_queue.NOT_HELD}
        if not version:
            why = report.failure or _NOTHING
            state = State.SKIPPED if why.reason in _SKIPS else State.FAILED
            url_queue.settle(connection, url, state, why, **done)
            if row:
                reason: Withdrawal = "noindex" if why.reason == "noindex" else "unreadable"
                self._doc_store.withdraw(connection, url.url, reason)
            return
        is_whole = not (report.ocr_pages or report.note)
        version = version._replace(recipe=recipe if is_whole else None, headers=_named(report))
        is_same = (
            row and is_sound and (row.original, row.site_id) == (version.original, url.site_id)
        )
        if row and is_same and self._keeps(row, version, report, recipe):
            self._doc_store.confirm(connection, row)
        elif report.ocr_pages:
            if not (row and is_sound and self._can_ocr):  # A part does not replace the whole.
                self._record(url, version, self._can_ocr)
            job = done | {"ocr_pages": report.ocr_pages, "held": version}
            url_queue.settle(connection, url, State.OCR, url_queue.NEEDS_OCR, **job)
            return
        else:
            self._record(url, version, False)
        url_queue.settle(connection, url, State.DONE, report.note, baseline=False, **done)

    def _keeps(self, row: DocumentRow, version: Version, report: InnerReport, recipe: str) -> bool:
        """Say whether bytes that were read before need no new version. OCR is not done twice."""
        if report.ocr_pages:
            return latest_version(self._connection, row).recipe == recipe
        if row.content != version.content:
            replace_content(self._connection, row, version, version.recipe)
        return True

    def _record(self, url: UrlRow, version: Version, partial: bool) -> None:
        self._doc_store.record(
            self._connection, url.site_id, url.url, version, url.baseline, partial, url.container_id
        )


def _named(report: InnerReport) -> str:
    """Return headers that give OCR the file's name, as a download's would."""
    name = quote(PurePosixPath(report.path[-1]).name, errors="replace")
    return json.dumps({"content-disposition": f"attachment; filename*=UTF-8''{name}"})
