"""A segment's postings as a table of records, for `hushfind/snapshot/records.py` to read blindly.

A group is a pair, or the terms with one stem. Rare groups share a record, and a common one has
several, in `tiers`. Titles count most, so the title lists of the commonest are also a download.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hushfind.hub.snapshot.files import best_page_bytes, write_file, write_table
from hushfind.hub.snapshot.packing import AIMED_FILL, GOOD_FILL, PageFiller
from hushfind.hub.snapshot.postings import KEYS_AT_ONCE, Batch, IndexLists, list_columns, packed
from hushfind.hub.snapshot.tiers import TITLED_RECORDS, Tiers
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import NO_POSTINGS, Field, Ints, Postings, joined, run_starts
from hushfind.results.answers import GLOSSARY_WORDS
from hushfind.snapshot.columns import pack_columns
from hushfind.wire.snapshot import MAX_PAGE_BYTES, PAGE_STEP_BYTES, BlindTable, File

BYTES_PER_WORD = 1.5  # About what the table will take.
PASSAGES_PER_BYTE = 4  # Of a page, so that the commonest word takes about two.
SPLITTING_TRIES = 4


class _Record(NamedTuple):
    group: int  # Its first.
    documents: int  # Leaving out those that the titles give, but at least 1. 0 if it is shared.
    content: bytes


def write_records(
    folder: Path,
    source: IndexLists,
    pairs: Iterable[Batch],
    families: Ints,
    catalogue: Catalogue,
    place: int,
) -> dict[str, BlindTable | File]:
    """Write the table, its directory and the titles. `families` are the segment's, by word."""
    page_bytes, rows = _page_bytes(catalogue), []
    cutter = _Cutter(Tiers(catalogue), page_bytes)
    grouped = chain(_by_group(source, families), ((keys >> 4, keys, own) for keys, own in pairs))

    def contents() -> Iterator[bytes]:
        for group, documents, content in cutter.records(grouped):
            rows.append((group, documents, -(-len(content) // page_bytes)))
            yield content

    written = write_table(folder, contents(), page_bytes, place)
    groups, *columns = np.array(rows, np.int64).reshape(-1, 3).T
    named = dict(zip(("documents", "pages"), columns, strict=True))
    directory = pack_columns({"group_steps": np.diff(groups, prepend=0), **named})
    distinct, counts = np.unique(groups, return_counts=True)
    keys = source.keys[source.keys & 15 == Field.TITLE]
    is_common = np.isin(_groups(keys >> 4, families), distinct[counts >= TITLED_RECORDS])
    titled = source._replace(keys=keys[is_common | np.isin(keys >> 4, GLOSSARY_WORDS)])
    titles = packed(titled.batches(), len(catalogue.pages))
    files = {"directory": write_file(folder, [directory]), "titles": write_file(folder, [titles])}
    return {"postings": written, **files}


def _page_bytes(catalogue: Catalogue) -> int:
    cheapest = best_page_bytes(int(BYTES_PER_WORD * catalogue["length"].sum()))
    steps = -(-len(catalogue.pages) // (PASSAGES_PER_BYTE * PAGE_STEP_BYTES))
    return min(MAX_PAGE_BYTES, max(cheapest, steps * PAGE_STEP_BYTES))


def _by_group(source: IndexLists, families: Ints) -> Iterator[tuple[Ints, Ints, Postings]]:
    """Yield a few whole groups at a time, in order: each posting's group and key, and itself."""
    groups = _groups(source.keys >> 4, families)
    order = np.argsort(groups, kind="stable")
    keys, groups = source.keys[order], groups[order]
    cuts = np.unique(groups.searchsorted(groups[::KEYS_AT_ONCE])).tolist()
    del groups, order
    for start, end in pairwise([*cuts, len(keys)]):
        owners, postings = source.postings(keys[start:end])
        firsts = run_starts(owners)
        lengths = np.diff(firsts, append=len(owners))
        yield _groups(owners[firsts] >> 4, families).repeat(lengths), owners, postings


def _groups(terms: Ints, families: Ints) -> Ints:
    """Return each term's lowest stem, or else itself."""
    if not len(families):
        return terms
    words, stems = families.T
    at = np.minimum(words.searchsorted(terms), len(words) - 1)
    return np.where(words[at] == terms, stems[at], terms)


class _Cutter:
    """Cuts postings into records that each nearly fill a page."""

    def __init__(self, tiers: Tiers, page_bytes: int) -> None:
        self._tiers, self._page_bytes = tiers, page_bytes
        self._filler = PageFiller(page_bytes)

    def records(self, batches: Iterable[tuple[Ints, Ints, Postings]]) -> Iterator[_Record]:
        """Yield records in order of group. Groups that fill no page wait for the next batch."""
        groups = keys = NO_POSTINGS.passages
        postings = NO_POSTINGS
        for batch in chain(batches, [None]):
            if batch:
                groups, keys = np.append(groups, batch[0]), np.append(keys, batch[1])
                postings = joined([postings, batch[2]])
            bounds, at = np.append(run_starts(groups), len(groups)), 0
            estimates = _estimates(keys, postings)[bounds]
            least = 2 * self._page_bytes if batch else 0
            while estimates[-1] - estimates[at] > least:
                count, content = self._shared(keys, postings, bounds[at:], estimates[at:])
                group, span = int(groups[bounds[at]]), slice(bounds[at], bounds[at + 1])
                if count:
                    yield _Record(group, 0, content)
                else:
                    yield from self._split(group, keys[span], postings.part(span), len(content))
                at += max(1, count)
            rest = slice(bounds[at], None)
            groups, keys, postings = groups[rest], keys[rest], postings.part(rest)

    def _shared(
        self, keys: Ints, postings: Postings, bounds: Ints, estimates: Ints
    ) -> tuple[int, bytes]:
        """Return how many groups fit a page, and their record. If none does, the first one's."""

        def encode(count: int) -> bytes:
            span = slice(bounds[0], bounds[count])
            return _content(keys[span], postings.part(span))

        return self._filler.fill(estimates, encode)

    def _split(self, group: int, keys: Ints, postings: Postings, size: int) -> list[_Record]:
        """Return the records of a group that takes `size` bytes as one."""
        count = int(size / (GOOD_FILL * self._page_bytes)) + 1
        most = -(-len(keys) // count)
        for _ in range(SPLITTING_TRIES):
            records = [
                _Record(group, documents, _content(keys[places], postings.part(places)))
                for documents, places in self._tiers.records(keys, postings, most)
            ]
            if (largest := max(len(record.content) for record in records)) <= self._page_bytes:
                break
            # One long document may be the cause, which no smaller record would help.
            most = max(1, int(most * max(0.7, AIMED_FILL * self._page_bytes / largest)))
        return records


def _estimates(keys: Ints, postings: Postings) -> Ints:
    """Return about how many bytes the postings before each one take, and then all of them."""
    bits = 1.3 * np.log2(np.abs(np.diff(postings.passages, prepend=0)) + 1, dtype=np.float32)
    bits += 2 * (postings.values > 1) + np.float32(0.5)
    bits[run_starts(keys)] = 40
    return np.append(0, np.cumsum(bits, dtype=np.float64) / 8).astype(np.int64)


def _content(keys: Ints, postings: Postings) -> bytes:
    if (keys[1:] < keys[:-1]).any():
        order = np.argsort(keys, kind="stable")
        keys, postings = keys[order], postings.part(order)
    distinct, counts, gaps = list_columns(keys, postings)
    lists = {"key_steps": np.diff(distinct, prepend=0), "counts": counts, "gaps": gaps}
    return pack_columns({**lists, "values": postings.values})
