"""Which converter reads a file, and up to what size.

Servers and names lie, so a file's leading bytes decide first, then its Content-Type, then the
ending of its name. Text that is nothing in particular is read as plain text. A converter is
imported when it is first used, so that a process loads only the libraries that it needs.
"""

import pkgutil
import re
from contextlib import suppress
from dataclasses import dataclass
from zipfile import BadZipFile, ZipFile

import olefile

from hushfind.fetcher.convert import error_pages, secrets
from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.file_names import ending_of
from hushfind.fetcher.convert.text import sniffing
from hushfind.fetcher.failures import FetchError

HEAD_BYTES = 1024
DISC_HEAD_BYTES = 32_774  # The mark of a disc image follows 32 kB of zeros.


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

_EPUB = _Format(
    "epub:convert_epub",
    200,
    "epub",
    r"application/epub\+zip",
    rb"PK\x03\x04.{26}mimetype.{0,60}application/epub\+zip",
)
_XML = _Format("xml.file:convert_xml", 120, "xml svg", r"(application|text|image)/(.*\+)?xml")
_MAIL = _Format(
    "mail.mime:convert_mime",
    200,
    "eml emlx mht mhtml",
    r"message/(rfc822|global)|multipart/related|application/x-mimearchive",
)
_OUTLOOK = _Format("mail.outlook:convert_outlook", 200, "", "")  # Known by its parts alone.
_MAILBOX = _Format("mail.mbox:convert_mbox", 512, "mbox mbx", r"application/mbox")
_JSON = _Format(
    "text.json_values:convert_json",
    50,
    "json jsonl ndjson geojson ipynb",
    r"(application|text)/(.*\+|x-(nd)?)?json",
)
_CARDS = _Format("text.cards:convert_cards", 50, "ics vcf", r"text/(calendar|(x-)?vcard)")
_SUBTITLES = _Format("text.subtitles:convert_subtitles", 50, "srt vtt", r"text/vtt")
_CODE = _Format(
    "plain:convert_code",
    50,
    "bat c cfg conf cpp cs css go h ini java js jsx kt log php pl ps1 py r rb rs sh sql swift"
    " tex toml ts tsx yaml yml",
    r"(application|text)/(x-)?(yaml|toml|sql|tex|sh|python)",
)
_ZIP = _Format(  # One that has files begins as Office's do, and is told from them by its parts.
    "archives.zip:convert_zip",
    512,
    "zip",
    r"application/(x-)?zip(-compressed)?",
    rb"PK(\x05\x06|\x07\x08|00PK)",
)
_COMPRESSED = _Format(
    "archives.compressed:convert_compressed",
    512,
    "gz tgz bz2 tbz2 xz txz zst tzst",
    r"application/(x-)?(gzip|bzip2|xz|zstd)",
    rb"\x1f\x8b\x08|BZh[1-9](1AY&SY|\x17rE8P)|\xfd7zXZ\0|\x28\xb5\x2f\xfd|[P-_]\x2a\x4d\x18",
)
_ARCHIVE = _Format(
    "archives.libarchive:convert_archive",
    512,
    "7z rar cab",
    r"application/(x-|vnd\.)?(7z-compressed|rar(-compressed)?|ms-cab-compressed)",
    rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|MSCF\0{4}|\0{32768}\x01CD001",
)
_TNEF = _Format(
    "archives.tnef:convert_tnef", 200, "tnef", r"application/(vnd\.)?ms-tnef", rb"\x78\x9f\x3e\x22"
)
_TAR = _Format(
    "archives.tar:convert_tar",
    1000,
    "tar",
    r"application/x-tar",
    # The oldest have no mark, and are known by the numbers in their header.
    rb".{257}ustar[\0 ]|.{99}\0[0-7 ]{7}\0.{40}[0-7 ]{6}\0 [\x000-5].{100}\0{8}",
)

_FORMATS = (
    *(_PDF, _IMAGE, _OFFICE, _EPUB, _HTML, _XHTML, _CSV, _MARKDOWN, _PLAIN),
    *(_XML, _MAIL, _MAILBOX, _JSON, _CARDS, _SUBTITLES, _CODE),
    *(_ZIP, _COMPRESSED, _ARCHIVE, _TNEF, _TAR),
)
# What a text's first bytes show it to be, whatever it is called.
_SIGNS = (
    (sniffing.is_xml, _XML),
    (sniffing.is_mailbox, _MAILBOX),
    (sniffing.is_mail, _MAIL),
    (sniffing.is_cards, _CARDS),
    (sniffing.is_subtitles, _SUBTITLES),
)
# Weaker signs, for a text that is not called anything.
_HINTS = (
    (sniffing.has_html_tags, _HTML),
    (sniffing.has_tags, _XML),
    (sniffing.is_json, _JSON),
    (sniffing.is_table, _CSV),
)
_REMEDIES = {
    b"!BDN": "an Outlook data file (PST or OST). Drag its messages from Outlook into a folder,"
    " or export them as mbox",
    **dict.fromkeys(
        (b"\x04\x22\x4d\x18", b"LZIP", b"\x89LZO", b"xar!", b"MSWI", b"SIT!"),
        "an archive of a rare kind. Unpack it, or pack it as a plain ZIP",
    ),
}
_OFFICE_PARTS = {"[content_types].xml", "_rels/.rels"}
_OPEN_DOCUMENT_PARTS = {"mimetype", "meta-inf/manifest.xml"}  # Signed bundles have these too.
_BY_ENDING = {ending: kind for kind in _FORMATS for ending in kind.endings.split()}
_UNREADABLE_TYPE = re.compile(
    r"(video|audio|font|model)/.*|text/css|image/(svg\+xml|x-icon|vnd\.microsoft\.icon)"
    r"|(text|application)/(x-)?(java|ecma)script"
    r"|application/(x-)?(font-.*|wasm|ogg)"
)
_LIST_ENDINGS = frozenset({"xml", "rss", "rdf", "atom"})


def check_type(content_type: str, url: str, file_name: str | None = None) -> None:
    """Refuse, before it is downloaded, what is surely unreadable or only makes a site work."""
    media_type, ending = _media_type(content_type), ending_of(url, file_name)
    is_document = ending in _BY_ENDING and _BY_ENDING[ending] is not _CODE and ending != "svg"
    if _UNREADABLE_TYPE.fullmatch(media_type) and not (is_document or ending in _LIST_ENDINGS):
        raise _unsupported(media_type)


def check_head(source: SourceFile) -> None:
    """Refuse a file by its leading bytes, which are all that the source need hold."""
    head = source.head(HEAD_BYTES)
    if not _binary_format(source, head):
        _text_format(source, head)


def convert(source: SourceFile) -> Conversion:
    """Return what a file holds, or raise a `FetchError` that says why it cannot be read."""
    secrets.check(source)
    head = source.head(HEAD_BYTES)
    kind = _binary_format(source, head) or _text_format(source, head)
    if kind is _OFFICE:
        kind = _packaged_format(source, head)
    if source.size > kind.max_megabytes * 1_000_000:
        detail = f"It is over {kind.max_megabytes} MB, the limit for its type. Split it into parts."
        raise FetchError("too-large", detail)
    conversion: Conversion = pkgutil.resolve_name(f"{__package__}.{kind.converter}")(source)
    return conversion


def _binary_format(source: SourceFile, head: bytes) -> _Format | None:
    if not any(head):
        head = source.head(DISC_HEAD_BYTES)
    # PDF comes last: an archive may hold one, uncompressed, within its first bytes.
    return next((f for f in reversed(_FORMATS) if f.magic and re.match(f.magic, head, re.S)), None)


def _packaged_format(source: SourceFile, head: bytes) -> _Format:
    """Return the format of a ZIP or compound file by its parts. Office's converter names damage."""
    with source.open() as file, suppress(BadZipFile, OSError, ValueError, RuntimeError):
        if head.startswith(b"PK"):
            names = {name.replace("\\", "/").lower() for name in ZipFile(file).namelist()}
            if "meta-inf/container.xml" in names:
                return _EPUB
            is_open_document = "content.xml" in names and names & _OPEN_DOCUMENT_PARTS
            return _OFFICE if is_open_document or names & _OFFICE_PARTS else _ZIP
        if olefile.OleFileIO(file).exists("__properties_version1.0"):
            return _OUTLOOK
    return _OFFICE


def _text_format(source: SourceFile, head: bytes) -> _Format:
    """Return the format of a file that has no magic number, and so is either text or unreadable."""
    media_type, ending = _media_type(source.content_type), ending_of(source.url, source.file_name)
    served = next((kind for kind in _FORMATS if re.fullmatch(kind.media_types, media_type)), None)
    named = _BY_ENDING.get(ending)
    claimed = served or named
    start = sniffing.start_of(source)
    if claimed is _XHTML:
        return _XHTML
    if sniffing.is_html(start):
        return _XHTML if claimed is _XML else _HTML
    if b"\0" in head and (remedy := _REMEDIES.get(head[:4])):
        raise FetchError("unsupported-type", f"It is {remedy}.")
    if served is not _HTML and sniffing.is_binary(head, source.content_type):
        raise _damaged() if claimed and claimed.magic else _unsupported("this type of file")
    if claimed is _COMPRESSED and head:  # It was sent with a `Content-Encoding`, and is unpacked.
        claimed = served = None
    if shown := next((kind for is_kind, kind in _SIGNS if is_kind(start)), None):
        return shown
    # Servers call any text plain or HTML, and Windows calls CSV an Excel file.
    if named in (_CSV, _MARKDOWN) and (served is not _HTML or b"<" not in head):
        return served if served in (_CSV, _MARKDOWN) else named
    if claimed is _OFFICE and head and (ending in ("xls", "doc") or "ms-excel" in media_type):
        # Many programs export text or a bare table under a name that makes Office open it.
        return _HTML if start.startswith("<") else _PLAIN if ending == "doc" else _CSV
    if claimed and claimed.magic and (served or not start):
        if not head.strip() or "endobj" in start:
            raise _damaged()
        error_pages.check_excuse(source, is_named_binary=bool(named and named.magic))
        claimed = named
    if served is _PLAIN or (served is _HTML and source.file_name and "<" not in start):
        claimed = named if named and named is not _HTML and not named.magic else _PLAIN
    if claimed and not claimed.magic and _may_be(claimed, start):
        return claimed
    return next((kind for is_kind, kind in _HINTS if is_kind(start)), _PLAIN)


def _may_be(kind: _Format, start: str) -> bool:
    if kind in (_MAIL, _MAILBOX):
        return kind is _MAIL and bool(sniffing.has_mail_headers(start))
    return kind is not _XML or start.startswith("<")


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def _unsupported(what: str) -> FetchError:
    detail = f"Hushfind cannot read {what[:100]}. To search it, import its text."
    return FetchError("unsupported-type", detail)


def _damaged() -> FetchError:
    detail = "It does not begin as a file of its type must. Check that it opens, and save it again."
    return FetchError("damaged", detail)
