import gc
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushfind.errors import DamagedError
from hushfind.hub.postings import codec
from hushfind.hub.postings.codec import Lists
from hushfind.index.postings import Postings

GAPS = st.integers(1, 3) | st.integers(1, 2**19)
MASKS = st.integers(0, 65535) | st.integers(0, 15).map(lambda bit: 1 << bit)
BATCH = st.lists(st.tuples(GAPS, st.just(1) | st.integers(1, 63), MASKS), min_size=1, max_size=40)


def encode(postings, first):
    gaps, values, masks = np.array(postings).T
    own = Postings(np.cumsum(gaps), values.astype(np.uint8), masks.astype(np.uint16))
    return codec.encode(Lists(np.array([7]), np.array([0, len(gaps)]), own), first)[7]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(BATCH, min_size=1, max_size=4))
def test_appended_blocks_read_back_as_one_list(batches):
    stored, expected, passage = b"", [], 0
    for batch in batches:
        stored += encode(batch, passage)
        for gap, value, mask in batch:
            passage += gap
            expected.append((passage, value, mask))

    assert list(zip(*codec.decode(stored), strict=True)) == expected


def test_a_common_term_takes_one_small_field_a_passage():
    postings = [(1, 1, 256)] * 999 + [(25, 1, 256)]
    assert len(encode(postings, 0)) == 4 * codec.HEADER_BYTES + 1024 * 7 // 8


@pytest.mark.parametrize("share", [0.01, 0.4, 0.7, 0.95])
def test_a_long_list_reads_back_from_its_many_blocks(share):
    rng = np.random.default_rng(3)
    gaps, values = rng.geometric(share, 3000), rng.choice([1, 1, 2, 17, 63], 3000)
    masks = rng.choice([1, 64, 32768, 3, 0], 3000)
    read = codec.decode(encode(np.column_stack([gaps, values, masks]), 0))

    assert np.array_equal(read, [np.cumsum(gaps), values, masks])


def test_a_list_out_of_order_is_damaged():
    with pytest.raises(DamagedError):
        codec.decode(encode([(1, 1, 0)], 9) + encode([(1, 1, 0)], 3))


def test_a_list_cut_short_is_damaged_even_if_the_next_would_complete_it():
    block = encode([(1, 1, 0)], 0)
    with pytest.raises(DamagedError):
        codec.decode_many([block[:-1], block[-1:]])


def test_refusing_a_list_leaves_no_memory_behind():
    codec.decode(b"")
    tracemalloc.start()
    with pytest.raises(DamagedError):
        codec.decode(bytes(1_000_001))
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert kept < 500_000
