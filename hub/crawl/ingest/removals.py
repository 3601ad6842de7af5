"""Says when the loss of a document is to be believed. An outage must never look like a removal.

Any answer that would remove a document, or replace nearly all of it, is first a doubt. It is
believed when it is given again after the rest of the site has proved to be well. One that is given
for most of a site, or for its start page among others, must also last a week.

These functions work inside the caller's transaction.
"""

from enum import StrEnum

from sqlalchemy import Connection, Select, bindparam, exists, func, or_, select

from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.documents.containers import IS_OUTER
from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.storage.database import Values, add, change, drop, get
from hushfind.sql.tables import DoubtRow, SiteRow, UrlRow, documents, doubts, urls

SECOND_LOOK_SECONDS = 3600
LONGEST_LOOK_SECONDS = 86_400
MASS_LOSS_SECONDS = 7 * 86_400
MASS_LOSS_DOCUMENTS = 5
MASS_NOTICE_DOCUMENTS = 50  # Many laws may be repealed at once.
SIGNS_COMPARED = 3

# A sign is what answers that are alike share: one of these, or a hash of a page or a target.
SIGNS = dict.fromkeys(("http-404", "http-410", "soft-404"), "gone")
SIGNS |= {"empty": "empty", "noindex": "noindex"}
OWN_NOTICE = "own-"  # Begins the sign of a page that has kept its name: see `notices.py`.


class Stage(StrEnum):
    """How far a doubt has come."""

    OPEN = "open"  # To be looked at again later.
    RIPE = "ripe"  # Waiting for another page of the site to answer normally.
    PROVEN = "proven"  # One has, so the URL's next answer decides.
    SETTLED = "settled"  # Its document was removed.


UNSETTLED = doubts.c.stage != Stage.SETTLED

_RIPE = select(doubts.c.id).filter_by(site_id=bindparam("site"), stage=Stage.RIPE)


def is_believed(
    connection: Connection, site: SiteRow, url: UrlRow, sign: str, patient: bool, now: float
) -> bool:
    """Say whether to believe an answer that removes a document. If not, plan another fetch.

    When `patient`, or when other pages give the same answer, it must outlast a wait. A `noindex`
    need not, as its page stays public meanwhile, and nor need a page's own notice.
    """
    before = pending(connection, url.id)
    sightings, first_at = (before.sightings + 1, before.first_at) if before else (1, now)
    open_doubt(connection, site.id, url.id, sign, first_at, sightings)
    proven = before is not None and before.stage == Stage.PROVEN
    # The look that follows a proof comes at once, so it does not show that the answer lasts.
    lasted = sightings > 1 + proven
    is_prompt = sign == "noindex" or sign.startswith(OWN_NOTICE)
    ready = lasted or is_prompt or not (patient or is_shared(connection, url, sign))
    if ready and now - first_at < MASS_LOSS_SECONDS:
        ready = not _is_mass_loss(connection, site, sign)
    if ready and proven:
        change(connection, doubts, url.id, stage=Stage.SETTLED)
        return True
    wait = min(SECOND_LOOK_SECONDS * 2 ** min(sightings - 1, 8), LONGEST_LOOK_SECONDS)
    change(connection, urls, url.id, revisit_at=now + wait, **url_queue.UNCONDITIONAL)
    if ready:
        change(connection, doubts, url.id, stage=Stage.RIPE)
        _seek_proof(connection, url, sign, now)
    elif connection.scalar(_RIPE.where(doubts.c.sign != sign).limit(1), {"site": site.id}):
        # This page may have been the proof that another awaited.
        _fetch_control_page(connection, url, now)
    return False


def open_doubt(
    connection: Connection, site_id: int, key: int, sign: str, first_at: float, sightings: int = 1
) -> None:
    """Put a URL in doubt, in place of any doubt that it had."""
    drop(connection, doubts, key)
    seen: Values = {"first_at": first_at, "sightings": sightings}
    add(connection, doubts, id=key, site_id=site_id, sign=sign, stage=Stage.OPEN, **seen)


def is_most_of(connection: Connection, site: SiteRow, count: int, with_start: bool) -> bool:
    """Say whether losing so many documents, with or without the start page, is losing a site."""
    if count > 1 and with_start:
        return True
    live = select(func.count()).where(documents.c.site_id == site.id, IS_TEXT, IS_OUTER)
    return count > MASS_LOSS_DOCUMENTS and 2 * count > (connection.scalar(live) or 0)


def answered_normally(connection: Connection, url: UrlRow) -> None:
    """Note that a URL with a document is as it should be, which speaks for its site."""
    drop(connection, doubts, url.id)
    _prove(connection, url.site_id)


def pending(connection: Connection, key: int) -> DoubtRow | None:
    """Return a URL's doubt, unless it has none or that is settled."""
    doubt = get(connection, doubts, key)
    return doubt if doubt and doubt.stage != Stage.SETTLED else None


def is_shared(connection: Connection, url: UrlRow, sign: str) -> bool:
    """Say whether another page of the site has been doubted for the same answer."""
    others = select(doubts.c.id).filter_by(site_id=url.site_id, sign=sign)
    return connection.scalar(others.where(doubts.c.id != url.id).limit(1)) is not None


def _is_mass_loss(connection: Connection, site: SiteRow, sign: str) -> bool:
    alike = select(doubts.c.id).filter_by(site_id=site.id, sign=sign).where(UNSETTLED)
    count = connection.scalar(alike.with_only_columns(func.count())) or 0
    start = pending(connection, url_id(site.start))
    with_start = start is not None and start.sign == sign
    if sign.startswith(OWN_NOTICE) and count <= MASS_NOTICE_DOCUMENTS and not with_start:
        return False
    return is_most_of(connection, site, count, with_start)


def _seek_proof(connection: Connection, url: UrlRow, sign: str, now: float) -> None:
    """Find out whether the site is well, by a page that is not in doubt if need be."""
    others = _doubted(url).with_only_columns(doubts.c.sign).where(doubts.c.id != url.id)
    signs = connection.scalars(others.limit(SIGNS_COMPARED)).all()
    # A site in trouble gives one answer for everything. Unlike pages are real changes.
    unlike = sign not in SIGNS.values() and set(signs) - {sign, *SIGNS.values()}
    if unlike or not (_fetch_control_page(connection, url, now) or signs or sign == "gone"):
        _prove(connection, url.site_id)


def _fetch_control_page(connection: Connection, url: UrlRow, now: float) -> bool:
    """See that a page that is not in doubt is fetched. Return False if the site has none."""
    trusted = select(documents.c.url_hash).filter_by(site_id=url.site_id)
    trusted = trusted.where(IS_TEXT, IS_OUTER, documents.c.url_hash.not_in(_doubted(url)))
    control = connection.scalar(trusted.order_by(documents.c.id).limit(1))
    if control and not _is_proof_coming(connection, url, now):
        url_queue.make_due(connection, urls.c.id == control)
    return control is not None


def _doubted(url: UrlRow) -> Select[int]:
    return select(doubts.c.id).filter_by(site_id=url.site_id).where(UNSETTLED)


def _is_proof_coming(connection: Connection, url: UrlRow, now: float) -> bool:
    coming = or_(urls.c.state == State.LEASED, urls.c.revisit_order <= now)
    document = exists().where(documents.c.url_hash == urls.c.id, IS_TEXT, IS_OUTER)
    doubted = exists().where(doubts.c.id == urls.c.id)
    fit = exists().where(urls.c.host_id == url.host_id, coming, document, ~doubted)
    return bool(connection.scalar(select(fit)))


def _prove(connection: Connection, site_id: int) -> None:
    for key in connection.scalars(_RIPE, {"site": site_id}).all():
        change(connection, doubts, key, stage=Stage.PROVEN)
        url_queue.make_due(connection, urls.c.id == key)
