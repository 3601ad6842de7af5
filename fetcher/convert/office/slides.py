"""PowerPoint and OpenDocument presentations, a page for each slide with its speaker's notes.

They are read here because anydoc does not tell where a slide ends.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from hushfind.fetcher.convert.office.margins import add_comments, paragraphs
from hushfind.fetcher.convert.office.numbering import numeral
from hushfind.fetcher.convert.office.package import Package, Relation, attribute, local_name
from hushfind.fetcher.convert.outline import Merge, Outline, Run
from hushfind.structure.plain import Item, item_lists

MAX_REPEATED_CELLS = 100

_LINES = frozenset({"p", "h", "pt"})
_GAPS = _LINES | {"br", "line-break", "tab", "s"}
_UNSEEN = frozenset({"Fallback", "sldNum", "page-number"})
_TITLES = frozenset({"title", "ctrTitle"})
_DATES = frozenset({"dt", "date-time"})
_ROWS = frozenset({"tr", "table-row"})
_CELLS = frozenset({"tc", "table-cell", "covered-table-cell"})
_NUMBERING = re.compile("(alpha|roman)(Lc|Uc)")
_NUMBER_FORMATS = {"a": "lower_alpha", "A": "upper_alpha", "i": "lower_roman", "I": "upper_roman"}


def read_pptx(package: Package) -> Outline:
    outline = Outline()
    relations = package.relations(package.main_part)
    for entry in package.tree(package.main_part).iterfind("{*}sldIdLst/{*}sldId"):
        slide = relations[attribute(entry, "id")].part
        outline.start_page()
        for part in (slide, *package.related(slide, "diagramData", "chart", "notesSlide")):
            _Reader(outline, package.relations(part), part == slide).add(package.tree(part))
        add_comments(outline, package, slide)
    return outline


def read_odp(package: Package) -> Outline:
    reader = _Reader(Outline())
    for element in package.stream("content.xml", "automatic-styles", "page"):
        if local_name(element) == "page":
            reader.outline.start_page()
            reader.add(element)
        else:
            reader.styles = {attribute(style, "name"): style for style in element}
    return reader.outline


@dataclass
class _Reader:
    outline: Outline
    relations: dict[str, Relation] = field(default_factory=dict)
    has_bullets: bool = False
    """A placeholder for content has bullets unless it says otherwise, as on a slide."""
    styles: dict[str, Element] = field(default_factory=dict)

    def add(self, element: Element) -> None:
        name, role = local_name(element), _role(element)
        if name in _UNSEEN or role in _UNSEEN:
            return
        if name in ("annotation", "numCache") or role in _DATES:
            values = (value.text or "" for value in element.iterfind("{*}pt/{*}v"))
            self.outline.set_aside([*paragraphs(element), *values], navigation=role in _DATES)
        elif name in _LINES or role in _TITLES:
            self.outline.add(list(self._runs(element)), 1 if role in _TITLES else None)
        elif name in ("tbl", "table"):
            self._add_table(element)
        elif name == "list":
            self.outline.lists += item_lists(self._open_document_items(element, 0, ""))
        elif (body := element.find("{*}txBody")) is not None:
            inherits = self.has_bullets and role in ("body", "obj")
            self.outline.lists += item_lists(self._powerpoint_items(body, inherits))
        else:
            for child in element:
                self.add(child)

    def _powerpoint_items(self, body: Element, inherits_bullets: bool) -> Iterator[Item]:
        """Add a shape's paragraphs, and yield those that are items."""
        counts: dict[int, int] = {}
        for paragraph in body.iterfind("{*}p"):
            first = len(self.outline.lines)
            self.add(paragraph)
            if len(self.outline.lines) == first:
                continue
            settings = next(paragraph.iterfind("{*}pPr"), Element("absent"))
            depth, kinds = int(settings.get("lvl", 0)), set(map(local_name, settings))
            count = counts.get(depth, 0)
            counts = {level: each for level, each in counts.items() if level < depth}
            if (numbering := settings.find("{*}buAutoNum")) is not None:
                counts[depth] = count + 1
                number = int(numbering.get("startAt", 1)) + count
                yield Item(first, first + 1, depth, _marker(number, numbering.get("type", "")))
            elif kinds & {"buChar", "buBlip"} or (inherits_bullets and "buNone" not in kinds):
                yield Item(first, first + 1, depth)

    def _open_document_items(self, listing: Element, depth: int, name: str) -> Iterator[Item]:
        """Add a list's paragraphs, and yield its items and those within them."""
        name = attribute(listing, "style-name") or name
        levels = self.styles.get(name, Element("absent")).iterfind("{*}list-level-style-number")
        style = next((each for each in levels if attribute(each, "level") == str(depth + 1)), None)
        for count, item in enumerate(listing):
            marker = None
            if style is not None:
                number = int(attribute(style, "start-value") or 1) + count
                spelled = numeral(number, _NUMBER_FORMATS.get(attribute(style, "num-format"), ""))
                marker = attribute(style, "num-prefix") + spelled + attribute(style, "num-suffix")
            first = len(self.outline.lines)
            for child in item:
                if local_name(child) != "list":
                    self.add(child)
            if len(self.outline.lines) > first:
                yield Item(first, len(self.outline.lines), depth, marker)
            for inner in item.iterfind("{*}list"):
                yield from self._open_document_items(inner, depth + 1, name)

    def _add_table(self, table: Element) -> None:
        grid = [list(_cells(row)) for row in table.iter() if local_name(row) in _ROWS]
        merges = (
            Merge(row, column, *_spans(cell))
            for row, cells in enumerate(grid)
            for column, cell in enumerate(cells)
        )
        rows = ([list(self._runs(cell)) for cell in cells] for cells in grid)
        self.outline.add_table(rows, merges=merges)

    def _runs(
        self, element: Element, struck: bool = False, target: str | None = None
    ) -> Iterator[Run]:
        name = local_name(element)
        # OpenDocument mixes text and elements; PowerPoint keeps its text in elements of its own.
        if mixed := "opendocument" in element.tag:
            style = self.styles.get(attribute(element, "style-name"), Element("absent"))
            for properties in style.iterfind("{*}text-properties"):
                if line := attribute(properties, "text-line-through-style"):
                    struck = line != "none"
            target = attribute(element, "href") if name == "a" else target
        elif (settings := element.find("{*}rPr")) is not None:
            struck = settings.get("strike", "noStrike") != "noStrike"
            for link in settings.iterfind("{*}hlinkClick"):
                relation = self.relations.get(attribute(link, "id"))
                target = relation.target if relation and relation.kind == "hyperlink" else None
        if name in _GAPS:
            yield Run(" ", target=target)
        if mixed or name in ("t", "v"):
            yield Run(element.text or "", struck, target)
        for child in element:
            yield from self._runs(child, struck, target)
            if mixed:
                yield Run(child.tail or "", struck, target)


def _cells(row: Element) -> Iterator[Element]:
    for cell in row:
        if local_name(cell) in _CELLS:
            count = int(attribute(cell, "number-columns-repeated") or 1)
            yield from [cell] * min(count, MAX_REPEATED_CELLS)


def _spans(cell: Element) -> tuple[int, int]:
    rows = cell.get("rowSpan") or attribute(cell, "number-rows-spanned")
    columns = cell.get("gridSpan") or attribute(cell, "number-columns-spanned")
    return int(rows or 1), int(columns or 1)


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return attribute(shape, "class") if placeholder is None else placeholder.get("type", "obj")


def _marker(number: int, scheme: str) -> str:
    """Spell a number by one of PowerPoint's schemes, such as `alphaLcParenBoth`."""
    kind = _NUMBERING.match(scheme)
    style = f"{'upper' if kind[2] == 'Uc' else 'lower'}_{kind[1]}" if kind else "decimal"
    forms = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
    form = next((form for ending, form in forms.items() if scheme.endswith(ending)), "{}.")
    return form.format(numeral(number, style))
