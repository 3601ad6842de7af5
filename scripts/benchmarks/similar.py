"""How many of a document's ten nearest by exact cosine are among its candidates for `like:`.

The vectors are counts of words, less the small ones.
Near copies are not candidates, as they are listed with the document itself, so they are left out
of the ten as well. 200 seeded documents of each collection are asked about.
"""

import random
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from hushfind.hub.analysis import content_words, simhash
from hushfind.index.cards import Card
from hushfind.search.more_like_this import likeness
from hushfind.search.term_reader import TermReader
from hushfind.snapshot.reader import KnownLists, Snapshot
from scripts.benchmarks import quality
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, read_laws
from scripts.benchmarks.peers import Entry
from scripts.benchmarks.scale.visits import segments_of

ASKED = 200
NEAREST = 10


def measure(bench: Bench) -> Iterator[Figure]:
    laws = [Entry(law["url"], law["title"], law["text"]) for law in read_laws(bench)]
    yield from recall(bench, "Laws", laws)
    yield from recall(bench, "SciFact", quality.read_corpus(bench.sample("judged/scifact")))


def recall(bench: Bench, name: str, corpus: list[Entry]) -> Iterator[Figure]:
    with bench.hushfind(whole_cards_bytes=10**9) as hushfind:
        hushfind.load(quality.as_json_lines(bench, corpus))
        folder = hushfind.data / "snapshots"
        snapshot = Snapshot(segments_of(hushfind), lambda file: (folder / file.name).read_bytes())
    catalogue, by_url = snapshot.catalogue, {entry.url: entry for entry in corpus}
    live = np.flatnonzero(catalogue.live)
    cards = [first_card(snapshot, document) for document in live.tolist()]
    entries = (by_url[card.url] for card in cards)
    term_reader = TermReader(
        catalogue, snapshot.families, KnownLists(snapshot), snapshot.large_documents
    )
    vectors = [simhash.vector(content_words.read(f"{e.title}\n{e.text}")) for e in entries]
    owners = np.repeat(np.arange(len(live)), [len(words) for words, _ in vectors])
    _, words = np.unique(np.concatenate([words for words, _ in vectors]), return_inverse=True)
    weights = np.concatenate([counts / np.sqrt(counts @ counts) for _, counts in vectors])
    groups, found, sizes = catalogue.originals(live), [], []
    for asked in random.Random(1).sample(range(len(live)), ASKED):
        own = np.bincount(words, weights * (owners == asked))
        cosines = np.bincount(owners, weights * own[words], len(live)) * (groups != groups[asked])
        candidates = likeness(term_reader, cards[asked].like or "0" * 16)[live] > 0
        found.append(int(candidates[np.argsort(-cosines)[:NEAREST]].sum()))
        sizes.append(int(candidates.sum()))
    yield Figure(f"{name}, of the ten nearest", fmean(found), decimals=2, at_least=8)
    yield Figure(f"{name}, candidates among {len(live):,}", fmean(sizes))
    yield Figure(f"{name}, documents that are near copies", len(live) - len(np.unique(groups)))


def first_card(snapshot: Snapshot, document: int) -> Card:
    cards, start, end, line = snapshot.locate(snapshot.catalogue.bounds(document).start)
    assert isinstance(cards, bytes)
    return Card.inflate(cards[start:end], line)
