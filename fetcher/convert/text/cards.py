"""Calendars (RFC 5545) and contact cards (RFC 6350), whose lines are folded in mid-word."""

import quopri
import re
from dataclasses import replace

from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.decoding import decode, narrowed
from hushfind.fetcher.convert.plain import typed_document
from hushfind.fetcher.convert.titles import choose_title

_FOLD = re.compile(rb"\r?\n[ \t]")
# vCard 2.1, which phones and Outlook still write, ends a line with `=` to continue it.
_QUOTED = re.compile(rb"^([^:\n]{0,200}QUOTED-PRINTABLE[^:\n]{0,200}:)((?:.*=\r?\n)*+.*)", re.M)
_CHARSET = re.compile(rb"charset=[\w-]+", re.I)
_FILE = re.compile(r"^[^:\n]{0,200}(?:;ENCODING=B|;BASE64|:data:).*", re.I | re.M)
_FRAME = re.compile(r"^(?:BEGIN|END|VERSION|PRODID|DTSTAMP):.*", re.I | re.M)
_ESCAPE = re.compile(r"\\([nN,;\\])")
_NAME = re.compile(r"^(?:X-WR-CALNAME|SUMMARY|FN)(?:;[^:\n]*)?:(.+)", re.M)


def convert_cards(source: SourceFile) -> Conversion:
    # A fold may fall within a character, so it is undone before the bytes are decoded.
    unfolded = _FOLD.sub(b"", _QUOTED.sub(_unquoted, narrowed(source.content)))
    text = replace(source, data=unfolded).decode()
    kind = "vcf" if "VCARD" in text[:100].upper() else "ics"
    text = _FRAME.sub("", _FILE.sub("", text))
    text = _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], text)
    document, name = typed_document(text, kind), _NAME.search(text)
    document.title = choose_title(None, source, name[1] if name else None)
    return Conversion(document)


def _unquoted(line: re.Match[bytes]) -> bytes:
    charset = _CHARSET.search(line[1])
    value = decode(quopri.decodestring(line[2]), charset[0].decode() if charset else "")
    return re.split(rb"[;:]", line[1])[0] + b":" + value.encode()
