"""A table that is read blindly, as its pages laid end to end, and the rounds that read it."""

from collections.abc import Sequence

from hushfind.blind.pir import answer_bytes, read_bytes
from hushfind.snapshot.columns import ensure
from hushfind.wire.snapshot import HINT_BYTES_PER_PAGE_BYTE, READS_PER_ROUND, BlindTable, Segment

Pages = dict[int, bytes]  # Those that have been read, by number.


class Table:
    """A table's shape and hint. Raises ValueError if the hint has the wrong size."""

    def __init__(self, shape: BlindTable, hint: bytes) -> None:
        self.shape, self.size = shape, shape.pages * shape.page_bytes
        ensure(len(hint) == HINT_BYTES_PER_PAGE_BYTE * shape.page_bytes)
        self.hint = hint

    def pages_of(self, start: int, end: int) -> range:
        """Return the pages that hold a stretch of bytes."""
        return range(start // self.shape.page_bytes, -(-end // self.shape.page_bytes))

    def stretch(self, pages: Pages, start: int, end: int) -> bytes | None:
        """Return a stretch of bytes, if all its pages have been read."""
        numbers, skipped = self.pages_of(start, end), start % self.shape.page_bytes
        if not all(number in pages for number in numbers):
            return None
        return b"".join(map(pages.__getitem__, numbers))[skipped : skipped + end - start]


def tables_by_round(segments: Sequence[Segment]) -> list[list[BlindTable]]:
    """Return the tables of a round of postings, and those of a round of cards, if there are any."""
    return list(map(list, zip(*filter(None, (each.tables() for each in segments)), strict=True)))


def round_name(tables: Sequence[BlindTable]) -> str:
    """Return what stands for a round's tables in its address."""
    return "-".join(table.name for table in tables)


def round_sizes(tables: Sequence[BlindTable]) -> tuple[int, int]:
    """Return the bytes of a round's request, and those of its answer."""
    up = read_bytes([table.pages for table in tables])
    down = answer_bytes(sum(table.page_bytes for table in tables))
    return READS_PER_ROUND * up, READS_PER_ROUND * down


def search_bytes(segments: Sequence[Segment]) -> int:
    """Return the bytes of a round of each kind, up and down."""
    return sum(sum(round_sizes(tables)) for tables in tables_by_round(segments))
