"""Converts a site's pages in child processes, and keeps those that a visitor would look for."""

import re
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert
from hushfind.fetcher.convert.robots_directives import rules_for_us
from hushfind.fetcher.failures import FetchError
from hushfind.system.processes import ProcessDiedError, ProcessPool
from hushfind.wire.documents import Document

CONVERSION_SECONDS = 600
CONVERSION_BYTES = 2_000_000_000
MAX_ERROR_PAGE_LENGTH = 500  # A longer `404.html` below the top may be an article on that status.

PAGE = re.compile(r"\.x?html?$", re.IGNORECASE)
DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub)$", re.IGNORECASE)
_INDEX_FILE = re.compile(r"(?<![^/])index\.html$")
_ERROR_PAGE = re.compile(r"(.*/)?(?:40[34]|50[0x])(?:\.html?|/)")
# A generator's own lists of words and its search page, each known by its name and its markup.
_GENERATED = re.compile(r"(?:.*/)?(?:genindex(?:-.*)?|\w+-modindex|search)(?:\.html|/)")
_GENERATED_MARKUP = re.compile(
    rb'genindex-jumpbox|genindextable|modindextable|<h1 id="index">|searchtools\.js'
    rb'|<h1 id="search">Search Results'
)


class Page(NamedTuple):
    """A page or document as it was read. Without a `document`, `reason` says why it is left out."""

    url: str
    path: str  # From the site's root, escaped as in a URL.
    document: Document | None = None
    reason: str = ""
    links: dict[str, list[str]] = {}  # With their texts.
    redirect: str | None = None
    canonical: str | None = None


@dataclass
class PageReader:
    """Reads the pages whose addresses begin with `root`."""

    pool: ProcessPool
    root: str
    excluded: list[str]
    used_patterns: set[str] = field(default_factory=set)

    def left_out(self, url: str, reason: str) -> Page:
        """Return a page that has no document."""
        return Page(url, _INDEX_FILE.sub("", url.removeprefix(self.root)), reason=reason)

    def is_excluded(self, url: str) -> bool:
        """Say whether a pattern names this page, or a folder above it."""
        paths = {unquote(url.removeprefix(self.root)), unquote(self.left_out(url, "").path)}
        matching = {
            pattern
            for pattern in self.excluded
            for path in paths
            for ending in ("", "/*")
            if fnmatchcase(path, pattern.removeprefix("./").strip("/") + ending)
        }
        self.used_patterns |= matching
        return bool(matching)

    async def read(self, source: SourceFile, directives: list[str]) -> Page:
        """Convert a file. One that cannot be read costs only itself."""
        page = self.left_out(source.url, "")
        try:
            return await self.pool.run(
                *(_converted, page, source, directives),
                timeout_seconds=CONVERSION_SECONDS,
                memory_bytes=CONVERSION_BYTES,
            )
        except FetchError as error:
            return page._replace(reason=error.failure.detail)
        except OSError as error:  # A timeout is one too.
            return page._replace(reason=f"It cannot be read: {error.strerror or 'too slow'}.")
        except (MemoryError, ProcessDiedError):
            return page._replace(reason="Its converter crashed or ran out of memory.")


def _converted(page: Page, source: SourceFile, directives: list[str]) -> Page:
    if _GENERATED.fullmatch(page.path) and _GENERATED_MARKUP.search(source.content):
        return page._replace(reason="It is the generator's own index or search page.")
    conversion = convert(replace(source, is_tracked=False))
    rules, document = rules_for_us(directives + conversion.directives), conversion.document
    if "nofollow" not in rules:
        page = page._replace(links={u: conversion.anchors.get(u, []) for u in conversion.links})
    if not document:
        return page._replace(reason="It redirects.", redirect=conversion.redirect)
    if "noindex" in rules:
        return page._replace(reason="It is marked noindex.")
    error = _ERROR_PAGE.fullmatch(page.path)
    if error and (not error[1] or len(document.text) <= MAX_ERROR_PAGE_LENGTH):
        return page._replace(reason="It is an error page.")
    if not document.text and (document.type == "html" or conversion.ocr_pages):
        return page._replace(reason="It has no text, unless scripts or scans hold it.")
    document = document.model_copy(update={"links": []})  # They serve only a history.
    return page._replace(document=document, canonical=conversion.canonical)
