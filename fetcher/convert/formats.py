"""Which converter reads a file, and up to what size.

Servers and names lie, so a file's leading bytes decide first, then its Content-Type, then the
ending of its address. A converter is imported when it is first used, so that a process loads
only the libraries that it needs.
"""

import codecs
import pkgutil
import re
from dataclasses import dataclass

from hushfind.fetcher.convert import secrets
from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.failures import FetchError

HEAD_BYTES = 1024


@dataclass(frozen=True)
class _Format:
    converter: str  # As `module:function`, within this folder.
    max_megabytes: int
    endings: str
    media_types: str  # A regular expression.
    magic: bytes | None = None  # Matches the first bytes of every file of a binary format.


_PDF = _Format(
    "pdf.reading:convert_pdf",
    500,
    "pdf",
    r"application/(x-)?pdf",
    # Readers allow stray bytes first, but a text that speaks of "%PDF-1.7" is not one.
    rb"(\xef\xbb\xbf)?\s*%PDF-|.*%PDF-\d\.\d *[\r\n]+(%[\x80-\xff]|\d+ 0 obj)",
)
_IMAGE = _Format(
    "images:convert_image",
    100,
    "png jpg jpeg tif tiff gif bmp webp",
    r"image/(png|p?jpe?g|tiff|gif|bmp|webp)",
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|BM.{4}\0{4}|RIFF.{4}WEBP",
)
_OFFICE = _Format(
    "office.file:convert_office",
    200,
    "doc docx docm xls xlsx xlsm ppt pptx pptm pps ppsx odt ods odp rtf",
    r"(application|text)/(msword|rtf|vnd\.(ms-(word|excel|powerpoint)|openxmlformats|oasis).*)",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|\s*\{\\rtf",
)
_HTML = _Format("html.page:convert_html", 64, "html htm", r"text/html")
_XHTML = _Format("html.page:convert_xhtml", 64, "xhtml", r"application/xhtml\+xml")
_CSV = _Format(
    "delimited:convert_delimited",
    50,
    "csv tsv",
    r"(text|application)/(x-)?(csv|(comma|tab)-separated-values)",
)
_MARKDOWN = _Format("markdown:convert_markdown", 5, "md markdown", r"text/(x-)?markdown")
_PLAIN = _Format("plain:convert_plain", 50, "txt text", r"text/plain")

_FORMATS = (_PDF, _IMAGE, _OFFICE, _HTML, _XHTML, _CSV, _MARKDOWN, _PLAIN)
_BY_ENDING = {ending: kind for kind in _FORMATS for ending in kind.endings.split()}
_UNREADABLE_TYPE = re.compile(
    r"(video|audio|font|model)/.*|text/css|image/(svg\+xml|x-icon|vnd\.microsoft\.icon)"
    r"|(text|application)/(x-)?(java|ecma)script"
    r"|application/(x-)?(font-.*|wasm|ogg|tar|xz|bzip2|7z-compressed|iso9660-image)"
)
_LIST_ENDINGS = frozenset({"xml", "gz", "rss", "rdf", "atom"})
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)[\s>]", re.I)

READABLE_ENDINGS = frozenset(_BY_ENDING)
"""In lower case and without the dot, as in `pdf`."""


def check_type(content_type: str, url: str) -> None:
    """Refuse, before it is downloaded, what is surely unreadable."""
    media_type, ending = _media_type(content_type), _ending(url)
    if _UNREADABLE_TYPE.fullmatch(media_type) and ending not in READABLE_ENDINGS | _LIST_ENDINGS:
        raise _unsupported(media_type)


def check_head(source: SourceFile) -> None:
    """Refuse a file by its leading bytes, which are all that the source need hold."""
    head = source.head(HEAD_BYTES)
    if not _binary_format(head):
        _text_format(source, head)


def convert(source: SourceFile) -> Conversion:
    """Return what a file holds, or raise a `FetchError` that says why it cannot be read."""
    secrets.check(source)
    head = source.head(HEAD_BYTES)
    kind = _binary_format(head) or _text_format(source, head)
    if source.size > kind.max_megabytes * 1_000_000:
        detail = f"It is over {kind.max_megabytes} MB, the limit for its type. Split it into parts."
        raise FetchError("too-large", detail)
    conversion: Conversion = pkgutil.resolve_name(f"{__package__}.{kind.converter}")(source)
    return conversion


def _binary_format(head: bytes) -> _Format | None:
    # PDF comes last: an archive may hold one, uncompressed, within its first bytes.
    return next((f for f in reversed(_FORMATS) if f.magic and re.match(f.magic, head, re.S)), None)


def _text_format(source: SourceFile, head: bytes) -> _Format:
    """Return the format of a file that has no magic number, and so is either text or unreadable."""
    media_type, ending = _media_type(source.content_type), _ending(source.url)
    served = next((kind for kind in _FORMATS if re.fullmatch(kind.media_types, media_type)), None)
    named = _BY_ENDING.get(ending)
    claimed = served or named
    if claimed is _XHTML:
        return _XHTML
    if _MARKUP.match(head):
        return _HTML
    if served is not _HTML and _is_binary(head, source.content_type):
        raise _damaged() if claimed and claimed.magic else _unsupported("this type of file")
    # Servers call any text plain or HTML, and Windows calls CSV an Excel file.
    if named in (_CSV, _MARKDOWN) and (served is not _HTML or b"<" not in head):
        return served if served in (_CSV, _MARKDOWN) else named
    if claimed is _OFFICE and head and (ending in ("xls", "doc") or "ms-excel" in media_type):
        # Many programs export text or a bare table under a name that makes Office open it.
        return _HTML if head.lstrip().startswith(b"<") else _PLAIN if ending == "doc" else _CSV
    if claimed and claimed.magic:
        raise _damaged()
    if claimed is None and media_type:
        raise _unsupported(media_type)
    return claimed or _HTML


def _is_binary(head: bytes, content_type: str) -> bool:
    wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if wide or "utf-16" in content_type.lower():
        return False
    # Exports hold the odd stray NUL. Of random bytes, one in ten is a control character.
    return len(_CONTROL.findall(head)) > len(head) / 20


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def _ending(url: str) -> str:
    return url.partition("#")[0].partition("?")[0].rpartition(".")[2].lower()


def _unsupported(what: str) -> FetchError:
    detail = f"Hushfind cannot read {what[:100]}. To search it, import its text."
    return FetchError("unsupported-type", detail)


def _damaged() -> FetchError:
    detail = "It does not begin as a file of its type must. Check that it opens, and save it again."
    return FetchError("damaged", detail)
