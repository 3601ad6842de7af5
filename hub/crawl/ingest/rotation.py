"""Recognises an address whose token has rotated, in a scheme that `url_keys` does not know.

The evidence is that one address has gone from a page, or from a redirect, and another has taken
its place that differs only in a token. The URL keeps its first address as its name, and is fetched
at the latest. These functions work inside the caller's transaction.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from sqlalchemy import Connection

from hushfind.hub.crawl.frontier import admission, url_queue
from hushfind.hub.crawl.scope import Scope, is_document
from hushfind.hub.crawl.url_keys import duplicate_key, is_signed, url_id
from hushfind.hub.links import outlinks
from hushfind.hub.storage.database import get, one
from hushfind.sql.tables import UrlRow, sites, urls
from hushfind.wire.work import Report

TOKEN = "\0"

_TOKEN_NAME = re.compile(
    r"token|sig|auth|ticket|nonce|hmac|expir|stamp|^(?:tok|tk|t|ts|exp|cb|_|v|ver|rev)$", re.I
)
_ID_NAME = re.compile(r"(?:id|doc|document|file|name|no|number|ref)$", re.IGNORECASE)
# A Unix time, or a long run in which letters and digits take turns as they do in no name.
_RANDOM = re.compile(
    r"(?<!\d)[12]\d{9}(?:\d{3})?(?!\d)|(?<![a-z\d])(?=[a-z\d]{8})"
    r"(?:[a-z]*+\d++[a-z]++\d|[a-z\d]{20})",
    re.IGNORECASE,
)

Rotations = dict[str, str]  # For a report's address, the one that its URL is known by.


def may_expire(url: UrlRow) -> bool:
    """Say whether a URL's refusal may mean only that it has a newer address."""
    return is_signed(url.url) or TOKEN in _shape(url.url)


def has_tokens(report: Report) -> bool:
    """Say whether `find` has anything to look at."""
    return any(TOKEN in _shape(link) for link in [*report.links, report.redirect or ""])


def find(connection: Connection, key: int, report: Report) -> Rotations:
    """Return those of a report's addresses that are new forms of what its URL last led to."""
    given = [report.redirect] if report.redirect else report.links
    if not (page := get(connection, urls, key)) or not page.fetched_at:
        return {}
    admit = Scope.of(one(connection, sites, page.site_id)).admit
    with_tokens = (link for link in given if TOKEN in _shape(link))
    now = {link: url for link in with_tokens if (url := admit(link, anywhere=True))}
    if not now:
        return {}
    if report.redirect:
        texts = {page.alias_of: list[str]()} if page.reason == "redirect" and page.alias_of else {}
    else:
        texts = outlinks.texts(connection, page.id)
    known = {row.id for row in url_queue.known(connection, map(url_id, now.values()))}
    kept = set(map(url_id, now.values()))
    before = [(row.url, row.url, texts[row.id]) for row in url_queue.known(connection, texts)]
    after = [(link, url, report.anchors.get(link, [])) for link, url in now.items()]
    found = Rotations()
    for by_text in (False, True):
        old, new = _unique(before, by_text), _unique(after, by_text)
        for mark in old.keys() & new.keys():
            is_proof = report.redirect or (mark[1] if by_text else _names_a_document(mark[0]))
            if is_proof and url_id(old[mark]) not in kept and url_id(now[new[mark]]) not in known:
                found[new[mark]] = old[mark]
    return found


def rename(report: Report, rotations: Rotations) -> None:
    """Have a report give the known addresses, so that nothing in it seems new."""
    if not rotations:
        return
    known_as = rotations.get
    report.redirect = report.redirect and known_as(report.redirect, report.redirect)
    report.links = [known_as(link, link) for link in report.links]
    report.embedded = [known_as(link, link) for link in report.embedded]
    report.link_texts = {known_as(link, link): text for link, text in report.link_texts.items()}
    report.anchors = {known_as(link, link): texts for link, texts in report.anchors.items()}
    if document := report.document:
        for link in chain(document.links, *(part.links for part in document.clutter)):
            address, mark, fragment = link.target.partition("#")
            link.target = known_as(address, address) + mark + fragment


def renew(connection: Connection, rotations: Rotations) -> None:
    """Have each URL fetched at its latest address."""
    for latest, name in rotations.items():
        if row := get(connection, urls, url_id(name)):
            # A link may spell the host in another way than the site is crawled under.
            latest_url = "/".join([*row.url.split("/", 3)[:3], latest.split("/", 3)[3]])
            if latest_url != row.latest_url:
                admission.readdress(connection, row, latest_url=latest_url)


def _unique(
    links: Iterable[tuple[str, str, list[str]]], by_text: bool
) -> dict[tuple[str, str], str]:
    """Return the links that no other shares a shape with, or a shape and a text."""
    groups = defaultdict[tuple[str, str], list[str]](list)
    for link, url, texts in links:
        groups[_shape(url), "\n".join(texts) * by_text].append(link)
    return {mark: group[0] for mark, group in groups.items() if len(group) == 1}


@lru_cache(maxsize=20_000)
def _shape(url: str) -> str:
    """Return a URL with a mark in the place of whatever may be a token."""
    path, _, query = duplicate_key(url).partition("?")
    *folders, name = path.split("/")
    folders[3:] = [TOKEN if _RANDOM.search(each) else each for each in folders[3:]]
    parameters = (each.partition("=") for each in query.split("&") if each)
    kept = (f"{key}={TOKEN if _is_token(key, value) else value}" for key, _, value in parameters)
    return "/".join([*folders, name]) + "?" + "&".join(kept)


def _is_token(name: str, value: str) -> bool:
    if _TOKEN_NAME.search(name):
        return len(value) >= 8 or len(name) > 2  # `t=7` may be a topic.
    return not _ID_NAME.search(name) and bool(_RANDOM.search(value or name))


def _names_a_document(shape: str) -> bool:
    """Say whether an address tells which document is meant even without its tokens."""
    path, _, query = shape.partition("?")
    values = (each.partition("=") for each in query.split("&"))
    has_id = any(_ID_NAME.search(name) and value != TOKEN for name, _, value in values)
    return TOKEN not in path and (is_document(path) or has_id)
