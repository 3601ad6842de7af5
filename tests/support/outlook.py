"""Makes Outlook .msg files: MAPI properties (MS-OXMSG) in a compound file (MS-CFB)."""

import struct
from datetime import UTC, datetime

END, FREE, FAT = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
SUBJECT, SENT, SENDER, SENDER_ADDRESS = 0x0037, 0x0039, 0x0C1A, 0x0C1F
BODY, RTF, HTML = 0x1000, 0x1009, 0x1013
NAME, ADDRESS, RECIPIENT_TYPE, FILE_NAME, DATA = 0x3001, 0x39FE, 0x0C15, 0x3707, 0x3701


def msg(fields, recipients=(), attachments=()):
    """Each is a dictionary by property id. An attachment's DATA may be a message's fields."""
    root = _storage(fields, 32)
    for kind, parts in (("recip", recipients), ("attach", attachments)):
        root |= {f"__{kind}_version1.0_#{at:08X}": _storage(p, 8) for at, p in enumerate(parts)}
    return compound(root)


def _storage(fields, header_bytes):
    entries, table = {}, bytes(header_bytes)
    for key, value in fields.items():
        kind = {int: 3, dict: 0xD, str: 0x1F, datetime: 0x40, bytes: 0x102}[type(value)]
        if isinstance(value, datetime):
            value = int((value - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds()) * 10**7
        if not isinstance(value, int):
            stored = value.encode("utf-16-le") if kind == 0x1F else value
            entries[f"__substg1.0_{key:04X}{kind:04X}"] = (
                _storage(value, 24) if kind == 0xD else stored
            )
            value = len(stored)
        table += struct.pack("<HHIQ", kind, key, 6, value)
    return entries | {"__properties_version1.0": table}


def compound(root):
    """Every stream must be under 4,096 bytes, as all go in the mini stream."""
    entries, mini, mini_fat, sectors, fat = [], bytearray(), [], bytearray(), [FAT]

    def chain(data, store, table, size):
        first, count = len(table), -(-len(data) // size)
        table += [*range(first + 1, first + count), END][:count]
        store += data.ljust(count * size, b"\0")
        return first if count else END

    def add(name, value):
        entries.append(entry := {"name": name, "right": FREE, "child": FREE, "at": 0, "size": 0})
        place = len(entries) - 1
        if isinstance(value, bytes):
            entry.update(kind=2, at=chain(value, mini, mini_fat, 64), size=len(value))
            return place
        entry["kind"] = 1
        for key in sorted(value, key=lambda key: (len(key), key.upper()), reverse=True):
            child = add(key, value[key])
            entries[child]["right"], entry["child"] = entry["child"], child
        return place

    def packed(numbers):
        return struct.pack(f"<{len(numbers)}I", *numbers).ljust(512, b"\xff")

    add("Root Entry", root)
    entries[0].update(kind=5, at=chain(bytes(mini), sectors, fat, 512), size=len(mini))
    mini_fat_at = chain(packed(mini_fat), sectors, fat, 512)
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1),
            *(FREE, e["right"], e["child"], e["at"], e["size"]),
        )
        for e in entries
    )
    directory_at = chain(directory, sectors, fat, 512)
    head = struct.pack(
        "<8s16x5H10x9I",
        *(bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6),
        *(1, directory_at, 0, 4096, mini_fat_at, -(-len(mini_fat) // 128), END, 0, 0),
    )
    return head.ljust(512, b"\xff") + packed(fat) + bytes(sectors)
