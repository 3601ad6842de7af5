import hashlib

import numpy as np
import pytest

from hushfind.blind.pir import Read, answer_bytes, open_hint
from hushfind.hub.snapshot import files
from hushfind.hub.snapshot.pir import kernel
from hushfind.wire.snapshot import MAX_PAGE_BYTES, READS_PER_ROUND


@pytest.mark.parametrize(
    ("size", "page_bytes", "pages"),
    [(0, 2048, 1), (2048 * 2048, 2048, 2048), (2050 * 4096 + 5, 4096, 2051)],
)
def test_a_written_table_is_read_back_blindly_wherever_it_ends(tmp_path, size, page_bytes, pages):
    content, step = np.random.default_rng(1).bytes(size), 3 * page_bytes
    contents = (content[start : start + step] for start in range(0, size, step))

    shape = files.write_table(tmp_path, contents, page_bytes, 0)

    path = tmp_path / f"{shape.name}.table"
    assert shape.pages == pages and hashlib.sha256(path.read_bytes()).hexdigest() == shape.name
    hint = open_hint((tmp_path / shape.hint.name).read_bytes())
    aims = np.linspace(0, pages - 1, READS_PER_ROUND, dtype=int)
    reads = [Read([pages]) for _ in aims]
    body = b"".join(map(Read.aim, reads, aims[:, None]))
    answers, each = (
        kernel.answer([files.map_table(path, shape)], body),
        answer_bytes(page_bytes),
    )
    assert len(body) + len(answers) == files.round_bytes(pages, page_bytes)
    for index, (read, aim) in enumerate(zip(reads, aims, strict=True)):
        expected = content[aim * page_bytes :][:page_bytes].ljust(page_bytes, b"\0")
        assert read.decode(answers[index * each :][:each], hint) == expected


def test_pages_grow_with_the_table_up_to_the_limit():
    sizes = [files.best_page_bytes(total) for total in (0, 10**6, 3 * 10**7, 10**10)]
    assert sizes == [2048, 2048, 8192, MAX_PAGE_BYTES]
