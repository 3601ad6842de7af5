"""Documents: text with its structure and metadata."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticCustomError

from hushfind.wire import Model, Request

MAX_URL_LENGTH = 4096
MAX_TEXT_LENGTH = 50_000_000
MAX_LABEL_LENGTH = 2000
MAX_CATEGORY_LENGTH = 500
MAX_LANGUAGE_LENGTH = 35
MAX_PUSHED_DOCUMENTS = 1000
MAX_THUMBNAIL_LENGTH = 1400
MAX_MERGED_COLUMNS = 200
# In a document with pages, it opens a line that is a running head, a stamp or a watermark. It is
# invisible, and is in the text because cards have nothing else.
MARGIN_SIGN = "\u2063"

Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH)]
Line = Annotated[int, Field(ge=0)]  # Of `Document.text`, counted from 0.


class Heading(Request):
    """A line of the text that is a heading."""

    line: int = Field(ge=0)
    """Counted from 0, with lines ended by a line feed alone."""
    anchor: Label | None = None
    """The fragment that leads to it, without `#` and not percent-encoded."""
    level: int = Field(default=1, ge=1, le=9)
    """A heading is within the nearest one before it that has a lower level."""


class Anchor(Request):
    """The fragment that leads to a line that is no heading."""

    line: Line
    name: Label


class MergedCell(Request):
    """A cell that spans rows or columns. Its text is in the first, and the others are empty."""

    line: Line
    column: int = Field(ge=0, lt=MAX_MERGED_COLUMNS)
    rows: int = Field(default=1, ge=1)
    columns: int = Field(default=1, ge=1, le=MAX_MERGED_COLUMNS)


class Table(Request):
    """Lines that are the rows of a table. Tabs part their cells, and empty cells are kept."""

    first: Line
    end: Line
    """The line after the last."""
    header_rows: int = Field(default=1, ge=0)
    """How many of its first rows head the columns."""
    merged: list[MergedCell] = []
    """In reading order. They do not overlap."""

    def cells(self, lines: Sequence[str]) -> list[list[str]]:
        """Return each row's cells, with a merged cell's text in every place that it covers."""
        rows = [line.split("\t") for line in lines[self.first : self.end]]
        width = max(map(len, rows), default=0)
        for cell in self.merged:
            top, end = cell.line - self.first, min(cell.column + cell.columns, width)
            text = "".join(rows[top][cell.column : cell.column + 1])
            for row in rows[top : top + cell.rows]:
                row += [""] * (end - len(row))
                row[cell.column : end] = [text] * (end - cell.column)
        return rows


class ItemList(Request):
    """Lines that are a list. A list within an item has an entry of its own."""

    items: list[Line]
    """The line that each item starts at."""
    end: Line
    """The line after the last."""
    ordered: bool = False
    markers: list[Label] = []
    """Each item's number as a reader sees it, such as `3.`, where the text does not hold it."""


class Span(Request):
    """Characters of a line."""

    line: Line
    start: int = Field(ge=0)
    end: int = Field(ge=0)
    """The character after the last."""


class Struck(Span):
    """Characters of a line that are struck through."""


class Link(Request):
    """A link in a line."""

    line: Line
    text: Label
    target: str = Field(max_length=MAX_URL_LENGTH)


class Clutter(Request):
    """A part of a page that is left out of search. It is still compared."""

    lines: list[str]
    navigation: bool = False
    """Its markup says that it is a menu, header or footer, or it is nothing but links."""
    ignored: bool = False
    """One of its site's ignore selectors matches it."""
    struck: list[Struck] = []
    """Here and in `links`, a line is one of this part's own."""
    links: list[Link] = []
    """Left empty where its markup says that it is a menu, header or footer."""

    @model_validator(mode="after")
    def _check_places(self) -> Self:
        _check_spans("struck", self.struck, self.lines)
        _check_lines("links", (link.line for link in self.links), len(self.lines))
        return self


class Picture(Request):
    """What makes a document an image. Its title is the image's alt text or caption."""

    thumbnail: str = Field(pattern=r"^[A-Za-z0-9+/]+={0,2}$", max_length=MAX_THUMBNAIL_LENGTH)
    """WebP in base64, small enough to ride in a card."""
    hash: str = Field(pattern=r"^[0-9a-f]{16}$")
    """A perceptual hash: pictures that look alike differ in few of its bits."""
    page: str = Field(pattern=r"^https?://", max_length=MAX_URL_LENGTH)
    """The page that shows it."""
    width: int = Field(ge=1, le=100_000)
    height: int = Field(ge=1, le=100_000)


class Document(Request):
    """What is stored and indexed. It holds no URL or time, so equal content has one name."""

    title: Label = ""
    text: str = Field(max_length=MAX_TEXT_LENGTH)
    """One paragraph, list item or table row a line."""
    headings: list[Heading] = []
    pages: list[Annotated[int, Field(ge=0)]] = []
    """The line that each page starts at, for documents that have pages."""
    anchors: list[Anchor] = []
    tables: list[Table] = []
    lists: list[ItemList] = []
    struck: list[Struck] = []
    links: list[Link] = []
    notes: list[Line] = []
    """The lines that stand beside the text: footnotes, comments, form values and figures."""
    clutter: list[Clutter] = []
    ignored: list[Line] = []
    """The lines that one of its site's ignore selectors matches."""
    ignored_parts: list[Span] = []
    """What those selectors match of lines that hold other text too."""
    structured: bool = False
    """A converter looked for all of these, so one that is empty means that there is none."""
    description: Label | None = None
    author: Label | None = None
    language: str | None = Field(default=None, max_length=MAX_LANGUAGE_LENGTH)
    """A language tag such as `en` or `fr-CA`. It picks the stemmer; English is the default."""
    published: date | None = None
    category: str | None = Field(default=None, max_length=MAX_CATEGORY_LENGTH)
    type: str = Field(default="text", pattern=r"^[a-z0-9]{1,16}$")
    """`html`, `pdf`, `text` and so on."""
    ocr: bool = False
    """Some of the text was read from pictures, so it may hold misreadings."""
    article: bool = False
    """It is a news article or a post. With `published`, it is found under News."""
    video: bool = False
    """It embeds a video."""
    picture: Picture | None = None
    """It is an image, and is found only under Images."""
    via: str | None = Field(default=None, pattern=r"^https?://", max_length=MAX_URL_LENGTH)
    """Where links to it lead, if its own address opens only with a signature that expires."""

    @model_validator(mode="after")
    def _check_places(self) -> Self:
        count = self.text.count("\n") + 1
        _check_lines("anchors", (anchor.line for anchor in self.anchors), count)
        _check_lines("links", (link.line for link in self.links), count)
        _check_lines("notes", self.notes, count)
        _check_lines("ignored", self.ignored, count)
        _check_tables(self.tables, count)
        _check_lists(self.lists, count)
        if self.struck or self.ignored_parts:
            lines = self.text.split("\n")
            _check_spans("struck", self.struck, lines)
            _check_spans("ignored_parts", self.ignored_parts, lines)
        return self


def _require(holds: bool, field: str, advice: str) -> None:
    if not holds:
        context = {"field": field, "advice": advice}
        raise PydanticCustomError("misplaced", "In `{field}`, {advice}", context)


def _check_lines(field: str, numbers: Iterable[int], count: int) -> None:
    advice = f"a line is past the end of the text. Its lines count from 0 to {count - 1:,}"
    _require(max(numbers, default=-1) < count, field, advice)


def _check_spans(field: str, spans: Sequence[Span], lines: Sequence[str]) -> None:
    _check_lines(field, (span.line for span in spans), len(lines))
    fit = all(span.start <= span.end <= len(lines[span.line]) for span in spans)
    _require(fit, field, "`start` and `end` must be in order and within their line")


def _check_tables(tables: list[Table], count: int) -> None:
    _check_lines("tables", (table.end - 1 for table in tables), count)
    edges = [edge for table in tables for edge in (table.first, table.end)]
    advice = "each must end after it starts and before the next one starts"
    _require(edges == sorted(edges), "tables", advice)
    for table in tables:
        free: dict[int, int] = {}  # For each column, the first line that no merged cell covers.
        for cell in table.merged:
            columns = range(cell.column, cell.column + cell.columns)
            fits = cell.line + cell.rows <= table.end and all(
                free.get(column, table.first) <= cell.line for column in columns
            )
            _require(fits, "tables", "merged cells must be in order, apart and within their table")
            free.update(dict.fromkeys(columns, cell.line + cell.rows))


def _check_lists(lists: list[ItemList], count: int) -> None:
    _check_lines("lists", (each.end - 1 for each in lists), count)
    for each in lists:
        rises = all(line < later for line, later in pairwise([*each.items, each.end]))
        _require(rises and bool(each.items), "lists", "give `items` in order, and all before `end`")
        advice = "give a marker for each item or for none"
        _require(len(each.markers) in (0, len(each.items)), "lists", advice)


class PushedDocument(Document):
    """A document that a program supplies. Its URL is never fetched."""

    url: str = Field(pattern=r"^https?://", max_length=MAX_URL_LENGTH)


class Push(Request):
    """Documents to store, all or none. One whose URL is known replaces what was there."""

    documents: list[PushedDocument] = Field(max_length=MAX_PUSHED_DOCUMENTS)


class PushResult(Model):
    """What a push did. The documents are on disk, and searchable a moment later."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0
    purged: int = 0
    """Left out, because their URLs were purged."""

    def __add__(self, other: "PushResult") -> "PushResult":
        return PushResult(**{name: count + getattr(other, name) for name, count in self})


class DocumentQuery(Request):
    """Names a document."""

    url: str = Field(pattern=r"^(https?|folder)://", max_length=MAX_URL_LENGTH)


class DocumentEntry(Model):
    """A stored document, without its text."""

    url: str
    site: int
    content: str
    """The SHA-256 that names it on disk."""
    seen: datetime
    """When this content was first stored."""


class StoredDocument(DocumentEntry):
    """A stored document."""

    container: str | None = None
    """The URL of the file that holds it, if it is an attachment or the like."""
    document: Document


class DocumentList(Model):
    """Documents in the order that they were first stored."""

    documents: list[DocumentEntry]
    next: int | None
    """Pass as `after` for the following page. Null on the last."""
