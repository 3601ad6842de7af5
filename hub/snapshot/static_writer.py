"""Writes a segment for a static site: whole files, parted so that what ranks can arrive first.

The layouts are those of a small segment, but the lists of pairs have a file of their own, and the
cards are bundled and cut into parts. `web/static/searcher.js` reads them.
"""

from collections.abc import Iterator

import numpy as np
from deflate import deflate_compress, deflate_decompress
from pydantic import BaseModel
from pydantic_core import to_json

from hushfind.hub.index.generation import Generation
from hushfind.hub.snapshot.files import write_file
from hushfind.hub.snapshot.list_writer import ListWriter
from hushfind.hub.snapshot.pairs import pair_lists
from hushfind.hub.snapshot.postings import NO_FAMILIES, IndexLists, list_columns
from hushfind.hub.snapshot.segment_writer import SegmentWriter
from hushfind.hub.snapshot.vocabulary import pack_vocabulary
from hushfind.index.cards import MAX_INFLATED_BYTES
from hushfind.snapshot.catalogue_file import Bundles, pack_catalogue
from hushfind.snapshot.columns import pack_columns
from hushfind.urls import url_hash
from hushfind.wire.snapshot import File

BUNDLE_BYTES = 60_000  # A result inflates its whole bundle.
PART_BYTES = 1_000_000  # On average.
MAX_PART_BYTES = 10_000_000  # Some hosts refuse a file of 25 MB.
MAX_SUMMARY_LENGTH = 200


class StaticFiles(BaseModel):
    """The first three are enough for results. The others add spelling, snippets and phrases."""

    catalogue: File
    postings: File
    titles: File  # Each document's URL, title and summary, as JSON in raw deflate.
    vocabulary: File
    cards: list[File]  # To be laid end to end.
    pairs: list[File]  # Each has whole lists.

    def first(self) -> list[File]:
        """Return what a visitor waits for."""
        return [self.catalogue, self.postings, self.titles]

    def all(self) -> list[File]:
        """Return every file."""
        return [*self.first(), self.vocabulary, *self.cards, *self.pairs]


class StaticWriter(SegmentWriter):
    """Call `files` in place of the two other methods."""

    def files(self, generation: Generation) -> StaticFiles:
        """Write the files."""
        folder, catalogue = self._folder, self._catalogue
        source = IndexLists(generation.store.keys(), generation.read, self._renumbered, folder)
        words = ListWriter(
            *(folder, catalogue, source, [], self._families, None),
            *(self._live_count, self._choices.large_documents),
        )
        firsts = [self._card(passage) for passage in catalogue["first"][1:].tolist()]
        titles = [(card.url, card.title, card.description[:MAX_SUMMARY_LENGTH]) for card in firsts]
        cards, bundles = self._card_parts([card.url for card in firsts])
        return StaticFiles(
            catalogue=write_file(folder, [pack_catalogue(catalogue, bundles)]),
            postings=words.write_whole()["postings"],
            titles=write_file(folder, [bytes(deflate_compress(to_json(titles), 9))]),
            vocabulary=write_file(folder, [pack_vocabulary(self._card, self.passage_count)]),
            cards=cards,
            pairs=[
                write_file(folder, [pack_columns(list_columns(lists, NO_FAMILIES))])
                for lists in pair_lists(folder, catalogue, self._card, triples=False)
            ],
        )

    def _card_parts(self, urls: list[str]) -> tuple[list[File], Bundles]:
        """Each document alone decides if a part ends after it, so an edit spares other parts."""
        parts, part, rows = [], bytearray(), []
        for document, url in enumerate(urls, 1):
            before = len(part)
            for count, bundle in self._bundles(self._catalogue.bounds(document)):
                rows.append((count, len(bundle)))
                part += bundle
            is_cut = url_hash(url) % PART_BYTES < len(part) - before
            if is_cut or len(part) > MAX_PART_BYTES or document == len(urls):
                parts.append(write_file(self._folder, [bytes(part)]))
                part.clear()
        return parts, Bundles(*np.array(rows, np.int64).T)

    def _bundles(self, passages: slice) -> Iterator[tuple[int, bytes]]:
        """Yield how many cards each of a document's bundles has, and its bytes."""
        lines: list[bytes] = []
        for passage in range(passages.start, passages.stop):
            lines.append(bytes(deflate_decompress(self._stored_card(passage), MAX_INFLATED_BYTES)))
            if passage == passages.stop - 1 or sum(map(len, lines)) > BUNDLE_BYTES:
                yield len(lines), bytes(deflate_compress(b"\n".join(lines), 6))
                lines.clear()
