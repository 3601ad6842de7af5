"""Indexes pages with the hub's own parts, in a scratch folder and with no database."""

import re
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np

from hushfind.app.static.pages import Page
from hushfind.hub.analysis.batch import Batch, Job, analyse_into
from hushfind.hub.index.generation import Generation, IndexReader
from hushfind.hub.index.stores import Stores
from hushfind.hub.links import pagerank
from hushfind.hub.snapshot.segment_writer import DownloadSettings
from hushfind.hub.snapshot.static_writer import StaticFiles, StaticWriter
from hushfind.urls import origin

DOCUMENTS_IN_A_BATCH = 1000
_SITE = 1
_NO_CONTENT = "0" * 64  # Nothing is stored, so nothing has a name.
# Hosts serve one page under all of these endings.
_ENDING = re.compile(r"(?:/index\.html?|\.html?|/)$")


def write_index(pages: list[Page], base: str, scratch: Path) -> StaticFiles:
    """Write into `scratch` the files that search these pages, with `base` before their paths."""
    kept = [(page, page.document) for page in pages if page.document]
    signals = _link_signals([page for page, _ in kept], pages, scratch)
    jobs = [
        Job(
            *(each.url_hash, _SITE, base + page.path, _NO_CONTENT, False, None),
            links=round(each.links),
            anchors=[(text, round(steps)) for text, steps in each.anchors.items()],
        )
        for (page, _), each in zip(kept, signals, strict=True)
    ]
    given = [(job, document) for job, (_, document) in zip(jobs, kept, strict=True)]
    generation = Generation(Stores(scratch / "index", 0, None), 1)
    with closing(generation.store):
        for start in range(0, len(given), DOCUMENTS_IN_A_BATCH):
            batch = analyse_into(Batch(), iter(given[start : start + DOCUMENTS_IN_A_BATCH]))
            generation.add(batch, [], generation.passage_count)
        reader = IndexReader(generation, {_SITE: urlsplit(base).netloc})
        rows = reader.catalogue.filed(np.flatnonzero(reader.catalogue.live))
        whole = DownloadSettings(whole_cards_bytes=None)
        return StaticWriter(reader, rows, scratch, whole).files(generation)


def _link_signals(kept: list[Page], pages: list[Page], scratch: Path) -> list[pagerank.LinkSignals]:
    """Return each kept page's PageRank and link texts. Its id is its place, counted from 1."""
    ids = {_key(page.url): number for number, page in enumerate(kept, 1)}
    for number, page in enumerate(kept, 1):
        if page.canonical:  # Where the site is published, which its links may spell out.
            ids.setdefault(_key(page.canonical), number)
            ids.setdefault(_key(origin(page.url) + urlsplit(page.canonical).path), number)
    for page in pages:
        if page.redirect and (target := ids.get(_key(page.redirect))):
            ids.setdefault(_key(page.url), target)
    linked = {url: ids.get(_key(url)) for url in {url for page in kept for url in page.links}}
    file = scratch / "links"
    for number, page in enumerate(kept, 1):
        links = {url: texts for url, texts in page.links.items() if linked[url]}
        targets = np.array([linked[url] for url in links], "<i8").tobytes()
        pagerank.append(file, [(number, targets, pagerank.pack_texts(list(links.values())))])
    ranked = pagerank.rank_site(np.arange(1, len(kept) + 1), np.empty((0, 2), np.int64), file)
    return [each for batch in pagerank.batches(ranked) for each in batch]


def _key(url: str) -> str:
    return _ENDING.sub("", unquote(url))
