"""Divides a document into sections."""

from typing import NamedTuple

from hushfind.wire.documents import Document


class Section(NamedTuple):
    """The lines from `first` up to `end`, those of the sections within it among them."""

    first: int
    end: int
    parent: int | None  # Its place in the list of sections.
    label: str | None  # Its whole number as a reader cites it: `9.6`, `9.6(1)`, `Schedule 2`.
    heading: str | None
    anchor: str | None
    is_cited: bool  # It is what a reader calls a section: not a part, and not a subsection.


def sections(document: Document) -> list[Section]:
    """Return the sections in the order of their first lines, each before those within it."""
    lines, found = document.text.split("\n"), list[Section]()
    enclosing: list[tuple[int, int]] = []  # Levels and places.
    for heading in sorted(document.headings, key=lambda each: each.line):
        if heading.line >= len(lines):
            break
        while enclosing and enclosing[-1][0] >= heading.level:
            place = enclosing.pop()[1]
            found[place] = found[place]._replace(end=heading.line)
        parent = enclosing[-1][1] if enclosing else None
        enclosing.append((heading.level, len(found)))
        named = (None, lines[heading.line], heading.anchor)
        found.append(Section(heading.line, len(lines), parent, *named, is_cited=True))
    return found
