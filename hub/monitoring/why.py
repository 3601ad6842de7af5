"""Says in plain words why a page is or is not in the index."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from sqlalchemy import Connection, select

from hushfind.errors import InputError
from hushfind.hub.crawl import scope
from hushfind.hub.crawl.frontier.hosts import rules
from hushfind.hub.crawl.frontier.url_queue import PURGED, State
from hushfind.hub.crawl.ingest import images, inner_files, removals
from hushfind.hub.crawl.scope import Scope
from hushfind.hub.crawl.sites.progress import moment, trouble
from hushfind.hub.crawl.url_keys import duplicate_key, url_id
from hushfind.hub.documents.lookup import current, find
from hushfind.hub.storage.database import fetch_all, get, one
from hushfind.sql.tables import SiteRow, UrlRow, hosts, purged, sites, urls
from hushfind.urls import is_folder_url, origin, url_hash
from hushfind.wire.sites import Why

MAX_HOPS = 12
MAX_ALIASES = 100

_ON_ITS_WAY: dict[str, str] = {
    State.QUEUED: "It is in the queue.",
    State.PAUSED: "It is in the queue of a site that is paused.",
    State.LEASED: "It is being fetched.",
    State.HELD: "It is waiting for the page that it may be a copy of.",
}
_WITHDRAWALS = {
    "deleted": "it was deleted from its folder or renamed",
    "unreadable": "it cannot be read",
    "excluded": "the site's patterns leave it out",
    "limit": "it is past the site's limit of depth or pages",
    "noindex": "it asks not to be indexed",
    "robots": "the site's robots.txt forbids it",
}


def explain(connection: Connection, typed: str) -> Why:
    """Explain a URL as a person types it, or the path of a folder's file."""
    typed = typed.strip()
    all_sites = fetch_all(connection, select(sites), SiteRow)
    address = _file_url(all_sites, typed) or scope.start_url(typed)
    owners = [s for s in all_sites if s.kind == "crawl" and scope.same_host(s.scope, address)]
    if (path := typed.partition("#file=")[2]) and owners:
        container = duplicate_key(address)
        if inner_files.has_any(connection, url_hash(container)) or find(connection, typed):
            address = inner_files.address(container, [unquote(path)])
    forms = [address, *(f"{origin(s.scope)}/{address.split('/', 3)[3]}" for s in owners)]
    why = _explain(connection, owners, forms)
    gone = next(filter(None, (find(connection, duplicate_key(form)) for form in forms)), None)
    if gone and gone.withdrawn and gone.withdrawn != "purged":
        why.withdrawn = moment(gone.seen_at)
        why.explanation += (
            f" It was withdrawn because {_WITHDRAWALS[gone.withdrawn]}, "
            "so visitors cannot read it or its earlier versions."
        )
    return why


def _explain(connection: Connection, owners: list[SiteRow], forms: list[str]) -> Why:
    address = forms[0]
    row = next(filter(None, (get(connection, urls, url_id(form)) for form in forms)), None)
    if row:
        return _known(connection, row)
    if get(connection, purged, url_hash(address)):
        return Why(url=address, indexed=False, explanation=PURGED.detail)
    if current(connection, address):
        explanation = "It is in the index: it was imported."
        return Why(url=address, indexed=True, document=address, explanation=explanation)
    container, is_inner, _ = address.partition("#file=")
    if is_inner:
        explanation = f"It is not in the index. No such file is now within {container}."
        return Why(url=address, indexed=False, explanation=explanation)
    explanation = f"It is not in the index. {_unknown(connection, owners, address)}"
    return Why(url=address, indexed=False, explanation=explanation)


def _known(connection: Connection, row: UrlRow) -> Why:
    end = row
    for _ in range(MAX_HOPS):
        if current(connection, duplicate_key(end.url)) or not (
            step := get(connection, urls, end.alias_of)
        ):
            break
        end = step
    document = current(connection, duplicate_key(end.url))
    verdict = "It is not in the index."
    if document:
        verdict = "It is in the index." if end is row else f"It is in the index as {document.url}."
    sentences = [verdict, _state(connection, row)]
    if end is not row and not document:
        sentences.append(f"As for that: {_state(connection, end)}")
    if document and removals.pending(connection, end.id):
        sentences.append("Its last answer looked like a loss, which is not confirmed yet.")
    due_at = row.due_at if row.state == State.WAITING else row.revisit_at
    aliases = connection.scalars(select(urls.c.url).filter_by(alias_of=end.id).limit(MAX_ALIASES))
    return Why(
        url=row.url,
        indexed=bool(document),
        explanation=" ".join(filter(None, sentences)),
        document=document.url if document else None,
        aliases=sorted(aliases),
        depth=None if row.role == "image" else row.depth,
        fetched=moment(row.fetched_at),
        next_fetch=moment(due_at) if due_at and due_at > row.fetched_at else None,
    )


def _state(connection: Connection, row: UrlRow) -> str:
    if row.state in _ON_ITS_WAY:
        problem = one(connection, hosts, row.host_id).problem or ""
        return f"{_ON_ITS_WAY[row.state]} {problem}".strip()
    if row.reason:
        return trouble(row).detail.removesuffix(".") + "."
    if container := get(connection, urls, row.container_id):
        return f"It is a file within {container.url}."
    if row.role == "image":
        return "It is an image, and is found under Images."
    return "" if row.role == "page" else "It is a sitemap or feed, and is read only for its links."


def _unknown(connection: Connection, owners: list[SiteRow], address: str) -> str:
    if is_folder_url(address):
        return _unlisted(connection, address)
    if not owners:
        return "No site is on its host. Add one, or name the host in a site's --file-host."
    if images.is_decoration(connection, url_id(address)):
        return f"It is an image on over {images.MAX_PAGES} pages, and so taken for decoration."
    objections = [(site, Scope.of(site).objection(address)) for site in owners]
    if all(objection for _, objection in objections):
        return " ".join(
            f"It is outside {site.label}: {objection}." for site, objection in objections
        )
    host = get(connection, hosts, url_hash(origin(owners[0].scope)))
    if host and host.robots and not rules(host.robots).allows(address):
        return "The site's robots.txt does not allow it."
    return "It is within a site's scope, but no link, sitemap or feed has led to it."


def _unlisted(connection: Connection, address: str) -> str:
    """Explain a path by the subfolder or link that it is in, if that was not entered."""
    parts = address.split("/")
    for end in range(5, len(parts) + 1):
        place = "/".join(parts[:end])
        row = get(connection, urls, url_id(f"{place}/")) or get(connection, urls, url_id(place))
        if row and row.detail:
            return f"As for {unquote(row.url.split('/', 4)[4])}: {row.detail}"
    return "Its folder had no such file when it was last listed."


def _file_url(all_sites: list[SiteRow], typed: str) -> str | None:
    for site in all_sites:
        if site.kind == "folder" and Path(typed).is_relative_to(site.source):
            return site.scope + quote(os.fsencode(Path(typed).relative_to(site.source).as_posix()))
    if re.match(r"/(?!/)|~|[A-Za-z]:[\\/]", typed):
        raise InputError(
            "That path is in no folder that was added. Give a file's full path on the hub's "
            "machine, or a page's whole address, like https://example.org/rules."
        )
    return typed if is_folder_url(typed) and typed.count("/") > 3 else None
