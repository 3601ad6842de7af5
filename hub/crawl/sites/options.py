"""A site's options: checking them, and making what is already known follow a change of them.

An option that would do nothing is refused. A refusal begins with the name of its field.
"""

import ssl
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from sqlalchemy import Connection, select, update

from hushfind.errors import InputError
from hushfind.hub.crawl import reconversion
from hushfind.hub.crawl.frontier import admission, hosts, url_queue
from hushfind.hub.crawl.frontier.revisits import HOUR
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.ingest import folders, images
from hushfind.hub.crawl.sites import exclusion, patterns
from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.storage.database import change, one
from hushfind.sql import tables
from hushfind.sql.tables import SiteRow, documents, sites, urls
from hushfind.wire.site_options import (
    IGNORING,
    LISTS,
    MAX_LISTED,
    OPTIONS_BY_KIND,
    SCOPING,
    SiteOptions,
)

_SCOPING = set(SCOPING)
_LIMITING = {"max_depth", "max_pages", "trap_limit"}
# Options after whose change an answer of "not modified" would hide what is now wanted.
_REFETCHING = _SCOPING | {"render", "screenshots", "languages", "ca_certificate"}
_NOT_FOR = {
    "crawl": "This is only for folders, and this is a web site.",
    "folder": "This is only for web sites, and this is a folder.",
    "import": "Imported documents are never fetched, so only a label, languages and lines "
    "to ignore can be set.",
}


def apply(
    connection: Connection,
    doc_store: DocumentStore,
    before: SiteRow,
    options: SiteOptions,
    now: float,
    adding: bool = False,
) -> None:
    """Set a site's options, inside the caller's transaction. When `adding`, lists only grow."""
    given = options.model_dump(include=set(SiteOptions.model_fields), exclude_none=True)
    if adding:
        given |= {name: [*before._mapping[name], *given[name]] for name in given.keys() & LISTS}
    if not (values := _changes(before, given)):
        return
    if unfit := next((name for name in values if name not in OPTIONS_BY_KIND[before.kind]), None):
        raise InputError(f"{unfit}: {_NOT_FOR[before.kind]}")
    site = _store(connection, before, values)
    _check(site, values)
    for pattern in set(site.exclude) - set(before.exclude) if site.kind == "crawl" else ():
        patterns.check_exclusion(connection, pattern, site)
    if values.get("paused") is False:
        parked = update(urls).filter_by(site_id=site.id, state=State.PAUSED)
        connection.execute(parked.values(state=State.QUEUED))
    if site.languages[:1] != before.languages[:1]:
        texts = update(documents).filter_by(site_id=site.id).where(IS_TEXT)
        connection.execute(texts.values(unindexed=documents.c.unindexed + 1))
    if "ignore_selectors" in values:
        reconversion.mark(connection, site.id)
    if site.kind == "folder":
        _follow_in_folder(connection, doc_store, site, values)
    elif site.kind == "crawl":
        _follow_in_crawl(connection, doc_store, before, site, values)
        _follow_pace(connection, site, values, now)


def _changes(before: SiteRow, given: dict[str, Any]) -> dict[str, Any]:
    had = {**before._mapping, "ca_certificate": before.ca_certificate or ""}
    return {name: value for name, value in given.items() if had[name] != value}


def _store(connection: Connection, site: SiteRow, values: dict[str, Any]) -> SiteRow:
    """Write the options, with lists in their plain form. Patterns may name the new file hosts."""
    if "file_hosts" in values:
        values["file_hosts"] = patterns.read_hosts(values["file_hosts"])
        change(connection, sites, site.id, file_hosts=values["file_hosts"])
    for name in values.keys() & {"include", "exclude"}:
        values[name] = patterns.read_patterns(name, values[name], one(connection, sites, site.id))
    for name in values.keys() & IGNORING:
        values[name] = list(dict.fromkeys(rule.strip() for rule in values[name]))
    change(connection, sites, site.id, **values)
    for name in values.keys() - _changes(site, values).keys():
        del values[name]
    return one(connection, sites, site.id)


def _check(site: SiteRow, values: dict[str, Any]) -> None:
    for name in values.keys() & LISTS:
        if len(values[name]) > MAX_LISTED:
            raise InputError(f"{name}: A site may have {MAX_LISTED} at most. Take some out first.")
    if site.min_recrawl_hours > site.max_recrawl_hours:
        name = "min_recrawl_hours" if "min_recrawl_hours" in values else "max_recrawl_hours"
        raise InputError(
            f"{name}: The shortest time between visits, {site.min_recrawl_hours:g} hours, is over "
            f"the longest, {site.max_recrawl_hours:g}. Set both."
        )
    if site.screenshots and site.render == "never" and values.keys() & {"screenshots", "render"}:
        name = "screenshots" if "screenshots" in values else "render"
        raise InputError(f"{name}: Screenshots need a browser. Allow one, or turn them off.")
    for selector in values.get("ignore_selectors", ()):
        try:
            LexborHTMLParser("<p>").css(selector)
        except SelectolaxError:
            raise InputError(
                f"ignore_selectors: {selector!r} is no CSS selector. Write it like div.weather."
            ) from None
    if values.get("ca_certificate"):
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            context.load_verify_locations(cadata=site.ca_certificate)
        except (ssl.SSLError, TypeError, ValueError):
            raise InputError(
                "ca_certificate: It is not PEM. Give text that has BEGIN CERTIFICATE."
            ) from None


def _follow_in_folder(
    connection: Connection, doc_store: DocumentStore, site: SiteRow, values: dict[str, Any]
) -> None:
    if values.keys() & _SCOPING:
        folders.follow_options(connection, doc_store, site)
        exclusion.follow_in_containers(connection, doc_store, site)
    if "languages" in values:  # Any file may hold a scan.
        read = update(urls).filter_by(site_id=site.id, state=State.DONE)
        connection.execute(read.values(url_queue.REQUEUED))


def _follow_in_crawl(
    connection: Connection,
    doc_store: DocumentStore,
    before: SiteRow,
    site: SiteRow,
    values: dict[str, Any],
) -> None:
    if values.keys() & _SCOPING:
        exclusion.follow_scope(connection, doc_store, site)
    if site.max_depth < before.max_depth or site.max_pages < before.max_pages:
        exclusion.follow_limits(connection, doc_store, site)
    if values.keys() & {*_SCOPING, "images", "max_pages"}:
        images.follow_options(connection, doc_store, site)
    if values.keys() & _REFETCHING or values.get("images"):
        url_queue.make_site_due(connection, site.id, **url_queue.AFRESH)
        hosts.wake(connection, site.id)
    if values.keys() & (_LIMITING | _SCOPING):  # A narrower scope leaves room under the limits.
        admission.lift_caps(connection, site.id, site.trap_limit > before.trap_limit)


def _follow_pace(connection: Connection, site: SiteRow, values: dict[str, Any], now: float) -> None:
    """Move the visits and the pause that were planned under the earlier options."""
    planned = update(urls).filter_by(site_id=site.id).where(urls.c.revisit_at > now)
    if "max_recrawl_hours" in values:
        latest = urls.c.fetched_at + site.max_recrawl_hours * HOUR
        connection.execute(planned.where(urls.c.revisit_at > latest).values(revisit_at=latest))
    if "min_recrawl_hours" in values:
        earliest = urls.c.fetched_at + site.min_recrawl_hours * HOUR
        connection.execute(planned.where(urls.c.revisit_at < earliest).values(revisit_at=earliest))
    if "delay_seconds" in values:
        host, free_at = tables.hosts.c, now + site.delay_seconds
        of_site = host.id.in_(select(urls.c.host_id).filter_by(site_id=site.id))
        # A host that is failing, or that asks for a longer pause, keeps the one it has.
        willing = (host.failures == 0) & (host.crawl_delay_seconds <= site.delay_seconds)
        pausing = update(tables.hosts).where(of_site, willing, host.free_at > free_at)
        connection.execute(pausing.values(free_at=free_at))
