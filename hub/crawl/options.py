"""A site's options: checking them, and making what is already known follow a change of them."""

import ssl
from typing import Any

from sqlalchemy import Connection, delete, select, update

from hushfind.errors import InputError
from hushfind.hub.crawl import admission, frontier, hosts, images, scope
from hushfind.hub.crawl.frontier import State
from hushfind.hub.crawl.keys import duplicate_key
from hushfind.hub.crawl.schedule import HOUR
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.database import Record, change, drop, one
from hushfind.hub.library import Library
from hushfind.sql.tables import doubts, leases, links, sites, urls
from hushfind.wire.sites import SiteOptions

_SCOPING = {"include", "exclude", "file_hosts"}
_LIMITING = {"max_depth", "max_pages", "trap_limit"}
# Options after whose change an answer of "not modified" would hide what is now wanted.
_REFETCHING = _SCOPING | {"render", "screenshots", "languages", "ca_certificate"}


def columns(options: SiteOptions) -> dict[str, Any]:
    """Return the options that are given, as columns of `sites`."""
    values = options.model_dump(include=set(SiteOptions.model_fields), exclude_none=True)
    if options.file_hosts:
        values["file_hosts"] = [scope.host_name(each) for each in options.file_hosts]
    if options.ca_certificate:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(
                cadata=options.ca_certificate
            )
        except (ssl.SSLError, TypeError, ValueError):
            raise InputError(
                "The certificate is not PEM. Give text that has BEGIN CERTIFICATE."
            ) from None
    return values


def check_bounds(site: Record) -> None:
    """Refuse a site whose times between visits contradict each other."""
    if site.min_recrawl_hours > site.max_recrawl_hours:
        raise InputError(
            f"The shortest time between visits, {site.min_recrawl_hours:g} hours, is over the "
            f"longest, {site.max_recrawl_hours:g}. Set both."
        )


def apply(connection: Connection, library: Library, before: Record, options: SiteOptions) -> None:
    """Set a site's options, inside the caller's transaction."""
    values = {k: v for k, v in columns(options).items() if before._mapping[k] != v}
    if not values:
        return
    change(connection, sites, before.id, **values)
    check_bounds(site := one(connection, sites, before.id))
    own = update(urls).filter_by(site_id=site.id)
    if values.get("paused") is False:
        connection.execute(own.filter_by(state=State.PAUSED).values(state=State.QUEUED))
    if site.kind != "crawl":
        return
    if values.keys() & _SCOPING:
        _drop_outsiders(connection, library, site)
    if values.keys() & {*_SCOPING, "images", "max_pages"}:
        images.follow_options(connection, library, site)
    if values.keys() & _REFETCHING or values.get("images"):
        frontier.make_site_due(connection, site.id, **frontier.AFRESH)
        hosts.wake(connection, site.id)
    if values.keys() & (_LIMITING | _SCOPING):  # A narrower scope leaves room under the limits.
        admission.lift_caps(connection, site.id, site.trap_limit > before.trap_limit)
    if "max_recrawl_hours" in values:
        latest = urls.c.fetched_at + site.max_recrawl_hours * HOUR
        connection.execute(own.where(urls.c.revisit_at > latest).values(revisit_at=latest))


def _drop_outsiders(connection: Connection, library: Library, site: Record) -> None:
    """Forget the pages that a site's scope no longer has, and take them out of search."""
    pages = select(urls.c.id, urls.c.url, urls.c.state).filter_by(site_id=site.id, role="page")
    outside = Scope.of(site).objection
    gone = [r for r in connection.execute(pages).all() if r.url != site.start and outside(r.url)]
    for row in gone:
        connection.execute(delete(leases).filter_by(url_id=row.id))
        for table in (urls, links, doubts):
            drop(connection, table, row.id)
        library.remove(connection, duplicate_key(row.url), news=False)
    counted = sum(row.state != State.CAPPED for row in gone)
    change(connection, sites, site.id, url_count=site.url_count - counted)
