"""Keeps the links that the crawl does not follow, so that reports can name them.

They stay out of the frontier, as another site or another link may yet lead there. One that does
reach the frontier is reported from there instead. This works inside the caller's transaction.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from sqlalchemy import Connection, bindparam, insert, select

from hushfind.hub.crawl.scope import Scope, host_name, is_document, same_host
from hushfind.hub.crawl.url_keys import url_id
from hushfind.hub.storage.database import KEYS_PER_STATEMENT
from hushfind.sql.tables import SiteRow, UnfollowedRow, UrlRow, unfollowed
from hushfind.urls import has_credentials, origin, resolve
from hushfind.wire.work import Report

_DETAILS = {
    "file-type": "Its ending says that it is not text. To search it, import its text.",
    "outside-scope": "It is outside the scope. Match it with --include, or add it as a site.",
    "other-host": "It is on another host. To fetch it, add it as a site.",
    "file-host": "It is a document on another host. To fetch it: "
    "hushfind site set {site} --file-host {host}",
    "nofollow": "The page asks crawlers not to follow the link. To fetch it, add it as a site.",
    "credentials": "The link has a user name or password, left out here. Import its text.",
}
_ADD = insert(unfollowed)
_KNOWN = select(unfollowed.c.id).where(
    unfollowed.c.site_id == bindparam("site"), unfollowed.c.id.in_(bindparam("ids", expanding=True))
)


def record(connection: Connection, site: SiteRow, page: UrlRow, report: Report) -> None:
    """Note those of a page's links that are not followed, and that no other page has had."""
    rows = {
        url_id(url): {"url": url, "reason": reason, "site_id": site.id, "page_id": page.id}
        for url, reason in _with_reasons(site, report)
    }
    keys = list(rows)
    for at in range(0, len(keys), KEYS_PER_STATEMENT):
        some = {"site": site.id, "ids": keys[at : at + KEYS_PER_STATEMENT]}
        for key in connection.scalars(_KNOWN, some):
            del rows[key]
    if rows:
        connection.execute(_ADD, [row | {"id": key} for key, row in rows.items()])


def detail(link: UnfollowedRow) -> str:
    """Return the cause and the remedy."""
    host = host_name(link.url) if link.reason == "file-host" else ""
    return _DETAILS[link.reason].format(site=link.site_id, host=host)


def _with_reasons(site: SiteRow, report: Report) -> Iterator[tuple[str, str]]:
    scope = Scope.of(site)
    refused = (link for link in report.links if not scope.admit(link))
    return filter(None, (_with_reason(scope, link) for link in chain(refused, report.nofollow)))


@lru_cache(maxsize=5000)  # Every page of a site has much the same links.
def _with_reason(scope: Scope, given: str) -> tuple[str, str] | None:
    if not (link := resolve(given)):
        return None
    home, host, path = origin(scope.prefix), origin(link), link.split("/", 3)[3]
    if admitted := scope.admit(link):
        return admitted, "nofollow"
    if has_credentials(link):
        return f"{host}/{path}", "credentials"
    if not same_host(link, home):
        return link, "file-host" if is_document(link) else "other-host"
    return f"{home}/{path}", "outside-scope" if Scope(home).admit(link) else "file-type"
