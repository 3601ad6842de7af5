"""The index's blocks read back exactly, and damaged ones are refused or still a sound list.

A fuzzer cannot see into compiled code, so a plain reading of the layout guides it, and the two
must agree on any bytes. A snapshot's columns are the other way that postings are packed.
"""

import io
from itertools import accumulate

import numpy as np

from hushfind.errors import DamagedError
from hushfind.hub.postings import codec
from hushfind.hub.postings.codec import Lists
from hushfind.index.postings import Postings
from hushfind.snapshot.columns import ColumnWriter, pack_columns, read_columns
from tests.fuzzing.inputs import Choices, random_seeds

MAX_BYTES = 256


def seeds():
    return random_seeds(120)


def check(data):
    choices = Choices(data)
    if choices.below(8):
        check_blocks(choices)
    else:
        check_column(choices)
    assert outcome(rows, data) == outcome(plain_rows, data)


def check_blocks(choices):
    stored, expected, first = [b"", b""], [[], []], choices.number(26)
    for _ in range(1 + choices.below(3)):
        batch = [draw_list(choices) for _ in stored]
        for key, block in encode(batch, first).items():
            stored[key] += block
            expected[key] += [(first + passage, *rest) for passage, *rest in batch[key]]
        first = 1 + max(own[-1][0] for own in expected)
    assert list(map(rows, stored)) == list(map(plain_rows, stored)) == many_rows(stored) == expected

    for _ in range(1 + choices.below(3)):
        key = choices.below(len(stored))
        stored[key] = choices.splice(stored[key])
    plain = [outcome(plain_rows, own) for own in stored]
    assert [outcome(rows, own) for own in stored] == plain
    assert outcome(many_rows, stored) == (None if None in plain else plain)


def check_column(choices):
    pieces = [[choices.number(53) for _ in range(choices.below(8))] for _ in range(2)]
    numbers = pieces[0] + pieces[1]
    column = ColumnWriter(max(numbers, default=0))
    for piece in pieces:
        column.extend(np.array(piece, np.int64))
    file = pack_columns({"gaps": column})
    part = slice(choices.below(16), choices.below(16))
    assert read_columns(file)[0]["gaps"][part].tolist() == numbers[part]

    try:
        columns, _ = read_columns(choices.splice(file))
    except ValueError:  # The snapshot turns this into an error that names the file.
        return
    for each in columns.values():
        assert len(each[:100]) == min(100, each.length) and (each[:100] >= 0).all()


def draw_list(choices):
    bits = choices.below(22)
    gaps = [1 + choices.number(bits) for _ in range(1 + choices.below(8))]
    masks = [choices.below(1 << 16), 1 << choices.below(16)]
    values = [1, 1 + choices.below(63)]
    return [(end - 1, choices.pick(values), choices.pick(masks)) for end in accumulate(gaps)]


def encode(batch, first):
    passages, values, masks = np.array([row for own in batch for row in own]).T
    postings = Postings(passages, values.astype(np.uint8), masks.astype(np.uint16))
    starts = np.array([0, *accumulate(map(len, batch))])
    return codec.encode(Lists(np.arange(len(batch)), starts, postings), first)


def outcome(read, data):
    try:
        return read(data)
    except DamagedError:
        return None


def rows(data):
    return list(zip(*(column.tolist() for column in codec.decode(data)), strict=True))


def many_rows(lists):
    owners, postings = codec.decode_many(lists)
    table = np.column_stack(postings)
    return [list(map(tuple, table[owners == key].tolist())) for key in range(len(lists))]


def plain_rows(data):
    """Read a list as the docstring of `blocks` describes it."""
    bits, found = io.StringIO("".join(f"{byte:08b}" for byte in data)), []

    def take(width):
        if len(digits := bits.read(width)) < width:
            raise DamagedError
        return int(digits or "0", 2)

    last = -1
    while bits.tell() < 8 * len(data):
        passage, fields, width, present = take(27) - 1, take(8) + 1, take(5), []
        if passage < last:
            raise DamagedError  # Searching relies on the order.
        for _ in range(fields):
            passage += take(width) + 1
            present += [(passage, code := take(7))] * bool(code)
        last = passage
        take(-bits.tell() % 8)
        found += [(at, c, take(16)) if c < 64 else (at, 1, 1 << c % 16) for at, c in present]
    return found
