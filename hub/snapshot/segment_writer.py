"""Writes one segment: some live documents, numbered afresh, with nothing that names any other.

Memory holds the catalogue, the keys, and a few lists or one block of cards. docs/snapshots.md gives
the layouts, and `hushfind/snapshot/segment.py` reads them.
"""

import mmap
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from hushfind.hub.index import near_duplicates
from hushfind.hub.index.generation import IndexReader
from hushfind.hub.limits import DEFAULT_LIMITS
from hushfind.hub.snapshot import files
from hushfind.hub.snapshot.bundles import write_bundles
from hushfind.hub.snapshot.files import write_file
from hushfind.hub.snapshot.given_lists import GIVEN_BYTES
from hushfind.hub.snapshot.list_writer import ListWriter
from hushfind.hub.snapshot.pairs import pair_lists
from hushfind.hub.snapshot.postings import IndexLists, Read
from hushfind.hub.snapshot.vocabulary import pack_vocabulary
from hushfind.index.cards import Card
from hushfind.index.catalogue import COLUMNS, FACETS, KINDS, PICTURE_HASH, Catalogue
from hushfind.index.postings import MAX_TRIPLE_PASSAGES, Ints
from hushfind.snapshot.catalogue_file import Bundles, pack_catalogue
from hushfind.system import memory
from hushfind.wire.snapshot import BlindTable, File, Segment

RECENT_WHOLE_BYTES = 40_000  # Of cards. With their postings they fit a recent segment's download.


class DownloadSettings(BaseModel):
    """The settings that say what is downloaded whole."""

    whole_cards_bytes: int | None
    large_documents: int = DEFAULT_LIMITS.large_documents  # Clients must rank as the hub does.

    @property
    def given_bytes(self) -> int:
        """How much of its lists a segment that is read blindly may have downloaded."""
        most = self.whole_cards_bytes
        return GIVEN_BYTES if most is None else min(most, GIVEN_BYTES)

    def is_small(self, cards_bytes: int, base: Segment | None) -> bool:
        """Say whether a segment is downloaded whole. Its postings cost about what its cards do.

        A recent segment's tables can be read only together with its base's.
        """
        if base:
            most = RECENT_WHOLE_BYTES if self.whole_cards_bytes is None else self.whole_cards_bytes
            return not base.tables() or cards_bytes <= min(most, RECENT_WHOLE_BYTES)
        if self.whole_cards_bytes is None:
            return cards_bytes <= files.blind_cost(cards_bytes, files.best_page_bytes(cards_bytes))
        return cards_bytes <= self.whole_cards_bytes


class SegmentWriter:
    """`documents` are rows of the reader's catalogue, as filed: all the live, or the latest.

    `earlier` are the rows of the segment that this one goes beside. A writer can be pickled, so
    that one process writes the lists while another writes the text. Each copy is good for one call.
    """

    def __init__(
        self,
        reader: IndexReader,
        documents: Ints,
        folder: Path,
        choices: DownloadSettings,
        earlier: Ints | None = None,
    ) -> None:
        self._folder, self._choices = folder, choices
        self._cards_file = reader.generation.cards_file
        self._place = int(earlier is not None)  # Among the snapshot's segments.
        # The placeholders keep their place, as document 0 and passage 0.
        passages = np.append(0, reader.catalogue.passages_of(documents)).astype(np.int32)
        self.passage_count = len(passages) - 1
        renumbered = np.zeros(len(reader.catalogue.pages) + 1, np.int32)
        renumbered[passages] = np.arange(len(passages), dtype=np.int32)
        self._renumbered = np.array([renumbered, renumbered[reader.expansion_firsts()]])
        self._starts = reader.commit_log.passages[:, 1][passages]
        self._sizes = reader.commit_log.passages[:, 2][passages].astype(np.int32)
        self._catalogue = _part(reader.catalogue, np.append(0, documents), passages)
        parts = [documents] if earlier is None else [earlier, documents]
        numbering = np.concatenate([np.append(0, part) for part in parts])
        copy_of = near_duplicates.renumbered(reader.catalogue["copy_of"], numbering)
        self._catalogue.columns["copy_of"] = copy_of[-1 - len(documents) :]
        self._catalogue.columns["tie"] = _ties(reader.catalogue, documents, earlier)
        self._families = reader.commit_log.families.pairs
        self._live_count = reader.catalogue.live_count

    def write_lists(
        self, keys: Ints, read: Read, base: Segment | None
    ) -> dict[str, BlindTable | File]:
        """Write the postings, given the lists that the documents are in. Return their fields."""
        source = IndexLists(keys, read, self._renumbered, self._folder)
        del keys, self._renumbered
        is_small = self._choices.is_small(int(self._sizes.sum()), base)
        triples = not (is_small or base) and len(self._catalogue.pages) <= MAX_TRIPLE_PASSAGES
        pairs = pair_lists(self._folder, self._catalogue, self._card, triples)
        writer = ListWriter(
            *(self._folder, self._catalogue, source, pairs, self._families, base),
            *(self._live_count, self._choices.large_documents),
        )
        if is_small:
            return {**writer.write_whole()}
        return writer.write_table(self._choices.given_bytes)

    def write_text(self, base: Segment | None) -> dict[str, BlindTable | File]:
        """Write the cards, the catalogue and the vocabulary. Return their fields of `Segment`."""
        del self._renumbered, self._families
        cards, bundles = self._cards(self._choices.is_small(int(self._sizes.sum()), base))
        catalogue = write_file(self._folder, [pack_catalogue(self._catalogue, bundles)])
        del bundles, self._catalogue
        memory.release()
        vocabulary = write_file(self._folder, [pack_vocabulary(self._card, self.passage_count)])
        return {"cards": cards, "catalogue": catalogue, "vocabulary": vocabulary}

    @cached_property
    def _stored(self) -> mmap.mmap:
        with self._cards_file.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def _cards(self, is_small: bool) -> tuple[File | BlindTable, Bundles]:
        """Return the cards, and what says where each is."""
        cards = map(self._stored_card, range(1, len(self._sizes)))
        if not is_small:
            firsts = self._catalogue["first"]
            return write_bundles(self._folder, cards, self._sizes, firsts, self._place)
        sizes = self._sizes[1:]
        return write_file(self._folder, cards), Bundles(np.ones_like(sizes), sizes)

    def _card(self, passage: int) -> Card:
        return Card.inflate(self._stored_card(passage))

    def _stored_card(self, passage: int) -> bytes:
        start = int(self._starts[passage])
        return self._stored[start : start + int(self._sizes[passage])]


def _ties(whole: Catalogue, documents: Ints, earlier: Ints | None) -> Ints:
    """Number a base's documents. A later one gets the number of the last filed before it."""
    if earlier is None:
        return np.arange(1 + len(documents), dtype=np.int32)
    is_earlier = np.isin(whole.filed(np.append(earlier, documents)), earlier)
    return np.append(0, np.cumsum(is_earlier)[~is_earlier])


def _part(whole: Catalogue, documents: Ints, passages: Ints) -> Catalogue:
    columns = {name: whole[name][documents] for name in (*COLUMNS, "length")}
    for name in PICTURE_HASH:
        columns[name][columns["kinds"] & KINDS["images"] == 0] = 0
    columns["passages"][0] = 1
    columns["first"] = np.cumsum(columns["passages"], dtype=np.int32) - columns["passages"]
    values = {}
    for facet in FACETS:
        used = np.unique(columns[facet])
        columns[facet] = used.searchsorted(columns[facet]).astype(np.int32)
        values[facet] = [whole.values[facet][number] for number in used.tolist()]
    return Catalogue(columns, documents > 0, values, whole.pages[passages].astype(np.int32))
