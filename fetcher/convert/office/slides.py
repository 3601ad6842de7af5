"""PowerPoint and OpenDocument presentations, a page for each slide with its speaker's notes.

They are read here because anydoc does not tell where a slide ends.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from hushfind.fetcher.convert.office.outline import Outline
from hushfind.fetcher.convert.office.package import Package, attribute, local_name

_LINES = frozenset({"p", "h", "tr", "table-row", "pt"})
_GAPS = _LINES | {"br", "line-break", "tab", "s"}
_UNSEEN = frozenset({"Fallback", "annotation", "numCache"})
_TITLES = frozenset({"title", "ctrTitle"})
_FOOTER_FIELDS = frozenset({"sldNum", "dt", "page-number", "date-time"})


def read_pptx(package: Package) -> Outline:
    outline = Outline()
    relations = package.relations(package.main_part)
    for entry in package.tree(package.main_part).iterfind("{*}sldIdLst/{*}sldId"):
        slide = relations[attribute(entry, "id")].part
        outline.start_page()
        for part in (slide, *package.related(slide, "diagramData", "chart", "notesSlide")):
            _add(outline, package.tree(part))
    return outline


def read_odp(package: Package) -> Outline:
    outline = Outline()
    for slide in package.stream("content.xml", "page"):
        outline.start_page()
        _add(outline, slide)
    return outline


def _add(outline: Outline, element: Element) -> None:
    name, role = local_name(element), _role(element)
    if name in _UNSEEN or role in _FOOTER_FIELDS:
        return
    if name in _LINES or role in _TITLES:
        outline.add("".join(_pieces(element)), heading=role in _TITLES)
    else:
        for child in element:
            _add(outline, child)


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return attribute(shape, "class") if placeholder is None else placeholder.get("type", "")


def _pieces(element: Element) -> Iterator[str]:
    name = local_name(element)
    # OpenDocument mixes text and elements; PowerPoint keeps its text in elements of its own.
    mixed = "opendocument" in element.tag
    if name in _GAPS:
        yield " "
    if mixed or name in ("t", "v"):
        yield element.text or ""
    for child in element:
        yield from _pieces(child)
        if mixed:
            yield child.tail or ""
