"""What every converter is given, and what it gives back."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from io import BytesIO
from pathlib import Path
from typing import IO, BinaryIO

from hushfind.fetcher.convert.allowance import Allowance
from hushfind.fetcher.convert.decoding import decode
from hushfind.fetcher.failures import FetchError
from hushfind.wire.documents import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, Document
from hushfind.wire.work import Failure, Showing

MAX_HEADING_LENGTH = 500  # A longer one is a paragraph that is styled as a heading.
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8}){0,3}(?![A-Za-z])")


@dataclass(frozen=True)
class SourceFile:
    """A downloaded or local file. A large one stays on disk."""

    url: str
    content_type: str
    data: bytes | Path
    link_text: str | None = None
    """The text of a link that led to it."""
    languages: tuple[str, ...] = ()
    """Its site's languages, as tags such as `fr`, if the operator named any."""
    ignore_selectors: tuple[str, ...] = ()
    """CSS selectors for the parts of its site's pages whose changes are minor."""
    file_name: str | None = None
    """The name that its server gave it to be saved under."""
    allowance: Allowance | None = None
    """For a file within another, what is left to unpack."""
    is_tracked: bool = True
    """If not, a web page is read without what serves only its history and its rendering."""

    @property
    def content(self) -> bytes:
        """All of it, in memory."""
        return self.data if isinstance(self.data, bytes) else self.data.read_bytes()

    @property
    def size(self) -> int:
        return len(self.data) if isinstance(self.data, bytes) else self.data.stat().st_size

    def head(self, size: int) -> bytes:
        """Return the first bytes."""
        with self.open() as file:
            return file.read(size)

    def open(self) -> BinaryIO:
        """Return it as a file to read."""
        return BytesIO(self.data) if isinstance(self.data, bytes) else self.data.open("rb")

    def decode(self) -> str:
        """Return the content as text, in the encoding that a browser would choose."""
        return decode(self.content, self.content_type, self.url)


@dataclass(frozen=True)
class InnerFile:
    """A file within another, such as an attachment."""

    name: str
    open: Callable[[], IO[bytes]]
    """It works until the next file is asked for, and may raise a `FetchError`."""
    content_type: str = ""
    stated_size: int = 0

    @classmethod
    def of(cls, name: str, content: bytes, content_type: str = "") -> "InnerFile":
        return cls(name, lambda: BytesIO(content), content_type)


@dataclass(frozen=True)
class Template:
    """A kind of web page that has scripts or a pager, with the signs that it needs a browser."""

    name: str
    is_unfilled: bool
    has_pager: bool


@dataclass(frozen=True)
class Conversion:
    """What a file holds: a document, or else a redirect."""

    document: Document | None = None
    redirect: str | None = None
    canonical: str | None = None
    links: list[str] = field(default_factory=list)
    nofollow: list[str] = field(default_factory=list)
    """The links that are marked so."""
    embedded: list[str] = field(default_factory=list)
    """Those of `links` that it shows as parts of itself."""
    feeds: list[str] = field(default_factory=list)
    directives: list[str] = field(default_factory=list)
    """What it asks of crawlers, in the syntax of `X-Robots-Tag`."""
    link_texts: dict[str, str] = field(default_factory=dict)
    """The text of each link to a file, which may need it as a title."""
    anchors: dict[str, list[str]] = field(default_factory=dict)
    """For each link, the texts that say something of where it leads."""
    images: list[Showing] = field(default_factory=list)
    ocr_pages: int = 0
    """How many pages are pictures of text that has not been read yet."""
    needs_browser: bool = False
    """Its content is missing until its scripts have run."""
    template: Template | None = None
    screenshot: bytes | None = None
    note: Failure | None = None
    """What the operator should know although there is a document."""
    inner: Iterable[InnerFile] = ()


def label(text: str | None) -> str | None:
    """Return the text as one line that fits a title or the like, or None if it is blank."""
    return " ".join((text or "").split())[:MAX_LABEL_LENGTH] or None


def language_tag(text: str | None) -> str | None:
    """Return the tag, such as `fr-CA`, that the text begins with."""
    return tag[0] if (tag := LANGUAGE_TAG.match(text or "")) else None


def iso_day(timestamp: str) -> date | None:
    """Return the day of an ISO 8601 date or time, or None if it is neither."""
    try:
        return date.fromisoformat(timestamp[:10])
    except ValueError:
        return None


def join_lines(lines: list[str]) -> str:
    """Return the text of a document, which is refused rather than cut if it is too long."""
    text = "\n".join(lines)
    check_length(len(text))
    return text


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_LENGTH:
        detail = f"It has over {MAX_TEXT_LENGTH:,} characters of text. Import it in parts."
        raise FetchError("too-large", detail)
