"""Computes one site's PageRank and anchor texts. It runs in a child process.

Links come and signals go in files of pickled batches, so memory grows with a site's documents and
not with its links. Everything is taken in order of id, so crawl order cannot show in the result.
"""

import json
import math
import pickle
import sqlite3
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard

from hushfind.index.postings import COUNT, Floats, Ints

DAMPING = 0.85
MAX_ITERATIONS = 100
PRECISION = 1e-3  # Of a page's rank, and far finer than a step.
MAX_REDIRECTS = 12
MAX_ANCHORS = 200
PAGES_FOR_FULL_COUNT = 100
SIGNALS_AT_ONCE = 1000

Page = tuple[int, bytes, bytes]  # The `id`, `targets` and `texts` of a row of `links`.


class LinkSignals(NamedTuple):
    """One document's PageRank and anchor texts, on logarithmic scales and not yet rounded."""

    url_hash: int
    links: float
    anchors: dict[str, float]


def pack_texts(texts: list[list[str]]) -> bytes:
    """Return the `texts` of a row of `links`, given those for each of its targets."""
    return zstandard.compress(json.dumps(texts, ensure_ascii=False).encode())


def unpack_texts(packed: bytes) -> list[list[str]]:
    """Undo `pack_texts`."""
    return list(json.loads(zstandard.decompress(packed)))


def append(file: Path, batch: object) -> None:
    """Add a batch to a file."""
    with file.open("ab") as opened:
        pickle.dump(batch, opened)


def batches(file: Path) -> Generator[Any, None, None]:
    """Yield what was appended to a file, if anything was."""
    with suppress(FileNotFoundError, EOFError), file.open("rb") as opened:
        while True:
            yield pickle.load(opened)


def rank_site(documents: Ints, aliases: Ints, pages: Path, texts_in_memory: int = 200_000) -> Path:
    """Return a file with `LinkSignals` for each document, beside the file of `Page`s.

    `documents` are URL hashes, and `aliases` has rows of a URL's id and the id that it leads to.
    """
    edges, anchors, signals = (pages.with_name(name) for name in ("edges", "anchors", "signals"))
    if not len(documents):
        return signals
    known = _DocumentIds(np.sort(documents), aliases)
    with closing(_AnchorCounts(anchors, texts_in_memory)) as texts:
        for batch in batches(pages):
            append(edges, _read(batch, known, texts))
        ranks = _pagerank(len(documents), edges)
        steps = np.clip(np.log2(ranks / np.median(ranks)), 0, COUNT).tolist()
        found = map(LinkSignals, known.documents.tolist(), steps, texts.commonest(len(documents)))
        while some := list(islice(found, SIGNALS_AT_ONCE)):
            append(signals, some)
    return signals


class _DocumentIds:
    """Every id by which a document is reached. Documents are numbered in order of their own."""

    def __init__(self, documents: Ints, aliases: Ints) -> None:
        self.documents = documents
        self._aliases, leads_to = aliases[np.argsort(aliases[:, 0])].T
        self._ends = _places(documents, leads_to)
        following = _places(self._aliases, leads_to)
        for _ in range(MAX_REDIRECTS):
            goes_on = (self._ends < 0) & (following >= 0)
            self._ends[goes_on] = self._ends[following[goes_on]]

    def numbers(self, ids: Ints) -> Ints:
        """Return the number of the document that each id leads to, or -1."""
        found, alias = _places(self.documents, ids), _places(self._aliases, ids)
        is_alias = (found < 0) & (alias >= 0)
        found[is_alias] = self._ends[alias[is_alias]]
        return found


class _AnchorCounts:
    """How many pages use each text for each document. What memory cannot hold goes to a file."""

    def __init__(self, file: Path, in_memory: int) -> None:
        self._counts, self._in_memory = Counter[tuple[int, str]](), in_memory
        self._sql = sqlite3.connect(file)
        self._sql.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-32000;"
            "CREATE TABLE uses (document, text, pages, PRIMARY KEY (document, text)) WITHOUT ROWID"
        )

    def add(self, uses: Iterable[tuple[int, str]]) -> None:
        """Count one page's texts, each with the document that it leads to."""
        self._counts.update(set(uses))
        if len(self._counts) >= self._in_memory:
            self._spill()

    def commonest(self, count: int) -> Iterator[dict[str, float]]:
        """Yield each document's texts with their steps."""
        self._spill()
        for number in range(count):
            rows = self._sql.execute(
                "SELECT text, pages FROM uses WHERE document = ? "
                "ORDER BY pages DESC, length(text), text LIMIT ?",
                (number, MAX_ANCHORS),
            )
            yield {
                text: min(COUNT, 1 + (COUNT - 1) * math.log(pages, PAGES_FOR_FULL_COUNT))
                for text, pages in rows
            }

    def close(self) -> None:
        self._sql.close()

    def _spill(self) -> None:
        self._sql.executemany(
            "INSERT INTO uses VALUES (?, ?, ?) "
            "ON CONFLICT (document, text) DO UPDATE SET pages = pages + excluded.pages",
            sorted((*key, pages) for key, pages in self._counts.items()),
        )
        self._counts.clear()


def _read(
    pages: list[Page], known: _DocumentIds, anchors: _AnchorCounts
) -> tuple[Ints, Ints, Ints]:
    """Count the pages' texts. Return their numbers, how many links each has, and the targets."""
    numbers = _places(known.documents, np.array([page[0] for page in pages], np.int64))
    sources, counts, targets = [], [], list[int]()
    for source, (_, ids, packed) in zip(numbers.tolist(), pages, strict=True):
        if source < 0:  # It was removed, or is a copy.
            continue
        reached = known.numbers(np.frombuffer(ids, "<i8")).tolist()
        found = set(reached) - {-1, source}
        texts = zip(reached, unpack_texts(packed), strict=True)
        anchors.add((target, text) for target, some in texts if target in found for text in some)
        if found:
            sources.append(source)
            counts.append(len(found))
            targets += found
    return np.array(sources, np.int32), np.array(counts, np.int32), np.array(targets, np.int32)


def _pagerank(count: int, edges: Path) -> Floats:
    """Return PageRank times a constant. Pages without links would only change the constant."""
    ranks = np.ones(count)
    for _ in range(MAX_ITERATIONS):
        before, ranks = ranks, np.ones(count)
        for sources, counts, targets in batches(edges):
            np.add.at(ranks, targets, np.repeat(DAMPING * before[sources] / counts, counts))
        if np.allclose(ranks, before, rtol=PRECISION):
            break
    return ranks


def _places(ordered: Ints, ids: Ints) -> Ints:
    """Return where each id is among the ordered ones, or -1."""
    if not len(ordered):
        return np.full(len(ids), -1)
    at = np.minimum(ordered.searchsorted(ids), len(ordered) - 1)
    return np.where(ordered[at] == ids, at, -1)
