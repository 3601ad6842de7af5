"""A table that is read blindly, as its pages laid end to end."""

from hushfind.snapshot.columns import ensure
from hushfind.wire.snapshot import HINT_BYTES_PER_PAGE_BYTE, BlindTable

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
