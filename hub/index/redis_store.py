"""A generation in Redis, a Redis Cluster or Kvrocks.

Each partition of the keys has a mark, which is its version. Every write is a compare-and-set script
that does nothing unless the mark is the one that the write before it left. So a write is refused if
it comes twice, after a loss, or from a hub that has been replaced. Posting lists are read together
with their mark, so a partition that was rolled back is never taken for one that lacks a term.

Redis doubles the memory of a value that is appended to. So a long list is appended to a second key,
its tail, which is moved to the first whenever it has grown to an eighth of that.
"""

import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from hushfind.errors import DamagedError, UnavailableError
from hushfind.hub.index.journal import Choice
from hushfind.hub.index.redis_shards import TAGS, Shards
from hushfind.hub.index.store import CATALOGUE, COMMITS, LIVE, Checkpoint, Store
from hushfind.index.postings import Flags, Ints, run_starts

META = 0  # The partition of the reserved keys. Its mark is written last, and completes a commit.
KEYS_AT_ONCE = 500  # A script holds up searches while it runs.
SCAN_KEYS = 2000
DELETED_AT_ONCE = 100_000

_NAMES = {COMMITS: b"commits", LIVE: b"live", CATALOGUE: b"catalogue"}
_WRITE = """
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
for i = 4, #ARGV do
    local key, tail, added = KEYS[2 * i - 6], KEYS[2 * i - 5], ARGV[i]
    local size = ARGV[3] == 'APPEND' and redis.call('STRLEN', key) or 0
    if ARGV[3] == 'DEL' then
        redis.call('DEL', key, tail)
    elseif size < 2048 then
        redis.call('SET', key, size > 0 and redis.call('GET', key) .. added or added)
    elseif 8 * redis.call('APPEND', tail, added) > size then
        redis.call('SET', key, redis.call('GET', key) .. redis.call('GET', tail))
        redis.call('DEL', tail)
    end
end
redis.call('SET', KEYS[1], ARGV[2])
return 1
"""


class Mark(NamedTuple):
    """The version of a partition."""

    commits: int = 0
    stamp: int = 0  # Grows with every commit, also with one that is redone and keeps its count.
    term: int = 0  # That of the latest hub to lead.
    write: int = 0  # Random, so that no two writes leave the same mark.

    @classmethod
    def read(cls, value: bytes | None) -> "Mark":
        """Parse a stored mark. One that is missing or damaged is that of an empty partition."""
        parts = (value or b"").split()[: len(cls._fields)]
        return cls(*map(int, parts)) if all(map(bytes.isdigit, parts)) else cls()


class RedisStore(Store):
    """No command names keys of two partitions, as a cluster would refuse it."""

    def __init__(
        self, url: str, prefix: str, term: int = 0, keys_at_once: int = KEYS_AT_ONCE
    ) -> None:
        self._shards, self._prefix, self._term = Shards(url), prefix, term
        self._keys_at_once = keys_at_once

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        """Return values. If all keys are reserved ones, the count covers every partition."""
        least, whole = self.stamp, all(key < 0 for key in keys)
        try:
            stored, values = self._read(keys, whole)
        except UnavailableError:
            if self._count_partitions() == 1:
                raise
            stored, values = self._read(keys, whole)  # A partition may have moved.
        marks = {partition: Mark.read(value) for partition, value in stored.items()}
        if whole:
            least = self.stamp = max(least, marks[META].stamp)
        if COMMITS in keys and all(mark.stamp >= least for mark in marks.values()):
            values[COMMITS] = b"%d" % min(mark.commits for mark in marks.values())
        return values

    def commit(self, additions: dict[int, bytes], live: bytes) -> int:
        stored = self._writable_marks()
        marks = [Mark.read(value) for value in stored.values()]
        meta, stamps = Mark.read(stored[META]), [mark.stamp for mark in marks]
        if min(stamps) < max(self.stamp, meta.stamp):
            raise DamagedError("The index has lost writes.")
        done = Mark(meta.commits + 1, max(max(stamps) + 1, time.time_ns() // 1000), self._term)
        others = [partition for partition in stored if partition != META]
        self._write(stored, "APPEND", additions, dict.fromkeys(others, done))
        with self._shards.errors():
            last = self._script(stored, META, done, "SET", {LIVE: live})
            self._send([META], lambda _: iter([(1, last)]))
        self.stamp = done.stamp
        return done.commits

    def refill(
        self, checkpoint: Checkpoint, replay: Callable[[Choice], Iterator[dict[int, bytes]]]
    ) -> bool:
        """Write afresh each partition that is behind a checkpoint, and say whether any was.

        Until the end each has the mark of an empty one, so that nobody takes it for whole.
        """
        stored, done = self._writable_marks(), Mark(checkpoint.commits, checkpoint.stamp)
        lost = [each for each, mark in stored.items() if Mark.read(mark).stamp < done.stamp]
        if not lost or Mark.read(stored[META]).stamp > done.stamp:
            return False

        def is_lost(keys: Ints) -> Flags:
            return np.isin(self._partitions_of(keys), lost)

        self._write(stored, "SET", {}, dict.fromkeys(lost, Mark()))
        left = np.append([CATALOGUE, LIVE], self.keys())
        for some in np.array_split(left[is_lost(left)], 1 + len(left) // DELETED_AT_ONCE):
            self._write(stored, "DEL", dict.fromkeys(some.tolist(), b""), {})
        for additions in replay(is_lost):
            self._write(stored, "APPEND", additions, {})
        self._write(stored, "SET", {}, dict.fromkeys(lost, done))
        return True

    def fence(self) -> None:
        """Have every write refused from now on that comes from a hub of an earlier term."""
        while True:
            stored = self._writable_marks()
            with suppress(DamagedError):
                self._write(stored, "SET", {}, {p: Mark.read(mark) for p, mark in stored.items()})
                return

    def keys(self) -> Ints:
        with self._shards.errors():
            start = self._prefix + (":" if self._count_partitions() == 1 else "{?}")
            pattern = start + "[0-9a-f]" * 13
            scans = (each.scan_iter(pattern, count=SCAN_KEYS) for each in self._clients())
            keys = np.fromiter((int(name[-13:], 16) for scan in scans for name in scan), np.int64)
        keys.sort()  # `np.unique` would take several times the memory.
        return keys[run_starts(keys)]  # A scan may give a key twice.

    def delete_generations(self, is_wanted: Callable[[int], bool]) -> None:
        """Delete generations. The prefix must be that which they all share."""
        number = re.compile(rb"\d+")
        with self._shards.errors():
            # The marks go first, so that whoever is still reading notices.
            for pattern in (f"{self._prefix}*{_NAMES[COMMITS].decode()}", f"{self._prefix}*"):
                for client in self._clients():
                    pipeline = client.pipeline(transaction=False)
                    for name in client.scan_iter(pattern, count=SCAN_KEYS):
                        found = number.match(name, len(self._prefix))
                        unwanted = not (found and is_wanted(int(found[0])))
                        if unwanted and len(pipeline.unlink(name)) >= SCAN_KEYS:
                            pipeline.execute()
                    pipeline.execute()

    def close(self) -> None:
        self._shards.close()

    def _read(self, keys: Sequence[int], whole: bool) -> tuple[dict[int, bytes], dict[int, bytes]]:
        """Return marks and values, in one request to each server that has any of them."""
        wanted = self._by_partition([key for key in keys if key != COMMITS])
        marks, values = dict[int, bytes](), dict[int, bytes]()
        with self._shards.errors():
            # `META` comes first, so no other partition is seen as it was before `META`'s commit.
            partitions = range(self._count_partitions()) if whole else wanted
            for client, held in self._shards.by_owner(partitions).items():
                names = [self._names(each, wanted.get(each, [])) for each in held]
                for partition, (mark, *found) in zip(held, _get_all(client, names), strict=True):
                    marks[partition] = mark or b""
                    pairs = zip(wanted.get(partition, []), found[::2], found[1::2], strict=True)
                    values |= {key: head + (tail or b"") for key, head, tail in pairs if head}
        return marks, values

    def _writable_marks(self) -> dict[int, bytes]:
        stored, _ = self._read([], whole=True)
        if self._term and any(Mark.read(mark).term > self._term for mark in stored.values()):
            raise UnavailableError("Another hub has taken over the index.")
        return stored

    def _write(
        self, stored: dict[int, bytes], verb: str, values: dict[int, bytes], marks: dict[int, Mark]
    ) -> None:
        """Write values, and then give some partitions new marks. `stored` has the present ones."""
        keys = self._by_partition(list(values))

        def scripts(partition: int) -> Iterator[tuple[int, list[Any]]]:
            pending, mark = keys.get(partition, []), Mark.read(stored[partition])
            for start in range(0, len(pending), self._keys_at_once):
                part = {key: values[key] for key in pending[start : start + self._keys_at_once]}
                yield len(part), self._script(stored, partition, mark, verb, part)
            if partition in marks:
                yield 0, self._script(stored, partition, marks[partition], "SET", {})

        with self._shards.errors():
            self._send(list(stored), scripts)

    def _script(
        self,
        stored: dict[int, bytes],
        partition: int,
        mark: Mark,
        verb: str,
        part: dict[int, bytes],
    ) -> list[Any]:
        """Return the arguments of one write, and note in `stored` the mark that it will leave."""
        after = b"%d %d %d %d" % mark._replace(term=self._term, write=secrets.randbits(48))
        before, stored[partition] = stored[partition], after
        names = self._names(partition, part)
        return [_WRITE, len(names), *names, before, after, verb, *part.values()]

    def _send(
        self, partitions: list[int], scripts: Callable[[int], Iterator[tuple[int, list[Any]]]]
    ) -> None:
        """Run each partition's scripts, which come with their sizes, until one is refused."""
        for client, held in self._shards.by_owner(partitions).items():
            pipeline, waiting = client.pipeline(transaction=False), 0
            for size, arguments in (script for partition in held for script in scripts(partition)):
                pipeline.eval(*arguments)
                if (waiting := waiting + size) >= self._keys_at_once:
                    _execute(pipeline)
                    waiting = 0
            if len(pipeline):
                _execute(pipeline)

    def _count_partitions(self) -> int:
        with self._shards.errors():
            return len(self._shards.owners())

    def _clients(self) -> list[Any]:
        return list(dict.fromkeys(self._shards.owners()))

    def _by_partition(self, keys: list[int]) -> dict[int, list[int]]:
        groups, partitions = dict[int, list[int]](), self._partitions_of(np.array(keys, np.int64))
        for key, partition in zip(keys, partitions.tolist(), strict=True):
            groups.setdefault(partition, []).append(key)
        return groups

    def _partitions_of(self, keys: Ints) -> Ints:
        """The lists of one term stay together."""
        return np.where(keys < 0, META, (keys >> 4) % self._count_partitions())

    def _names(self, partition: int, keys: Iterable[int]) -> list[bytes]:
        """Return the name of a partition's mark, and then of each key and its tail."""
        tag = b":" if self._count_partitions() == 1 else b"{%s}" % TAGS[partition]
        start = self._prefix.encode() + tag
        heads = (start + (_NAMES[key] if key < 0 else b"%013x" % key) for key in keys)
        return [start + _NAMES[COMMITS], *(each for name in heads for each in (name, name + b"+"))]


def _execute(pipeline: Any) -> None:
    if not all(pipeline.execute()):
        raise DamagedError("The index has lost writes.")


def _get_all(client: Any, groups: list[list[bytes]]) -> Any:
    if len(groups) == 1:
        return [client.mget(groups[0])]
    pipeline = client.pipeline(transaction=False)
    for names in groups:
        pipeline.mget(names)
    return pipeline.execute()
