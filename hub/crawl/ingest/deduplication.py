"""Deduplication: a fetched page becomes a document, an alias of one, or a change to be confirmed.

A page that may be a copy of one that is still to be fetched is held until that has been.
A page that has a document keeps it when it is edited, also if that makes it the same as another.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from hushfind.errors import DamagedError
from hushfind.hub.crawl.frontier import admission, revisits, url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import aliases, images, inner_files, notices, removals, takedown
from hushfind.hub.crawl.ingest.similarity import (
    NOTICE_CHARACTERS,
    has_collapsed,
    is_replaced,
    template_hash,
)
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.crawl.url_keys import duplicate_key, url_id
from hushfind.hub.documents.lookup import current
from hushfind.hub.documents.store import DocumentStore, note_link_change
from hushfind.hub.documents.versions import Version
from hushfind.hub.storage.database import fetch_all, fetch_first, get, one
from hushfind.sql import tables
from hushfind.sql.tables import (
    DocumentRow,
    LiveDocumentRow,
    SiteRow,
    UrlRow,
    VersionRow,
    documents,
    sites,
    urls,
    versions,
)
from hushfind.wire.documents import Document
from hushfind.wire.work import Failure, Report, Showing

_SOFT_404 = Failure(
    reason="soft-404", detail="It gives the page that the site has for missing ones."
)
_RELEASED = select(urls).where(url_queue.IS_RELEASED)


class Fetch(NamedTuple):
    """A version, with the rows of its site and of its URL as that was when leased."""

    site: SiteRow
    url: UrlRow
    version: Version
    now: float
    canonical: int | None = None  # The id of the URL that the page names as such.
    images: Sequence[Showing] = ()
    is_container: bool = False  # It holds other files, so its text is not all that it says.


class _Loss(NamedTuple):
    """How nearly all of a page's text has been replaced."""

    sign: str
    patient: bool = False

    @property
    def is_own_notice(self) -> bool:
        return self.sign.startswith(removals.OWN_NOTICE)


class Deduplicator:
    """Works inside the caller's transaction."""

    def __init__(self, doc_store: DocumentStore) -> None:
        self._doc_store = doc_store

    def take(self, connection: Connection, fetch: Fetch, report: Report) -> None:
        """Place a page that has just been fetched, or hold it."""
        site, url, validators = fetch.site, fetch.url, revisits.validators(report)
        fetch = fetch._replace(images=report.images)
        named = Scope.of(site).admit(report.canonical) if report.canonical else None
        if named and url_id(named) != url.id:
            admission.add_target(connection, site, url, named)
            fetch = fetch._replace(canonical=url_id(named))
        was_copy = url.alias_of and url.reason != "redirect"  # A failure may have come between.
        if was_copy and not self._original(connection, fetch):
            # Both may have changed alike, so the first must be seen again before this one counts.
            resting = update(urls).where(urls.c.id == url.alias_of, urls.c.revisit_at.is_not(None))
            connection.execute(resting.values(url_queue.REQUEUED))
            awaited = url.alias_of
        else:
            awaited = fetch.canonical
        other = get(connection, urls, awaited) if awaited else None
        if other and other.state in url_queue.PENDING and not fetch.is_container:
            held = dict(validators, alias_of=awaited, held_canonical=fetch.canonical)
            held.update(held=fetch.version, held_images=[i.model_dump() for i in fetch.images])
            url_queue.settle(connection, url, State.HELD, None, fetched_at=fetch.now, **held)
        else:
            self.place(connection, fetch, report.note, **validators)

    def release_held(self, connection: Connection, now: float) -> None:
        """Place the pages that waited for another, where that has been dealt with."""
        for url in fetch_all(connection, _RELEASED, UrlRow):
            site, version = one(connection, sites, url.site_id), Version(*url.held or ())
            shown = [Showing(**each) for each in url.held_images or ()]
            self.place(connection, Fetch(site, url, version, now, url.held_canonical, shown), None)

    def place(
        self, connection: Connection, fetch: Fetch, note: Failure | None, **columns: Any
    ) -> None:
        """Store a version as a document or an alias, and plan its URL's next visit."""
        site, url, version, now = fetch[:4]
        before = current(connection, duplicate_key(url.url))
        changed = before is not None and before.fingerprint != version.fingerprint
        is_repacked = bool(before and fetch.is_container and before.original != version.original)
        columns |= {"alias_of": None, **url_queue.NOT_HELD}
        columns |= revisits.next_visit(site, url, changed or is_repacked, False, now)
        loss = self._loss(connection, fetch, before) if before and changed else None
        is_whole = bool(before and url.fetched_at)  # What a first visit replaces is a part.
        if not is_whole or (loss and not loss.is_own_notice):
            original = self._original(connection, fetch)
        else:  # One that has a history of its own may be watched.
            is_free = before and not changed and before.version_count == 1
            original = self._canonical(connection, fetch) if is_free else None
        if original and (
            original.original == version.original
            or not (fetch.is_container or inner_files.has_any(connection, original.url_hash))
        ):
            self._make_alias(connection, fetch, original, columns)
            if loss:
                self.remove_if_confirmed(connection, site, url, loss.sign, True, now)
            elif before:
                self._remove(connection, url, news=False)
        elif not before and self._is_error_page(connection, fetch):
            url_queue.fail(connection, url, _SOFT_404, now, alias_of=None, **url_queue.NOT_HELD)
        else:
            url_queue.settle(connection, url, State.DONE, note, **columns)
            if not (loss and self._holds_back(connection, fetch, loss)):
                self._record(connection, fetch, before)

    def remove_if_confirmed(
        self,
        connection: Connection,
        site: SiteRow,
        url: UrlRow,
        sign: str,
        patient: bool,
        now: float,
    ) -> None:
        """Remove a URL's document, if it has one, once the answer with this sign is believed."""
        address = duplicate_key(url.url)
        if current(connection, address):
            if not removals.is_believed(connection, site, url, sign, patient, now):
                return
            self._remove(connection, url)
        if sign == "noindex":
            takedown.withdraw(connection, self._doc_store, address, "noindex")
        else:  # It could be fetched, so it has been let in again, and its publisher has removed it.
            self._doc_store.give_back_history(connection, address, "excluded", "limit", "robots")

    def _original(self, connection: Connection, fetch: Fetch) -> DocumentRow | None:
        """Return the document that a version is a copy of."""
        url, version = fetch.url, fetch.version
        if copy := self._canonical(connection, fetch) or aliases.exact_copy(
            connection, url, version
        ):
            return copy
        # A copy whose original shows the same doubtful change waits for the verdict on that.
        doubt = removals.pending(connection, url.alias_of) if url.alias_of else None
        if doubt and doubt.sign.startswith((removals.OWN_NOTICE, template_hash(self._load(fetch)))):
            return current(connection, duplicate_key(one(connection, urls, doubt.id).url))
        return None

    def _canonical(self, connection: Connection, fetch: Fetch) -> DocumentRow | None:
        if not (named := fetch.canonical):
            return None
        return aliases.canonical(connection, self._doc_store, fetch.url, fetch.version, named)

    def _make_alias(
        self, connection: Connection, fetch: Fetch, original: DocumentRow, columns: dict[str, Any]
    ) -> None:
        site, url = fetch[:2]
        copy = Failure(reason="duplicate", detail=f"It is the same page as {original.url[:400]}")
        # "Not modified" would not say whether it is still a copy.
        columns |= {"alias_of": original.url_hash, **url_queue.UNCONDITIONAL}
        url_queue.settle(connection, url, State.SKIPPED, copy, **columns)
        if (url.alias_of, url.reason) != (original.url_hash, copy.reason):
            note_link_change(connection, site.id)

    def _is_error_page(self, connection: Connection, fetch: Fetch) -> bool:
        """Say whether a URL still gives the error page for which its document was removed."""
        doubt = get(connection, tables.doubts, fetch.url.id) if fetch.url.fetched_at else None
        if not (doubt and doubt.sign == template_hash(new := self._load(fetch))):
            return False
        past = select(versions).join(documents, documents.c.id == versions.c.document_id)
        past = past.where(documents.c.url_hash == doubt.id, versions.c.content.is_not(None))
        last = fetch_first(connection, past.order_by(versions.c.number.desc()).limit(1), VersionRow)
        old = self._stored(last) if last else None
        return not (old and notices.own_notice(connection, self._doc_store, fetch.url, old, new))

    def _loss(self, connection: Connection, fetch: Fetch, before: DocumentRow) -> _Loss | None:
        """Say how a page has been replaced, if it has been by what may be an error page."""
        url = fetch.url
        # No error page is a scan, and what a first visit replaces is a part.
        if url.ocr_pages or not url.fetched_at or not (old := self._stored(before)):
            return None
        new = self._load(fetch)
        if not old.text and new.type == "html" and inner_files.has_any(connection, url.id):
            return _Loss(template_hash(new), patient=True)  # A page in place of an archive.
        if not is_replaced(old, new):
            return None
        if sign := notices.own_notice(connection, self._doc_store, url, old, new):
            return _Loss(sign)
        return _Loss(
            template_hash(new), has_collapsed(old, new) and len(new.text) < NOTICE_CHARACTERS
        )

    def _holds_back(self, connection: Connection, fetch: Fetch, loss: _Loss) -> bool:
        """Say whether a change is not to be recorded: it is in doubt, or it is a soft 404."""
        site, url, _, now = fetch[:4]
        if not removals.is_believed(connection, site, url, *loss, now):
            return True
        if is_missing := not loss.is_own_notice and removals.is_shared(connection, url, loss.sign):
            url_queue.fail(connection, url, _SOFT_404, now)
            self._remove(connection, url)
        return is_missing

    def _record(self, connection: Connection, fetch: Fetch, before: LiveDocumentRow | None) -> None:
        site, url, version = fetch[:3]
        self._doc_store.record(connection, site.id, duplicate_key(url.url), version, url.baseline)
        images.show(connection, self._doc_store, site, url, fetch.images)
        if before:
            removals.answered_normally(connection, url)
            if before.fingerprint != version.fingerprint:
                _recheck_copies(connection, url)

    def _remove(self, connection: Connection, url: UrlRow, news: bool = True) -> None:
        takedown.remove(connection, self._doc_store, duplicate_key(url.url), news)
        _recheck_copies(connection, url)

    def _stored(self, row: DocumentRow | VersionRow) -> Document | None:
        try:
            return self._doc_store.load(row.site_id, str(row.content))
        except DamagedError:
            return None

    def _load(self, fetch: Fetch) -> Document:
        return self._doc_store.load(fetch.site.id, fetch.version.content)


def _recheck_copies(connection: Connection, url: UrlRow) -> None:
    """A copy that has not changed along with its original is now a document of its own."""
    url_queue.make_due(connection, urls.c.alias_of == url.id, urls.c.reason == "duplicate")
