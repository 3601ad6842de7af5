"""Fills the pages of a table with things whose size is known only once they are compressed."""

from collections.abc import Callable

from hushfind.index.postings import Ints

AIMED_FILL = 0.985
GOOD_FILL = 0.95  # A fuller page is not worth compressing again.


class PageFiller:
    """Learns from each page how far off the estimates are."""

    def __init__(self, page_bytes: int) -> None:
        self._page_bytes, self._scale = page_bytes, 1.0

    def fill(self, estimates: Ints, encode: Callable[[int], bytes]) -> tuple[int, bytes]:
        """Return how many things fit a page, and their bytes. If none does, the first one's.

        `estimates` is a running sum of their sizes, and `encode` compresses the first so many.
        """
        fitting, too_many, best, scale = 0, len(estimates), b"", self._scale
        while len(best) < GOOD_FILL * self._page_bytes:
            room = int(AIMED_FILL * self._page_bytes / scale)
            count = int(estimates.searchsorted(estimates[0] + room, "right")) - 1
            if (count := max(1, min(count, too_many - 1))) <= fitting:
                break
            content = encode(count)
            scale = len(content) / max(1, estimates[count] - estimates[0])
            if len(content) <= self._page_bytes:
                fitting, best = count, content
            elif (too_many := count) == 1:
                return 0, content
        if 2 * len(best) > self._page_bytes:
            self._scale += (scale - self._scale) / 4
        return fitting, best
