"""A document that is still in separate pages, so that OCR can fill in those that are pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate, chain

from hushfind.analysis.terms import LINE_END_HYPHEN, fold
from hushfind.fetcher.convert.conversion import Conversion, SourceFile, join_lines
from hushfind.fetcher.convert.pdf.language import SAMPLE_LENGTH, guess_language
from hushfind.fetcher.convert.titles import MAX_TITLE_LENGTH, choose_title
from hushfind.fetcher.failures import FetchError
from hushfind.wire.documents import Document, Heading
from hushfind.wire.work import Failure

MAX_PAGES = 20_000
LANGUAGE_SAMPLES = 4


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
    outline: dict[int, list[str]] = field(default_factory=dict)
    """The titles of the bookmarks that lead to each page."""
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
        self.pages[index] = read + [line for line in layer if not words.issuperset(line.split())]
        self.unread.remove(index)
        self.ocr = True
        if index == 0:
            self.headline = next(filter(_is_headline, read[:3]), None)

    def finish(self, source: SourceFile) -> Conversion:
        lines = [page or [""] for page in self.pages]  # So that no two pages start together.
        starts = [0, *accumulate(map(len, lines[:-1]))]
        text = join_lines(list(chain.from_iterable(lines)))
        headline = self.headline and self.headline.replace(LINE_END_HYPHEN, "-")
        document = Document(
            title=choose_title(self.title, source, headline),
            text=text,
            headings=list(self._headings(starts)),
            pages=starts,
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
            titles = {_letters(title) for title in self.outline.get(index, [])} - {""}
            for line, text in enumerate(page if titles else [], starts[index]):
                if len(text) <= MAX_TITLE_LENGTH and (letters := _letters(text)) in titles:
                    titles.remove(letters)
                    yield Heading(line=line)

    def _language(self, text: str) -> str | None:
        """Trust the text over the label, which is often just the author's default setting."""
        length = SAMPLE_LENGTH // LANGUAGE_SAMPLES
        starts = range(0, len(text), max(length, len(text) // LANGUAGE_SAMPLES))
        guess = guess_language(" ".join(text[start : start + length] for start in starts))
        agreed = self.language and guess in (None, self.language.partition("-")[0].lower())
        return self.language if agreed else guess


def _letters(text: str) -> str:
    """Return what a heading and its bookmark share, though only one may be numbered."""
    return "".join(filter(str.isalpha, fold(text)))


def _is_headline(line: str) -> bool:
    return len(line) <= MAX_TITLE_LENGTH and len(_letters(line)) > max(3, len(line) * 0.6)
