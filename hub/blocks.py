"""Postings as the index stores them: self-contained blocks of packed bit fields.

A list is its blocks end to end, so adding a batch is one append. Bits run from the high end of
each byte, as Redis's BITFIELD reads them. A block is:

    u32 first passage, u24 number of fields, u8 gap width
    each field: its gap from the last passage, less one, and then its u6 value
    padding to a whole byte
    a u16 next-word mask for each value that is not 0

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
_DAMAGED = -1  # Compiled code that raises never frees its arrays, so it returns this count.


def encode(lists: Lists, first_passage: int) -> dict[int, bytes]:
    """Return a block for each list, with passage 0 moved to `first_passage`."""
    passages, values, masks = lists.postings
    data, ends = _encode(lists.starts, passages + first_passage, values, masks)
    whole, bounds = data.tobytes(), [0, *ends.tolist()]
    return {key: whole[bounds[i] : bounds[i + 1]] for i, key in enumerate(lists.keys.tolist())}


def decode(blocks: bytes) -> Postings:
    """Read a whole list. Raises `DamagedError` if it is cut short or out of order."""
    return _read([blocks])[1]


def decode_many(lists: list[bytes]) -> tuple[Ints, Postings]:
    """Read lists end to end. Return, for each posting, which list it is from, and the postings."""
    counts, postings = _read(lists)
    return np.repeat(np.arange(len(lists)), counts), postings


def _read(lists: list[bytes]) -> tuple[Ints, Postings]:
    sizes = np.array([len(each) for each in lists], np.int64)
    counts, *postings = _decode(np.frombuffer(b"".join(lists), np.uint8), sizes)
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
        if span * VALUE_BITS <= fields * (width + VALUE_BITS):
            fields, width = span, 0
        bit = _put(data, bit, passages[start], 32)
        bit = _put(data, bit, fields << 8 | width, 32)
        for at in range(start, end):
            gap = passages[at] - passages[at - 1] - 1 if at > start else 0
            bit = _put(data, bit, gap, width) if width else bit + gap * VALUE_BITS
            bit = _put(data, bit, np.int64(values[at]), VALUE_BITS)
        bit = (bit + 7) // 8 * 8
        for at in range(start, end):
            bit = _put(data, bit, np.int64(masks[at]), 16)
        ends[index] = bit // 8
    return data[: bit // 8], ends


@njit(cache=True, nogil=True)
def _put(data: Any, bit: int, number: Any, width: int) -> int:
    while width:
        taken = min(width, 8 - bit % 8)
        width -= taken
        data[bit // 8] |= (number >> width & (1 << taken) - 1) << (8 - bit % 8 - taken)
        bit += taken
    return bit


@njit(cache=True, nogil=True)
def _decode(data: Any, sizes: Any) -> Any:
    most = len(data) // 2
    passages, counts = np.empty(most, np.int64), np.empty(len(sizes), np.int64)
    values, masks = np.empty(most, np.uint8), np.empty(most, np.uint16)
    at = found = 0
    for index, size in enumerate(sizes):
        own = data[at : at + size]
        counts[index] = _decode_list(own, passages[found:], values[found:], masks[found:])
        at, found = at + size, found + max(0, counts[index])
    return counts, passages[:found], values[:found], masks[:found]


# Bounds are checked, because these bytes come from outside the process.
@njit(cache=True, nogil=True, boundscheck=True)
def _decode_list(data: Any, passages: Any, values: Any, masks: Any) -> int:
    at = found = 0
    while at < len(data):
        if at + HEADER_BYTES > len(data):
            return _DAMAGED
        header = 0
        for _ in range(HEADER_BYTES):
            header = header << 8 | data[at]
            at += 1
        passage, field_bits = (header >> 32 & 0xFFFFFFFF) - 1, (header & 31) + VALUE_BITS
        first, fields, buffer, buffered = found, header >> 8 & 0xFFFFFF, 0, 0
        if fields * field_bits > 8 * (len(data) - at):
            return _DAMAGED
        for _ in range(fields):
            if found == len(passages):
                return _DAMAGED
            while buffered < field_bits:
                buffer, buffered, at = buffer << 8 | data[at], buffered + 8, at + 1
            buffered -= field_bits
            field = buffer >> buffered & (1 << field_bits) - 1
            passage += (field >> VALUE_BITS) + 1
            passages[found], values[found] = passage, field & 63
            found += field & 63 != 0
        out_of_order = 0 < first < found and passages[first] <= passages[first - 1]
        if out_of_order or at + 2 * (found - first) > len(data):
            return _DAMAGED
        for posting in range(first, found):
            masks[posting] = data[at] << 8 | data[at + 1]
            at += 2
    return found
