"""Shows the hidden rows, columns and sheets of a legacy xls workbook, which anydoc leaves out."""

import struct
from io import BytesIO

import olefile

_HEADER = struct.Struct("<HH")
# By record type: the byte that says "hidden", and its bits. See [MS-XLS], section 2.4.
_HIDDEN = {
    0x0208: (12, 0x20),  # Row.fDyZero
    0x007D: (8, 0x01),  # ColInfo.fHidden
    0x0085: (4, 0x03),  # BoundSheet8.hsState
}


def unhidden(content: bytes) -> bytes:
    """Return the same file with nothing hidden."""
    buffer = BytesIO(content)
    with olefile.OleFileIO(buffer, write_mode=True) as file:
        for name in filter(file.exists, ("Workbook", "Book")):
            stream = file.openstream(name).read()
            if (shown := _shown(stream)) != stream:
                file.write_stream(name, shown)
        return buffer.getvalue()


def _shown(stream: bytes) -> bytes:
    records, at = bytearray(stream), 0
    while at + _HEADER.size <= len(records):
        kind, length = _HEADER.unpack_from(records, at)
        at += _HEADER.size
        if kind in _HIDDEN:
            offset, bits = _HIDDEN[kind]
            if offset < min(length, len(records) - at):
                records[at + offset] &= ~bits
        at += length
    return bytes(records)
