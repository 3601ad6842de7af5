"""Postings as the index stores them: self-contained blocks of packed bit fields.

A list is its blocks end to end, so adding a batch is one append. Bits run from the high end of
each byte, as Redis's BITFIELD reads them. A block is:

    u32 first passage, u24 number of fields, u8 gap width
    each field: its gap from the last passage, less one, a u1 for a wide mask, and its u6 value
    padding to a whole byte
    for each value that is not 0, its next-word mask: a u16 if wide, or else a u4 for its one bit
    padding to a whole byte

A rare term has a field for each posting. A common one has gap width 0 and a field for every
passage, with value 0 where it is absent. Each block takes whichever is smaller.
"""

from typing import Any

import numpy as np
from numba import njit

from hushfind.errors import DamagedError
from hushfind.hub.inversion import Lists
from hushfind.postings import VALUE_BITS, Ints, Postings

HEADER_BYTES = 8
SMALL_FIELD_BITS = VALUE_BITS + 1
WIDE = 1 << VALUE_BITS
_DAMAGED = -1  # Compiled code that raises never frees its arrays, so it returns this count.


def encode(lists: Lists, first_passage: int) -> dict[int, bytes]:
    """Return a block for each list, with passage 0 moved to `first_passage`."""
    passages, values, masks = lists.postings
    data, ends = _encode(lists.starts, passages + first_passage, values, masks)
    whole, bounds = data.tobytes(), [0, *ends.tolist()]
    return {key: whole[bounds[i] : bounds[i + 1]] for i, key in enumerate(lists.keys.tolist())}


def decode(blocks: bytes, masks: bool = True) -> Postings:
    """Read a whole list. Raises `DamagedError` if it is cut short or out of order.

    Without `masks`, those that it gives mean nothing.
    """
    return _read([blocks], masks)[1]


def decode_many(lists: list[bytes]) -> tuple[Ints, Postings]:
    """Read lists end to end. Return, for each posting, which list it is from, and the postings."""
    counts, postings = _read(lists, True)
    return np.repeat(np.arange(len(lists)), counts), postings


def _read(lists: list[bytes], masks: bool) -> tuple[Ints, Postings]:
    sizes = np.array([len(each) for each in lists], np.int64)
    counts, *postings = _decode(np.frombuffer(b"".join(lists), np.uint8), sizes, masks)
    if _DAMAGED in counts.tolist():
        raise DamagedError("A list in the index is damaged.")
    return counts, Postings(*postings)


@njit(cache=True, nogil=True)
def _encode(starts: Any, passages: Any, values: Any, masks: Any) -> Any:
    data = np.zeros(HEADER_BYTES * len(starts) + 8 * len(passages), np.uint8)
    ends = np.zeros(len(starts) - 1, np.int64)
    bit = 0
    for index in range(len(ends)):
        start, end = starts[index], starts[index + 1]
        width = 0
        for at in range(start + 1, end):
            while (passages[at] - passages[at - 1] - 1) >> width:
                width += 1
        fields, span = end - start, passages[end - 1] - passages[start] + 1
        if span * SMALL_FIELD_BITS <= fields * (width + SMALL_FIELD_BITS):
            fields, width = span, 0
        bit = _put(data, bit, passages[start], 32)
        bit = _put(data, bit, fields << 8 | width, 32)
        for at in range(start, end):
            gap = passages[at] - passages[at - 1] - 1 if at > start else 0
            bit = _put(data, bit, gap, width) if width else bit + gap * SMALL_FIELD_BITS
            bit = _put(data, bit, (_one_bit(masks[at]) < 0) * WIDE + values[at], SMALL_FIELD_BITS)
        bit = (bit + 7) // 8 * 8
        for at in range(start, end):
            one = _one_bit(masks[at])
            bit = _put(data, bit, np.int64(masks[at]), 16) if one < 0 else _put(data, bit, one, 4)
        bit = (bit + 7) // 8 * 8
        ends[index] = bit // 8
    return data[: bit // 8], ends


@njit(cache=True, nogil=True)
def _one_bit(mask: Any) -> int:
    """Return which bit is set, or -1 unless just one is."""
    if mask == 0 or mask & (mask - 1):
        return -1
    low = int(mask & 0xAAAA != 0) + 2 * int(mask & 0xCCCC != 0)
    return low + 4 * int(mask & 0xF0F0 != 0) + 8 * int(mask & 0xFF00 != 0)


@njit(cache=True, nogil=True)
def _put(data: Any, bit: int, number: Any, width: int) -> int:
    while width:
        taken = min(width, 8 - bit % 8)
        width -= taken
        data[bit // 8] |= (number >> width & (1 << taken) - 1) << (8 - bit % 8 - taken)
        bit += taken
    return bit


# These bytes come from outside the process, so every length is checked before it is relied on.
@njit(cache=True, nogil=True)
def _decode(data: Any, sizes: Any, with_masks: bool) -> Any:
    most = len(data) * 8 // SMALL_FIELD_BITS
    passages, counts = np.empty(most, np.int64), np.empty(len(sizes), np.int64)
    values, masks = np.empty(most, np.uint8), np.empty(most, np.uint16)
    at = found = 0
    for index, size in enumerate(sizes):
        first, end = found, at + size
        while at < end:
            used, count, mask_bytes = _fields(data[at:end], passages[found:], values[found:])
            out_of_order = count and found > first and passages[found] <= passages[found - 1]
            if out_of_order or at + used + mask_bytes > end:
                counts[:] = _DAMAGED
                return counts, passages[:0], values[:0], masks[:0]
            own = values[found : found + count]
            if with_masks:
                _masks(data[at + used :], own, masks[found:])
            for posting in range(count):
                own[posting] &= WIDE - 1
            at, found = at + used + mask_bytes, found + count
        counts[index] = found - first
    return counts, passages[:found], values[:found], masks[:found]


@njit(cache=True, nogil=True)
def _fields(data: Any, passages: Any, values: Any) -> tuple[int, int, int]:
    """Read a block up to its masks. Return its bytes so far, its postings, and its masks' bytes."""
    header = 0
    for byte in data[:HEADER_BYTES]:
        header = header << 8 | byte
    passage, fields = (header >> 32 & 0xFFFFFFFF) - 1, header >> 8 & 0xFFFFFF
    bits = (header & 31) + SMALL_FIELD_BITS
    size = HEADER_BYTES + (fields * bits + 7) // 8
    if size > len(data):
        return size, 0, 0
    # Unsigned indices spare numba its test for negative ones.
    at, found = np.uint64(HEADER_BYTES), np.uint64(0)
    buffer = buffered = wide = 0
    for _ in range(fields):
        while buffered < bits:
            buffer, buffered, at = buffer << 8 | data[at], buffered + 8, at + np.uint64(1)
        buffered -= bits
        field = buffer >> buffered & (1 << bits) - 1
        passage += (field >> SMALL_FIELD_BITS) + 1
        passages[found], values[found] = passage, field & 2 * WIDE - 1
        found += np.uint64(field & WIDE - 1 != 0)
        wide += field & 2 * WIDE - 1 > WIDE
    count: Any = np.int64(found)
    return size, count, (count + 3 * wide + 1) // 2


@njit(cache=True, nogil=True)
def _masks(data: Any, values: Any, masks: Any) -> None:
    at = buffer = buffered = 0
    for posting, value in enumerate(values):
        bits = 16 if value & WIDE else 4
        while buffered < bits:
            buffer, buffered, at = buffer << 8 | data[at], buffered + 8, at + 1
        buffered -= bits
        masks[posting] = buffer >> buffered if value & WIDE else 1 << (buffer >> buffered & 15)
