"""The public site's cache of the hub's answers. It is in memory only."""

import asyncio
import hashlib
import time
import weakref
from collections.abc import AsyncGenerator, AsyncIterator

from hushfind.app.server.reverse_proxy import Call, ReverseProxy
from hushfind.errors import UnavailableError
from hushfind.hub.api.bodies import Streamed

MAX_BYTES = 256_000_000
MAX_ANSWER_BYTES = 64_000_000
OVERHEAD_BYTES = 2000  # Of an entry's key, headers and objects.
FRESH_SECONDS = 1  # An older answer is given only if the hub confirms that it still has it.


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
        """It may be given without asking the hub."""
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

    async def send(
        self, proxy: ReverseProxy, call: Call, keep_seconds: float, timeout_seconds: float
    ) -> Streamed:
        """Answer from the cache, or else ask the hub and keep a success for `keep_seconds`."""
        if not keep_seconds:
            return await proxy.send(call, timeout_seconds)
        key = hashlib.sha256(repr((proxy.url, call)).encode()).digest()
        kept, is_file = self.get(key), keep_seconds > FRESH_SECONDS
        if kept and not kept.is_fresh and is_file:
            head = await proxy.send(call._replace(method="HEAD"), timeout_seconds)
            head.upstream.release()
            kept.fresh_until = time.monotonic() + FRESH_SECONDS if head.status_code == 200 else 0
        if not (kept and kept.is_fresh):
            self.drop(key)
            response = await proxy.send(call, timeout_seconds)
            if response.status_code != 200:
                return response
            if is_file and (kept := self.get(key)):
                response.upstream.close()  # Another visitor asked for this file at the same moment.
            elif self.make_room(size := response.upstream.content_length or 0):
                fresh_until = time.monotonic() + FRESH_SECONDS
                kept = Answer(dict(response.headers), response.body_iterator, fresh_until)
                self.put(key, kept, size, keep_seconds)
            else:
                return response
        return Streamed(kept.pieces(), headers=kept.headers)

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

    def mark_stale(self) -> None:
        """Have the hub asked again about everything."""
        for answer in self._answers.values():
            answer.fresh_until = 0

    def _free(self, size: int) -> None:
        self._free_bytes += size
