"""A segment's postings as a table of records, for `hushfind/snapshot/records.py` to read blindly.

A group is the terms with one stem. Rare groups share a record, and a common one has several, in
`tiers`. Titles count most, so the title lists of the commonest groups are also a download.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hushfind.blind.pir import DEGREE
from hushfind.hub.snapshot.files import best_page_bytes, write_file, write_table
from hushfind.hub.snapshot.postings import KEYS_AT_ONCE, IndexLists, list_columns, packed_whole
from hushfind.hub.snapshot.tiers import TITLED_RECORDS, Tiers
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import Field, Ints, Postings, run_starts
from hushfind.snapshot.columns import pack_columns
from hushfind.wire.snapshot import BlindTable, File

BYTES_PER_WORD = 1.0  # About what the table will take, which decides the size of its pages.


class _Record(NamedTuple):
    group: int  # Its first.
    documents: int  # Leaving out those that the titles give, but at least 1. 0 if it is shared.
    keys: Ints  # For each posting.
    postings: Postings


def write_records(
    folder: Path, source: IndexLists, pairs: Ints, catalogue: Catalogue
) -> dict[str, BlindTable | File]:
    """Write the table, its directory and the titles. `pairs` are the segment's families, sorted."""
    page_bytes = best_page_bytes(int(BYTES_PER_WORD * catalogue["length"].sum()))
    rows = []
    with ExitStack() as stack:
        table, masks = (stack.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(2))
        # A posting takes over a byte, so a record of this many is about a page.
        tiers = Tiers(catalogue, most=page_bytes * 3 // 4)
        for record in _records(source, pairs, tiers):
            lists, list_masks = _files(record)
            sizes = table.write(lists), masks.write(list_masks)
            rows.append((record.group, record.documents, *sizes))
        masks.seek(0)
        shutil.copyfileobj(masks, table)
        table.seek(0)
        blocks = iter(lambda: table.read(DEGREE * page_bytes), b"")
        written = write_table(folder, blocks, page_bytes)
    groups, *columns = np.array(rows, np.int64).reshape(-1, 4).T
    named = dict(zip(("documents", "sizes", "mask_sizes"), columns, strict=True))
    directory = pack_columns({"group_steps": np.diff(groups, prepend=0), **named})
    distinct, counts = np.unique(groups, return_counts=True)
    keys = source.keys[source.keys & 15 == Field.TITLE]
    keys = keys[np.isin(_groups(keys >> 4, pairs), distinct[counts >= TITLED_RECORDS])]
    _, titles, _ = packed_whole(source._replace(keys=keys))
    files = {"directory": write_file(folder, [directory]), "titles": write_file(folder, [titles])}
    return {"postings": written, **files}


def _records(source: IndexLists, pairs: Ints, tiers: Tiers) -> Iterator[_Record]:
    """Yield records in order of group."""
    groups = _groups(source.keys >> 4, pairs)
    order = np.argsort(groups, kind="stable")
    keys, groups = source.keys[order], groups[order]
    cuts = np.unique(groups.searchsorted(groups[::KEYS_AT_ONCE])).tolist()
    del groups, order
    for start, end in pairwise([*cuts, len(keys)]):
        owners, postings = source.postings(keys[start:end])
        firsts = run_starts(owners)
        list_groups = _groups(owners[firsts] >> 4, pairs)
        for group, span, is_common in _runs(list_groups, firsts, len(owners), tiers.most):
            if is_common:
                group_keys, group_postings = owners[span], postings.part(span)
                for count, places in tiers.records(group_keys, group_postings):
                    yield _Record(group, count, group_keys[places], group_postings.part(places))
            else:
                by_key = span.start + np.argsort(owners[span], kind="stable")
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
        size = end - start + 6 * lists[at]  # A list's key takes as much as several postings.
        if weight and (weight + size > most or end - start > most // 2):
            yield int(groups[fresh[begun]]), slice(bounds[begun], start), False
            weight = 0
        if end - start > most // 2:
            yield int(groups[fresh[at]]), slice(start, end), True
        else:
            begun, weight = begun if weight else at, weight + size
    if weight:
        yield int(groups[fresh[begun]]), slice(bounds[begun], bounds[-1]), False


def _files(record: _Record) -> tuple[bytes, bytes]:
    keys, counts, gaps = list_columns(record.keys, record.postings)
    lists = {"key_steps": np.diff(keys, prepend=0), "counts": counts, "gaps": gaps}
    _, values, masks = record.postings
    return pack_columns({**lists, "values": values}), pack_columns({"masks": masks})
