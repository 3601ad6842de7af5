"""One generation of the index: a store, a file of cards, and the ledger in memory.

It only ever grows. Searches work on a `View`, which a later batch does not change.
Every method blocks.
"""

import mmap
import os
import sys
import weakref
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import zstandard

from hushfind.cards import Card
from hushfind.errors import DamagedError
from hushfind.hub import blocks, copies
from hushfind.hub.analysis import Batch, Row
from hushfind.hub.compiled import CompiledLexicon
from hushfind.hub.journal import Journal
from hushfind.hub.ledger import Entry, Ledger
from hushfind.hub.misreadings import misreadings
from hushfind.hub.stores import CATALOGUE, COMMITS, LIVE, Stores
from hushfind.postings import Flags, Postings, runs

# Raise this when terms, passages, cards or blocks change: the hub then rebuilds its index.
INDEX_FORMAT = 1


class Contents(NamedTuple):
    """A ledger, and which of its rows are live."""

    ledger: Ledger
    live: Flags


class Generation:
    """Raises `DamagedError` wherever it finds that something it wrote is gone."""

    def __init__(self, stores: Stores, number: int) -> None:
        self.number = number
        self.incomplete = False  # The indexer sets it while it builds the generation.
        self.cards_file = stores.cards_file(number)
        self.journal = Journal(stores.folder, number)
        self.store = stores.open(number)
        self._cards_copy = stores.cards_copy(number)
        try:
            stored = self.store.read([COMMITS, LIVE, CATALOGUE])
            self.commits = int(stored.get(COMMITS, 0))
            ledger = Ledger.read(stored.pop(CATALOGUE, b""))
            self._check_cards(ledger)
        except BaseException as error:
            self.store.close()
            if isinstance(error, ValueError | zstandard.ZstdError):
                raise DamagedError("The index's catalogue is damaged.") from error
            raise
        self._live_bits = np.frombuffer(stored.get(LIVE, b"\0"), np.uint8)
        live = np.unpackbits(self._live_bits, count=len(ledger.passages))
        # One attribute, so that another thread never sees half of a change.
        self.contents = Contents(ledger, live[ledger.columns["first"]].astype(bool))

    @property
    def passage_count(self) -> int:
        """How many passage numbers it has used, 0 among them."""
        return len(self.contents.ledger.passages)

    def add(self, batch: Batch, replaced: Collection[int], first_passage: int) -> None:
        """Add a batch under fresh passage numbers, and retire the documents with these ids."""
        with self.cards_file.open("ab") as file:
            offset = file.tell()
            file.write(b"".join(batch.cards))
            file.flush()
            os.fsync(file.fileno())
        if self._cards_copy:
            self._cards_copy.send(first_passage, batch.cards)
        before = self.contents
        pairs = np.vstack([batch.families, misreadings(batch.suspects, batch.lists, self.lists)])
        entry = Entry.of(batch, first_passage, offset, before.ledger.families.unknown(pairs))
        ledger = before.ledger.extended([entry])
        retired = np.flatnonzero(np.isin(before.ledger.columns["id"], list(replaced)))
        live = np.append(before.live, np.ones(len(entry.rows), bool))
        live[retired] = False
        copies.find(ledger.columns, live, len(before.live))
        entry.rows[:, Row._fields.index("copy_of")] = ledger.columns["copy_of"][len(before.live) :]
        bits = np.unpackbits(self._live_bits, count=len(ledger.passages))
        bits[runs(ledger.columns["first"][retired], ledger.columns["passages"][retired])] = 0
        bits[first_passage:] = 1
        live_bits = np.packbits(bits)
        additions = blocks.encode(batch.lists, first_passage)
        self.journal.add(range(first_passage, len(ledger.passages)), additions)
        additions[CATALOGUE] = entry.pack()
        if self.store.commit(additions, live_bits.tobytes()) != self.commits + 1:
            raise DamagedError("The index has lost writes.")
        self._live_bits = live_bits
        self.contents, self.commits = Contents(ledger, live), self.commits + 1

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        """Return stored lists, having checked that the store still holds every commit."""
        commits = self.commits
        stored = self.store.read([*keys, COMMITS])
        if int(stored.pop(COMMITS, 0)) < commits:
            raise DamagedError("The index has lost writes.")
        return stored

    def lists(self, keys: Sequence[int], masks: bool = False) -> dict[int, Postings]:
        """Return stored lists, decoded. Masks come whether they are asked for or not."""
        return {key: blocks.decode(data) for key, data in self.read(keys).items()}

    def unread(self, terms: Collection[int]) -> int:
        """Return 0, as `lists` gives every list whole."""
        return 0

    def forget(self) -> None:
        """Let go of the ledger. Lists can still be read."""
        del self.contents

    def is_wasteful(self) -> bool:
        """Say whether dead passages or tiny blocks make a rebuild worth its cost."""
        live = int(self.contents.ledger.columns["passages"][self.contents.live].sum())
        return self.passage_count > 2 * live + 2000 or self.commits > 300 + live // 50

    def _check_cards(self, ledger: Ledger) -> None:
        if self._cards_copy and len(ledger.passages) > 1:
            self._cards_copy.fetch(*ledger.passages[:, 1:].T)
        size = self.cards_file.stat().st_size if self.cards_file.exists() else 0
        if size < ledger.passages[-1, 1:].sum():
            raise DamagedError(f"{self.cards_file} is cut short.")


class View:
    """A generation as it was at one moment."""

    def __init__(self, generation: Generation, labels: dict[int, str]) -> None:
        self.generation, self.labels, self.commits = generation, labels, generation.commits
        self.incomplete = generation.incomplete
        ledger, live = generation.contents
        self.ledger = ledger
        self.catalogue = ledger.catalogue(live, labels)
        self.lexicon = CompiledLexicon(self.catalogue, ledger.families, generation, generation.read)
        self.cards: mmap.mmap | bytes = b""
        if len(ledger.passages) > 1:
            self._descriptor = os.open(generation.cards_file, os.O_RDONLY)
            weakref.finalize(self, os.close, self._descriptor)
            self.cards = mmap.mmap(self._descriptor, 0, access=mmap.ACCESS_READ)

    @property
    def progress(self) -> tuple[int, int, int]:
        """Its commits, passages and documents. A commit that is lost and redone keeps its count."""
        return self.commits, len(self.ledger.passages), self.catalogue.live_count

    def holds_removed_site(self) -> bool:
        """Say whether its files have the text of a site that is gone, which no search shows."""
        return not np.isin(self.ledger.columns["site"][1:], list(self.labels)).all()

    def deflated_card(self, passage: int) -> bytes:
        """Return a card as it is stored."""
        _, offset, size = self.ledger.passages[passage].tolist()
        if sys.platform == "win32" or not size:
            return self.cards[offset : offset + size]
        return os.pread(self._descriptor, size, offset)  # A page fault would hold up every thread.

    def card(self, passage: int) -> Card:
        """Return a card."""
        return Card.inflate(self.deflated_card(passage))
