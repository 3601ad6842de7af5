"""How much may be unpacked from one file, at all levels of nesting together.

Bytes are counted as they come out. A size in a header can refuse a file, but never admits one.
"""

from collections.abc import Callable, Iterator

from hushfind.fetcher.failures import FetchError

MAX_DEPTH = 8
MAX_FILES = 10_000
MAX_RATIO = 100
MIN_BYTES = 20_000_000  # Whatever the ratio, since a small table can pack a thousandfold.
MAX_BYTES = 1_000_000_000
WORK_FACTOR = 4  # A tar.gz comes out twice, and a refused file should leave room for the rest.
CHUNK_BYTES = 1 << 18


class Allowance:
    """The files that are kept may add up to `limit`, and all the work to a few times that."""

    def __init__(self, packed_bytes: int) -> None:
        self.limit = min(max(MIN_BYTES, MAX_RATIO * packed_bytes), MAX_BYTES)
        self._kept_left, self._work_left = self.limit, WORK_FACTOR * self.limit

    @property
    def room(self) -> int:
        """The most that the next file may unpack to."""
        return max(0, min(self._kept_left, self._work_left))

    def check(self, size: int) -> None:
        """Refuse a size for which there is no room."""
        if size > self.room:
            raise self.refusal()

    def spend(self, size: int) -> None:
        """Count bytes that came out, whatever becomes of them."""
        self._work_left -= size

    def keep(self, size: int) -> None:
        """Count a file that came out whole."""
        self._kept_left -= size

    def chunks(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        """Yield a stream's bytes for as long as there is room."""
        room = self.room
        while chunk := read(min(CHUNK_BYTES, room + 1)):
            self.spend(len(chunk))
            if (room := room - len(chunk)) < 0:
                raise self.refusal()
            yield chunk

    def refusal(self) -> FetchError:
        detail = (
            f"Unpacking it would pass {self.limit / 1e6:,.0f} MB, the limit for an archive of this"
            " size. If you trust it, unpack it into a folder."
        )
        return FetchError("too-large", detail)


def too_deep() -> FetchError:
    detail = f"It lies over {MAX_DEPTH} files deep. If you trust it, unpack it into a folder."
    return FetchError("too-deep", detail)
