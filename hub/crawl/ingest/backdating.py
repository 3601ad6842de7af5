"""Puts a capture among its document's versions, at the time when it was made.

Only the latest state of a URL is its current one, whatever order captures come in. A version is
`backdated` if a later one is known, or if it is older than its site. Its change is logged with its
own date, and no watch matches it. All this works inside the caller's transaction.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, exists, select, update

from hushfind.hub.documents.lookup import find
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.documents.versions import Version
from hushfind.hub.storage.database import add, change, fetch_first, get, one
from hushfind.sql.tables import DocumentRow, VersionRow, changes, documents, purged, sites, versions
from hushfind.urls import url_hash
from hushfind.wire.captures import Outcome


@dataclass(frozen=True)
class Moment:
    """The time of a capture, and the site that holds its files."""

    connection: Connection
    doc_store: DocumentStore
    site_id: int
    at: float
    is_backdated: bool

    def place(
        self,
        url: str,
        version: Version | None,
        container_id: int | None = None,
        noindex: bool = False,
    ) -> Outcome:
        """Record that a URL held a version or, given None, that it had gone."""
        connection = self.connection
        if get(connection, purged, url_hash(url)):
            return "purged"
        row = find(connection, url)
        before, after = self.neighbours(row) if row else (None, None)
        if not (version or (before and before.content)):
            return "not-held"
        if before and version and _repeats(before, version):
            change(connection, versions, before.id, last_seen_at=max(self.at, before.last_seen_at))
            return "unchanged"
        if before and self.at in (before.seen_at, before.last_seen_at):
            return "same-time"
        is_within_span = bool(before and self.at < before.last_seen_at)
        is_crawled = row and one(connection, sites, row.site_id).kind != "import"
        if is_crawled and (is_within_span or not after):
            return "crawled"
        if row and (after or is_within_span):
            self._insert(row, before, after, version)
        else:
            self.append(url, version, container_id, noindex, is_first=not row)
        return "removed" if not version else "changed" if row else "new"

    def neighbours(self, row: DocumentRow) -> tuple[VersionRow | None, VersionRow | None]:
        """Return the version that a document had at this time, and the next one."""
        own = select(versions).filter_by(document_id=row.id).limit(1)
        earlier = own.where(versions.c.seen_at <= self.at).order_by(versions.c.number.desc())
        before = fetch_first(self.connection, earlier, VersionRow)
        if before and before.number == row.version_count:
            return before, None
        later = own.where(versions.c.number > (before.number if before else 0))
        return before, fetch_first(self.connection, later.order_by(versions.c.number), VersionRow)

    def append(
        self,
        url: str,
        version: Version | None,
        container_id: int | None = None,
        noindex: bool = False,
        is_first: bool = False,
    ) -> None:
        """Make a state that is later than any other the current one."""
        connection, doc_store = self.connection, self.doc_store.at(self.at)
        if version:
            # An archive's first capture of a page does not show when that page came.
            baseline = is_first and self.is_backdated
            doc_store.record(connection, self.site_id, url, version, baseline, False, container_id)
        elif noindex:
            doc_store.withdraw(connection, url, "noindex")
        else:
            doc_store.remove(connection, url)
        if self.is_backdated:
            key = select(documents.c.id).filter_by(url_hash=url_hash(url)).scalar_subquery()
            added = update(versions).filter_by(document_id=key, seen_at=self.at)
            connection.execute(added.values(backdated=True))

    def _insert(
        self,
        row: DocumentRow,
        before: VersionRow | None,
        after: VersionRow | None,
        version: Version | None,
    ) -> None:
        """Add a version behind a later state, which stays the current one."""
        connection = self.connection
        states = [(self.site_id, version, self.at)]
        if before and self.at < before.last_seen_at:  # It changed, and then changed back.
            states.append((before.site_id, Version.of(before), before.last_seen_at))
            change(connection, versions, before.id, last_seen_at=before.seen_at)
        first = before.number + 1 if before else after.number if after else 1
        later = update(versions).filter_by(document_id=row.id).where(versions.c.number >= first)
        connection.execute(later.values(number=versions.c.number + len(states)))
        change(connection, documents, row.id, version_count=row.version_count + len(states))
        for number, (site_id, state, at) in enumerate(states, first):
            values = state._asdict() if state else {}
            values.update(document_id=row.id, site_id=site_id, number=number, backdated=True)
            values.update(news=bool(before), stage="fresh" if before else "examined")
            add(connection, versions, seen_at=at, last_seen_at=at, **values)
        if after and after.stage == "examined" and not _is_logged(connection, row, after):
            # It now has something to be compared with, once the import has brought all there is.
            change(connection, versions, after.id, stage="deferred", backdated=True)


def _repeats(held: VersionRow, version: Version) -> bool:
    """Say whether a capture has a version's bytes, or its text and structure."""
    has_text = version.fingerprint is not None
    return held.original == version.original or (has_text and held.digest == version.digest)


def _is_logged(connection: Connection, row: DocumentRow, version: VersionRow) -> bool:
    near = changes.c.seen_at.between(version.seen_at - 0.5, version.seen_at + 0.5)
    return bool(connection.scalar(select(exists().where(changes.c.url_hash == row.url_hash, near))))
