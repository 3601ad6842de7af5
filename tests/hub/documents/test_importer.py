"""What makes a large import fast must store just what the plain way would."""

import random

import numpy as np
import pytest

from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.hub.storage import durable


def test_chunks_are_split_as_python_splits_them_and_each_is_read_once():
    spaces = [chr(point) for point in range(0x10000) if chr(point).isspace()]
    rng, memory, read = random.Random(1), TokenCache(), []

    def number(chunk):
        read.append(chunk)
        return len(read) - 1

    for count in (0, 1, 3000, 9000):
        words = (rng.choice(["é", "😀", "\0", ""]) + str(rng.randrange(5000)) for _ in range(count))
        text = "".join(word + rng.choice(spaces) * rng.randrange(3) for word in words)
        chunks, numbers = memory.look_up(text, number)
        assert chunks.at(np.arange(len(numbers))) == [read[n] for n in numbers] == text.split()
    assert len(read) == len(set(read)) == len(memory)


def test_a_chunk_that_could_not_be_read_is_not_remembered():
    memory = TokenCache()
    with pytest.raises(ValueError, match="otter"):
        memory.look_up("7 otter", int)

    assert memory.look_up("7 otter", len)[1].tolist() == [1, 5]
    assert memory.look_up("7", int, kind="other")[1].tolist() == [7]


def test_many_files_are_written_whole_and_a_failure_leaves_no_part_behind(tmp_path):
    files = {tmp_path / f"{n % 3}/{n}": b"%d" % n for n in range(durable.MANY_FILES)}
    durable.write_all_durably(files)
    with pytest.raises(OSError):
        durable.write_all_durably(files | {tmp_path / "0/0/inside a file": b""})

    assert {path: path.read_bytes() for path in tmp_path.glob("*/*")} == files
