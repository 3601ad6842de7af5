"""A segment's postings as a table of records, for `hushfind/blind/records.py` to read blindly.

Rare groups share records. A common group's documents are put in tiers by what it would score there,
so that one round gets the likeliest results of a list that would take many. Titles weigh most, so
its title lists are also given whole.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hushfind import hearsay, ranking
from hushfind.blind.columns import pack_columns
from hushfind.blind.pir import DEGREE
from hushfind.catalogue import Catalogue
from hushfind.hub.snapshots.files import best_page_bytes, block_count, keep, keep_table
from hushfind.hub.snapshots.postings import KEYS_AT_ONCE, Source, list_columns, packed_whole
from hushfind.postings import (
    COUNT,
    HEADING,
    HEARSAY_FIELDS,
    Field,
    Floats,
    Ints,
    Postings,
    run_starts,
)
from hushfind.standing import standing
from hushfind.wire.snapshot import BlindTable, File

BYTES_PER_WORD = 1.0  # About what the table will take, which decides the size of its pages.
# Where tiers end, in records. Each is in order of passage, so few tiers make for small gaps.
TIER_ENDS = (1, 2, 4, 8, 24)
TITLED_RECORDS = 6  # From this many, a group's title lists are downloaded too.


class _Record(NamedTuple):
    group: int  # Its first.
    documents: int  # Leaving out those that the titles give, but at least 1. 0 if it is shared.
    keys: Ints  # For each posting.
    postings: Postings


def keep_records(
    folder: Path, source: Source, pairs: Ints, catalogue: Catalogue
) -> dict[str, BlindTable | File]:
    """Write the table, its directory and the titles. `pairs` are the segment's families, sorted."""
    page_bytes = best_page_bytes(int(BYTES_PER_WORD * catalogue["length"].sum()))
    rows = []
    with ExitStack() as stack:
        table, masks = (stack.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(2))
        # A posting takes over a byte, so a record of this many is about a page.
        for record in _records(source, pairs, catalogue, most=page_bytes * 3 // 4):
            sizes = (f.write(data) for f, data in zip((table, masks), _packed(record), strict=True))
            rows.append((record.group, record.documents, *sizes))
        masks.seek(0)
        shutil.copyfileobj(masks, table)
        count = block_count(table.tell(), page_bytes)
        table.seek(0)
        blocks = (table.read(DEGREE * page_bytes) for _ in range(count))
        kept = keep_table(folder, blocks, page_bytes)
    groups, *columns = np.array(rows, np.int64).reshape(-1, 4).T
    named = dict(zip(("documents", "sizes", "mask_sizes"), columns, strict=True))
    directory = pack_columns({"group_steps": np.diff(groups, prepend=0), **named})
    distinct, counts = np.unique(groups, return_counts=True)
    keys = source.keys[source.keys & 15 == Field.TITLE]
    keys = keys[np.isin(_groups(keys >> 4, pairs), distinct[counts >= TITLED_RECORDS])]
    _, titles, _ = packed_whole(source._replace(keys=keys))
    return {
        "postings": kept,
        "directory": keep(folder, [directory]),
        "titles": keep(folder, [titles]),
    }


def _records(source: Source, pairs: Ints, catalogue: Catalogue, most: int) -> Iterator[_Record]:
    """Yield records of about `most` postings, in order of group."""
    groups = _groups(source.keys >> 4, pairs)
    order = np.argsort(groups, kind="stable")
    keys, groups = source.keys[order], groups[order]
    cuts = np.unique(groups.searchsorted(groups[::KEYS_AT_ONCE])).tolist()
    del groups, order
    standings = standing(catalogue, slice(None))
    for start, end in pairwise([*cuts, len(keys)]):
        owners, postings = source.postings(keys[start:end])
        firsts = run_starts(owners)
        own_groups = _groups(owners[firsts] >> 4, pairs)
        for group, own, is_common in _runs(own_groups, firsts, len(owners), most):
            if is_common:
                yield from _tiered(
                    group, owners[own], postings.part(own), catalogue, standings, most
                )
            else:
                by_key = own.start + np.argsort(owners[own], kind="stable")
                yield _Record(group, 0, owners[by_key], postings.part(by_key))


def _groups(terms: Ints, pairs: Ints) -> Ints:
    """Return each term's lowest stem, or else itself."""
    if not len(pairs):
        return terms
    words, stems = pairs.T
    at = np.minimum(words.searchsorted(terms), len(words) - 1)
    return np.where(words[at] == terms, stems[at], terms)


def _runs(groups: Ints, firsts: Ints, total: int, most: int) -> Iterator[tuple[int, slice, bool]]:
    """Yield each common group and each run of rare ones, given each list's group and start."""
    fresh = np.flatnonzero(np.diff(groups, prepend=-1))
    bounds = [*firsts[fresh].tolist(), total]
    lists = np.diff(fresh, append=len(groups)).tolist()
    begun, weight = 0, 0
    for at, (start, end) in enumerate(pairwise(bounds)):
        own = end - start + 6 * lists[at]  # A list's key takes as much as several postings.
        if weight and (weight + own > most or end - start > most // 2):
            yield int(groups[fresh[begun]]), slice(bounds[begun], start), False
            weight = 0
        if end - start > most // 2:
            yield int(groups[fresh[at]]), slice(start, end), True
        else:
            begun, weight = begun if weight else at, weight + own
    if weight:
        yield int(groups[fresh[begun]]), slice(bounds[begun], bounds[-1]), False


def _tiered(
    group: int, keys: Ints, postings: Postings, catalogue: Catalogue, standings: Floats, most: int
) -> Iterator[_Record]:
    """Yield a common group's records. A document's postings stay together."""
    documents, owner = _numbered(catalogue.document_of[postings.passages], len(catalogue))
    sizes = np.bincount(owner)
    frequency = np.zeros(len(documents), np.int32)
    amounts, fields = (postings.values & COUNT).astype(np.int32), (keys & 15).astype(np.uint8)
    np.add.at(frequency, owner, amounts * (fields < min(HEARSAY_FIELDS)))
    halfway = ranking.damping(catalogue.relative_length[documents])
    worth = frequency * (ranking.SATURATION + 1) / (frequency + halfway)
    worth[owner[postings.values & HEADING > 0]] += ranking.HEADING_REWARD
    for field in HEARSAY_FIELDS:
        worth[owner[fields == field]] += hearsay.WORTH[field] * amounts[fields == field]
    titled = owner[fields == Field.TITLE]
    worth[titled] += ranking.TITLE_COVERAGE * (1 + 1 / catalogue["title_length"][documents[titled]])
    worth *= standings[documents]

    best_first = np.argsort(-worth)
    tiers, record_of = np.empty((2, len(documents)), np.int32)
    tiers[best_first] = np.searchsorted(TIER_ENDS, _before(sizes[best_first]) // most, "right")
    order = np.argsort(tiers.astype(np.uint8), kind="stable")
    record_of[order] = _before(sizes[order]) // most
    by_record = np.argsort(
        record_of.astype(np.min_scalar_type(len(keys) // most))[owner], kind="stable"
    )
    ends = np.cumsum(np.bincount(record_of, sizes).astype(np.int64)).tolist()
    counts = np.bincount(record_of[frequency > 0], minlength=len(ends))
    if np.count_nonzero(np.bincount(record_of)) >= TITLED_RECORDS:
        counts -= np.bincount(record_of[np.unique(titled)], minlength=len(counts))
    for count, (start, end) in zip(counts.tolist(), pairwise([0, *ends]), strict=True):
        if len(own := by_record[start:end]):
            yield _Record(group, max(1, count), keys[own], postings.part(own))


def _numbered(documents: Ints, limit: int) -> tuple[Ints, Ints]:
    """Return the distinct documents, and each one's place among them, in little memory."""
    present, places = np.zeros(limit, bool), np.empty(limit, np.int32)
    present[documents] = True
    distinct = np.flatnonzero(present)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[documents]


def _before(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def _packed(record: _Record) -> tuple[bytes, bytes]:
    keys, counts, gaps = list_columns(record.keys, record.postings)
    lists = {"key_steps": np.diff(keys, prepend=0), "counts": counts, "gaps": gaps}
    return (
        pack_columns({**lists, "values": record.postings.values}),
        pack_columns({"masks": record.postings.masks}),
    )
