"""The files within a PDF: its attachments, those pinned to a page, and the parts of a portfolio."""

from collections.abc import Iterator

from pypdfium2 import raw

from hushfind.fetcher.convert.conversion import InnerFile, SourceFile
from hushfind.fetcher.convert.pdf.annotations import each_annotation
from hushfind.fetcher.convert.pdf.file import open_pdf
from hushfind.fetcher.convert.pdf.strings import get_bytes, get_string


def attached_files(source: SourceFile, pages: list[int]) -> Iterator[InnerFile]:
    """Yield them one at a time. `pages` are those that have a file pinned to them."""
    with open_pdf(source) as pdf:
        for number in range(pdf.count_attachments()):
            yield _file(raw.FPDFDoc_GetAttachment(pdf, number))
        for page in map(pdf.get_page, pages):
            for subtype, annotation in each_annotation(page):
                if subtype == raw.FPDF_ANNOT_FILEATTACHMENT:
                    yield _file(raw.FPDFAnnot_GetFileAttachment(annotation))
            page.close()


def _file(attachment: object) -> InnerFile:
    name = get_string(raw.FPDFAttachment_GetName, attachment) or "attachment"
    content_type = get_string(raw.FPDFAttachment_GetSubtype, attachment)
    return InnerFile.of(name, get_bytes(raw.FPDFAttachment_GetFile, attachment), content_type)
