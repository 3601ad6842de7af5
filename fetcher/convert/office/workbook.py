"""An xlsx workbook, a heading and a table for each sheet.

Only stored cells are visited, as a stream, however far apart they lie. It is read here because
anydoc builds the whole grid, leaves out the rows that a filter hides and respells dates.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element

from hushfind.fetcher.convert.office.margins import add_comments
from hushfind.fetcher.convert.office.number_formats import BUILT_IN, shown
from hushfind.fetcher.convert.office.package import Package, attribute, local_name
from hushfind.fetcher.convert.outline import Merge, Outline, Run, Text

MAX_COLUMNS = 16_384

_AREA = re.compile(r"([A-Z]+)(\d+):([A-Z]+)(\d+)")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"')
_MARGINS = [page + edge for page in ("odd", "even", "first") for edge in ("Header", "Footer")]
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{6}|\d+|[A-Z])')  # A font, a colour or a field.
_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-Fa-f]_")


def read_xlsx(package: Package) -> Outline:
    outline = Outline()
    workbook = package.tree(package.main_part)
    relations = package.relations(package.main_part)
    cells = _Cells(package, workbook)
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        if part := relations.get(attribute(sheet, "id")):
            outline.add(sheet.get("name", ""), level=1)
            merges: list[Merge] = []
            outline.add_table(_rows(package, part.part, cells, outline, merges), merges=merges)
            add_comments(outline, package, part.part)
    return outline


def _rows(
    package: Package, part: str, cells: "_Cells", outline: Outline, merges: list[Merge]
) -> Iterator[list[Text]]:
    """Yield a sheet's rows. Then add to the merges, and set its header and footer aside."""
    targets, numbers = _link_targets(package, part), [0]
    for element in package.stream(part, "row", "mergeCell", *_MARGINS):
        if (name := local_name(element)) == "row":
            numbers.append(int(element.get("r") or numbers[-1] + 1))
            yield _row(element, cells, targets)
        elif name in _MARGINS:
            outline.set_aside([_MARGIN_CODE.sub(" ", element.text or "")], navigation=True)
        elif area := _AREA.fullmatch(element.get("ref", "")):
            top, end = bisect_left(numbers, int(area[2]), 1), bisect_right(numbers, int(area[4]))
            left, right = _column(area[1]), _column(area[3])
            merges.append(Merge(top - 1, left, end - top, right - left + 1))


def _row(element: Element, cells: "_Cells", targets: dict[str, str]) -> list[Text]:
    """Return a row with each cell in its column."""
    row: list[Text] = []
    column = -1
    for cell in element:
        name = cell.get("r", "")
        column = _column(name.rstrip("0123456789")) if name else column + 1
        if text := cells.marked(cell, targets.get(name)):
            row += [""] * (column - len(row))
            row.append(text)
    return row


def _link_targets(package: Package, part: str) -> dict[str, str]:
    """Return them by the names of their cells. They follow the rows, so they take a pass more."""
    relations = package.relations(part)
    if all(each.kind != "hyperlink" for each in relations.values()):
        return {}
    return {
        link.get("ref", "").partition(":")[0]: relation.target
        + (f"#{place}" if (place := link.get("location")) else "")
        for link in package.stream(part, "row", "hyperlink")
        if (relation := relations.get(attribute(link, "id")))
    }


@lru_cache(maxsize=MAX_COLUMNS)
def _column(letters: str) -> int:
    """Return 0 for `A` and 26 for `AA`."""
    number = 0
    for letter in letters[:3]:
        number = number * 26 + int(letter, 36) - 9
    return min(number, MAX_COLUMNS) - 1


class _Cells:
    """What the sheets of a workbook share: strings, number formats and the first day."""

    def __init__(self, package: Package, workbook: Element) -> None:
        self._strings = [
            _string(item)
            for part in package.related(package.main_part, "sharedStrings")
            for item in package.stream(part, "si")
        ]
        self._formats: dict[str, str] = {}
        self._struck_styles: set[str] = set()
        for styles in map(package.tree, package.related(package.main_part, "styles")):
            self._formats |= _formats_by_style(styles)
            self._struck_styles |= _struck_styles(styles)
        settings = workbook.iterfind("{*}workbookPr")
        self._from_1904 = any(each.get("date1904") in ("1", "true") for each in settings)

    def marked(self, cell: Element, target: str | None) -> Text:
        """Return a cell's text, with the strike of its style and the target of its link."""
        text, struck = self._text(cell), cell.get("s", "0") in self._struck_styles
        if len(cell) > 1 and (link := _LINK_FORMULA.match(cell.findtext("{*}f", ""))):
            target = link[1]
        if not text or not (struck or target):
            return text
        runs = [Run(text, struck)] if isinstance(text, str) else text
        return [run._replace(target=target) for run in runs]

    def _text(self, cell: Element) -> Text:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return next(map(_string, cell.iterfind("{*}is")), "")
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


def _string(item: Element) -> Text:
    """Return a string's runs, without the phonetic guides that Japanese ones have."""
    runs = [
        Run(_ESCAPED_CONTROL.sub(" ", text.text or ""), len(child) > 1 and _is_struck(child[0]))
        for child in item
        if not child.tag.endswith("}rPh")
        for text in child.iter()
        if text.tag.endswith("}t")
    ]
    return runs if any(run.struck for run in runs) else "".join(run.text for run in runs)


def _is_struck(font: Element) -> bool:
    return any(each.get("val") not in ("0", "false") for each in font.iterfind("{*}strike"))


def _struck_styles(styles: Element) -> set[str]:
    fonts = enumerate(styles.iterfind("{*}fonts/{*}font"))
    struck = {str(index) for index, font in fonts if _is_struck(font)}
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index) for index, style in used if style.get("fontId") in struck}


def _formats_by_style(styles: Element) -> dict[str, str]:
    codes = BUILT_IN | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (style.get("numFmtId", "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index): codes.get(number, "") for index, number in enumerate(used)}
