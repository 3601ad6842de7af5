"""A PDF's text layer, page by page, in the order that its author's program wrote it.

That is reading order, columns included, in all but rare files. A broken page costs only itself.
"""

from dataclasses import replace

from pypdfium2 import PdfPage, raw

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, check_length
from hushfind.fetcher.convert.pdf import xfa
from hushfind.fetcher.convert.pdf.annotations import each_annotation, read_annotations
from hushfind.fetcher.convert.pdf.attachments import attached_files
from hushfind.fetcher.convert.pdf.coverage import Drawing
from hushfind.fetcher.convert.pdf.draft import Draft
from hushfind.fetcher.convert.pdf.file import damaged, each_page, open_pdf, preview
from hushfind.fetcher.convert.pdf.footnotes import find_marks
from hushfind.fetcher.convert.pdf.garbling import is_garbled, seems_false
from hushfind.fetcher.convert.pdf.layer import Layer
from hushfind.fetcher.convert.pdf.line_numbers import find_line_numbers
from hushfind.fetcher.convert.pdf.margins import find_edges, find_overprints
from hushfind.fetcher.convert.pdf.marks import find_links, find_struck
from hushfind.fetcher.convert.pdf.metadata import describe, headline
from hushfind.fetcher.convert.pdf.sheet import Sheet
from hushfind.system.garbage import collector_paused
from hushfind.wire.work import Failure


@collector_paused()
def convert_pdf(source: SourceFile) -> Conversion:
    """Return the text layer, and say how many pages still need OCR."""
    draft = draft_pdf(source)
    conversion = draft.finish(source)
    if draft.has_attachments or draft.pinned:
        return replace(conversion, inner=attached_files(source, draft.pinned))
    return conversion


def draft_pdf(source: SourceFile) -> Draft:
    with open_pdf(source) as pdf:
        draft, count = describe(pdf), len(pdf)
        form = xfa.read_xfa(pdf) if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL else None
    broken = length = 0
    pictures = set[int]()
    for page in each_page(source, count):
        broken += page is None
        draft.pages.append(Sheet() if page is None else _read(page, draft, pictures))
        length += sum(len(line.text) for line in draft.pages[-1].lines)
        check_length(length)
    if broken == count:
        raise damaged()
    if form:
        draft.pages[0].additions += form
        draft.headline = form[0]
    elif form is not None:
        draft.note = xfa.UNREAD
    if broken:
        detail = f"{broken:,} of its {count:,} pages are damaged. Get a sound copy to search them."
        draft.note = Failure(reason="damaged", detail=detail)
    return draft


def _read(page: PdfPage, draft: Draft, pictures: set[int]) -> Sheet:
    """Return the draft's next page, and note what else it tells. `pictures` were met before."""
    index, layer, drawing = len(draft.pages), Layer(page), Drawing(page)
    is_scan, overprints = drawing.is_scan(layer.text), set(find_overprints(layer))
    upright = [line for line in layer.lines if not (line.degrees or line in overprints)]
    sheet = Sheet(
        text=layer.text,
        lines=layer.lines,
        edges=find_edges(upright, layer.height, layer, is_scan),
        overprints=overprints,
        line_numbers=find_line_numbers(layer),
        marks=find_marks(layer),
        links=list(find_links(layer)),
        struck=find_struck(layer),
        additions=read_annotations(layer),
    )
    is_blanked = not layer.lines and drawing.shows_letters()
    if is_blanked or is_garbled(layer.text) or seems_false(layer.text):
        draft.suspect.add(index)
    elif not is_scan:
        if index == 0:
            draft.headline = headline(sheet)
        for figure in drawing.figures():
            if figure.checksum not in pictures:  # A letterhead is read once.
                pictures.add(figure.checksum)
                draft.figures.setdefault(index, []).append(figure.box)
    if is_scan or index in draft.suspect or index in draft.figures:
        draft.unread.add(index)
    if any(subtype == raw.FPDF_ANNOT_FILEATTACHMENT for subtype, _ in each_annotation(page)):
        draft.pinned.append(index)
    if index == 0:
        draft.screenshot = preview(page)
    return sheet
