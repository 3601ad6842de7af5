"""Decides whether a worker follows a redirect itself, as it must to pass a cookie gate.

Other redirects are reported and queued. A hop stays on its origin, obeys robots.txt, the site's
exclusions and purges, and waits out the host's pause. It may leave the site's directory, since a
gate serves a whole host, but nothing is kept of an address that is not the lease's own.
"""

import re
from urllib.parse import unquote

from sqlalchemy import Connection

from hushfind.hub.crawl.frontier.hosts import rules
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.scope import Scope, is_document
from hushfind.hub.crawl.url_keys import duplicate_key, is_signed, url_id
from hushfind.hub.storage.database import get, one
from hushfind.sql.tables import UrlRow, hosts, leases, purged, sites, urls
from hushfind.urls import origin, resolve
from hushfind.wire.work import Hop, HopVerdict

GATE_DETAIL = "It sets a cookie and redirects to"
REFUSALS = ("http-401", "http-403")

_NO_SESSION = re.compile(r"session.?(?:expir|time|ended|invalid)|(?:no|new).?session", re.I)
_GATE_NAME = re.compile(r"session|cookie|consent|(?<![a-z])(?:gate|init|check)(?![a-z])", re.I)


def judge(connection: Connection, hop: Hop) -> HopVerdict:
    """Say whether a lease may go on to an address, and whether that stands for its own."""
    lease, target = get(connection, leases, hop.lease), resolve(hop.url)
    if not (lease and target and (url := get(connection, urls, lease.url_id))):
        return HopVerdict()
    site, host = one(connection, sites, lease.site_id), one(connection, hosts, lease.host_id)
    if (
        origin(target) != host.origin
        or Scope.of(site).objection(target, anywhere=True)
        or not rules(host.robots or "").allows(target)
        or get(connection, purged, url_id(target))
    ):
        return HopVerdict()
    known, may_return = get(connection, urls, url_id(target)), False
    if url_id(target) in (url.id, url_id(url.latest_url or url.url)):
        is_own = True
        follow = hop.has_cookies or not is_signed(target)  # The hub keeps a signature.
    else:
        is_refused = known is not None and _is_refused(connection, known)
        is_own = hop.has_cookies and (is_refused or _only_adds_parameters(url.url, target))
        is_page = known is not None and known.state == State.DONE
        may_be_gate = hop.has_cookies or url.url == site.start or _seems_gate(url, target, known)
        # Whoever has no session is sent to the front page, or told so, and is given one there.
        is_sent_home = url_id(target) == url_id(site.start) and is_document(url.url)
        may_return = url.role == "page" and (is_sent_home or bool(_NO_SESSION.search(target)))
        follow = may_return or (may_be_gate and not is_page)
    return HopVerdict(
        follow=follow, is_own=is_own, may_return=may_return, pause_seconds=lease.pause_seconds
    )


def is_gate(row: UrlRow) -> bool:
    """Say whether a URL was last seen to set a cookie as it redirected."""
    return (row.detail or "").startswith(GATE_DETAIL)


def _is_refused(connection: Connection, row: UrlRow) -> bool:
    """Without a cookie it gives an error, or leads to a page such as the terms of use."""
    instead = (
        get(connection, urls, row.alias_of) if row.reason == "redirect" and row.alias_of else None
    )
    return row.reason in REFUSALS or (instead is not None and instead.state == State.DONE)


def _seems_gate(url: UrlRow, target: str, known: UrlRow | None) -> bool:
    """A gate is told where to return, is named as one, or has been seen at work."""
    path, rest = "/" + url.url.split("/", 3)[3].partition("?")[0], target.split("/", 3)[3]
    has_return = path in unquote(rest.partition("?")[2])
    return has_return or bool(_GATE_NAME.search(rest)) or (known is not None and is_gate(known))


def _only_adds_parameters(url: str, target: str) -> bool:
    """Some gates mark the way back, as in `/orders?checked=1`."""
    path, _, query = duplicate_key(url).partition("?")
    other_path, _, other_query = duplicate_key(target).partition("?")
    return path == other_path and set(query.split("&")) - {""} <= set(other_query.split("&"))
