"""A MIME message to a document with its attachments: .eml, Apple's .emlx, and MHTML pages."""

import codecs
import html
import re
from contextlib import suppress
from datetime import date
from email import message_from_bytes
from email.message import Message
from email.utils import parsedate_to_datetime

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, label
from hushfind.fetcher.convert.decoding import narrowed
from hushfind.fetcher.convert.html.whole import read_whole
from hushfind.fetcher.convert.mail.parts import Parts, header
from hushfind.fetcher.convert.titles import choose_title
from hushfind.fetcher.failures import FetchError
from hushfind.wire.documents import Document

SHOWN_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")

_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n")  # Of the message in an .emlx. Its flags follow it.
_ENCRYPTED = FetchError(
    "locked", "It is encrypted, so only its headers were read. Save a decrypted copy."
).failure


def convert_mime(source: SourceFile) -> Conversion:
    content = narrowed(source.content).removeprefix(codecs.BOM_UTF8).lstrip()
    if length := _LENGTH.match(content):
        content = content[length.end() : length.end() + int(length[1])]
    try:
        return convert_message(message_from_bytes(content), source, "eml")
    except RecursionError:
        detail = "Its parts are nested hundreds deep. Save the messages within it as files."
        raise FetchError("too-complex", detail) from None


def convert_message(message: Message, source: SourceFile, kind: str) -> Conversion:
    """Return a document whose text starts with the headers that a mail program shows."""
    parts, subject = Parts(message), header(message, "Subject")
    is_page = _is_saved_page(message)
    shown = {name: header(message, name) for name in SHOWN_HEADERS}
    shown["Attachments"] = ", ".join(each.name for each in parts.files)
    top = [f"<p>{name}: {html.escape(value)}</p>" for name, value in shown.items() if value]
    text = read_whole("".join(parts.bodies if is_page else top + parts.bodies), source)
    document = Document(
        title=label(parts.title if is_page else None)
        or label(subject)
        or choose_title(None, source, None),
        **text.fields(),
        author=None if is_page else label(shown["From"].replace('"', "")),
        published=None if is_page else _day(shown["Date"]),
        type="mhtml" if is_page else kind,
    )
    # A page's styles and pictures are parts of it, and not files of their own.
    inner = [] if is_page else parts.files
    return Conversion(document, inner=inner, note=_ENCRYPTED if parts.is_encrypted else None)


def _is_saved_page(message: Message) -> bool:
    is_located = any("Content-Location" in part for part in message.walk())
    return is_located and "To" not in message and message.get_content_subtype() != "mixed"


def _day(written: str) -> date | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(written).date()
    return None
