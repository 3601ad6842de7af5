"""An Outlook .msg file. It is rewritten as a MIME message, and read as one."""

import struct
from collections.abc import Iterator
from email import message_from_bytes
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import HeaderParser
from email.utils import format_datetime

import compressed_rtf
import olefile
from oxmsg.domain import constants as ids
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.decoding import decode
from hushfind.fetcher.convert.mail.mime import convert_message
from hushfind.fetcher.convert.office.rtf import read_rtf
from hushfind.fetcher.failures import FetchError

# How many bytes come before the properties of each kind of object (MS-OXMSG 2.4.1).
TOP_HEADER, EMBEDDED_HEADER, PART_HEADER = 32, 24, 8
EMBEDDED_MESSAGE = "__substg1.0_3701000D"
RECIPIENT_HEADERS = {1: "To", 2: "Cc", 3: "Bcc"}


def convert_outlook(source: SourceFile) -> Conversion:
    try:
        with source.open() as file, olefile.OleFileIO(file) as compound:
            message = _message(Storage.from_ole(compound), TOP_HEADER)
    except (OSError, LookupError, ValueError, OverflowError, struct.error) as error:
        raise _damaged(error) from None
    return convert_message(message, source, "msg")


def _message(storage: Storage, header_bytes: int) -> Message:
    fields, message = Properties(storage, header_bytes), MIMEMultipart()
    # Only a message that was received has these. They keep the sender's time zone.
    sent = HeaderParser().parsestr(_string(fields, ids.PID_TRANSPORT_MESSAGE_HEADERS))
    address = _string(fields, ids.PID_SENDER_SMTP_ADDRESS, ids.PID_SENDER_EMAIL_ADDRESS)
    sender = _person(_string(fields, ids.PID_SENDER_NAME, ids.PID_SENT_REPRESENTING_NAME), address)
    times = (ids.PID_CLIENT_SUBMIT_TIME, ids.PID_MESSAGE_DELIVERY_TIME)
    time = next(filter(None, map(fields.date_prop_value, times)), None)
    for name, value in [
        ("From", sent["From"] or sender),
        *_recipients(storage),
        ("Date", sent["Date"] or (format_datetime(time) if time else "")),
        ("Subject", _string(fields, ids.PID_SUBJECT)),
    ]:
        message[name] = " ".join(str(value).split())
    message.attach(_body(fields))
    for attachment in storage.iter_attachment_storages():
        message.attach(_attachment(attachment))
    return message


def _recipients(storage: Storage) -> Iterator[tuple[str, str]]:
    for each in storage.iter_recipient_storages():
        fields = Properties(each, PART_HEADER)
        kind = (fields.int_prop_value(ids.PID_RECIPIENT_TYPE) or 1) & 0xF
        address = _string(fields, ids.PID_SMTP_ADDRESS, ids.PID_EMAIL_ADDRESS)
        name = _string(fields, ids.PID_DISPLAY_NAME)
        yield RECIPIENT_HEADERS.get(kind, "To"), _person(name, address)


def _person(name: str, address: str) -> str:
    # Within Exchange, an address is a directory path that nobody reads.
    return f"{name} <{address}>" if "@" in address and address != name else name or address


def _body(fields: Properties) -> Message:
    if markup := fields.binary_prop_value(ids.PID_HTML):
        return MIMEText(
            decode(markup, f"text/html; charset={fields.body_encoding}"), "html", "utf-8"
        )
    if page := _string(fields, ids.PID_BODY_HTML):
        return MIMEText(page, "html", "utf-8")
    text = _string(fields, ids.PID_BODY)
    if not text.strip() and (packed := fields.binary_prop_value(ids.PID_RTF_COMPRESSED)):
        try:
            text = "\n".join(read_rtf(compressed_rtf.decompress(packed)).lines)
        except Exception as error:  # The library raises nothing narrower.
            raise _damaged(error) from None
    return MIMEText(text, "plain", "utf-8")


def _attachment(storage: Storage) -> Message:
    fields = Properties(storage, PART_HEADER)
    for each in storage.storages:
        is_message = any(stream.name.startswith("__properties") for stream in each.streams)
        if each.name == EMBEDDED_MESSAGE and is_message:
            return MIMEMessage(_message(each, EMBEDDED_HEADER))
    content = fields.binary_prop_value(ids.PID_ATTACH_DATA_BINARY) or b""
    if _string(fields, ids.PID_ATTACH_MIME_TAG) == "multipart/signed":  # It holds the real body.
        return message_from_bytes(content)
    part = MIMEApplication(content)
    names = (ids.PID_ATTACH_LONG_FILENAME, ids.PID_ATTACH_FILENAME, ids.PID_DISPLAY_NAME)
    part.add_header(
        "Content-Disposition", "attachment", filename=("utf-8", "", _string(fields, *names))
    )
    return part


def _string(fields: Properties, *wanted: int) -> str:
    """Return the first of these properties that is filled in."""
    for each in wanted:
        try:
            value = fields.str_prop_value(each)
        except UnicodeDecodeError as error:  # It is not in the code page that the message states.
            value = decode(error.object)
        if value := (value or "").replace("\0", ""):
            return value
    return ""


def _damaged(error: Exception) -> FetchError:
    detail = f"It is broken or cut short ({str(error)[:200]}). Save it again from Outlook."
    return FetchError("damaged", detail)
