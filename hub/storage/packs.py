"""A pack: the small files of one folder as one file, since each would take a whole disk block.

It is a u32 count, for each member its name's 32 bytes and the u32 offset where it ends, and the
members end to end. Numbers are little-endian. Members are checked by whoever reads them.
"""

import struct
from collections.abc import Container
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from hushfind.hub.storage.durable import write_durably

WHOLE, DELTA, PACK = ".zst", ".delta", ".pack"  # The suffixes of the three ways to keep content.
MAX_MEMBER_BYTES = 16_384  # A member never becomes a delta, which would save little.

_COUNT, _ENTRY = struct.Struct("<I"), struct.Struct("<32sI")


def write(pack: Path, members: dict[str, bytes]) -> None:
    """Write a pack."""
    ends = accumulate(map(len, members.values()))
    listing = map(_ENTRY.pack, map(bytes.fromhex, members), ends)
    write_durably(pack, b"".join([_COUNT.pack(len(members)), *listing, *members.values()]))


def pack_folder(folder: Path, wanted: Container[str], min_files: int) -> None:
    """Move a folder's small files that are wanted into its pack, if there are enough of them."""
    paths = {path.name: path for path in folder.iterdir()}
    whole = (n for n in paths if n[64:] == WHOLE and n[:64] + DELTA not in paths)
    candidates = (paths[name] for name in whole if name[:64] in wanted)
    small = [path for path in candidates if path.stat().st_size <= MAX_MEMBER_BYTES]
    if len(small) < min_files:
        return
    pack = folder.with_suffix(PACK)
    before = members(pack) if pack.exists() else {}
    write(pack, before | {path.stem: path.read_bytes() for path in small})
    for path in small:
        path.unlink()
    with suppress(OSError):
        folder.rmdir()


def unpack_all(documents: Path) -> None:
    """Turn every site's packs into loose files again. This is not safe against a crash."""
    for pack in list(documents.glob(f"*/*{PACK}")):
        (folder := pack.with_suffix("")).mkdir(exist_ok=True)
        for name, content in members(pack).items():
            if not (file := folder / (name + WHOLE)).exists():
                file.write_bytes(content)
        pack.unlink()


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
