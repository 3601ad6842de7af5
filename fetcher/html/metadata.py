"""What a page says about itself, in meta tags, JSON-LD and microdata.

Values are cut to the limits of a document, and one that makes no sense is passed over.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import chain
from typing import Any

from dateutil import parser as date_parser
from selectolax.lexbor import LexborHTMLParser

from hushfind.fetcher.conversion import label
from hushfind.fetcher.directives import CRAWLER_NAME

DESCRIPTION_NAMES = ("description", "og:description", "dcterms.description", "dc.description")
AUTHOR_NAMES = ("author", "citation_author", "dcterms.creator", "dc.creator", "article:author")
LANGUAGE_NAMES = ("content-language", "dcterms.language", "dc.language", "og:locale")
DATE_NAMES = (
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dcterms.issued",
    "dc.date.issued",
    "dcterms.created",
    "dcterms.date",
    "dc.date",
    "pubdate",
    "date",
)
DATED_ELEMENTS = "[itemprop=datePublished], time[pubdate], time.published"
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8}){0,3}(?![A-Za-z])")
FULL_YEAR = re.compile(r"\d{4}")


class Metadata:
    """Read at once, while the tree is still whole."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._meta = _meta_tags(tree)
        self._things = list(_linked_data(tree))
        self.title = _title(tree) or next(self._named("og:title"), None)
        self.description = next(self._named(*DESCRIPTION_NAMES), None)
        self.author = self._author()
        self.language = self._language(tree)
        self.published = next(filter(None, map(_parse_date, self._dates(tree))), None)
        self.refresh = next(iter(self._meta.get("refresh", [])), None)
        self.directives = self._meta.get("robots", []) + self._meta.get(CRAWLER_NAME, [])

    def _named(self, *names: str) -> Iterator[str]:
        return filter(None, (label(value) for name in names for value in self._meta.get(name, [])))

    def _linked(self, key: str) -> Iterator[str]:
        for thing in self._things:
            for value in _as_list(thing.get(key)):
                text = value.get("name") if isinstance(value, dict) else value
                # JSON can spell half a surrogate pair, which is not text.
                if isinstance(text, str) and (line := label(text.encode(errors="ignore").decode())):
                    yield line

    def _author(self) -> str | None:
        names = chain(self._named(*AUTHOR_NAMES), self._linked("author"))
        return next((name for name in names if not name.startswith(("http:", "https:"))), None)

    def _language(self, tree: LexborHTMLParser) -> str | None:
        root = tree.root.attributes if tree.root else {}
        declared = filter(None, (root.get("lang"), root.get("xml:lang")))
        for value in chain(declared, self._named(*LANGUAGE_NAMES)):
            if tag := LANGUAGE_TAG.match(value.strip().replace("_", "-")):
                return tag[0]
        return None

    def _dates(self, tree: LexborHTMLParser) -> Iterator[str]:
        yield from self._linked("datePublished")
        yield from self._named(*DATE_NAMES)
        for node in tree.css(DATED_ELEMENTS)[:1]:
            yield (
                label(node.attrs.get("datetime") or node.attrs.get("content") or node.text()) or ""
            )


def _title(tree: LexborHTMLParser) -> str | None:
    # Icons have <title> elements too.
    titles = (node for node in tree.tags("title") if not (node.parent and node.parent.tag == "svg"))
    return next((label(node.text()) for node in titles), None)


def _meta_tags(tree: LexborHTMLParser) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for node in tree.tags("meta"):
        attributes = node.attributes
        for key in ("name", "property", "itemprop", "http-equiv"):
            if (name := attributes.get(key)) and (content := attributes.get("content")):
                tags.setdefault(name.strip().lower(), []).append(content)
    return tags


def _linked_data(tree: LexborHTMLParser) -> Iterator[dict[str, Any]]:
    for script in tree.tags("script"):
        if script.attrs.get("type") != "application/ld+json":
            continue
        try:
            parsed = json.loads(script.text(), strict=False)
        except (ValueError, RecursionError):
            continue
        for thing in _as_list(parsed):
            if isinstance(thing, dict):
                members = _as_list(thing.get("@graph", thing))
                yield from (member for member in members if isinstance(member, dict))


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _parse_date(text: str) -> date | None:
    """Return the day that the text names. A missing month or day is the first."""
    day_first = "." in text[:3]  # 3.4.2020 is in April, wherever dates are written so.
    if not FULL_YEAR.search(text):
        return None
    with suppress(ValueError, ArithmeticError):
        day = date_parser.parse(text, default=datetime.min, ignoretz=True, dayfirst=day_first)  # noqa: DTZ901
        return day.date() if day.year >= 1000 else None
    return None
