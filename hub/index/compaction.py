"""Copies a generation's live documents into an empty one, without reading or analysing them.

Nothing of any other document is copied: no card, posting, name or family. It takes a small part of
the time of a rebuild from the documents. Unlike one, it does not mend damage that it cannot see.
"""

from collections.abc import Iterator

import numpy as np

from hushfind.hub.analysis.batch import Batch, Row
from hushfind.hub.analysis.simhash import SIGNATURE
from hushfind.hub.index.generation import Generation, IndexReader
from hushfind.hub.postings import codec
from hushfind.hub.postings.codec import Lists
from hushfind.index.postings import NO_POSTINGS, Ints, is_expansion, run_starts

KEYS_AT_ONCE = 500
COMMIT_BYTES = 8_000_000
PASSAGES_AT_ONCE = 10_000


def copy(source: IndexReader, target: Generation) -> Iterator[bool]:
    """Do the work a step at a time, yielding True after each. Every step blocks."""
    catalogue = source.catalogue
    rows = np.flatnonzero(catalogue.live)
    passages = catalogue.passages_of(rows)
    renumbered = np.zeros(len(catalogue.pages) + 1, np.int32)
    renumbered[passages] = 1 + np.arange(len(passages))
    by_field = np.array([renumbered, renumbered[source.expansion_firsts()]])

    keys, additions, size = source.generation.store.keys(), dict[int, bytes](), 0
    is_kept = np.zeros(len(keys), bool)
    for start in range(0, len(keys), KEYS_AT_ONCE):
        lists = _live_lists(source.generation, keys[start : start + KEYS_AT_ONCE], by_field)
        is_kept[keys.searchsorted(lists.keys)] = True
        additions |= (blocks := codec.encode(lists, 0))
        size += sum(map(len, blocks.values())) + 100 * len(blocks)
        if size >= COMMIT_BYTES or start + KEYS_AT_ONCE >= len(keys):
            target.add_lists(additions)
            additions, size = {}, 0
            yield True

    pairs = source.commit_log.families.pairs
    families = pairs[np.isin(pairs[:, 0], keys[is_kept] >> 4)]
    cuts = run_starts(np.cumsum(catalogue["passages"][rows]) // PASSAGES_AT_ONCE)
    for some in np.split(rows, cuts[1:]):
        target.add(_batch(source, some, families), [], target.passage_count)
        families = families[:0]
        yield True


def _live_lists(generation: Generation, keys: Ints, renumbered: Ints) -> Lists:
    stored = generation.read(keys.tolist())
    owners, postings = codec.decode_many([stored.get(key, b"") for key in keys.tolist()])
    known = np.minimum(postings.passages, renumbered.shape[1] - 1)
    passages = renumbered[is_expansion(keys).astype(np.intp)[owners], known].astype(np.int64)
    live = np.flatnonzero(passages)
    live = live[np.argsort((owners << 32 | passages)[live], kind="stable")]  # Expansions move.
    starts = run_starts(owners[live])
    kept = postings._replace(passages=passages).part(live)
    return Lists(keys[owners[live[starts]]], np.append(starts, len(live)), kept)


def _batch(source: IndexReader, rows: Ints, families: Ints) -> Batch:
    """Return all of some documents but their postings."""
    log, passages = source.commit_log, source.catalogue.passages_of(rows)
    columns = {name: log.columns[name][rows].tolist() for name in Row._fields}
    columns["copy_of"] = [0] * len(rows)  # They are found again, among the documents that stay.
    for facet, numbers in log.names.items():
        names = list(numbers)
        columns[facet] = [names[number] for number in columns[facet]]
    batch = Batch(
        rows=list(map(Row, *columns.values())),
        signatures=np.array([log.columns[name][rows] for name in SIGNATURE]).T.tolist(),
        cards=list(map(source.deflated_card, passages.tolist())),
        pages=log.passages[passages, 0].tolist(),
    )
    batch.lists = Lists(np.empty(0, np.int64), np.zeros(1, np.int64), NO_POSTINGS)
    batch.families = families
    return batch
