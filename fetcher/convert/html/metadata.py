"""What a page says about itself, in meta tags, Open Graph, JSON-LD, microdata, RDFa and classes.

Values are cut to the limits of a document, and one that makes no sense is passed over.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import chain

from dateutil import parser as date_parser
from selectolax.lexbor import LexborHTMLParser

from hushfind.fetcher.convert.conversion import label, language_tag
from hushfind.fetcher.convert.html import microformats
from hushfind.fetcher.convert.html.elements import Elements
from hushfind.fetcher.convert.html.linked_data import NEWS_TYPE, LinkedData
from hushfind.fetcher.convert.robots_directives import CRAWLER_NAME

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
VIDEO_NAMES = ("og:video", "og:video:url", "og:video:secure_url")
NO_CATEGORY = ("uncategorized", "uncategorised", "non classé")
MAX_CATEGORY_LENGTH = 100
TYPED_ITEMS = "[itemtype$=Article], [itemtype$=Posting]"
DATED_ELEMENTS = "[itemprop=datePublished], [property~='dc:date'], time[pubdate], time.published"
FULL_YEAR = re.compile(r"\d{4}")


class Metadata:
    """All of it is read in the constructor, before finding the main content changes the tree."""

    def __init__(self, tree: LexborHTMLParser, elements: Elements) -> None:
        self._meta = _meta_tags(elements)
        self._linked, self._entry = LinkedData(elements["script"]), microformats.HEntry(tree)
        self.title = _title(elements) or next(self._named("og:title"), None)
        self.description = next(self._named(*DESCRIPTION_NAMES), None)
        self.author = self._author() or microformats.linked_author(tree)
        self.language = self._language(tree)
        self.published = next(filter(None, map(_parse_date, self._dates(tree))), None)
        self.category = self._category()
        self.is_article = self._is_article(tree)
        self.has_video = self._linked.has_video or any(self._named(*VIDEO_NAMES))
        self.refresh = next(iter(self._meta.get("refresh", [])), None)
        self.directives = self._meta.get("robots", []) + self._meta.get(CRAWLER_NAME, [])

    def _named(self, *names: str) -> Iterator[str]:
        return filter(None, (label(value) for name in names for value in self._meta.get(name, [])))

    def _author(self) -> str | None:
        linked = (filter(_is_name, names) for names in self._linked.values("author"))
        names = chain(
            self._named(*AUTHOR_NAMES),
            (label(", ".join(dict.fromkeys(each))) for each in linked),
            self._entry.values(microformats.AUTHOR),
        )
        return next(filter(_is_name, filter(None, names)), None)

    def _category(self) -> str | None:
        names = chain(
            self._named("article:section"),
            self._linked.first("articleSection"),
            self._entry.values(microformats.CATEGORY),
        )
        named = (name for name in names if _is_name(name) and name.lower() not in NO_CATEGORY)
        return next((name for name in named if len(name) <= MAX_CATEGORY_LENGTH), None)

    def _is_article(self, tree: LexborHTMLParser) -> bool:
        """Many sites give every page the Open Graph type `article`, so that is believed last."""
        items = (node.attrs.sget("itemtype").rpartition("/")[2] for node in tree.css(TYPED_ITEMS))
        # A list of posts marks each of them.
        types = self._linked.types | {name for name, count in Counter(items).items() if count == 1}
        if self._entry.is_post or any(map(NEWS_TYPE.fullmatch, types)):
            return True
        if any("wiki" in name.lower() for name in self._named("generator")):
            return False  # Its pages are kept up to date, and their date is only the first draft's.
        if "article:published_time" in self._meta:
            return True
        kind = next(self._named("og:type"), "").lower()
        if "Article" in types:
            return kind in ("", "article")  # An encyclopedia says `website`.
        return kind == "article" and not any(name.endswith("Page") for name in self._linked.types)

    def _language(self, tree: LexborHTMLParser) -> str | None:
        root = tree.root.attributes if tree.root else {}
        declared = filter(None, (root.get("lang"), root.get("xml:lang")))
        values = chain(declared, self._named(*LANGUAGE_NAMES))
        return next(filter(None, (language_tag(v.strip().replace("_", "-")) for v in values)), None)

    def _dates(self, tree: LexborHTMLParser) -> Iterator[str]:
        yield from self._linked.first("datePublished")
        yield from self._named(*DATE_NAMES)
        yield from self._entry.values(microformats.PUBLISHED)
        yield from self._linked.first("uploadDate")
        for node in tree.css(DATED_ELEMENTS)[:1]:
            written = node.attrs.get("datetime") or node.attrs.get("content") or node.text()
            yield label(written) or ""


def _title(elements: Elements) -> str | None:
    # Icons have <title> elements too.
    titles = (node for node in elements["title"] if not (node.parent and node.parent.tag == "svg"))
    return next((label(node.text()) for node in titles), None)


def _meta_tags(elements: Elements) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for node in elements["meta"]:
        attributes = node.attributes
        for key in ("name", "property", "itemprop", "http-equiv"):
            if (name := attributes.get(key)) and (content := attributes.get("content")):
                tags.setdefault(name.strip().lower(), []).append(content)
    return tags


def _is_name(text: str) -> bool:
    return not text.startswith(("http:", "https:"))


def _parse_date(text: str) -> date | None:
    """Return the day that the text names. A missing month or day is the first."""
    day_first = "." in text[:3]  # 3.4.2020 is in April, wherever dates are written so.
    if not FULL_YEAR.search(text):
        return None
    with suppress(ValueError, ArithmeticError):
        day = date_parser.parse(text, default=datetime.min, ignoretz=True, dayfirst=day_first)  # noqa: DTZ901
        return day.date() if day.year >= 1000 else None
    return None
