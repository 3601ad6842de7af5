"""The public site's memory of what the hub answered. Nothing of it is ever written down."""

import asyncio
import time
import weakref
from collections.abc import AsyncGenerator, AsyncIterator

from hushfind.errors import UnavailableError

MAX_BYTES = 256_000_000
MAX_ANSWER_BYTES = 64_000_000
OVERHEAD_BYTES = 2000


class Answer:
    """A successful answer, and until when it may be given without asking the hub.

    It arrives at the hub's pace, and each visitor reads the one copy at their own.
    """

    def __init__(self, headers: dict[str, str], body: AsyncIterator[bytes], fresh_until: float):
        self.headers, self.fresh_until = headers, fresh_until
        self.timer: asyncio.TimerHandle | None = None
        self._chunks: list[bytes] = []
        self._grown = asyncio.Event()
        self._has_ended = self.is_cut_short = False
        self._filling = asyncio.create_task(self._fill(body))

    @property
    def is_fresh(self) -> bool:
        """It may be given as it is."""
        return time.monotonic() < self.fresh_until

    async def pieces(self) -> AsyncGenerator[bytes]:
        """Yield the body, waiting for what has yet to arrive."""
        sent = 0
        while sent < len(self._chunks) or not self._has_ended:
            if sent < len(self._chunks):
                yield self._chunks[sent]
                sent += 1
            else:
                self._grown.clear()
                await self._grown.wait()
        if self.is_cut_short:
            raise UnavailableError("The search hub stopped in the middle of an answer. Try again.")

    async def _fill(self, body: AsyncIterator[bytes]) -> None:
        try:
            async for chunk in body:
                self._chunks.append(chunk)
                self._grown.set()
        except UnavailableError:
            self.is_cut_short = True
        finally:
            self._has_ended = True
            self._grown.set()


class Cache:
    """Drops an answer when its time is up, or when it is the least recently used of too many.

    A dropped answer counts until its last reader has finished, as it is in memory until then.
    """

    def __init__(self, most_bytes: int = MAX_BYTES) -> None:
        self._answers: dict[bytes, Answer] = {}
        self._free_bytes = most_bytes

    def get(self, key: bytes) -> Answer | None:
        """Return an answer, fresh or not."""
        if answer := self._answers.pop(key, None):
            self._answers[key] = answer
        return answer if answer and not answer.is_cut_short else None

    def make_room(self, size: int) -> bool:
        """Drop answers until one of this size fits, and say whether it does."""
        if not 0 < size <= MAX_ANSWER_BYTES:
            return False
        while self._answers and self._free_bytes < size + OVERHEAD_BYTES:
            self.drop(next(iter(self._answers)))
        return self._free_bytes >= size + OVERHEAD_BYTES

    def put(self, key: bytes, answer: Answer, size: int, keep_seconds: float) -> None:
        """Keep an answer that room has been made for."""
        self.drop(key)
        answer.timer = asyncio.get_running_loop().call_later(keep_seconds, self.drop, key)
        self._answers[key] = answer
        self._free_bytes -= size + OVERHEAD_BYTES
        weakref.finalize(answer, self._free, size + OVERHEAD_BYTES)

    def drop(self, key: bytes) -> None:
        """Forget an answer, if it is kept."""
        if (answer := self._answers.pop(key, None)) and answer.timer:
            answer.timer.cancel()

    def doubt_all(self) -> None:
        """Have the hub asked again about everything."""
        for answer in self._answers.values():
            answer.fresh_until = 0

    def _free(self, size: int) -> None:
        self._free_bytes += size
