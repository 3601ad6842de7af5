"""Outlook's wrapping of a message, `winmail.dat`, to its body and attachments (MS-OXTNEF)."""

import struct
from collections.abc import Iterator
from io import BytesIO

import compressed_rtf

from hushfind.fetcher.convert.archives.members import damaged, holding
from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.convert.decoding import decode

SIGNATURE = b"\x78\x9f\x3e\x22"
# Attributes, without their types.
BODY, DATA, TITLE, NEXT_ATTACHMENT, CODE_PAGE = 0x800C, 0x800F, 0x8010, 0x9002, 0x9007
PROPERTY_LISTS = (0x9003, 0x9005)
# Properties. Those that are read have lower numbers than any attribute, so one dict holds both.
TEXT, RTF, HTML, OBJECT, LONG_NAME, DISPLAY_NAME = 0x1000, 0x1009, 0x1013, 0x3701, 0x3707, 0x3001
FIRST_NAMED = 0x8000
# The types of properties.
OBJECT_TYPE, UNICODE_TYPE, MULTIPLE = 0x0D, 0x1F, 0x1000
FIXED_BYTES = {1: 4, 2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 10: 4, 11: 4, 20: 8, 64: 8, 72: 16}
GUID_BYTES = 16

Fields = dict[int, bytes]


def convert_tnef(source: SourceFile) -> Conversion:
    return holding(_files(source))


def _files(source: SourceFile) -> Iterator[InnerFile]:
    parts = _parts(BytesIO(source.content))
    message = next(parts)
    charset = f"; charset=cp{int.from_bytes(message.get(CODE_PAGE, b'')[:4], 'little')}"
    if HTML in message:
        yield InnerFile.of("message.html", message[HTML], "text/html")
    elif RTF in message:
        yield InnerFile("message.rtf", lambda: BytesIO(compressed_rtf.decompress(message[RTF])))
    elif text := _string(message, charset, TEXT, BODY).strip():
        yield InnerFile.of("message.txt", text.encode(), "text/plain; charset=utf-8")
    for fields in parts:
        name = _string(fields, charset, LONG_NAME, TITLE, DISPLAY_NAME) or "attachment"
        yield InnerFile.of(name, fields.get(OBJECT) or fields.get(DATA, b""))


def _parts(file: BytesIO) -> Iterator[Fields]:
    """Yield the fields of the message, and then those of each attachment."""
    fields: Fields = {}
    file.seek(len(SIGNATURE) + 2)
    while len(header := file.read(9)) == 9:  # Some programs end it with a line break.
        _, name, _, size = struct.unpack("<BHHI", header)
        if len(value := file.read(size)) < size:
            yield fields
            raise damaged("it ends early")
        file.read(2)  # A checksum, which Outlook itself has been known to get wrong.
        if name == NEXT_ATTACHMENT:
            yield fields
            fields = {}
        elif name in PROPERTY_LISTS:
            fields.update(_properties(BytesIO(value)))
        else:
            fields[name] = value
    yield fields


def _properties(file: BytesIO) -> Iterator[tuple[int, bytes]]:
    def number() -> int:
        return int(struct.unpack("<I", file.read(4))[0])

    def sized() -> bytes:
        size = number()
        return file.read(size + -size % 4)[:size]

    for _ in range(number()):
        name, kind = divmod(number(), 0x10000)
        if name >= FIRST_NAMED:
            file.read(GUID_BYTES)
            (sized if number() else number)()  # Its name, as a string or as a number.
        if size := FIXED_BYTES.get(kind & ~MULTIPLE):
            file.read(size * (number() if kind & MULTIPLE else 1))
            continue
        for _ in range(number()):
            value = sized()
            if kind == UNICODE_TYPE:
                value = value.decode("utf-16-le", "replace").encode("utf-8-sig")
            if name < FIRST_NAMED:
                yield name, value[GUID_BYTES:] if kind == OBJECT_TYPE else value


def _string(fields: Fields, charset: str, *names: int) -> str:
    value = next(filter(None, map(fields.get, names)), b"")
    return decode(value.rstrip(b"\0"), f"text/plain{charset}")
