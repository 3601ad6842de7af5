"""Documents: text with its structure and metadata."""

from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from hushfind.wire import Model, Request

MAX_URL_LENGTH = 4096
MAX_TEXT_LENGTH = 50_000_000
MAX_LABEL_LENGTH = 2000
MAX_PUSHED_DOCUMENTS = 1000
MAX_THUMBNAIL_LENGTH = 1400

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


class Table(Request):
    """Lines that are the rows of a table. Tabs part their cells, and empty cells are kept."""

    first: Line
    end: Line
    """The line after the last."""
    header_rows: int = Field(default=1, ge=0)
    """How many of its first rows head the columns."""


class ItemList(Request):
    """Lines that are a list. A list within an item has an entry of its own."""

    items: list[Line]
    """The line that each item starts at."""
    end: Line
    """The line after the last."""
    ordered: bool = False
    markers: list[Label] = []
    """Each item's number as a reader sees it, such as `3.`, where the text does not hold it."""


class Struck(Request):
    """Characters of a line that are struck through."""

    line: Line
    start: int = Field(ge=0)
    end: int = Field(ge=0)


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
    clutter: list[Clutter] = []
    ignored: list[Line] = []
    """The lines that one of its site's ignore selectors matches."""
    structured: bool = False
    """A converter looked for all of these, so one that is empty means that there is none."""
    description: Label | None = None
    author: Label | None = None
    language: str | None = Field(default=None, max_length=35)
    """A language tag such as `en` or `fr-CA`. It picks the stemmer; English is the default."""
    published: date | None = None
    category: str | None = Field(default=None, max_length=500)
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

    document: Document


class DocumentList(Model):
    """Documents in the order that they were first stored."""

    documents: list[DocumentEntry]
    next: int | None
    """Pass as `after` for the following page. Null on the last."""
