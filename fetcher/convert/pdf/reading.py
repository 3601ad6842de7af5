"""A PDF's text layer, page by page, in the order that its author's program wrote it.

That is reading order, columns included, in all but rare files. A broken page costs only itself.
"""

from pypdfium2 import PdfPage

from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.pdf.coverage import is_garbled, needs_ocr
from hushfind.fetcher.convert.pdf.draft import Draft
from hushfind.fetcher.convert.pdf.file import damaged, each_page, open_pdf, preview
from hushfind.fetcher.convert.pdf.marks import find_links, find_struck
from hushfind.fetcher.convert.pdf.metadata import describe, headline
from hushfind.fetcher.convert.pdf.paragraphs import Places, paragraphs
from hushfind.wire.documents import MAX_TEXT_LENGTH
from hushfind.wire.work import Failure


def convert_pdf(source: SourceFile) -> Conversion:
    """Return the text layer, and say how many pages still need OCR."""
    return draft_pdf(source).finish(source)


def draft_pdf(source: SourceFile) -> Draft:
    with open_pdf(source) as pdf:
        draft, count = describe(pdf), len(pdf)
    broken = length = 0
    for page in each_page(source, count):
        broken += page is None
        draft.pages.append([] if page is None else _read(page, draft))
        length += sum(map(len, draft.pages[-1]))
        if length > MAX_TEXT_LENGTH:
            break  # `finish` will refuse it.
    if broken == count:
        raise damaged()
    if broken:
        detail = f"{broken:,} of its {count:,} pages are damaged. Get a sound copy to search them."
        draft.note = Failure(reason="damaged", detail=detail)
    return draft


def _read(page: PdfPage, draft: Draft) -> list[str]:
    """Return the paragraphs of the draft's next page, and note what else it tells."""
    index = len(draft.pages)
    layer = page.get_textpage()
    text = layer.get_text_range()
    if needs_ocr(page, text):
        draft.unread.add(index)
        if is_garbled(text):
            draft.garbled.add(index)
    elif index == 0:
        draft.headline = headline(layer, text)
    if index == 0:
        draft.screenshot = preview(page)
    lines = paragraphs(text, [each.title for each in draft.outline.get(index, [])])
    places = Places(text, lines)
    draft.links[index] = list(find_links(page, layer, places))
    draft.struck[index] = find_struck(page, layer, places)
    return lines
