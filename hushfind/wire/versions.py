"""Two versions of a document, compared."""

from datetime import datetime
from typing import Literal

from hushfind.wire import Model
from hushfind.wire.changes import EditKind, Place

PieceKind = Literal["same", "removed", "added", "folded"]


class Piece(Model):
    """A stretch of a diff. Lines are ended by line feeds."""

    kind: PieceKind
    text: str
    """For `folded`, nothing."""
    lines: int = 0
    """For `folded`, how many unchanged lines are left out."""
    section: str | None = None
    """The section that it starts in. For `folded`, that of the line after it."""
    minor: str | None = None
    """Why what was removed or added is not news, or null if it is."""
    change: EditKind = "text"
    """Struck words are removed and added again. A link's target follows its line, in `<>`."""
    table: bool = False
    """It is part of a table, whose cells are parted by tabs."""


class ChangedSection(Place):
    """A section in which two versions differ."""

    piece: int
    """The index of its first piece that is removed or added."""
    minor: str | None = None
    """Why none of its differences is news, or null if one is."""


class DatedVersion(Model):
    """One side of a diff."""

    id: int
    removed: bool
    first_seen: datetime
    last_seen: datetime


class Diff(Model):
    """Two versions compared word by word."""

    url: str
    title: str
    pieces: list[Piece]
    old: DatedVersion | None = None
    """Null for the empty document."""
    new: DatedVersion | None = None
    sections: list[ChangedSection] = []
