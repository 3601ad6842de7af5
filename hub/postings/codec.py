"""Encodes and decodes the index's postings, as self-contained blocks of packed bit fields.

A list is its blocks end to end, so adding a batch is one append. Bits run from the high end of
each byte, as Redis's BITFIELD reads them. A block is:

    u27 first passage, u8 number of fields less one, u5 gap width
    each field: its gap from the last passage, less one, and a u7 code
    padding to a whole byte
    a u16 next-word mask for each code from 1 to 63

Such a code is the posting's value. Most postings are one plain occurrence, whose mask has one bit:
their code is 64 plus that bit's place. A rare term has a field for each posting. A common one has
gap width 0 and a field for every passage, with code 0 where it is absent.
"""

from typing import Any, NamedTuple

import numpy as np

from hushfind.errors import DamagedError
from hushfind.hub.compilation.intrinsics import word
from hushfind.hub.compilation.jit import njit
from hushfind.index.postings import MASK_BITS, VALUE_BITS, Bytes, Ints, Postings

HEADER_BYTES = 5
MAX_FIELDS = 256
CODE_BITS = VALUE_BITS + 1
PLAIN = 1 << VALUE_BITS
DAMAGED = -1  # Compiled code that raises never frees its arrays, so it returns this count.

_SLACK = 8  # Bytes after the last list, as fields are read 64 bits at a time.


class Lists(NamedTuple):
    """Many lists end to end: `keys[i]` owns `postings[starts[i] : starts[i + 1]]`."""

    keys: Ints
    starts: Ints
    postings: Postings


def encode(lists: Lists, first_passage: int) -> dict[int, bytes]:
    """Return the blocks of each list, with passage 0 moved to `first_passage`."""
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


def padded(*lists: bytes) -> Bytes:
    """Return lists end to end, as `read_header` and `read_field` need them."""
    return np.frombuffer(b"".join([*lists, bytes(_SLACK)]), np.uint8)


def check(count: int) -> int:
    """Return a count that compiled code gave, unless it found damage."""
    if count == DAMAGED:
        raise DamagedError("A list in the index is damaged.")
    return count


def _read(lists: list[bytes]) -> tuple[Ints, Postings]:
    counts, *postings = _decode(padded(*lists), np.array(list(map(len, lists)), np.int64))
    check(counts.min(initial=0))
    return counts, Postings(*postings)


@njit(nogil=True)
def _encode(starts: Any, passages: Any, values: Any, masks: Any) -> Any:
    data = np.zeros(HEADER_BYTES * len(starts) + 8 * len(passages), np.uint8)
    ends = np.zeros(len(starts) - 1, np.int64)
    bit = 0
    for index in range(len(ends)):
        start = starts[index]
        while start < starts[index + 1]:
            count, fields, width = _shape(passages[start : starts[index + 1]])
            bit = _put(data, bit, passages[start] << 13 | fields - 1 << 5 | width, 8 * HEADER_BYTES)
            for at in range(start, start + count):
                gap = passages[at] - passages[at - 1] - 1 if at > start else 0
                bit = _put(data, bit, gap, width) if width else bit + gap * CODE_BITS
                bit = _put(data, bit, _code(values[at], masks[at]), CODE_BITS)
            bit = (bit + 7) // 8 * 8
            for at in range(start, start + count):
                if _code(values[at], masks[at]) < PLAIN:
                    bit = _put(data, bit, np.int64(masks[at]), MASK_BITS)
            start += count
        ends[index] = bit // 8
    return data[: bit // 8], ends


@njit(nogil=True)
def _shape(passages: Any) -> tuple[int, int, int]:
    """Return how many postings the next block takes, its fields, and its gap width."""
    count, width, near = min(len(passages), MAX_FIELDS), 0, 1
    for at in range(1, count):
        near += passages[at] - passages[0] < MAX_FIELDS
        while (passages[at] - passages[at - 1] - 1) >> width:
            width += 1
    span = passages[near - 1] - passages[0] + 1
    is_full = near == len(passages) or 2 * near > MAX_FIELDS
    if is_full and span * CODE_BITS <= near * (width + CODE_BITS):
        return near, span, 0
    return count, count, width


@njit(nogil=True)
def _code(value: Any, mask: Any) -> int:
    if value != 1 or mask == 0 or mask & (mask - 1):
        return int(value)
    # The mask has one bit, and these four tests give the binary digits of its place.
    low = int(mask & 0xAAAA != 0) + 2 * int(mask & 0xCCCC != 0)
    return PLAIN + low + 4 * int(mask & 0xF0F0 != 0) + 8 * int(mask & 0xFF00 != 0)


@njit(nogil=True)
def _put(data: Any, bit: int, number: Any, width: int) -> int:
    while width:
        taken = min(width, 8 - bit % 8)
        width -= taken
        data[bit // 8] |= (number >> width & (1 << taken) - 1) << (8 - bit % 8 - taken)
        bit += taken
    return bit


# These bytes come from outside the process, so every length is checked before it is relied on.
@njit(inline="always")
def read_header(data: Any, at: Any, end: Any, last: Any) -> Any:
    """Return the passage before a block's first, its fields, their width, and where they start in
    bits and end in bytes.

    A block must come after passage `last`. A damaged one has no fields, and ends after `end`.
    """
    header = word(data, at) >> 24 & (1 << 40) - 1
    passage, fields, bits = (header >> 13) - 1, (header >> 5 & 255) + 1, (header & 31) + CODE_BITS
    bit = 8 * (at + HEADER_BYTES)
    after = (bit + fields * bits + 7) >> 3
    if after > end or passage < last:
        fields, after = 0, end + 1
    return passage, fields, bits, bit, after


@njit(inline="always")
def read_field(data: Any, bit: Any, bits: Any, last: Any) -> Any:
    """Return the passage and the code of the field that comes after passage `last`."""
    field = word(data, bit >> 3) >> 64 - bits - (bit & 7) & (1 << bits) - 1
    return last + (field >> CODE_BITS) + 1, field & 2 * PLAIN - 1


@njit(nogil=True)
def _decode(data: Any, sizes: Any) -> Any:
    most = len(data) * 8 // CODE_BITS
    passages, counts = np.empty(most, np.int64), np.zeros(len(sizes), np.int64)
    values, masks = np.empty(most, np.uint8), np.empty(most, np.uint16)
    end, found = 0, 0
    for index, size in enumerate(sizes):
        at, end, passage, before = end, end + size, -1, found
        while at < end:
            passage, fields, bits, bit, at = read_header(data, at, end, passage)
            for _ in range(fields):
                passage, code = read_field(data, bit, bits, passage)
                stored = word(data, min(at, end)) >> 64 - MASK_BITS
                passages[found], values[found] = passage, code if code < PLAIN else 1
                masks[found] = stored if code < PLAIN else 1 << code % MASK_BITS
                bit, at, found = bit + bits, at + 2 * (0 < code < PLAIN), found + (code > 0)
        counts[index] = found - before if at == end else DAMAGED
    return counts, passages[:found], values[:found], masks[:found]
