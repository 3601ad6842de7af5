"""What is written on top of a page: the values of form fields, typed-on boxes and comments."""

import ctypes
import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pypdfium2 import PdfPage, raw

from hushfind.fetcher.convert.pdf.coverage import Box
from hushfind.fetcher.convert.pdf.layer import Layer
from hushfind.fetcher.convert.pdf.paragraphs import paragraphs
from hushfind.fetcher.convert.pdf.strings import get_string

LABEL_REACH_POINTS = 300
LINE_POINTS = 14
TICK = "☒"

_WITHOUT_COMMENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)  # A popup repeats its parent.
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TAG = re.compile("<[^<>]*>")
_BLANKS = re.compile(r"[_.]{3,}|[\x00-\x1f☐□]")


class _Field(NamedTuple):
    box: Box
    value: str
    name: str
    """The description that it has for screen readers, or else its own name."""
    is_tick: bool


@contextmanager
def _opened(page: PdfPage, number: int) -> Iterator[object]:
    annotation = raw.FPDFPage_GetAnnot(page, number)
    try:
        yield annotation
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def each_annotation(page: PdfPage) -> Iterator[tuple[int, object]]:
    """Yield each with its subtype. One is good until the next is asked for."""
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        with _opened(page, number) as annotation:
            yield raw.FPDFAnnot_GetSubtype(annotation), annotation


def read_annotations(layer: Layer) -> list[str]:
    """Return a line for each field that is filled in, with its label, and then the comments."""
    fields, comments = [], []
    for subtype, annotation in each_annotation(layer.page):
        if (
            subtype in _WITHOUT_COMMENT
            or raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        ):
            continue
        if subtype == raw.FPDF_ANNOT_WIDGET:
            fields.append(_field(layer.page.formenv, annotation))
        else:
            rich_text = html.unescape(_TAG.sub("", _entry(annotation, b"RC").replace("</p>", "\n")))
            comments.append(_entry(annotation, b"Contents") or rich_text)
    boxes = [each.box for each in fields]
    values = [_labelled(layer, each, boxes) for each in fields if each.value.strip()]
    return [line for text in [*values, *comments] for line in paragraphs(text)]


def _field(form: object, widget: object) -> _Field:
    area = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(widget, area)
    (left, right), (bottom, top) = sorted((area.left, area.right)), sorted((area.bottom, area.top))
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    state = _entry(widget, b"AS")
    is_tick = kind in _TICKED or (kind < 0 and bool(state))
    if kind < 0:  # Merging files leaves fields that no form lists. Viewers still show them.
        name = _entry(widget, b"TU") or _entry(widget, b"T")
        value = state.removeprefix("Off") if is_tick else _entry(widget, b"V")
    else:
        name = get_string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = name or get_string(raw.FPDFAnnot_GetFormFieldName, form, widget)
        value = _value(form, widget, kind)
    return _Field((left, bottom, right, top), value, name, is_tick)


def _value(form: object, widget: object, kind: int) -> str:
    if kind in _TICKED:
        is_checked = bool(raw.FPDFAnnot_IsChecked(form, widget))
        return get_string(raw.FPDFAnnot_GetFormFieldExportValue, form, widget) * is_checked
    if kind in _CHOSEN:
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]
        if chosen:
            return ", ".join(
                get_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen
            )
    elif raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""  # A viewer shows only dots.
    return get_string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _labelled(layer: Layer, field: _Field, boxes: list[Box]) -> str:
    """Return a value with the words that are printed beside or above it, or else with its name."""
    left, bottom, right, top = field.box
    low, high = max(bottom, top - 1.5 * LINE_POINTS) + 3, top - 3
    level = [box for box in boxes if box[1] < high and box[3] > low]
    start = max([left - LABEL_REACH_POINTS, *(box[2] for box in level if box[2] <= left)])
    end = min([right + LABEL_REACH_POINTS, *(box[0] for box in level if box[0] >= right)])
    before = _printed(layer, (start, low, left, high))
    if field.is_tick:
        label = _printed(layer, (right, low, end, high)) or before
        said = "" if field.value in ("Yes", "On", "1") else f": {field.value}"
        return f"{TICK} {label or field.name + said}"
    label = before or _printed(layer, (left - 3, top, right, top + LINE_POINTS)) or field.name
    return f"{label}: {field.value}" if label else field.value


def _printed(layer: Layer, box: Box) -> str:
    left, bottom, right, top = box
    buffer = (ctypes.c_ushort * LABEL_REACH_POINTS)()
    raw.FPDFText_GetBoundedText(layer.textpage, left, top, right, bottom, buffer, len(buffer))
    text = " ".join(_BLANKS.sub(" ", bytes(buffer).decode("utf-16-le", "ignore")).split())
    return text.rstrip(": ") if any(map(str.isalpha, text)) else ""


def _entry(annotation: object, key: bytes) -> str:
    return get_string(raw.FPDFAnnot_GetStringValue, annotation, key)
