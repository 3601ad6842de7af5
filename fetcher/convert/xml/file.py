"""An XML file to a document. One that is not well-formed keeps all its words, without structure."""

import html
import re
from itertools import islice

from lxml import etree

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, language_tag
from hushfind.fetcher.convert.plain import typed_document
from hushfind.fetcher.convert.titles import choose_title
from hushfind.fetcher.convert.xml.blocks import flat_text, read_blocks
from hushfind.fetcher.convert.xml.tree import name_of, parse, plain_name
from hushfind.fetcher.convert.xml.vocabulary import BLOCKS, HEADINGS, TITLES
from hushfind.fetcher.failures import FetchError

FRONT_ELEMENTS = 2000  # A title is looked for among so many.

_TAG = re.compile(r"<(?:/?(?:[\w.-]+:)?([^\W\d][\w.-]*+)|[?!][A-Za-z])[^<>]*>|<!\[CDATA\[|]]>")


def convert_xml(source: SourceFile) -> Conversion:
    text = source.decode()
    try:
        root = parse(text)
    except etree.XMLSyntaxError as error:
        document = typed_document(html.unescape(_TAG.sub(_space, text)), "xml")
        document.title = choose_title(None, source, None)
        detail = f"Its words were read, but not its structure ({error.msg[:200]}). Check the XML."
        return Conversion(document, note=FetchError("malformed-xml", detail).failure)
    outline, front = read_blocks(root), _front(root)
    language = root.get("{http://www.w3.org/XML/1998/namespace}lang")
    document = outline.document(
        title=choose_title(_title(front) or _own_name(root), source, outline.first_heading),
        language=language_tag(language or ("de" if "jurabk" in front else None)),
        type="svg" if name_of(root) == "svg" else "xml",
    )
    return Conversion(document)


def _space(tag: re.Match[str]) -> str:
    return "\n" if (tag[1] or "").lower() in BLOCKS | HEADINGS else " "


def _front(root: etree._Element) -> dict[str, etree._Element]:
    """Return the first element of each name that stands before the document's body."""
    found: dict[str, etree._Element] = {}
    for element in islice(root.iter(), FRONT_ELEMENTS):
        if (name := name_of(element)) in ("body", "section", "sec", "back"):
            break
        if not any(name_of(child) in HEADINGS for child in element):  # It would be a division.
            found.setdefault(name, element)
    return found


def _title(front: dict[str, etree._Element]) -> str | None:
    title = next(filter(None, (flat_text(front[name]) for name in TITLES if name in front)), None)
    # A German law is cited by its abbreviation.
    return f"{title} ({flat_text(front['jurabk'])})" if title and "jurabk" in front else title


def _own_name(root: etree._Element) -> str | None:
    named = [(plain_name(key), value) for key, value in root.items()]
    named += [(name_of(child), child.text) for child in root[:6]]
    return next((value for name, value in named if name in (*TITLES, "name")), None)
