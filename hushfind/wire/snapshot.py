"""A snapshot's manifest. Its limits are the client's own: a manifest past them is refused."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from hushfind.wire import Model

MAX_FILE_BYTES = 1_000_000_000

Name = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class File(Model):
    """Downloaded whole from `snapshot/files/{name}`."""

    name: Name
    """Its SHA-256."""
    bytes: int = Field(ge=0, le=MAX_FILE_BYTES)


class BlindTable(Model):
    """Read a page at a time, through `snapshot/tables/{name}/reads`."""

    name: Name
    pages: int = Field(ge=2048, le=1 << 20, multiple_of=2048)
    page_bytes: int = Field(ge=2, le=16_384)
    hint: File


class Segment(Model):
    """Documents with all that is needed to search them. docs/snapshots.md gives the layouts."""

    catalogue: File
    families: File
    postings: File
    masks: File
    cards: File | BlindTable

    def files(self) -> list[File]:
        """Return what a client downloads, in the order that it does."""
        cards = self.cards if isinstance(self.cards, File) else self.cards.hint
        return [self.catalogue, self.families, self.postings, cards, self.masks]


class Manifest(Model):
    """The index at one moment, the same for every visitor."""

    format: Literal[1]
    published: datetime
    documents: int = Field(ge=0)
    incomplete: bool
    """It was cut while the index was being rebuilt."""
    segments: list[Segment] = Field(min_length=1, max_length=1)
