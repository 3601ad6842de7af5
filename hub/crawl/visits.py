"""What becomes of a crawled URL once a worker has reported on it."""

from typing import Any

from sqlalchemy import Connection, exists, select, update

from hushfind.errors import DamagedError
from hushfind.hub.crawl import discovery, frontier, identity, schedule, scope
from hushfind.hub.crawl.discovery import Discovery
from hushfind.hub.crawl.doubts import Doubts
from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.keys import duplicate_key, url_id
from hushfind.hub.crawl.likeness import shape, share_kept
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.database import Record, change, get, one
from hushfind.hub.library import Library, Version, current, fingerprint
from hushfind.sql.tables import documents, sites, urls
from hushfind.wire.work import Failure, Report

MAX_REDIRECTS = 10
LISTING_LINKS = 3  # A page that is the first to link to so many is watched from the start.
REWRITTEN = 0.3  # With less of its words left, a page may be an error page.
COLLAPSED, SHORT_CHARACTERS = 0.2, 200

_LOOP = Failure(reason="redirect-loop", detail="Its redirects never end. Check it in a browser.")
_NO_SITEMAP = Failure(reason="no-sitemap", detail="There is no sitemap or feed here.")
_SOFT_404 = Failure(
    reason="soft-404", detail="It gives the page that the site has for missing ones."
)
_SIGNS = {
    "http-404": "gone",
    "http-410": "gone",
    "soft-404": "gone",
    "empty": "empty",
    "noindex": "noindex",
}


class Visits:
    """Works inside the caller's transaction. `url` is always the row as it was when leased."""

    def __init__(self, library: Library) -> None:
        self._library, self._discovery, self._doubts = library, Discovery(), Doubts(library)

    def follow_links(
        self,
        connection: Connection,
        site: Record,
        url: Record,
        report: Report,
        version: Version | None,
        now: float,
    ) -> Record:
        """Queue a page's links. Return its row, which may now say that it gains links."""
        is_copy = bool(version and identity.twin(connection, url, version))
        found = self._discovery.follow_links(connection, site, url, report, is_copy)
        if found < (1 if url.fetched_at else LISTING_LINKS):
            return url
        change(connection, urls, url.id, gained_at=now)
        return one(connection, urls, url.id)

    def unchanged(self, connection: Connection, site: Record, url: Record, now: float) -> None:
        """The server says that nothing has changed."""
        state = State.SKIPPED if url.reason in frontier.SKIPS else State.DONE
        plan = schedule.next_visit(site, url, False, url.role == "list", now)
        change(connection, urls, url.id, state=state, **plan)
        if current(connection, duplicate_key(url.url)):
            self._doubts.answered_normally(connection, url, now)

    def listed(
        self, connection: Connection, site: Record, url: Record, report: Report, now: float
    ) -> None:
        """It is a sitemap or a feed. One that lists nothing of ours is not worth a daily look."""
        useful = discovery.follow_entries(connection, site, url, report)
        plan = schedule.next_visit(site, url, False, useful, now) | validators(report)
        frontier.settle(
            connection, url, State.DONE, None, role="list" if useful else "guess", **plan
        )

    def fetched(
        self,
        connection: Connection,
        site: Record,
        url: Record,
        report: Report,
        version: Version,
        now: float,
    ) -> None:
        """It gave a document. If that may be a copy of a page that is still to come, it waits."""
        named = Scope.of(site).admit(report.canonical) if report.canonical else None
        if named and url_id(named) != url.id:
            discovery.add_target(connection, site, url, named)
            other = one(connection, urls, url_id(named))
        elif url.reason == "duplicate" and not identity.twin(connection, url, version):
            # Both may have changed alike, so the first must be seen again before this one counts.
            resting = update(urls).where(urls.c.id == url.alias_of, urls.c.revisit_at.is_not(None))
            connection.execute(resting.values(frontier.REQUEUED))
            other = get(connection, urls, url.alias_of) or url
        else:
            other = url
        change(connection, urls, url.id, **validators(report))
        names = other.id if named and other.id != url.id else None
        if other.id != url.id and other.state in identity.PENDING:
            held = {"alias_of": other.id, "held": [version, names]}
            frontier.settle(connection, url, State.HELD, None, fetched_at=now, **held)
        else:
            self.place(connection, site, url, version, names, report.note, now)

    def release_held(self, connection: Connection, now: float) -> None:
        """Place the pages that waited for another, where that has been dealt with."""
        other = urls.alias()
        pending = exists().where(other.c.id == urls.c.alias_of, other.c.state.in_(identity.PENDING))
        for url in connection.execute(
            select(urls).filter_by(state=State.HELD).where(~pending)
        ).all():
            version, names = url.held
            self.place(
                connection,
                one(connection, sites, url.site_id),
                url,
                Version(*version),
                names,
                None,
                now,
            )

    def place(
        self,
        connection: Connection,
        site: Record,
        url: Record,
        version: Version,
        names: int | None,
        note: Failure | None,
        now: float,
    ) -> None:
        """Make a version its URL's document, an alias, or a doubt."""
        address = duplicate_key(url.url)
        before = current(connection, address)
        changed = not before or before.fingerprint != version.fingerprint
        plan: dict[str, Any] = {"held": None, "alias_of": None, "ocr_pages": 0}
        plan |= schedule.next_visit(site, url, changed and bool(before), False, now)
        believed = (
            identity.canonical(connection, self._library, url, version, names) if names else None
        )
        if original := believed or (identity.twin(connection, url, version) if changed else None):
            copy = Failure(
                reason="duplicate", detail=f"It is the same page as {original.url[:400]}"
            )
            frontier.settle(
                connection, url, State.SKIPPED, copy, **plan | {"alias_of": original.url_hash}
            )
            if before and believed:
                self._library.remove(connection, address)
            elif before:
                self._doubts.raise_one(connection, url, self._shape(url, version), None, True, now)
            return
        if (
            not before
            and url.fetched_at
            and self._doubts.is_settled(connection, url) == self._shape(url, version)
        ):
            frontier.fail(connection, url, _SOFT_404, now, held=None)
            return
        frontier.settle(connection, url, State.DONE, note, **plan)
        if before and changed and (doubt := self._loss(url, before, version)):
            self._doubts.raise_one(
                connection, url, self._shape(url, version), version, doubt == "collapse", now
            )
            return
        self._library.record(connection, site.id, address, version, url.depth)
        if before:
            self._doubts.answered_normally(connection, url, now)

    def redirected(
        self, connection: Connection, site: Record, url: Record, target: str, now: float
    ) -> None:
        """It leads elsewhere. A start URL takes its site along."""
        admitted = target if url.role != "page" else Scope.of(site).admit(target)
        if url.url == site.start and _may_move(connection, site, target):
            moved = {"start": target, "scope": scope.moved_scope(site.start, site.scope, target)}
            change(connection, sites, site.id, **moved)
            admitted = target
        if (
            url.redirects >= MAX_REDIRECTS
            or admitted == url.url
            or (admitted and _leads_back(connection, url, admitted))
        ):
            frontier.fail(connection, url, _LOOP, now, redirects=0)
            return
        if admitted and url_id(admitted) == url.id:  # It only wants a session in its address.
            frontier.settle(
                connection, url, State.QUEUED, None, url=admitted, redirects=url.redirects + 1
            )
            return
        why = Failure(
            reason="redirect" if admitted else "out-of-scope",
            detail=f"It redirects to {target[:400]}",
        )
        if admitted:
            discovery.add_target(connection, site, url, admitted, url.redirects + 1)
        plan = schedule.next_visit(site, url, False, False, now) | frontier.UNCONDITIONAL
        frontier.settle(
            connection, url, State.SKIPPED, why, alias_of=admitted and url_id(admitted), **plan
        )
        if current(connection, duplicate_key(url.url)):
            sign = f"{fingerprint(target.partition('?')[0]):x}"
            self._doubts.raise_one(connection, url, sign, None, False, now)

    def failed(
        self, connection: Connection, site: Record, url: Record, failure: Failure, now: float
    ) -> None:
        """It gave nothing. Its document, if it has one, stays unless it proves to be gone."""
        failure = _NO_SITEMAP if url.role == "guess" else failure
        watched = url.url == site.start or url.role == "list" or failure.reason == "noindex"
        resting = not failure.retry or url.attempts + 1 >= frontier.MAX_ATTEMPTS
        plan = (
            schedule.next_visit(site, url, False, url.role == "list", now)
            if watched and resting
            else {}
        )
        frontier.fail(connection, url, failure, now, False, **plan | {"fetched_at": now})
        if (sign := _SIGNS.get(failure.reason)) and current(connection, duplicate_key(url.url)):
            self._doubts.raise_one(connection, url, sign, None, sign != "noindex", now)

    def _shape(self, url: Record, version: Version) -> str:
        return shape(self._library.load(url.site_id, version.content))

    def _loss(self, url: Record, before: Record, version: Version) -> str | None:
        """Say whether a change is a `collapse`, a `rewrite`, or no cause for doubt."""
        try:
            old = self._library.load(before.site_id, before.content)
        except DamagedError:
            return None
        new = self._library.load(url.site_id, version.content)
        if len(old.text) > SHORT_CHARACTERS and len(new.text) < COLLAPSED * len(old.text):
            return "collapse"
        return "rewrite" if share_kept(old, new) < REWRITTEN else None


def validators(report: Report) -> dict[str, Any]:
    """Return the columns that make the next request conditional."""
    headers = {} if report.rendered else report.headers
    return {
        "etag": headers.get("etag"),
        "last_modified": headers.get("last-modified"),
        "redirects": 0,
    }


def _leads_back(connection: Connection, url: Record, target: str) -> bool:
    """Say whether the redirects that have been met since this one was found return to it."""
    step = get(connection, urls, url_id(target))
    for _ in range(MAX_REDIRECTS):
        if not step or step.id == url.id or step.reason != "redirect":
            return False
        if step.alias_of == url.id:
            return True
        step = get(connection, urls, step.alias_of)
    return False


def _may_move(connection: Connection, site: Record, target: str) -> bool:
    """A site that has been crawled follows its front page only to https or www, not to a notice."""
    crawled = connection.scalar(select(exists().where(documents.c.site_id == site.id)))
    same_path = site.start.split("/", 3)[3] == target.split("/", 3)[3]
    return not crawled or (same_path and scope.same_host(site.start, target))
