"""An EPUB book to one document: its chapters in reading order, each under a heading."""

import html
import posixpath
import zlib
from collections.abc import Iterator
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, iso_day, label, language_tag
from hushfind.fetcher.convert.decoding import decode
from hushfind.fetcher.convert.html.page import as_html
from hushfind.fetcher.convert.html.whole import body_markup, read_whole
from hushfind.fetcher.convert.office.package import MAX_TREE_MEGABYTES, Package
from hushfind.fetcher.convert.titles import choose_title
from hushfind.fetcher.convert.xml.tree import parse
from hushfind.fetcher.failures import FetchError
from hushfind.wire.documents import Document

MAX_MARKUP_LENGTH = 64_000_000

_BROKEN = (
    *(BadZipFile, SyntaxError, zlib.error, EOFError),  # Both XML parsers raise `SyntaxError`.
    *(LookupError, ValueError, OSError, RuntimeError),
)


def convert_epub(source: SourceFile) -> Conversion:
    try:
        with source.open() as file, ZipFile(file) as archive:
            return _convert(Package(archive), source)
    except _BROKEN as error:
        detail = f"It is broken or cut short ({str(error)[:200]}). Check that it opens."
        raise FetchError("damaged", detail) from None


def _convert(package: Package, source: SourceFile) -> Conversion:
    place = _tree(package, "META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path")
    book = _tree(package, place)
    parts = {
        item.get("id"): _part(place, item.get("href", "")) for item in book.iterfind(".//{*}item")
    }
    spine = [parts[each.get("idref")] for each in book.iterfind(".//{*}itemref")]
    # Fonts are scrambled in many books that have no DRM.
    locked = package.tree("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    if {_part("", each.get("URI", "")) for each in locked} & set(spine):
        raise FetchError("locked", "It is protected by DRM. To search it, get a copy that is not.")
    names = dict(reversed(list(_contents(package, book, parts))))
    chapters, length = [], 0
    for part in filter(package.__contains__, spine):
        chapters.append(_chapter(_text(package, part), names.get(part)))
        if (length := length + len(chapters[-1])) > MAX_MARKUP_LENGTH:
            detail = f"Its chapters are over {MAX_MARKUP_LENGTH / 1e6:g} MB. Split it into parts."
            raise FetchError("too-large", detail)
    text = read_whole("".join(chapters), source)
    first_heading = text.lines[text.headings[0].line] if text.headings else None
    document = Document(
        title=choose_title(book.findtext(".//{*}title"), source, first_heading),
        **text.fields() | {"links": []},  # They lead to parts, which have no addresses.
        description=label(LexborHTMLParser(book.findtext(".//{*}description", "")).text()),
        author=label(", ".join(each.text or "" for each in book.iterfind(".//{*}creator"))),
        language=language_tag(book.findtext(".//{*}language")),
        published=iso_day(book.findtext(".//{*}date", "")),
        type="epub",
    )
    if missing := [part for part in spine if part not in package]:
        detail = (
            f"It lacks {len(missing)} of its chapters, such as {missing[0][:200]}. Get it anew."
        )
        return Conversion(document, note=FetchError("damaged", detail).failure)
    return Conversion(document)


def _chapter(markup: str, name: str | None) -> str:
    tree = LexborHTMLParser(as_html(markup))
    is_headed = not name or tree.css_first("h1, h2, h3")
    return ("" if is_headed else f"<h1>{html.escape(name or '')}</h1>") + body_markup(tree)


def _contents(
    package: Package, book: etree._Element, parts: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """Yield each part that the table of contents names, and its name there."""
    for item in book.iterfind(".//{*}item"):
        if (place := parts[item.get("id")]) not in package:
            continue
        if "nav" in item.get("properties", "").split():
            for link in LexborHTMLParser(_text(package, place)).css("nav:first-of-type a[href]"):
                yield _part(place, link.attrs.sget("href")), link.text()
        elif place.endswith(".ncx"):  # EPUB 2.
            for point in _tree(package, place).iterfind(".//{*}navPoint/{*}content"):
                name = point.getparent().findtext(".//{*}text", "")
                yield _part(place, point.get("src", "")), name


def _part(base: str, reference: str) -> str:
    path = posixpath.join("/", posixpath.dirname(base), unquote(reference.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


def _text(package: Package, part: str) -> str:
    with package.open(part, MAX_TREE_MEGABYTES) as file:
        return decode(file.read())


def _tree(package: Package, part: str) -> etree._Element:
    return parse(_text(package, part))
