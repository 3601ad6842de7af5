"""A card: one passage with all that is needed to show it as a result."""

import json
import re
import zlib
from typing import NamedTuple
from urllib.parse import unquote

from deflate import deflate_compress

# Passages are cut so that a deflated card fits a table page of this size.
CARD_BYTES = 1536


class Card(NamedTuple):
    """Its text has single spaces and line feeds between words, and no other white space."""

    url: str
    title: str
    description: str
    author: str
    text: str
    tail: str  # The next 32 words, so that a phrase across the cut can be checked.
    headings: list[tuple[int, str]]  # Line in `text`, and anchor or "".
    section: tuple[str, str]  # Text and anchor of the heading in force where the passage starts.

    def about(self) -> list[str]:
        """Return the texts that describe the document, apart from its title."""
        path = re.sub(r"\.[A-Za-z0-9]{1,5}$", "", self.url.split("/", 3)[-1].partition("?")[0])
        return [self.description, self.author, unquote(path).replace("/", " ")]

    def deflate(self) -> bytes:
        """Return the card as raw deflate, which browsers can open."""
        text = json.dumps(self, ensure_ascii=False, separators=(",", ":"))
        return bytes(deflate_compress(text.encode(), 6))

    @classmethod
    def inflate(cls, data: bytes) -> "Card":
        """Read what `deflate` wrote."""
        return cls(*json.loads(zlib.decompress(data, wbits=-15)))
