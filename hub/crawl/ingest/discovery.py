"""Finds what pages, sitemaps and feeds lead to within a site's scope, and offers it to `admission`.

These functions work inside the caller's transaction.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Connection

from hushfind.hub.crawl import scope
from hushfind.hub.crawl.frontier import admission, url_queue
from hushfind.hub.crawl.frontier.traps import Traps
from hushfind.hub.crawl.ingest import aliases, unfollowed_links
from hushfind.hub.crawl.ownership import sites_on
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.crawl.url_keys import duplicate_key, url_id
from hushfind.hub.documents.lookup import current
from hushfind.hub.documents.versions import Version, latest_version
from hushfind.hub.links import outlinks
from hushfind.hub.storage.database import change, get, one
from hushfind.sql.tables import SiteRow, UrlRow, hosts, sites, urls
from hushfind.urls import origin, resolve
from hushfind.wire.work import Report

SITEMAP_DEPTH = 3  # After what a visitor would reach first.
FEED_DEPTH = 1
MAX_SITEMAP_NESTING = 3
MAX_HOSTS_NOTED = 20

_DOWNLOAD = re.compile(r"(?:download|attachment|getfile)[^?]*(?:\?.|/\d)|\?.*[.=]pdf\b", re.I)


def follow_links(
    connection: Connection,
    traps: Traps,
    site: SiteRow,
    page: UrlRow,
    report: Report,
    version: Version | None,
) -> int:
    """Queue what a page links to, and return how many of those URLs are new."""
    (rows, texts), depth = _in_scope(site, page, report), page.depth + 1
    if not page.fetched_at:
        _note_passed_over(connection, site, report)
    outlinks.store(connection, page, texts)
    if page.depth <= FEED_DEPTH:
        add_lists(connection, site, _on_hosts(report.feeds, site.scope))
    fresh = admission.keep_new(connection, rows, depth)
    addresses = [row["url"] for row in fresh.values()]
    text = report.document.text if report.document else ""
    barren, trapped = traps.assess(site, page, text, addresses)
    below = {url for url in addresses if page.url.endswith("/") and url.startswith(page.url)}
    if below and page.depth and version and aliases.exact_copy(connection, page, version):
        trapped |= below  # The same page again, with its relative links one level deeper.
    admission.admit(
        connection, site, fresh, depth, trapped.__contains__, barren=barren, baseline=page.baseline
    )
    _offer_the_rest(connection, site, page, report)
    unfollowed_links.record(connection, site, page, report)
    return len(fresh)


def follow_overlooked(connection: Connection, key: int | None, report: Report) -> None:
    """Queue what a better converter finds in a stored page. It was there all along: no news."""
    page = get(connection, urls, key)
    document = page and current(connection, duplicate_key(page.url))
    if not (page and document and report.links):
        return
    site = one(connection, sites, page.site_id)
    headers = json.loads(latest_version(connection, document).headers or "{}")
    if site.kind == "crawl" and not re.search(
        "nofollow|none", headers.get("x-robots-tag", ""), re.I
    ):
        rows, _ = _in_scope(site, page, report)
        for row in url_queue.known(connection, list(rows)):
            del rows[row.id]
        admission.admit(connection, site, rows, page.depth + 1, baseline=True)


def _in_scope(
    site: SiteRow, page: UrlRow, report: Report
) -> tuple[admission.Rows, dict[int, list[str]]]:
    """Return the rows for a page's links, and their anchor texts."""
    in_scope = Scope.of(site).admit
    rows, texts = admission.Rows(), dict[int, list[str]]()
    # A download such as `/getfile?id=3` is a document too, although its ending does not say so.
    embedded = {*report.embedded, *(link for link in report.link_texts if _DOWNLOAD.search(link))}
    for link in report.links:
        if url := in_scope(link, link in embedded):
            rows[key := url_id(url)] = {"url": url, "link_text": report.link_texts.get(link)}
            rows[key] |= {"link_from": page.id, "embedded": link in embedded}
            texts[key] = texts.get(key) or report.anchors.get(link, [])
    return rows, texts


def _offer_the_rest(connection: Connection, site: SiteRow, page: UrlRow, report: Report) -> None:
    """Record the links that a site's patterns keep out, and pass on those of a site around it."""
    in_site, depth = Scope.of(site), page.depth + 1
    rest = [link for link in report.links if not in_site.admit(link)]
    on_host = sites_on(connection, origin(site.scope)) if rest else []
    around = [s for s in on_host if s.scope != site.scope and site.scope.startswith(s.scope)]
    for each in [site, *around]:
        wanted = in_site.left_out if each is site else Scope.of(each).admit
        rows = {url_id(url): {"url": url} for url in filter(None, map(wanted, rest))}
        if each is site:  # Another site may want what this one leaves out.
            others = [Scope.of(s).admit for s in on_host if s.id != site.id]
            rows = {k: r for k, r in rows.items() if not any(o(r["url"]) for o in others)}
        for row in url_queue.known(connection, list(rows)):
            del rows[row.id]
        admission.admit(connection, each, rows, depth, baseline=page.baseline)


def add_lists(
    connection: Connection,
    site: SiteRow,
    addresses: Iterable[str],
    role: str = "list",
    nesting: int = 0,
    baseline: bool = True,
) -> None:
    """Queue sitemaps or feeds. They need not be within the scope that they serve."""
    rows = {url_id(url): {"url": url} for url in map(resolve, addresses) if url}
    url_queue.insert_new(
        connection, site.id, rows, role=role, depth=1, nesting=nesting, baseline=baseline
    )


def add_sitemaps(connection: Connection, host_id: int, declared: list[str]) -> None:
    """Queue a host's sitemaps: those that its robots.txt names, and the usual one."""
    host = one(connection, hosts, host_id)
    for site in sites_on(connection, host.origin)[:1]:
        add_lists(connection, site, filter(None, (resolve(each, site.scope) for each in declared)))
        add_lists(connection, site, [f"{host.origin}/sitemap.xml"], role="guess")


def follow_entries(connection: Connection, site: SiteRow, source: UrlRow, report: Report) -> bool:
    """Queue what a sitemap or feed lists. Return whether any of that is within a scope."""
    entries = report.entries or []
    indexed = (entry.url for entry in entries if entry.is_sitemap)
    nested = _on_hosts(indexed, source.url, site.scope)
    if source.nesting < MAX_SITEMAP_NESTING:
        add_lists(connection, site, nested, nesting=source.nesting + 1, baseline=source.baseline)
    depth, useful = FEED_DEPTH if report.is_feed else SITEMAP_DEPTH, bool(nested)
    for each in sites_on(connection, origin(site.scope)):
        in_scope = Scope.of(each).admit
        # A feed and a sitemap spell one date in two ways, and would undo each other's for ever.
        rows = {
            url_id(url): {"url": url, "lastmod": None if report.is_feed else entry.modified}
            for entry in entries
            if not entry.is_sitemap and (url := in_scope(entry.url))
        }
        useful |= bool(rows)
        left_out = (Scope.of(each).left_out(e.url) for e in entries if not e.is_sitemap)
        rows |= {
            url_id(url): {"url": url, "lastmod": None}
            for url in (left_out if each.include or each.exclude else ())
            if url and url.startswith(each.scope)
        }
        fresh = admission.keep_new(connection, rows, depth)
        admission.admit(connection, each, fresh, depth, baseline=source.baseline)
    return useful


def _on_hosts(addresses: Iterable[str], *homes: str) -> list[str]:
    resolved = filter(None, map(resolve, addresses))
    return [url for url in resolved if any(scope.same_host(url, home) for home in homes)]


def _note_passed_over(connection: Connection, site: SiteRow, report: Report) -> None:
    files = filter(None, map(resolve, filter(scope.is_document, report.links)))
    others = [
        origin(url).partition("//")[2].removeprefix("www.")
        for url in files
        if not scope.same_host(url, site.scope)
    ]
    if others:
        counts = Counter(site.passed_over) + Counter(others)
        change(connection, sites, site.id, passed_over=dict(counts.most_common(MAX_HOSTS_NOTED)))
