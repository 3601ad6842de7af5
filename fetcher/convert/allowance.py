"""How much may be unpacked from one file, at all levels of nesting together.

Bytes are counted as they come out. A size in a header can refuse a file, but never admits one.
"""

from collections.abc import Iterator
from typing import IO

from hushfind.fetcher.failures import FetchError

MAX_DEPTH = 8
MAX_FILES = 10_000
MAX_RATIO = 100
MIN_BYTES = 20_000_000  # Whatever the ratio, since a small table can pack a thousandfold.
MAX_BYTES = 1_000_000_000
WORK_FACTOR = 4  # A tar.gz comes out twice, and a refused file should leave room for the rest.
CHUNK_BYTES = 1 << 18


class Allowance:
    def __init__(self, packed_bytes: int) -> None:
        self.limit = min(max(MIN_BYTES, MAX_RATIO * packed_bytes), MAX_BYTES)
        self._kept_left, self._work_left = self.limit, WORK_FACTOR * self.limit

    def check(self, size: int) -> None:
        """Refuse a size for which there is no room."""
        if size > self._kept_left or self._work_left < 0:
            raise self.refusal()

    def keep(self, size: int) -> None:
        """Count a file that came out whole."""
        self._kept_left -= size

    def chunks(self, stream: IO[bytes]) -> Iterator[bytes]:
        """Yield a stream's bytes for as long as there is room."""
        size = 0
        self.check(size)
        while chunk := stream.read(CHUNK_BYTES):
            size += len(chunk)
            self._work_left -= len(chunk)
            self.check(size)
            yield chunk

    def refusal(self) -> FetchError:
        detail = (
            f"Unpacking it would pass {self.limit / 1e6:,.0f} MB, the limit for an archive of this"
            " size. If you trust it, unpack it into a folder."
        )
        return FetchError("too-large", detail)
