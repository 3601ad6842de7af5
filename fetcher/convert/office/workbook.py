"""An xlsx workbook, a line for each row and a heading for each sheet.

Only stored cells are visited, as a stream, however far apart they lie. It is read here because
anydoc builds the whole grid, leaves out the rows that a filter hides and respells dates.
"""

import re
from xml.etree.ElementTree import Element

from hushfind.fetcher.convert.office.number_formats import BUILT_IN, shown
from hushfind.fetcher.convert.office.outline import Outline
from hushfind.fetcher.convert.office.package import Package, attribute

_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-Fa-f]_")


def read_xlsx(package: Package) -> Outline:
    outline = Outline()
    workbook = package.tree(package.main_part)
    relations = package.relations(package.main_part)
    cells = _Cells(package, workbook)
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        if part := relations.get(attribute(sheet, "id")):
            outline.add(sheet.get("name", ""), heading=True)
            for row in package.stream(part.part, "row"):
                outline.add(" ".join(map(cells.text, row)))
    return outline


class _Cells:
    """What the sheets of a workbook share: strings, number formats and the first day."""

    def __init__(self, package: Package, workbook: Element) -> None:
        self._strings = [
            _string(item)
            for part in package.related(package.main_part, "sharedStrings")
            for item in package.stream(part, "si")
        ]
        self._formats: dict[str, str] = {}
        for part in package.related(package.main_part, "styles"):
            self._formats |= _formats_by_style(package.tree(part))
        settings = workbook.iterfind("{*}workbookPr")
        self._from_1904 = any(each.get("date1904") in ("1", "true") for each in settings)

    def text(self, cell: Element) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(map(_string, cell.iterfind("{*}is")))
        if not (value := cell.findtext(cell.tag[:-1] + "v")):
            return ""
        match kind:
            case "s":
                return self._strings[int(value)]
            case "n":
                return shown(value, self._formats.get(cell.get("s", "0"), ""), self._from_1904)
            case "b":
                return "TRUE" if value == "1" else "FALSE"
            case _:
                return value


def _string(item: Element) -> str:
    """Return a string's runs, without the phonetic guides that Japanese ones have."""
    runs = (text for child in item if not child.tag.endswith("}rPh") for text in child.iter())
    return _ESCAPED_CONTROL.sub(" ", "".join(t.text or "" for t in runs if t.tag.endswith("}t")))


def _formats_by_style(styles: Element) -> dict[str, str]:
    codes = BUILT_IN | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (style.get("numFmtId", "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): codes.get(number, "") for index, number in enumerate(used)}
