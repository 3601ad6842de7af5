"""A tree's text as lines, headings and tables.

An element is inline where it stands among text. A provision's number goes on the line of its
heading, or else in front of its first words, as in print.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

from hushfind.fetcher.convert.outline import Outline, words
from hushfind.fetcher.convert.xml import vocabulary as known
from hushfind.fetcher.convert.xml.tree import name_of, plain_name

MAX_LEVEL = 9
MAX_NUMBER_LENGTH = 40
SECTION_LEVEL = 6  # Some schemas put the headings of parts beside their sections, not around them.

Element: TypeAlias = etree._Element

_NOT_INLINE = known.BLOCKS | known.NUMBERS | known.HEADINGS
_BARE_NUMBER = re.compile(r"(?:\d[\w.]*|[IVXLC]+|[A-Za-z])\.?")
_ESCAPED_HTML = re.compile(r"</?(?:p|br|div|span|a|b|i|em|strong|[uo]l|li|h\d)(?:\s[^<>]*|/)?>")


def read_blocks(root: Element) -> Outline:
    reader = _Reader(root)
    reader.block(root, 0)
    reader.end_number()
    return reader.outline


def flat_text(element: Element) -> str:
    """Return an element's words on one line, without its footnotes."""
    return _joined(list(_pieces(element, [])))


class _Reader:
    def __init__(self, root: Element) -> None:
        self.outline = Outline()
        self._number = ""  # It waits for the words that it goes in front of.
        self._reads_attributes = name_of(root) not in known.PROSE_ROOTS
        self._taken: set[Element] = set()
        self._inline = (
            known.STYLES
            | {name_of(child) for each in root.iter() if _has_text(each) for child in each}
            - _NOT_INLINE
        )

    def block(self, element: Element, depth: int) -> None:
        """Read an element that starts a line, within so many that have headings."""
        name = name_of(element)
        if name in known.NOT_TEXT or element in self._taken:
            return
        if name in known.TABLES and (rows := _rows(element)):
            self._table(element, rows, depth)
        elif _has_text(element) or (len(element) and self._holds_only_inline(element)):
            self._paragraph(element, depth + self._open(element, depth))
        else:
            depth += self._open(element, depth)
            for child in element:
                self.block(child, depth)

    def end_number(self) -> None:
        self._add("")

    def _holds_only_inline(self, element: Element) -> bool:
        names = set(map(name_of, element))
        is_paragraph = name_of(element) in ("p", "para", "text")
        return names <= self._inline or (is_paragraph and not names & _NOT_INLINE)

    def _open(self, element: Element, depth: int) -> bool:
        """Add an element's number, heading and attributes. Say whether that made a heading."""
        name, notes = name_of(element), list[Element]()
        opening = [each for each in _opening(element) if each not in self._taken]
        attributes = _attributes(element)
        number = self._take(opening, known.NUMBERS, attributes, notes)
        if not number and name in known.SECTIONS and element.get("id", "").isdecimal():
            number = element.get("id")
        heading = self._take(opening, known.HEADINGS, attributes, notes)
        if _BARE_NUMBER.fullmatch(number):
            if name in known.SUBSECTIONS and "." not in number:
                number = f"({number})"
            elif name in known.CITED_BY_NAME:
                number = f"{name.capitalize()} {number}"
        is_section = bool(number) and name in known.SECTIONS
        is_item = number.startswith("(") or len(number) > MAX_NUMBER_LENGTH
        if is_heading := not is_item and bool(heading or is_section or name in known.CITED_BY_NAME):
            self.end_number()
            level = max(depth + 1, SECTION_LEVEL * is_section)
            if (stated := element.get("level", "")) in tuple("12345"):
                level = int(stated)
            self.outline.add(f"{number} {heading}", min(level, MAX_LEVEL))
        elif name_of(next(iter(opening), element)) == "marginalnote":
            self._add(heading)
            self._number = number
        else:
            self._number += f" {number}"
            if heading:
                self._add(heading)
        if self._reads_attributes:
            self.outline.add("; ".join(f"{key}: {value}" for key, value in attributes.items()))
        for note in notes:
            self.outline.add(flat_text(note))
        return is_heading

    def _take(
        self,
        opening: list[Element],
        names: frozenset[str],
        attributes: dict[str, str],
        notes: list[Element],
    ) -> str:
        """Return the text of the first element or attribute of these names, which is used up."""
        if (found := next((each for each in opening if name_of(each) in names), None)) is not None:
            self._taken.add(found)
            return _joined(list(_pieces(found, notes)))
        return attributes.pop(next((key for key in attributes if plain_name(key) in names), ""), "")

    def _paragraph(self, element: Element, depth: int) -> None:
        pieces: list[str | None] = [element.text or ""]
        notes: list[Element] = []
        for child in element:
            if name_of(child) in known.BLOCKS:
                self._add_words(pieces)
                self.block(child, depth)
            elif child not in self._taken:
                pieces += _inline_pieces(child, notes)
            pieces.append(child.tail or "")
        self._add_words(pieces)
        for note in notes:
            self._add(flat_text(note))

    def _table(self, table: Element, rows: list[Element], depth: int) -> None:
        self._taken.update(rows)
        for child in table:  # Whatever is not a row, such as a caption.
            self.block(child, depth)
        self.end_number()
        self.outline.add_table([_joined(list(_pieces(cell, None))) for cell in row] for row in rows)

    def _add_words(self, pieces: list[str | None]) -> None:
        if text := _joined(pieces):
            self._add(text)
        pieces.clear()

    def _add(self, text: str) -> None:
        self.outline.add(f"{self._number} {text}")
        self._number = ""


def _attributes(element: Element) -> dict[str, str]:
    return {
        key: value
        for key, value in element.items()
        if value and not key.startswith("{") and key.lower() not in known.CODED_ATTRIBUTES
    }


def _has_text(element: Element) -> bool:
    """Say whether it holds text of its own, and not only within its children."""
    return bool((element.text or "").strip()) or any((each.tail or "").strip() for each in element)


def _opening(element: Element) -> Iterator[Element]:
    """Yield the children that may be an element's number and heading."""
    before = element.text
    for child in element[:6]:
        if before and not before.isspace():
            return
        name, before = name_of(child), child.tail
        if name in known.HEADERS or (name, name_of(element)) == ("p1", "p1group"):
            yield from _opening(child)
        elif name in known.BLOCKS or name in known.SECTIONS:
            return
        elif name in _NOT_INLINE and (
            _has_text(child) or not any(name_of(each) in _NOT_INLINE for each in child)
        ):  # Otherwise it is a division, such as a title of a code.
            yield child


def _rows(table: Element) -> list[Element]:
    near = table.xpath("* | *[not(contains(local-name(), 'group'))]/*")
    rows = [each for each in near if name_of(each) in known.ROWS]
    return [] if any(map(_has_text, [table, *rows])) else rows


def _pieces(element: Element, notes: list[Element] | None) -> Iterator[str | None]:
    """Yield its text, with None where a word must end. Footnotes go to `notes`, if given."""
    yield element.text or ""
    for child in element:
        yield from _inline_pieces(child, notes)
        yield child.tail or ""


def _inline_pieces(element: Element, notes: list[Element] | None) -> Iterator[str | None]:
    name = name_of(element)
    if name in known.NOTES and notes is not None:
        notes.append(element)
        yield None
    elif name in known.STYLES and not (element.get("x") or element.get("T") == "51"):
        yield from _pieces(element, notes)  # With those, SVG starts a line and the CFR a footnote.
    elif name not in known.NOT_TEXT:
        edge = " " if name in known.BLOCKS else None
        yield from (edge, *_pieces(element, notes), edge)


def _joined(pieces: list[str | None]) -> str:
    kept, is_edge = [""], False
    for piece in pieces:
        if piece:
            is_glued = is_edge and piece[0].isalnum() and kept[-1][-1:] not in " ([“‘«\"'’-/"
            kept.append(f" {piece}" if is_glued else piece)
        is_edge = piece is None or (is_edge and not piece)
    return words(_ESCAPED_HTML.sub(" ", "".join(kept)))
