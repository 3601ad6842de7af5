"""A card: one passage with all that is needed to show it as a result."""

import re
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote

from deflate import DeflateError, deflate_compress, deflate_decompress
from pydantic import TypeAdapter
from pydantic_core import to_json

from hushfind.errors import DamagedError
from hushfind.structure.numbers import SECTION
from hushfind.urls import is_folder_url

MAX_INFLATED_BYTES = 120_000
MAX_BUNDLE_BYTES = 600_000  # The same, for the cards that a snapshot compresses together.

_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,5}$")
_FILE_EXTENSION = re.compile(r"(?ai)\.(?!(?:[sx]?html?|php|aspx?|jsp|cfm)$)[a-z0-9]+$")

# Where sections open and close, as `card_sections.py` reads it: the lines since the last boundary,
# how many sections stay open, and the kind, label, heading and anchor of the one that opens.
# A number in place of a text counts lines down from there: the heading is that line, and the label
# its first word. That halves what sections add to a bundle.
Boundary = tuple[int, int, int, str | int, str | int, str]
Listed = tuple[int, int, int, str, str, str]  # The same in an outline, where steps are passages.


class Card(NamedTuple):
    """Its text has single spaces and line feeds between words, and no other white space."""

    url: str
    title: str
    description: str
    author: str
    text: str
    tail: str  # The next 32 words, so that a phrase across the cut can be checked.
    headings: list[tuple[int, str]]  # Line in `text`, and anchor or "".
    boundaries: list[Boundary] = []
    outline: list[Listed] = []  # A part of a long document's.
    # Each one's tag, start and length, as `results/definitions.py` reads them.
    definitions: list[tuple[int, int, int]] = []
    # From here round to `author`, a document's cards are alike, which a bundle makes use of.
    unlisted: int = 0  # How many sections the outline has no room for.
    seen: date | None = None  # When this version was first stored, in UTC.
    preview: bool = False  # The hub has a screenshot.
    keywords: list[str] = []
    picture: tuple[str, str] | None = None  # An image's thumbnail in base64, and its page's URL.
    via: str = ""  # Where its link leads, if not to `url`.
    like: str = ""  # What names the document after `like:`, if anything can.
    cited_as: str = SECTION  # What goes before its sections' numbers: `Article`, `§`, or nothing.

    @property
    def whole_text(self) -> str:
        """The text and its tail, which snippets and quotes are cut from."""
        return f"{self.text} {self.tail}".rstrip()

    def about(self) -> list[str]:
        """Return the texts that describe the document, apart from its title."""
        path = self.url.split("/", 3)[-1].partition("?")[0]
        # A file goes by its whole name and path, a web page by the words of its address.
        if not (is_folder_url(self.url) or _FILE_EXTENSION.search(path)):
            path = _EXTENSION.sub("", path).replace("/", " ")
        return [self.description, self.author, unquote(path)]

    def deflate(self) -> bytes:
        """Return the card as raw deflate, which browsers can open."""
        text = to_json(self)
        return bytes(deflate_compress(text, 6))

    @classmethod
    def inflate(cls, data: bytes, line: int | None = None) -> "Card":
        """Read what `deflate` wrote, or one line of a snapshot's bundle of cards."""
        try:
            most = MAX_INFLATED_BYTES if line is None else MAX_BUNDLE_BYTES
            text = deflate_decompress(data, most)
            if line is not None:
                text = text.split(b"\n", line + 1)[line]
            if len(text) > MAX_INFLATED_BYTES:
                raise ValueError("it is too long")
            card = _CARD.validate_json(text)
            last_line = card.text.count("\n") if card.headings else 0
            if not all(0 <= line <= last_line for line, _ in card.headings):
                raise ValueError("a heading is outside the text")
        except (DeflateError, ValueError, IndexError):
            raise DamagedError(
                "A card is damaged. Try again, and tell the operator if it lasts."
            ) from None
        return card


_CARD = TypeAdapter(Card)
