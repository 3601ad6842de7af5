"""The documents: which content each URL has now, and its versions.

Content goes to disk before the row that names it, so a row never points at nothing. Every change
raises a document's `unindexed` count, which is how the indexer learns of it. The files within a
file are documents too, and are removed, withdrawn and given back with their container.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, BinaryIO, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, select, update

from hushfind.errors import DamagedError, InputError, NotFoundError
from hushfind.hub.documents import visibility
from hushfind.hub.documents.fingerprints import fingerprint
from hushfind.hub.storage import memo, row_cache
from hushfind.hub.storage.blobs import ContentStore, content_name
from hushfind.hub.storage.database import (
    KEYS_PER_STATEMENT,
    Database,
    Values,
    add,
    change,
    fetch_all,
    fetch_first,
    get,
    one,
)
from hushfind.hub.storage.write_behind import add_later
from hushfind.sql.tables import (
    DocumentRow,
    LiveDocumentRow,
    SiteRow,
    VersionRow,
    documents,
    leases,
    purged,
    sites,
    urls,
    versions,
)
from hushfind.structure.digest import digest
from hushfind.structure.plain import with_structure
from hushfind.urls import has_credentials, is_folder_url, resolve, url_hash
from hushfind.wire.documents import Document, DocumentEntry, DocumentList, StoredDocument

Withdrawal = Literal["deleted", "unreadable", "excluded", "limit", "noindex", "robots", "purged"]

# What a document copies of its version.
_CURRENT = ("content", "size", "original", "screenshot", "fingerprint", "search_hash", "shown_on")
_NOT_SEARCHED = {"url", "clutter", "links", "struck", "ignored"}
_UNRELATED: Values = {"related": None, "edition": 0}  # Related words are for one text only.
GONE: Values = dict.fromkeys((*_CURRENT, "anchors", "meaning")) | _UNRELATED
GONE |= {"size": 0, "damaged": False, "links": 0, "outdated": 0}
IS_TEXT = documents.c.content.is_not(None) & documents.c.shown_on.is_(None)  # Live, and no image.
CONTAINER = "container"  # In a recipe: the original held other files, so its version is not all.
IS_OUTER = documents.c.container_id.is_(None)  # It is within no other file.
_INNER = select(documents).where(documents.c.container_id == bindparam("key"))
_INNER_URLS = select(urls.c.id).where(urls.c.container_id == bindparam("key"))
_LATEST = select(versions).filter_by(document_id=bindparam("key"))
_LATEST = _LATEST.order_by(versions.c.number.desc()).limit(1)
_LINKS_CHANGED = update(sites).where(sites.c.id == bindparam("site"), sites.c.kind == "crawl")
_LINKS_CHANGED = _LINKS_CHANGED.values(unweighed=sites.c.unweighed + 1)


class Version(NamedTuple):
    """Content that is on disk."""

    content: str
    size: int
    original: str | None = None
    headers: str | None = None
    screenshot: str | None = None
    recipe: str | None = None
    fingerprint: int | None = None
    published: int = 0
    shown_on: int | None = None
    digest: str | None = None
    search_hash: int | None = None

    @classmethod
    def of(cls, row: VersionRow) -> "Version":
        """Return what a row of `versions` names."""
        return cls(*(row._mapping[name] for name in cls._fields))


class Content(NamedTuple):
    """What is to become a version."""

    site_id: int
    document: Document
    original: BinaryIO | None = None  # Compressed.
    screenshot: bytes | None = None


class DocumentStore:
    """Stores, lists, reads and removes documents."""

    def __init__(
        self, database: Database, blobs: ContentStore, is_public: bool, clock: Callable[[], float]
    ) -> None:
        self._database, self._blobs, self._clock = database, blobs, clock
        self._is_public = is_public

    def at(self, seen_at: float) -> "DocumentStore":
        """Return a store that dates all that it records at that time."""
        return DocumentStore(self._database, self._blobs, self._is_public, lambda: seen_at)

    def write_all(self, contents: Iterable[Content]) -> list[Version]:
        """Put documents and their files on disk, syncing them together. This blocks."""
        written = []
        with self._blobs.batch() as batch:
            for site_id, document, original, screenshot in contents:
                stored = _content(document)
                version = _version(document, batch.add(site_id, stored), len(stored))._replace(
                    original=batch.add_packed(site_id, original) if original else None,
                    screenshot=batch.add(site_id, screenshot) if screenshot else None,
                )
                written.append(version)
        return written

    def write(self, site_id: int, document: Document) -> Version:
        """Put one document on disk. This blocks."""
        return self.write_all([Content(site_id, document)])[0]

    def load(self, site_id: int, content: str) -> Document:
        """Read a document from disk. This blocks."""
        return Document.model_validate_json(self._blobs.read(site_id, content))

    def record(
        self,
        connection: Connection,
        site_id: int,
        url: str,
        version: Version,
        baseline: bool = False,
        partial: bool = False,
        container_id: int | None = None,
    ) -> str:
        """Make a version the current one of its URL. Return a field of `PushResult`.

        It is kept as a version of its own only if its text or structure differs. A document that
        arrives with the `baseline` is not news, and a `partial` one is not until it is completed.
        """
        row, now = find(connection, url), self._clock()
        if not (row and row.content) and get(connection, purged, url_hash(url)):
            return "purged"
        values = as_current(version, site_id)
        values["container_id"] = container_id
        is_stale = True
        if row and row.content and row.site_id == site_id:
            if not (row.search_hash or row.original or row.shown_on or version.original):
                row = self._give_structure(connection, row, version)
            is_stale = row.damaged or _is_searched_otherwise(row, version)
            is_stale |= bool(version.screenshot and not row.screenshot)
            if self._says_the_same(row, latest := latest_version(connection, row), version):
                _renew(connection, latest, version, partial, now)
                values["screenshot"] = version.screenshot or row.screenshot
                values["edition"] = 0 if row.damaged else row.edition
                change(connection, documents, row.id, unindexed=row.unindexed + is_stale, **values)
                return "unchanged" if row.content == version.content else "changed"
        number = row.version_count + 1 if row else 1
        values.update(
            seen_at=now, version_count=number, unindexed=row.unindexed + is_stale if row else 1
        )
        if row:
            values |= (
                _UNRELATED if is_stale else {"screenshot": version.screenshot or row.screenshot}
            )
            change(connection, documents, key := row.id, withdrawn=None, **values)
            if row.withdrawn or site_id in visibility.private_sites(connection, self._is_public):
                visibility.note_withdrawal(connection)
        else:
            key = add(connection, documents, url_hash=url_hash(url), url=url, **values)
        news = not baseline or bool(
            version.published
            and not is_folder_url(url)  # Its listings show what is new.
            and is_dated_later(version, one(connection, sites, site_id))
        )
        stage = "partial" if partial else "fresh" if news or row else "examined"
        history = version._asdict()
        history.update(document_id=key, site_id=site_id, number=number, news=news, stage=stage)
        add_later(connection, versions, seen_at=now, last_seen_at=now, **history)
        if (row and row.shown_on) or version.shown_on:
            _forget_history(connection, key, number)
        if not version.shown_on and not (row and row.content and row.site_id == site_id):
            note_link_change(connection, site_id)
        return "changed" if row and row.content else "new"

    def confirm(self, connection: Connection, row: DocumentRow) -> None:
        """Note that a document was seen again as it is."""
        change(connection, versions, latest_version(connection, row).id, last_seen_at=self._clock())

    def remove(self, connection: Connection, url: str, news: bool = True) -> bool:
        """Take a URL's document out of search. Return False if it has none.

        Its images stay: the crawl removes a page together with them, in `ingest/takedown.py`.
        """
        if not (row := current(connection, url)):
            return False
        now, number = self._clock(), row.version_count + 1
        removal: Values = {**GONE, "seen_at": now, "version_count": number}
        change(connection, documents, row.id, unindexed=row.unindexed + 1, **removal)
        history: Values = {"document_id": row.id, "site_id": row.site_id, "number": number}
        add(
            connection, versions, seen_at=now, last_seen_at=now, stage="fresh", news=news, **history
        )
        if row.shown_on:
            _forget_history(connection, row.id, number)
        else:
            note_link_change(connection, row.site_id)
            for inner in inner_documents(connection, row):
                self.remove(connection, inner.url, news)
            forget_inner_urls(connection, row)
        return True

    def withdraw(self, connection: Connection, url: str, reason: Withdrawal) -> bool:
        """Remove a URL's document, and keep its versions from visitors until it is recorded again.

        Return False if it had none to remove. The versions of one that had gone are kept back too.
        """
        if not (row := find(connection, url)):
            return False
        if row.withdrawn not in (reason, "purged"):
            change(connection, documents, row.id, withdrawn=reason)
            visibility.note_withdrawal(connection)
            shown = documents.c.withdrawn.is_(None) | (documents.c.withdrawn == row.withdrawn)
            inner = update(documents).filter_by(container_id=row.url_hash).where(shown)
            connection.execute(inner.values(withdrawn=reason))
        return self.remove(connection, url)

    def keep_back_history(self, connection: Connection, ids: list[int], reason: Withdrawal) -> None:
        """Withdraw many documents, which counts as one withdrawal. The caller removes them."""
        shown = update(documents).where(documents.c.withdrawn.is_(None)).values(withdrawn=reason)
        for at in range(0, len(ids), KEYS_PER_STATEMENT):
            some = documents.c.id.in_(ids[at : at + KEYS_PER_STATEMENT])
            keys = connection.scalars(select(documents.c.url_hash).where(some)).all()
            for which in (some, documents.c.container_id.in_(keys)):
                connection.execute(shown.where(which))
        if ids:
            visibility.note_withdrawal(connection)

    def give_back_history(self, connection: Connection, url: str, *reasons: Withdrawal) -> None:
        """Let visitors read the versions of a document that was withdrawn for such a reason."""
        if (row := find(connection, url)) and row.withdrawn in reasons:
            change(connection, documents, row.id, withdrawn=None)
            inner = update(documents).filter_by(container_id=row.url_hash, withdrawn=row.withdrawn)
            connection.execute(inner.values(withdrawn=None))
            visibility.note_withdrawal(connection)

    def _give_structure(
        self, connection: Connection, row: DocumentRow, new: Version
    ) -> DocumentRow:
        """Read what format 1 imported as an import is read, before another is compared with it."""
        with suppress(DamagedError):
            old = with_structure(self.load(row.site_id, str(row.content)))
            differs = content_name(_content(old)) != new.content
            replace_content(connection, row, self.write(row.site_id, old) if differs else new, None)
        return one(connection, documents, row.id)

    def _says_the_same(self, row: DocumentRow, latest: VersionRow, version: Version) -> bool:
        """Say whether a version has a document's digest or, if it has no text, its bytes."""
        if version.fingerprint is None:
            if version.original or row.original:
                return row.fingerprint is None and row.original == version.original
            return row.content == version.content
        if latest.digest and version.digest:
            return latest.digest == version.digest
        if row.fingerprint == version.fingerprint:
            return True
        try:  # Format 1 has no structure and parts cells in another way, so only words count.
            old, new = (self.load(row.site_id, str(each.content)) for each in (row, version))
        except DamagedError:
            return False
        return (old.title, old.text.split()) == (new.title, new.text.split())

    async def read(self, url: str) -> StoredDocument:
        """Return a URL's current document."""
        row = await self.row(url)
        document = await asyncio.to_thread(self.load, row.site_id, row.content)
        container = await self._database.read(container_url, row.container_id)
        return StoredDocument(**dict(_entry(row)), container=container, document=document)

    async def row(self, url: str) -> LiveDocumentRow:
        """Return a URL's row of `documents`."""
        if not (row := await self._database.read(current, stored_url(url))):
            raise not_found(url)
        return row

    async def page(self, site_id: int | None, after: int, limit: int) -> DocumentList:
        """List current documents, without images."""
        query = select(documents).where(documents.c.id > after, IS_TEXT)
        if site_id is not None:
            query = query.where(documents.c.site_id == site_id)
        query = query.order_by(documents.c.id).limit(limit + 1)
        rows = await self._database.rows(query, LiveDocumentRow)
        following = rows[limit - 1].id if len(rows) > limit else None
        return DocumentList(documents=[_entry(row) for row in rows[:limit]], next=following)


def latest_version(connection: Connection, row: DocumentRow) -> VersionRow:
    """Return a document's last row of `versions`."""
    [latest] = fetch_all(connection, _LATEST, VersionRow, key=row.id)
    return latest


def container_url(connection: Connection, container_id: int | None) -> str | None:
    """Return the URL of the outermost file around an inner one."""
    row = row_cache.look_up(connection, documents.c.url_hash, container_id)
    return row.url if row else None


def is_within(table: Table, url: str, container_id: int | None) -> ColumnElement[bool]:
    """Return the condition on `urls` or `documents` for the files in a file, which may be inner."""
    if not container_id:
        return table.c.container_id == url_hash(url)
    is_below = table.c.url.startswith(f"{url}/", autoescape=True)
    return (table.c.container_id == container_id) & is_below


def inner_documents(connection: Connection, container: DocumentRow) -> list[DocumentRow]:
    """Return the documents of the files that a file holds, or once held."""
    return fetch_all(connection, _INNER, DocumentRow, key=container.url_hash)


def forget_inner_urls(connection: Connection, container: DocumentRow) -> None:
    """Delete the rows of `urls` for the files within a file, and end any OCR of them."""
    named = {"key": container.url_hash}
    if connection.scalar(_INNER_URLS.limit(1), named):
        connection.execute(delete(leases).where(leases.c.url_id.in_(_INNER_URLS)), named)
        connection.execute(delete(urls).filter_by(container_id=container.url_hash))


@memo.once_per_batch
def note_link_change(connection: Connection, site_id: int) -> None:
    """Have a site's PageRank computed again, as its pages, links or aliases have changed."""
    connection.execute(_LINKS_CHANGED, {"site": site_id})


def _content(document: Document) -> bytes:
    return document.model_dump_json(exclude={"url"}, exclude_defaults=True).encode()


def _version(document: Document, name: str, size: int) -> Version:
    has_text = document.text and not document.picture
    return Version(
        name,
        size,
        fingerprint=fingerprint(f"{document.title}\n{document.text}") if has_text else None,
        published=document.published.toordinal() if document.published else 0,
        shown_on=url_hash(document.picture.page) if document.picture else None,
        digest=digest(document),
        search_hash=fingerprint(
            document.model_dump_json(exclude=_NOT_SEARCHED, exclude_defaults=True)
        ),
    )


def _is_searched_otherwise(row: DocumentRow, version: Version) -> bool:
    return (row.search_hash or row.content) != (version.search_hash or version.content)


def _renew(
    connection: Connection, latest: VersionRow, version: Version, partial: bool, now: float
) -> None:
    """Update the version that says the same. It keeps the original that first said so."""
    values: Values = {"last_seen_at": now}
    if version.original == latest.original:
        values |= _converted(version) | {"recipe": version.recipe}
    elif version.digest and not latest.digest:  # The next change is measured against structure.
        values |= _converted(version) | {"recipe": None}
    if latest.stage == "partial" and not partial:
        values["stage"] = "fresh"
    change(connection, versions, latest.id, **values)


def _converted(version: Version) -> Values:
    """Return the columns of `versions` that depend on how a document was converted."""
    names = ("content", "size", "fingerprint", "digest", "search_hash", "published")
    return {name: getattr(version, name) for name in names}


def replace_content(
    connection: Connection, row: DocumentRow, version: Version, recipe: str | None
) -> None:
    """Put a better reading of a document in place of its latest version. That is no change."""
    latest = latest_version(connection, row)
    change(connection, versions, latest.id, recipe=recipe, **_converted(version))
    values = {name: value for name, value in _converted(version).items() if name in _CURRENT}
    values |= _UNRELATED if row.fingerprint != version.fingerprint else {}
    unindexed = row.unindexed + _is_searched_otherwise(row, version)
    change(connection, documents, row.id, unindexed=unindexed, **values)


def _forget_history(connection: Connection, document_id: int, number: int) -> None:
    """An image is never news, and keeps no versions: they would hold the words of other pages."""
    of_document = versions.c.document_id == document_id
    connection.execute(delete(versions).where(of_document, versions.c.number < number))
    connection.execute(update(versions).where(of_document).values(news=False, stage="examined"))


def as_current(version: Version, site_id: int) -> dict[str, Any]:
    """Return the columns of `documents` that make a version the current one."""
    values = {name: getattr(version, name) for name in _CURRENT}
    return values | {"site_id": site_id, "damaged": False}


def is_dated_later(version: Version, site: SiteRow) -> bool:
    """Say whether a version was published after its site was added, which makes it news."""
    return version.published > datetime.fromtimestamp(site.added_at, UTC).toordinal()


def find(connection: Connection, url: str) -> DocumentRow | None:
    """Return a URL's row of `documents`, also if that was removed."""
    row: DocumentRow | None = row_cache.look_up(connection, documents.c.url_hash, url_hash(url))
    return row


def current(connection: Connection, url: str) -> LiveDocumentRow | None:
    """Return a URL's row of `documents`, unless it has none or that was removed."""
    row: LiveDocumentRow | None = row_cache.look_up(connection, documents.c.url_hash, url_hash(url))
    return row if row and row.content else None


def converted_before(
    connection: Connection, site_id: int, original: str, recipe: str
) -> Version | None:
    """Return what the same bytes gave when they were last converted in this way, at any URL."""
    query = select(versions).filter_by(original=original, recipe=recipe)
    query = query.where(versions.c.document_id == documents.c.id, documents.c.site_id == site_id)
    row = fetch_first(connection, query.order_by(versions.c.id.desc()).limit(1), VersionRow)
    return Version.of(row) if row else None


def _entry(row: LiveDocumentRow) -> DocumentEntry:
    seen = datetime.fromtimestamp(row.seen_at, UTC)
    return DocumentEntry(url=row.url, site=row.site_id, content=row.content, seen=seen)


def stored_url(text: str) -> str:
    """Return a URL as documents have it, with its fragment: records often differ only there."""
    if is_folder_url(text):
        return text
    if not (url := resolve(text)):
        raise InputError(f"{text[:200]!r} is not an http or https URL. Correct it and send again.")
    if has_credentials(url):
        raise InputError(
            "A URL holds a user name or password, which results would show. Take it out."
        )
    fragment = text.partition("#")[2]
    return f"{url}#{fragment}" if fragment else url


def not_found(url: str) -> NotFoundError:
    return NotFoundError(f"No document has the URL {url[:200]!r}. List them to see their URLs.")


def site_languages(connection: Connection) -> dict[int, str]:
    """Return the first language of each site that lists any, by its id.

    A site's documents are taken to be in that language when they name none.
    """
    named = connection.execute(select(sites.c.id, sites.c.languages))
    return {site.id: site.languages[0] for site in named if site.languages}
