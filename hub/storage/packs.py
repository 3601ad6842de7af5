"""A pack: the small files of one folder as one file, since each would take a whole disk block.

It is a u32 count, for each member its name's 32 bytes and the u32 offset where it ends, and the
members end to end. Numbers are little-endian. Members are checked by whoever reads them.
"""

import struct
from itertools import accumulate
from pathlib import Path

_COUNT, _ENTRY = struct.Struct("<I"), struct.Struct("<32sI")


def packed(members: dict[str, bytes]) -> bytes:
    """Return a pack."""
    ends = accumulate(map(len, members.values()))
    listing = map(_ENTRY.pack, map(bytes.fromhex, members), ends)
    return b"".join([_COUNT.pack(len(members)), *listing, *members.values()])


def members(pack: Path) -> dict[str, bytes]:
    """Return all that can be read of a pack."""
    content = pack.read_bytes()
    count = _count(content, len(content))
    body = start = _COUNT.size + count * _ENTRY.size
    found = {}
    for name, end in _ENTRY.iter_unpack(content[_COUNT.size : body]):
        found[name.hex()], start = content[start : body + end], body + end
    return found


def member(pack: Path, name: str) -> bytes:
    """Return one member, or raise FileNotFoundError."""
    with pack.open("rb") as file:
        size = file.seek(0, 2)
        file.seek(0)
        listing = bytes(_COUNT.size) + file.read(_count(file.read(4), size) * _ENTRY.size)
        if (at := listing.find(bytes.fromhex(name))) % _ENTRY.size != _COUNT.size:
            raise FileNotFoundError(name)
        start, _, end = struct.unpack_from("<I32sI", listing, at - _COUNT.size)
        file.seek(len(listing) + start)
        return file.read(min(size, max(0, end - start)))


def _count(start: bytes, size: int) -> int:
    stated = int.from_bytes(start[: _COUNT.size], "little")
    return min(stated, max(0, size - _COUNT.size) // _ENTRY.size)
