"""A snapshot's manifest. Its limits are the client's own: a manifest past them is refused."""

from datetime import datetime
from typing import Annotated, Final, Literal, Self

from pydantic import Field, model_validator

from hushfind.wire import Model, Request

FORMAT: Final = 2
MAX_FILE_BYTES = 1_000_000_000
MAX_PAGES = 1 << 18
MAX_PAGE_BYTES = 98_304
PAGE_STEP_BYTES = 2048  # An answer is made of whole polynomials.
MAX_VOCABULARY_BYTES = 490_000  # So that those of two segments stay under 1 MB.
HINT_BYTES_PER_PAGE_BYTE = 5
READS_PER_ROUND = 12

Name = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class File(Model):
    """Downloaded whole from `snapshot/files/{name}`."""

    name: Name
    """Its SHA-256."""
    bytes: int = Field(ge=0, le=MAX_FILE_BYTES)


class BlindTable(Model):
    """Read a page at a time, through `snapshot/tables/{name}/reads`."""

    name: Name
    pages: int = Field(ge=1, le=MAX_PAGES)
    page_bytes: int = Field(gt=0, le=MAX_PAGE_BYTES, multiple_of=PAGE_STEP_BYTES)
    hint: File


class Segment(Model):
    """Documents with all that is needed to search them. docs/snapshots.md gives the layouts."""

    catalogue: File
    removed: File | None = None
    """Those of its documents that have been removed or replaced since it was cut."""
    vocabulary: File
    """Its words and key phrases, for spelling and completion."""
    postings: File | BlindTable
    directory: File | None = None
    """With postings that are a table."""
    cards: File | BlindTable

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        parts = (self.directory, *self.tables())
        if sum(map(bool, parts)) not in (0, 3):
            raise ValueError("a segment is all files, or two tables with a directory")
        if self.vocabulary.bytes > MAX_VOCABULARY_BYTES:
            raise ValueError(f"a vocabulary has at most {MAX_VOCABULARY_BYTES:,} bytes")
        return self

    def tables(self) -> list[BlindTable]:
        """Return what is read blindly."""
        return [each for each in (self.postings, self.cards) if isinstance(each, BlindTable)]

    def files(self) -> list[File]:
        """Return what a client downloads."""
        parts = (each.hint if isinstance(each, BlindTable) else each for _, each in self)
        return list(filter(None, parts))


class ManifestQuery(Request):
    """Which manifest a client can read."""

    format: int = FORMAT
    """The hub refuses any but its own, and says which side to upgrade."""


class Manifest(Model):
    """The index at one moment, the same for every visitor."""

    format: Literal[2]
    published: datetime
    documents: int = Field(ge=0)
    incomplete: bool
    """It was cut while the index was being rebuilt."""
    segments: list[Segment] = Field(min_length=1, max_length=2)
    """A base, and perhaps a small one with the documents that have come since."""
