"""A document that is still in separate pages, so that OCR can fill in those that are pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate, chain
from typing import NamedTuple, TypeVar

from hushfind.analysis.terms import LINE_END_HYPHEN
from hushfind.fetcher.convert.conversion import Conversion, SourceFile, join_lines
from hushfind.fetcher.convert.pdf.language import SAMPLE_LENGTH, guess_language
from hushfind.fetcher.convert.pdf.paragraphs import letters
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH, choose_title
from hushfind.fetcher.failures import FetchError
from hushfind.structure.plain import bullet_lists
from hushfind.wire.documents import Document, Heading, Link, Struck
from hushfind.wire.work import Failure

MAX_PAGES = 20_000
LANGUAGE_SAMPLES = 4

_Mark = TypeVar("_Mark", Link, Struck)


class Bookmark(NamedTuple):
    title: str
    level: int


def check_page_count(count: int) -> None:
    if count > MAX_PAGES:
        raise FetchError("too-large", f"It has over {MAX_PAGES:,} pages. Split it into parts.")


@dataclass
class Draft:
    """The pages of a PDF or picture, counted from 0, and its metadata."""

    type: str
    pages: list[list[str]] = field(default_factory=list)
    """The paragraphs of each page."""
    unread: set[int] = field(default_factory=set)
    """The pages that need OCR."""
    garbled: set[int] = field(default_factory=set)
    """Those among them whose text layer is worthless."""
    outline: dict[int, list[Bookmark]] = field(default_factory=dict)
    """The bookmarks that lead to each page."""
    links: dict[int, list[Link]] = field(default_factory=dict)
    struck: dict[int, list[Struck]] = field(default_factory=dict)
    """Like the links, by page, and with lines counted from the top of the page."""
    title: str | None = None
    headline: str | None = None
    author: str | None = None
    language: str | None = None
    published: date | None = None
    screenshot: bytes | None = None
    note: Failure | None = None
    ocr: bool = False

    def fill(self, index: int, read: list[str]) -> None:
        """Give a page what OCR has read, and keep whatever of its text layer OCR missed."""
        layer = [] if index in self.garbled else self.pages[index]
        words = set(" ".join(read).split())
        struck = self.struck.pop(index, []) if layer else []
        marked = {span.line for span in struck}
        kept = [
            at
            for at, line in enumerate(layer)
            if at in marked or not words.issuperset(line.split())
        ]
        self.pages[index] = read + [layer[at] for at in kept]
        moved = {old: new for new, old in enumerate(kept, len(read))}
        self.struck[index] = [_on_line(span, moved[span.line]) for span in struck]
        links = self.links.get(index, [])
        self.links[index] = [_on_line(link, moved.get(link.line, 0)) for link in links]
        self.unread.remove(index)
        self.ocr = True
        if index == 0:
            self.headline = next(filter(_is_headline, read[:3]), None)

    def finish(self, source: SourceFile) -> Conversion:
        lines = [page or [""] for page in self.pages]  # So that no two pages start together.
        starts = [0, *accumulate(map(len, lines[:-1]))]
        every_line = list(chain.from_iterable(lines))
        text = join_lines(every_line)
        headline = self.headline and self.headline.replace(LINE_END_HYPHEN, "-")
        document = Document(
            title=choose_title(self.title, source, headline),
            text=text,
            headings=list(self._headings(starts)),
            pages=starts,
            lists=bullet_lists(every_line),
            struck=_in_document(self.struck, starts),
            links=_in_document(self.links, starts),
            structured=True,
            author=self.author,
            language=self._language(text),
            published=self.published,
            type=self.type,
            ocr=self.ocr,
        )
        return Conversion(
            document, ocr_pages=len(self.unread), screenshot=self.screenshot, note=self.note
        )

    def _headings(self, starts: list[int]) -> Iterator[Heading]:
        for index, page in enumerate(self.pages):
            levels: dict[str, list[int]] = {}
            for bookmark in self.outline.get(index, []):
                levels.setdefault(letters(bookmark.title), []).append(bookmark.level)
            levels.pop("", None)
            for line, text in enumerate(page if levels else [], starts[index]):
                if len(text) <= MAX_TITLE_LENGTH and (waiting := levels.get(letters(text))):
                    yield Heading(line=line, level=waiting.pop(0))

    def _language(self, text: str) -> str | None:
        """Trust the text over the label, which is often just the author's default setting."""
        length = SAMPLE_LENGTH // LANGUAGE_SAMPLES
        starts = range(0, len(text), max(length, len(text) // LANGUAGE_SAMPLES))
        guess = guess_language(" ".join(text[start : start + length] for start in starts))
        agreed = self.language and guess in (None, self.language.partition("-")[0].lower())
        return self.language if agreed else guess


def _on_line(mark: _Mark, line: int) -> _Mark:
    return mark.model_copy(update={"line": line})


def _in_document(marks: dict[int, list[_Mark]], starts: list[int]) -> list[_Mark]:
    """Return every page's marks in reading order, with lines counted from the first page."""
    moved = (_on_line(mark, starts[page] + mark.line) for page in marks for mark in marks[page])
    return sorted(moved, key=lambda mark: mark.line)


def _is_headline(line: str) -> bool:
    return len(line) <= MAX_TITLE_LENGTH and len(letters(line)) > max(3, len(line) * 0.6)
