"""Sitemaps and feeds: lists of URLs, told by their content and never indexed as text.

Real ones are seldom well-formed, so they are read leniently. No entity that a file declares is
expanded, and nothing that it refers to is fetched.
"""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import islice

from lxml import etree

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.failures import FetchError
from hushfind.urls import resolve
from hushfind.wire.work import MAX_LINKS, Entry

MAX_BYTES = 64_000_000  # The protocol allows 50 MiB and 50,000 URLs.
HEAD_BYTES = 16_384
MAX_GZIP_LAYERS = 2
MAX_DATE_LENGTH = 40
GZIP = b"\x1f\x8b"
FEED_DATES = ("updated", "modified", "pubDate", "date", "published")

_PROLOG = r"(?:[\s\ufeff]++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+"
_ROOT = re.compile(_PROLOG + r"(<(?:[\w.-]+:)?(urlset|sitemapindex|rss|RDF|feed)[\s/>])", re.S)
_URL = re.compile(r"\s*https?://\S+\s*", re.IGNORECASE)
_CDATA_OR_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
_MEDIA = ("audio/", "video/", "image/")


@dataclass(frozen=True)
class UrlList:
    """What a sitemap or feed lists, each URL once."""

    entries: list[Entry]
    is_feed: bool = False


def may_be_list(source: SourceFile) -> bool:
    """Say from its first bytes whether a download is worth giving to `read_list`."""
    head = source.head(HEAD_BYTES)
    return head.startswith(GZIP) or _begins_list(head, source.url)


def read_list(source: SourceFile) -> UrlList | None:
    """Return what a sitemap or feed lists, or None if the download is neither."""
    if not _begins_list(_unpacked(source, HEAD_BYTES), source.url):
        return None
    if len(data := _unpacked(source, MAX_BYTES + 1)) > MAX_BYTES:
        detail = f"It lists over {MAX_BYTES / 1e6:g} MB of addresses. Ask its owner to split it."
        raise FetchError("too-large", detail)
    text = replace(source, data=data).decode()
    if not (root := _ROOT.match(text)):
        return _plain_list(text)
    markup = text[root.start(1) :]
    if root[2] in ("urlset", "sitemapindex"):
        return UrlList(_sitemap_entries(markup, source.url))
    records = _records(markup, "item", "entry")
    entries = _unique(entry for each in records for entry in _feed_entries(each, source.url))
    # RDF also describes much that is no feed.
    return UrlList(entries, is_feed=True) if entries or root[2] != "RDF" else None


def _begins_list(head: bytes, url: str) -> bool:
    # Without NULs and what is not ASCII, markup reads the same in UTF-16 and after any BOM.
    text = head.replace(b"\0", b"").decode("ascii", errors="ignore")
    return bool(_ROOT.match(text) or (_URL.match(text) and "sitemap" in url.lower()))


def _unpacked(source: SourceFile, most_bytes: int) -> bytes:
    data = source.head(MAX_BYTES + 1)
    try:
        for _ in range(MAX_GZIP_LAYERS):
            if data.startswith(GZIP):
                with gzip.open(BytesIO(data)) as layer:
                    is_inner = not layer.peek(len(GZIP)).startswith(GZIP)
                    data = layer.read(most_bytes if is_inner else MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        detail = "It is compressed, and does not unpack. Check that it opens, and save it again."
        raise FetchError("damaged", detail) from error
    return data[:most_bytes]


def _plain_list(text: str) -> UrlList | None:
    lines = list(filter(str.strip, text.splitlines()))
    if not all(map(_URL.fullmatch, lines)):
        return None
    return UrlList(_unique(Entry(url=url) for url in map(resolve, lines) if url))


def _records(markup: str, *names: str) -> Iterator[etree._Element]:
    """Yield the elements with these names, in any namespace, and forget each afterwards."""
    # After one bare ampersand, libxml2 would drop the well-written ones too.
    mended = _CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", markup)
    for _, element in etree.iterparse(
        BytesIO(mended.encode()),
        recover=True,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    ):
        if _name(element) in names:
            yield element
            element.clear()


def _sitemap_entries(markup: str, base: str) -> list[Entry]:
    listed: list[Entry] = []
    alternates: list[Entry] = []
    # Only children count: the `loc` of an image or a video lies deeper.
    for record in islice(_records(markup, "url", "sitemap"), MAX_LINKS):
        modified, is_sitemap = _date(record, "lastmod"), _name(record) == "sitemap"
        for url in _urls([_text(record, "loc")], base):
            listed.append(Entry(url=url, modified=modified, is_sitemap=is_sitemap))
        if len(alternates) < MAX_LINKS:
            links = (each.get("href") for each in _children(record, "link") if each.get("hreflang"))
            alternates += (Entry(url=url, modified=modified) for url in _urls(links, base))
    return _unique(listed + alternates)  # A page's own date wins over its translation's.


def _feed_entries(record: etree._Element, base: str) -> Iterator[Entry]:
    references = [
        each.get("href") or each.get("url") or each.text
        for each in _children(record, "link", "enclosure")
        if each.get("rel", "alternate") in ("alternate", "enclosure")
        and not each.get("type", "").startswith(_MEDIA)
    ]
    permalinks = [
        guid.text
        for guid in _children(record, "guid")
        if guid.get("isPermaLink") != "false" and _URL.fullmatch(guid.text or "")
    ]
    for element in reversed([record, *record.iterancestors()]):
        base = resolve(element.get("{http://www.w3.org/XML/1998/namespace}base", ""), base) or base
    modified = _date(record, *FEED_DATES)
    for url in _urls(references if _text(record, "link") else references + permalinks, base):
        yield Entry(url=url, modified=modified)


def _name(element: etree._Element) -> str:
    # A prefix that was never declared stays in the tag.
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def _children(record: etree._Element, *names: str) -> Iterator[etree._Element]:
    return (child for child in record if _name(child) in names)


def _text(record: etree._Element, name: str) -> str:
    return next(filter(None, ((each.text or "").strip() for each in _children(record, name))), "")


def _date(record: etree._Element, *names: str) -> str | None:
    return next(filter(None, (_text(record, name)[:MAX_DATE_LENGTH] for name in names)), None)


def _urls(references: Iterable[str | None], base: str) -> Iterator[str]:
    written = filter(None, ((each or "").strip() for each in references))
    return filter(None, (resolve(each, base) for each in written))


def _unique(entries: Iterable[Entry]) -> list[Entry]:
    by_url: dict[str, Entry] = {}
    for entry in entries:
        by_url.setdefault(entry.url, entry)
        if len(by_url) == MAX_LINKS:
            break
    return list(by_url.values())
