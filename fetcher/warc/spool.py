"""Keeps archives' captures in a temporary folder, to give them back in order of date.

Bodies are compressed in one file, and listed in SQLite, so memory does not grow with an archive.
"""

import json
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import zstandard
from dateutil.parser import isoparse

from hushfind.fetcher.convert import error_pages
from hushfind.fetcher.convert.file_names import download_name
from hushfind.fetcher.convert.formats import check_type
from hushfind.fetcher.failures import FetchError, status_error
from hushfind.fetcher.fetch import MAX_PAGE_BYTES
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.http.codings import PIECE_BYTES
from hushfind.fetcher.http.responses import REDIRECT_STATUSES, is_part
from hushfind.fetcher.warc.payload import TRUNCATED, Head, read_body, read_head
from hushfind.fetcher.warc.records import Record
from hushfind.fetcher.warc.tally import Tally
from hushfind.urls import has_credentials, resolve
from hushfind.wire.documents import MAX_URL_LENGTH
from hushfind.wire.work import MAX_DOWNLOAD_BYTES

GONE_STATUSES = (301, 308, 404, 410)

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE captures (url, at, head, start, size, id, digest, request, refers_to, is_unmodified);
CREATE TABLE not_get (id PRIMARY KEY);
CREATE INDEX by_id ON captures (id) WHERE start NOT NULL;
CREATE INDEX by_digest ON captures (digest) WHERE start NOT NULL;
CREATE INDEX by_url ON captures (url, at) WHERE start NOT NULL;
CREATE INDEX by_date ON captures (at);
"""
_BY_DATE = """
SELECT url, at, head, start, size, digest, refers_to, is_unmodified,
    EXISTS (SELECT 1 FROM not_get WHERE not_get.id IN (captures.id, request))
FROM captures ORDER BY at, rowid
"""
_ORIGINAL = "SELECT head, start, size FROM captures WHERE start NOT NULL AND "
_BODY_HEADERS = ("content-type", "content-disposition")


class Spooled(NamedTuple):
    """A capture. One that says that its page had gone has no body."""

    url: str
    at: float
    head: Head
    start: int | None
    size: int


class Spool:
    """Add all the records, then read the captures. What is left out goes in the tally."""

    def __init__(self, folder: Path, tally: Tally) -> None:
        self._tally, self._bodies = tally, (folder / "bodies").open("w+b")
        self._index = sqlite3.connect(folder / "index")
        self._index.executescript(_TABLES)
        self._compressor = zstandard.ZstdCompressor(level=1)

    def close(self) -> None:
        self._index.close()
        self._bodies.close()

    def add(self, record: Record) -> None:
        """Keep a record, or count why not."""
        self._tally.records += 1
        fields = record.fields
        kind, target = fields.get("warc-type", "").lower(), fields.get("warc-target-uri", "")
        if kind == "request" and record.block.read(4) not in (b"GET ", b""):
            ids = [(fields.get(name),) for name in ("warc-record-id", "warc-concurrent-to")]
            self._index.executemany("INSERT OR IGNORE INTO not_get VALUES (?)", ids)
        if kind not in ("response", "resource", "revisit"):
            self._tally.leave_out("request" if kind == "request" else "metadata")
        elif not (url := resolve(target)):
            self._tally.leave_out("not-http", target)
        elif has_credentials(url) or len(url) > MAX_URL_LENGTH:
            self._tally.leave_out("bad-address")
        else:
            try:
                self._add_capture(url, kind, record)
            except FetchError as error:
                self._tally.leave_out(error.failure.reason, url)

    def by_date(self) -> Iterator[Spooled]:
        """Yield the captures, earliest first. A revisit has the body that it refers to."""
        for url, at, stored, start, size, *reference, is_not_get in self._index.execute(_BY_DATE):
            head = Head(*json.loads(stored))
            if is_not_get:
                self._tally.leave_out("not-get", url)
            elif start is not None or head.status in GONE_STATUSES:
                yield Spooled(url, at, head, start, size)
            elif original := self._original(url, at, *reference):
                first = Head(*json.loads(original[0]))
                named = {name: first.headers[name] for name in _BODY_HEADERS & first.headers.keys()}
                head = head._replace(headers=named | head.headers) if head.status == 200 else first
                yield Spooled(url, at, head, *original[1:])
            else:
                self._tally.leave_out("no-original", url)

    def read(self, capture: Spooled, body: Body) -> None:
        """Put a capture's bytes in `body`."""
        self._bodies.seek(capture.start or 0)
        reader = zstandard.ZstdDecompressor().stream_reader(self._bodies, closefd=False)
        while piece := reader.read(min(PIECE_BYTES, capture.size - body.size)):
            body.add(piece, MAX_DOWNLOAD_BYTES)

    def _add_capture(self, url: str, kind: str, record: Record) -> None:
        fields, block = record
        at, start, size = _timestamp(fields.get("warc-date", "")), None, 0
        if kind == "resource":
            head = Head(200, {"content-type": fields.get("content-type", "")[:200]}, [])
        else:
            head = Head(304, {}, []) if kind == "revisit" and not block.limit else read_head(block)
        if head.status not in GONE_STATUSES:
            _check_wanted(url, head, is_revisit=kind == "revisit")
            if kind != "revisit":
                if "warc-truncated" in fields or "warc-segment-number" in fields:
                    raise FetchError(TRUNCATED.reason, TRUNCATED.detail)
                start, size = self._add_body(record, head)
        names = ("record-id", "payload-digest", "concurrent-to", "refers-to")
        links = [fields.get(f"warc-{name}") for name in names]
        is_unmodified = fields.get("warc-profile", "").endswith("server-not-modified")
        self._index.execute(
            "INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (url, at, json.dumps(head), start, size, *links, is_unmodified),
        )

    def _add_body(self, record: Record, head: Head) -> tuple[int, int]:
        is_page = "html" in head.headers.get("content-type", "").lower()
        start, size = self._bodies.tell(), 0
        packer = self._compressor.compressobj()
        try:
            for piece in read_body(record.block, head.headers):
                size += len(piece)
                Body.expect(size, MAX_PAGE_BYTES if is_page else MAX_DOWNLOAD_BYTES)
                self._bodies.write(packer.compress(piece))
        except FetchError:
            self._bodies.seek(start)
            raise
        self._bodies.write(packer.flush())
        return start, size

    def _original(
        self, url: str, at: float, digest: str | None, refers_to: str | None, is_unmodified: bool
    ) -> tuple[str, int, int] | None:
        ways: list[tuple[str, tuple[object, ...]]] = [("id = ?", (refers_to,))]
        if is_unmodified:
            ways.append(("url = ? AND at <= ? ORDER BY at DESC", (url, at)))
        else:
            ways.append(("digest = ?", (digest,)))
        rows = (self._index.execute(f"{_ORIGINAL}{way} LIMIT 1", given) for way, given in ways)
        return next((row for found in rows for row in found), None)


def _check_wanted(url: str, head: Head, is_revisit: bool) -> None:
    """Refuse, by its head, what is no document."""
    status, headers, _ = head
    error_pages.check_headers(status, headers)
    if status in REDIRECT_STATUSES:
        raise FetchError("redirect", "It led to another page when it was captured.")
    if not (200 <= status < 300 or (is_revisit and status == 304)):
        raise status_error(status)
    if is_part(headers.get("content-range", "")):
        raise FetchError(TRUNCATED.reason, TRUNCATED.detail)
    if url.split("/", 3)[3] == "robots.txt":
        raise FetchError("robots-txt", "It is for crawlers.")
    content_type = headers.get("content-type", "").lower()
    if content_type.startswith("image/") and "tiff" not in content_type:  # A TIFF is a scan.
        raise FetchError("image", "Only a crawl indexes the images of pages.")
    check_type(content_type, url, download_name(headers.get("content-disposition", "")))


def _timestamp(written: str) -> float:
    try:
        moment = isoparse(written)
        if moment > datetime(1970, 1, 2, tzinfo=moment.tzinfo):
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        pass
    raise FetchError("bad-date", "The record has no date that can be read.")
