"""One generation of the index: a store, a file of cards, and the commit log in memory.

It only ever grows. Searches work on an `IndexReader`, which a later batch does not change.
Every method blocks.
"""

import mmap
import os
import sys
import weakref
from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import NamedTuple
from zlib import crc32

import numpy as np
import zstandard

from hushfind.errors import DamagedError, HushfindError
from hushfind.hub.analysis.batch import Batch, Row
from hushfind.hub.analysis.ocr_errors import misreadings
from hushfind.hub.index import expansions, near_duplicates
from hushfind.hub.index.commit_log import Commit, CommitLog
from hushfind.hub.index.store import CATALOGUE, COMMITS, LIVE, Checkpoint, Store
from hushfind.hub.index.stores import Stores
from hushfind.hub.limits import DEFAULT_LIMITS, Limits
from hushfind.hub.postings import codec
from hushfind.hub.search.compiled_reader import CompiledTermReader
from hushfind.index.cards import Card
from hushfind.index.postings import NO_POSTINGS, Bytes, Flags, Ints, Postings, runs

# Raise this when terms, passages, cards or blocks change: the hub then rebuilds its index.
INDEX_FORMAT = 5
# A rebuild's cost grows with the live passages, so the waste that justifies one does too.
# The two allowances keep a small index from being rebuilt all the time.
DEAD_PASSAGES_ALLOWED = 2000  # Beyond one for each live passage.
COMMITS_ALLOWED = 300  # Beyond one for each `MIN_PASSAGES_PER_COMMIT` live passages.
MIN_PASSAGES_PER_COMMIT = 50  # Each commit adds a block to its lists, and tiny blocks read slowly.


class Contents(NamedTuple):
    """A commit log, and which of its rows are live."""

    commit_log: CommitLog
    live: Flags


def read_checked(store: Store, commits: int, keys: Sequence[int]) -> dict[int, bytes]:
    """Return stored lists, having checked that the store still holds so many commits."""
    stored = store.read([*keys, COMMITS])
    if int(stored.pop(COMMITS, 0)) < commits:
        raise DamagedError("The index has lost writes.")
    return stored


class Generation:
    """Raises `DamagedError` wherever it finds that something it wrote is gone."""

    has_pairs = False

    def __init__(self, stores: Stores, number: int) -> None:
        self.number = number
        self.incomplete = False  # The indexer sets it while it builds the generation.
        self.hidden = np.zeros(0, np.int64)  # Rows that no search shows, though they may be live.
        self.cards_file = stores.cards_file(number)
        self.journal = stores.journal(number)
        self.store = stores.open(number)
        self._cards_copy = stores.cards_copy(number)
        try:
            stored = self.store.read([COMMITS, LIVE, CATALOGUE])
            self.commits = int(stored.get(COMMITS, 0))
            self._catalogue_sum = crc32(stored.get(CATALOGUE, b""))
            commit_log = CommitLog.read(stored.pop(CATALOGUE, b""))
            self._check_cards(commit_log)
        except BaseException as error:
            self.store.close()
            if isinstance(error, ValueError | zstandard.ZstdError):
                raise DamagedError("The index's catalogue is damaged.") from error
            raise
        self._live_bits = np.frombuffer(stored.get(LIVE, b"\0"), np.uint8)
        live = np.unpackbits(self._live_bits, count=len(commit_log.passages))
        # One attribute, so that another thread never sees half of a change.
        self.contents = Contents(commit_log, live[commit_log.columns["first"]].astype(bool))

    @property
    def passage_count(self) -> int:
        """How many passage numbers it has used, 0 among them."""
        return len(self.contents.commit_log.passages)

    @property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.commits, self.store.stamp, self._catalogue_sum)

    def add(self, batch: Batch, replaced: Collection[int], first_passage: int) -> None:
        """Add a batch under fresh passage numbers, and retire the documents with these ids.

        Those that the batch renews stay.
        """
        with self.cards_file.open("ab") as file:
            offset = file.tell()
            file.write(b"".join(batch.cards))
            file.flush()
            os.fsync(file.fileno())
        if self._cards_copy:
            self._cards_copy.send(first_passage, batch.cards)
        before = self.contents
        pairs = np.vstack([batch.families, misreadings(batch.suspects, batch.lists, self.lists)])
        commit = Commit.of(batch, first_passage, offset, before.commit_log.families.unknown(pairs))
        ids, renewed = before.commit_log.columns["id"], commit.renewals[:, 0].copy()
        retired = np.flatnonzero(np.isin(ids, np.setdiff1d(list(replaced), renewed).astype(int)))
        staying = np.flatnonzero(np.isin(ids, renewed) & before.live)
        staying = staying[ids[staying].argsort()]
        commit.renewals[:, 0] = staying[ids[staying].searchsorted(renewed)]
        commit_log = before.commit_log.extended([commit])
        live = np.append(before.live, np.ones(len(commit.rows), bool))
        live[retired] = False
        columns, first_row = commit_log.columns, len(before.live)
        near_duplicates.find(commit_log, live, first_row, partial(self._card, commit_log))
        commit.rows[:, Row._fields.index("copy_of")] = columns["copy_of"][first_row:]
        bits = np.unpackbits(self._live_bits, count=len(commit_log.passages))
        bits[runs(columns["first"][retired], columns["passages"][retired])] = 0
        bits[first_passage : len(bits) - len(renewed)] = 1
        live_bits = np.packbits(bits)
        additions = codec.encode(batch.lists, first_passage)
        additions[CATALOGUE] = commit.pack()
        self._commit(additions, live_bits, range(first_passage, len(commit_log.passages)))
        self.contents, self.commits = Contents(commit_log, live), self.commits + 1

    def add_lists(self, additions: dict[int, bytes]) -> None:
        """Add the encoded postings of documents that are yet to be added."""
        self._commit(additions, self._live_bits, range(0))
        self.commits += 1

    def _commit(self, additions: dict[int, bytes], live_bits: Bytes, passages: range) -> None:
        number, live = self.commits + 1, live_bits.tobytes()
        self.journal.add(number, passages, additions | {LIVE: live})
        try:
            if self.store.commit(additions, live) != number:
                raise DamagedError("The index has lost writes.")
        except HushfindError:
            self.journal.take_back(number)
            raise
        self._live_bits = live_bits
        self._catalogue_sum = crc32(additions.get(CATALOGUE, b""), self._catalogue_sum)

    def hide(self, ids: list[int], known: Contents) -> None:
        """Keep documents from later readers until a batch retires them.

        `known` must be from before the ids were chosen, so that one that has returned is spared.
        """
        rows = np.flatnonzero(np.isin(known.commit_log.columns["id"], ids) & known.live)
        self.hidden = np.union1d(self.hidden, rows)

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        """Return stored lists, having checked that the store still holds every commit."""
        return read_checked(self.store, self.commits, keys)

    def lists(self, keys: Sequence[int]) -> dict[int, Postings]:
        """Return stored lists, decoded."""
        return {key: codec.decode(data) for key, data in self.read(keys).items()}

    def unread(self, terms: Collection[int], titles: bool = False) -> int:
        """Return 0, as `lists` gives every list whole."""
        return 0

    def triple(self, term: int) -> tuple[Ints, int]:
        """Return nothing, as it has no lists of triples."""
        return NO_POSTINGS.passages, 0

    def counted(self, term: int, exact: bool) -> tuple[int, int]:
        """Return zeros, as only a word's lists say how many documents have it."""
        return 0, 0

    def is_wasteful(self) -> bool:
        """Say whether dead passages or tiny blocks make a rebuild worth its cost."""
        live = int(self.contents.commit_log.columns["passages"][self.contents.live].sum())
        is_fragmented = self.commits > COMMITS_ALLOWED + live // MIN_PASSAGES_PER_COMMIT
        return is_fragmented or self.passage_count - live > live + DEAD_PASSAGES_ALLOWED

    def _card(self, commit_log: CommitLog, passage: int) -> Card:
        _, offset, size = commit_log.passages[passage].tolist()
        with self.cards_file.open("rb") as file:
            file.seek(offset)
            return Card.inflate(file.read(size))

    def _check_cards(self, commit_log: CommitLog) -> None:
        if self._cards_copy and len(commit_log.passages) > 1:
            self._cards_copy.fetch(*commit_log.passages[:, 1:].T)
        size = self.cards_file.stat().st_size if self.cards_file.exists() else 0
        if size < commit_log.passages[-1, 1:].sum():
            raise DamagedError(f"{self.cards_file} is cut short.")


class IndexReader:
    """A generation as it was at one moment."""

    def __init__(
        self, generation: Generation, labels: dict[int, str], limits: Limits = DEFAULT_LIMITS
    ) -> None:
        self.generation, self.labels, self.commits = generation, labels, generation.commits
        self.incomplete = generation.incomplete
        hidden, (commit_log, live) = generation.hidden, generation.contents
        self.commit_log = commit_log
        self.catalogue = commit_log.catalogue(live, labels)
        self._stored_count = int(np.count_nonzero(self.catalogue.live))  # As a snapshot finds it.
        self.catalogue.live[hidden] = False
        self._hidden_count = len(hidden)
        self.expansion_firsts = cache(partial(expansions.first_passages, self.catalogue))
        self.term_reader = CompiledTermReader(
            self.catalogue,
            commit_log.families,
            generation,
            generation.read,
            self.expansion_firsts,
            limits,
        )
        self.cards: mmap.mmap | bytes = b""
        if len(commit_log.passages) > 1:
            self._descriptor = os.open(generation.cards_file, os.O_RDONLY)
            weakref.finalize(self, os.close, self._descriptor)
            self.cards = mmap.mmap(self._descriptor, 0, access=mmap.ACCESS_READ)

    @property
    def progress(self) -> tuple[int, int, int]:
        """Its commits, passages and documents. A commit that is lost and redone keeps its count."""
        return self.commits, len(self.commit_log.passages), self._stored_count

    def is_hiding_all(self) -> bool:
        """Say whether it leaves out all that its generation has hidden so far."""
        return self._hidden_count == len(self.generation.hidden)

    def holds_removed_site(self) -> bool:
        """Say whether its files have the text of a site that is gone, which no search shows."""
        return not np.isin(self.commit_log.columns["site"][1:], list(self.labels)).all()

    def deflated_card(self, passage: int) -> bytes:
        """Return a card as it is stored."""
        _, offset, size = self.commit_log.passages[passage].tolist()
        if sys.platform == "win32" or not size:
            return self.cards[offset : offset + size]
        return os.pread(self._descriptor, size, offset)  # A page fault would hold up every thread.

    def card(self, passage: int) -> Card:
        """Return a card."""
        return Card.inflate(self.deflated_card(passage))
