"""A form that exists only as XML (XFA). Its one page just asks for another viewer."""

from collections.abc import Iterator

from lxml import etree
from pypdfium2 import PdfDocument, raw

from hushfind.fetcher.convert.pdf.paragraphs import paragraphs
from hushfind.fetcher.convert.pdf.strings import get_bytes
from hushfind.wire.work import Failure

UNREAD = Failure(
    reason="xfa-form",
    detail="It is an XFA form that could not be read. Print it to a new PDF from Adobe Reader.",
)
_SHOWN_AS_TEXT = ("{*}text", "{*}exData")


def read_xfa(pdf: PdfDocument) -> list[str]:
    """Return the form's wording, and then each of its values with its caption."""
    count = raw.FPDF_GetXFAPacketCount(pdf)
    data = b"".join(get_bytes(raw.FPDF_GetXFAPacketContent, pdf, at) for at in range(count))
    try:
        form = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        return []
    return [line for text in _texts(form) for line in paragraphs(text)]


def _texts(form: etree._Element) -> Iterator[str]:
    captions = {}
    for item in form.iterfind("{*}template//*"):
        if etree.QName(item).localname in ("draw", "field", "exclGroup"):
            caption = _wording(item.find("{*}caption/{*}value"))
            captions[item.get("name")] = caption.rstrip(": ")
            yield f"{caption} {_wording(item.find('{*}value'))}"
    for item in form.iterfind("{*}datasets/{*}data//*"):
        is_picture = str(
            item.get("contentType") or item.xpath("string(@*[local-name()='contentType'])")
        ).startswith("image")
        if (value := f"{item.text or ''} {item.tail or ''}".strip()) and not is_picture:
            name = etree.QName(item).localname
            yield f"{captions.get(name) or name}: {value}"


def _wording(value: etree._Element | None) -> str:
    parts = () if value is None else value.iterchildren(*_SHOWN_AS_TEXT)
    return " ".join(str(text) for part in parts for text in part.itertext())
