"""The public site's memory of what the hub answered. Nothing of it is ever written down."""

import asyncio
import time
from dataclasses import dataclass, field

MAX_BYTES = 256_000_000
MAX_ANSWER_BYTES = 64_000_000
OVERHEAD_BYTES = 1000


@dataclass
class Answer:
    """A successful answer, and until when it may be given without asking the hub."""

    headers: dict[str, str]
    body: bytes
    fresh_until: float
    timer: asyncio.TimerHandle | None = field(default=None, repr=False)

    @property
    def is_fresh(self) -> bool:
        """It may be given as it is."""
        return time.monotonic() < self.fresh_until


class Cache:
    """Drops an answer when its time is up, or when it is the least recently used of too many."""

    def __init__(self) -> None:
        self._answers: dict[bytes, Answer] = {}
        self._bytes = 0

    def get(self, key: bytes) -> Answer | None:
        """Return an answer, fresh or not."""
        if answer := self._answers.pop(key, None):
            self._answers[key] = answer
        return answer

    def put(self, key: bytes, answer: Answer, keep_seconds: float) -> None:
        """Keep an answer."""
        self.drop(key)
        answer.timer = asyncio.get_running_loop().call_later(keep_seconds, self.drop, key)
        self._answers[key] = answer
        self._bytes += len(answer.body) + OVERHEAD_BYTES
        while self._bytes > MAX_BYTES:
            self.drop(next(iter(self._answers)))

    def drop(self, key: bytes) -> None:
        """Forget an answer, if it is kept."""
        if answer := self._answers.pop(key, None):
            self._bytes -= len(answer.body) + OVERHEAD_BYTES
            if answer.timer:
                answer.timer.cancel()

    def doubt_all(self) -> None:
        """Have the hub asked again about everything."""
        for answer in self._answers.values():
            answer.fresh_until = 0
