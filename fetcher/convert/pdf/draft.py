"""A document that is still in separate pages, so that OCR can fill in those that are pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from hushfind.analysis.terms import LINE_END_HYPHEN
from hushfind.fetcher.convert.conversion import Conversion, SourceFile, join_lines
from hushfind.fetcher.convert.pdf.coverage import Box
from hushfind.fetcher.convert.pdf.garbling import is_garbled, seems_false
from hushfind.fetcher.convert.pdf.layer import PrintedLine
from hushfind.fetcher.convert.pdf.margins import is_stamp
from hushfind.fetcher.convert.pdf.pagination import Pagination, paginate
from hushfind.fetcher.convert.pdf.paragraphs import letters, paragraphs
from hushfind.fetcher.convert.pdf.sheet import Sheet
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH, choose_title
from hushfind.fetcher.failures import FetchError
from hushfind.language import SAMPLE_LENGTH, guess_language
from hushfind.structure.plain import bullet_lists
from hushfind.wire.documents import MARGIN_SIGN, Clutter, Document, Heading
from hushfind.wire.work import Failure

MAX_PAGES = 20_000
LANGUAGE_SAMPLES = 4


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
    pages: list[Sheet] = field(default_factory=list)
    unread: set[int] = field(default_factory=set)
    """The pages that need OCR."""
    suspect: set[int] = field(default_factory=set)
    """Those among them whose text layer seems false."""
    figures: dict[int, list[Box]] = field(default_factory=dict)
    """For those of which only some parts need it, the parts."""
    outline: dict[int, list[Bookmark]] = field(default_factory=dict)
    """The bookmarks that lead to each page."""
    has_attachments: bool = False
    pinned: list[int] = field(default_factory=list)
    """The pages that have a file pinned to them."""
    title: str | None = None
    headline: str | None = None
    author: str | None = None
    language: str | None = None
    published: date | None = None
    screenshot: bytes | None = None
    note: Failure | None = None
    ocr: bool = False

    def fill(self, index: int, read: list[PrintedLine], height: float, is_sure: bool) -> None:
        """Give a page the lines that OCR has read."""
        if index in self.suspect and not self._drop_false_layer(index, read, is_sure):
            return
        self.pages[index].add_scan(read, height)
        self.ocr = True
        if index == 0:
            opening = paragraphs("\n".join(line.text for line in read if not is_stamp(line.text)))
            self.headline = next(filter(_is_headline, opening[:3]), None)

    def add_figure(self, index: int, read: list[str]) -> None:
        self.pages[index].additions += read
        self.ocr |= bool(read)

    def finish(self, source: SourceFile) -> Conversion:
        titles = {page: [each.title for each in marks] for page, marks in self.outline.items()}
        whole = paginate(self.pages, titles)
        text = join_lines(whole.lines)
        headline = self.headline and self.headline.replace(LINE_END_HYPHEN, "-")
        document = Document(
            title=choose_title(self.title, source, headline),
            text=text,
            headings=list(self._headings(whole)),
            pages=whole.pages,
            lists=bullet_lists(whole.lines),
            struck=whole.struck,
            links=whole.links,
            notes=whole.notes,
            clutter=[Clutter(lines=whole.unsearched, navigation=True)] * bool(whole.unsearched),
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

    def _drop_false_layer(self, index: int, read: list[PrintedLine], is_sure: bool) -> bool:
        """Empty a page, unless OCR bears its text layer out. Keep what OCR may have missed."""
        old, words = self.pages[index], {word for line in read for word in line.text.split()}
        missed, unseen = list[str](), list[str]()
        for line in [] if is_garbled(old.text) else old.lines:
            own = line.text.split()
            if (seen := sum(word in words for word in own)) < len(own):
                (missed if 2 * seen > len(own) else unseen).append(line.text)
        if old.lines and not (is_garbled(old.text) or seems_false("\n".join(unseen))):
            return False
        kept, false = (missed, unseen) if is_sure else (missed + unseen, [])
        self.pages[index] = Sheet(
            links=[(-1, link) for _, link in old.links],
            additions=old.additions + paragraphs("\n".join(kept)),
            unsearched=paragraphs("\n".join(false)),
        )
        return True

    def _headings(self, whole: Pagination) -> Iterator[Heading]:
        for index, (start, end) in enumerate(pairwise([*whole.pages, len(whole.lines)])):
            levels: dict[str, list[int]] = {}
            for bookmark in self.outline.get(index, []):
                levels.setdefault(letters(bookmark.title), []).append(bookmark.level)
            levels.pop("", None)
            for line, text in enumerate(whole.lines[start:end] if levels else [], start):
                is_title = len(text) <= MAX_TITLE_LENGTH and not text.startswith(MARGIN_SIGN)
                if is_title and (waiting := levels.get(letters(text))):
                    yield Heading(line=line, level=waiting.pop(0))

    def _language(self, text: str) -> str | None:
        """Trust the text over the label, which is often just the author's default setting."""
        length = SAMPLE_LENGTH // LANGUAGE_SAMPLES
        starts = range(0, len(text), max(length, len(text) // LANGUAGE_SAMPLES))
        guess = guess_language(" ".join(text[start : start + length] for start in starts))
        agreed = self.language and guess in (None, self.language.partition("-")[0].lower())
        return self.language if agreed else guess


def _is_headline(line: str) -> bool:
    return len(line) <= MAX_TITLE_LENGTH and len(letters(line)) > max(3, len(line) * 0.6)
