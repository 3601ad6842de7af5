"""Keeps a document until its loss is to be believed. An outage must never look like a removal.

Any answer that would remove a document, or replace nearly all of it, is first a doubt. It takes
effect when the rest of the site proves to be well. One that says "gone", shrinks the page to
little, or is given for several pages alike must also be seen twice, and one that is given for most
of a site must last a week.
"""

from sqlalchemy import Connection, bindparam, exists, func, or_, select

from hushfind.hub.crawl import frontier
from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.keys import duplicate_key
from hushfind.hub.database import Record, add, change, drop, get, one
from hushfind.hub.library import Library, Version
from hushfind.sql.tables import documents, doubts, urls

SECOND_LOOK_SECONDS = 3600
LONGEST_LOOK_SECONDS = 86_400
MASS_LOSS_SECONDS = 7 * 86_400
MASS_LOSS_DOCUMENTS = 5
MAX_CONTROLS = 3

# A doubt is open until it has been seen enough, ripe until the site proves well, and then settled.
OPEN, RIPE, SETTLED = "open", "ripe", "settled"

_RIPE = select(doubts).filter_by(site_id=bindparam("site"), stage=RIPE)


class Doubts:
    """Works inside the caller's transaction."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def raise_one(
        self,
        connection: Connection,
        url: Record,
        sign: str,
        held: Version | None,
        twice: bool,
        now: float,
    ) -> None:
        """Note a doubtful answer, after its URL has been settled, and plan a second look."""
        before = get(connection, doubts, url.id)
        again = before if before and before.sign == sign and before.stage != SETTLED else None
        sightings = again.sightings + 1 if again else 1
        ripe = sightings > 1 or not twice
        drop(connection, doubts, url.id)
        add(
            connection,
            doubts,
            id=url.id,
            site_id=url.site_id,
            sign=sign,
            held=held,
            sightings=sightings,
            first_at=again.first_at if again else now,
            stage=RIPE if ripe else OPEN,
        )
        wait = min(SECOND_LOOK_SECONDS * 2 ** min(sightings - 1, 8), LONGEST_LOOK_SECONDS)
        change(connection, urls, url.id, revisit_at=now + wait, **frontier.UNCONDITIONAL)
        if ripe:
            self._seek_proof(connection, url, sign, now)

    def answered_normally(self, connection: Connection, url: Record, now: float) -> None:
        """Note that a URL with a document is as it should be, which speaks for its site."""
        drop(connection, doubts, url.id)
        self._settle(connection, url.site_id, now)

    def is_settled(self, connection: Connection, url: Record) -> str | None:
        """Return the sign of the answer that removed a URL's document, if one did."""
        doubt = get(connection, doubts, url.id)
        return doubt.sign if doubt and doubt.stage == SETTLED else None

    def _seek_proof(self, connection: Connection, url: Record, sign: str, now: float) -> None:
        unsettled = select(doubts).where(doubts.c.site_id == url.site_id, doubts.c.stage != SETTLED)
        others = connection.execute(
            unsettled.where(doubts.c.id != url.id).limit(MAX_CONTROLS)
        ).all()
        trusted = (
            select(documents.c.url_hash)
            .filter_by(site_id=url.site_id)
            .where(
                documents.c.content.is_not(None),
                documents.c.url_hash.not_in(unsettled.with_only_columns(doubts.c.id)),
            )
        )
        control = connection.scalar(trusted.order_by(documents.c.id).limit(1))
        # A site in trouble gives one answer for everything. Unlike answers are real changes.
        unlike = sign != "gone" and any(other.sign not in (sign, "gone") for other in others)
        if unlike or (control is None and not others and sign != "gone"):
            self._settle(connection, url.site_id, now)
        elif control and len(others) < MAX_CONTROLS:
            coming = or_(urls.c.state == State.LEASED, urls.c.revisit_at <= now)
            is_document = urls.c.id == documents.c.url_hash
            if not connection.scalar(
                select(exists().where(urls.c.host_id == url.host_id, coming, is_document))
            ):
                frontier.make_due(connection, urls.c.id == control)

    def _settle(self, connection: Connection, site_id: int, now: float) -> None:
        ripe = connection.execute(_RIPE, {"site": site_id}).all()
        if not ripe:
            return
        alike = (
            select(doubts.c.sign, func.count())
            .filter_by(site_id=site_id)
            .where(doubts.c.stage != SETTLED)
        )
        shared = {row[0]: row[1] for row in connection.execute(alike.group_by(doubts.c.sign))}
        live = select(func.count()).where(
            documents.c.site_id == site_id, documents.c.content.is_not(None)
        )
        most = max(MASS_LOSS_DOCUMENTS, (connection.scalar(live) or 0) // 2)
        for doubt in ripe:
            count, url = shared[doubt.sign], one(connection, urls, doubt.id)
            if (count > 1 and doubt.sightings < 2) or (
                count > most and now - doubt.first_at < MASS_LOSS_SECONDS
            ):
                change(connection, doubts, doubt.id, stage=OPEN)
            elif doubt.held and count == 1:
                self._library.record(
                    connection, site_id, duplicate_key(url.url), Version(*doubt.held), url.depth
                )
                drop(connection, doubts, doubt.id)
            else:
                self._library.remove(connection, duplicate_key(url.url))
                change(connection, doubts, doubt.id, stage=SETTLED, held=None)
                frontier.make_due(connection, urls.c.alias_of == url.id, **frontier.UNCONDITIONAL)
