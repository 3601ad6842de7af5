"""An Office file to a document, whatever its name says it is.

Nothing in it is run and nothing that it links to is opened. A file that is locked, broken or a
bomb raises a `FetchError` that says so.
"""

import zlib
from io import BytesIO
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import anydoc
import olefile

from hushfind.fetcher.convert.archives.embedded import embedded_files
from hushfind.fetcher.convert.conversion import (
    Conversion,
    SourceFile,
    label,
    language_tag,
)
from hushfind.fetcher.convert.office.blocks import read_blocks
from hushfind.fetcher.convert.office.hidden_cells import unhidden
from hushfind.fetcher.convert.office.margins import add_legacy_margins, add_margins
from hushfind.fetcher.convert.office.package import Package
from hushfind.fetcher.convert.office.properties import (
    Properties,
    compound_properties,
    package_properties,
    rtf_properties,
)
from hushfind.fetcher.convert.office.raised_text import bracket_package
from hushfind.fetcher.convert.office.rtf import read_rtf
from hushfind.fetcher.convert.office.slides import read_odp, read_pptx
from hushfind.fetcher.convert.office.workbook import read_xlsx
from hushfind.fetcher.convert.outline import Outline
from hushfind.fetcher.convert.titles import choose_title
from hushfind.fetcher.failures import FetchError

_READERS = {"xlsx": read_xlsx, "pptx": read_pptx, "odp": read_odp}
_MAIN_STREAMS = ("WordDocument", "Workbook", "Book", "PowerPoint Document")
_BROKEN = (
    *(anydoc.ConvertError, BadZipFile, ParseError, zlib.error, olefile.olefile.OleFileError),
    *(EOFError, LookupError, ValueError, RuntimeError),
)
_NO_TEXT = FetchError(
    "no-text", "It has no text of its own. If it holds pictures of text, save it as a PDF for OCR."
).failure


def convert_office(source: SourceFile) -> Conversion:
    try:
        ending, outline, properties = _read(source.content)
    except anydoc.EncryptedError:
        raise _locked() from None
    except anydoc.ResourceLimitError as error:
        detail = f"It unpacks to more than can be read safely ({error.limit}). Split it into parts."
        raise FetchError("too-large", detail) from None
    except _BROKEN as error:
        raise _damaged(str(error)) from None
    document = outline.document(
        title=choose_title(properties.title, source, outline.first_heading),
        description=label(properties.description),
        author=label(properties.author),
        language=language_tag(properties.language),
        published=properties.created,
        type=ending,
    )
    note = None if document.text else _NO_TEXT
    return Conversion(document, note=note, inner=embedded_files(source))


def _read(content: bytes) -> tuple[str, Outline, Properties]:
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as archive:
            return _read_package(content, archive)
    if content.startswith(olefile.MAGIC[:4]):
        return _read_compound(content)
    return "rtf", read_rtf(content), rtf_properties(content)


def _read_package(content: bytes, archive: ZipFile) -> tuple[str, Outline, Properties]:
    package = Package(archive)
    encrypted = package.tree("META-INF/manifest.xml").find(".//{*}encryption-data") is not None
    if encrypted or any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise _locked()
    file_format = anydoc.format_from_bytes(content)
    if file_format is None or file_format == "pdf":
        detail = (
            "It is a ZIP archive, not a document. To search its files, unpack it into a folder."
        )
        raise FetchError("unsupported-type", detail)
    if file_format in _READERS and not package.main_part.endswith(".bin"):  # Not xlsb.
        outline = _READERS[file_format](package)
    else:
        is_text = file_format in ("docx", "odt")
        outline = read_blocks(
            bracket_package(content, archive) if is_text else content, file_format
        )
    add_margins(outline, package)
    return file_format, outline, package_properties(package)


def _read_compound(content: bytes) -> tuple[str, Outline, Properties]:
    file_format = anydoc.format_from_bytes(content)
    if file_format is None:
        with olefile.OleFileIO(BytesIO(content)) as file:
            if file.exists("EncryptedPackage"):
                raise _locked()
            if not file.listdir() or any(map(file.exists, _MAIN_STREAMS)):
                raise _damaged("its streams cannot be read")
        detail = "It is not a Word, Excel or PowerPoint file. To search it, save it as a PDF."
        raise FetchError("unsupported-type", detail)
    if file_format == "xlsx":
        return "xls", read_blocks(unhidden(content), file_format), compound_properties(content)
    outline = read_blocks(content, file_format)
    if file_format == "doc":
        add_legacy_margins(outline, content)
    return file_format, outline, compound_properties(content)


def _locked() -> FetchError:
    return FetchError("locked", "It needs a password. To search it, save a copy without one.")


def _damaged(cause: str) -> FetchError:
    detail = f"It is broken or cut short ({cause[:200]}). Check that it opens, and save it again."
    return FetchError("damaged", detail)
