"""Prepares a batch of documents for the index: their cards, catalogue rows and postings.

This is the heavy part of indexing. It touches no state of the hub, so it runs in a child process.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from zlib import crc32

import numpy as np
import pydantic

from hushfind.analysis.labels import label_term
from hushfind.analysis.terms import query_words
from hushfind.errors import DamagedFileError
from hushfind.hub.analysis.common_words import picture_handle, text_handle
from hushfind.hub.analysis.features import Features, features
from hushfind.hub.analysis.heading_names import heading_names
from hushfind.hub.analysis.inversion import Inverter, Text
from hushfind.hub.analysis.names import document_names
from hushfind.hub.analysis.ocr_errors import Suspect, suspects
from hushfind.hub.analysis.passages import Passage, passages
from hushfind.hub.analysis.stemming import language_of
from hushfind.hub.postings.checksums import checksum, passage_sums, stamp
from hushfind.hub.postings.codec import Lists
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.index.cards import Card
from hushfind.index.catalogue import TIE_BITS
from hushfind.index.postings import COUNT, Field, Ints
from hushfind.query.parser import filter_value
from hushfind.search.expansion_fields import HINT
from hushfind.search.filters import url_places
from hushfind.search.more_like_this import list_name
from hushfind.search.windows import RUNS_ON, SHORT, is_short
from hushfind.urls import is_folder_url, url_hash
from hushfind.wire.documents import Clutter, Document, Link

# Each step handles this many documents in a row, which keeps its tables in the CPU's cache.
DOCUMENTS_AT_ONCE = 64
LISTS_AT_ONCE = 4000


class Job(NamedTuple):
    """A stored document to index."""

    id: int
    site: int
    url: str
    content: str
    preview: bool
    language: str | None  # Its site's.
    links: int = 0  # These three are as `sql/tables.py` describes them.
    anchors: list[tuple[str, int]] | None = None
    related: list[tuple[str, int]] | None = None
    search_hash: int | None = None
    seen: date | None = None
    keeps_body: bool = False  # The index has all of it but those three.

    @property
    def stamp(self) -> int:
        return stamp(self.content, self.search_hash)

    @property
    def body(self) -> int:
        """A hash of all else that decides how it is indexed, apart from those three."""
        return crc32(repr((self.site, self.url, self.preview, self.language, self.seen)).encode())


class Row(NamedTuple):
    """A document's row in the catalogue (its doc values)."""

    id: int
    site: int
    type: str
    lang: str
    category: str
    passages: int
    published: int
    links: int
    flaw: int
    kinds: int
    numbers: int
    tie: int
    stamp: int
    body: int
    copy_of: int = 0
    length: int = 0
    title_length: int = 0
    checksum: int = 0
    expansions_sum: int = 0


class Renewal(NamedTuple):
    """What is new of a document that keeps its body. See `index/expansions.py`."""

    id: int
    links: int
    expansions_sum: int


class _Searched(Document):
    """A stored document without what is not searched, which is most of the cost of reading one."""

    model_config = pydantic.ConfigDict(extra="ignore")
    links: list[Link] = pydantic.Field(default_factory=list, validation_alias="no_links")
    clutter: list[Clutter] = pydantic.Field(default_factory=list, validation_alias="no_clutter")


@dataclass
class Batch:
    """Analysed documents. Passages are numbered from 0. The indexer renumbers them."""

    lists: Lists = field(init=False)
    families: Ints = field(init=False)
    rows: list[Row] = field(default_factory=list)
    signatures: list[list[int]] = field(default_factory=list)  # For each row.
    renewals: list[Renewal] = field(default_factory=list)  # Each has one of the last passages.
    cards: list[bytes] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    scanned: Counter[tuple[str, str]] = field(default_factory=Counter)  # Token and language.
    suspects: list[Suspect] = field(default_factory=list)
    damage: dict[str, DamagedFileError] = field(default_factory=dict)  # By URL, what was left out.


def analyse(folder: BlobStore, jobs: list[Job]) -> Batch:
    """Read and analyse stored documents. One that cannot be read costs only itself."""
    blobs, batch = ContentStore(folder), Batch()
    whole = [job for job in jobs if not job.keeps_body]
    blobs.read_ahead((job.site, job.content) for job in whole)
    return analyse_into(batch, _read(blobs, whole, batch), [j for j in jobs if j.keeps_body])


def analyse_into(
    batch: Batch, given: Iterator[tuple[Job, Document]], renewed: Sequence[Job] = ()
) -> Batch:
    """Fill an empty batch with these documents, and the expansions of others. Return it."""
    inverter = Inverter()
    while documents := list(islice(given, DOCUMENTS_AT_ONCE)):
        all_features = [features(document) for _, document in documents]
        parts = [_split(*pair, found) for pair, found in zip(documents, all_features, strict=True)]
        for (job, document), found, split in zip(documents, all_features, parts, strict=True):
            _add(batch, inverter, job, document, found, split)
    for job in renewed:
        _add_expansions(inverter, job, len(batch.cards))
        batch.cards.append(b"")
        batch.pages.append(0)
    batch.lists, batch.families = inverter.lists(), inverter.families()
    batch.suspects, batch.scanned = suspects(batch.scanned), Counter()
    text, title = (inverter.word_counts(f, len(batch.cards)) for f in (Field.TEXT, Field.TITLE))
    (sums, expansion_sums), first = _sums(batch.lists, len(batch.cards)), 0
    for index, row in enumerate(batch.rows):
        span = slice(first, first + row.passages)
        batch.rows[index] = row._replace(
            length=int(text[span].sum() + title[first]),
            title_length=int(title[first]),
            checksum=checksum(sums[span], batch.cards[span]),
            expansions_sum=int(expansion_sums[first]),
        )
        first += row.passages
    batch.renewals = [
        Renewal(job.id, job.links, own)
        for job, own in zip(renewed, expansion_sums[first:].tolist(), strict=True)
    ]
    return batch


def _sums(lists: Lists, passage_count: int) -> Ints:
    sums = np.zeros((2, passage_count), np.int64)
    for at in range(0, len(lists.keys), LISTS_AT_ONCE):
        starts = lists.starts[at : at + LISTS_AT_ONCE + 1]
        keys = lists.keys[at : at + LISTS_AT_ONCE].repeat(np.diff(starts))
        sums += passage_sums(keys, lists.postings.part(slice(starts[0], starts[-1])), passage_count)
    return sums


def _read(blobs: ContentStore, jobs: list[Job], batch: Batch) -> Iterator[tuple[Job, Document]]:
    for job in jobs:
        try:
            yield job, _Searched.model_validate_json(blobs.read(job.site, job.content))
        except DamagedFileError as error:
            batch.damage[job.url] = error


def _split(job: Job, document: Document, found: Features) -> list[Passage]:
    """Return a document's passages. A file without a title goes by its name."""
    name = unquote(urlsplit(job.url).path.rpartition("/")[2])
    if not document.title and document.type != "html" and "." in name:
        document.title = name
    like = (
        picture_handle(found.signature) if document.picture else text_handle(job.url, found.buckets)
    )
    return list(passages(job.url, document, job.preview, found.keywords, like, job.seen))


def _add(
    batch: Batch,
    inverter: Inverter,
    job: Job,
    document: Document,
    found: Features,
    parts: list[Passage],
) -> None:
    first = len(batch.cards)
    language = language_of(document.text, declared := document.language or job.language)
    texts: list[Text] = []
    for card, deflated, page, heading_lines, *_ in parts:
        if document.ocr:
            batch.scanned.update((token, language) for token in card.text.split())
        texts += _pieces(card, heading_lines, len(batch.cards))
        batch.cards.append(deflated)
        batch.pages.append(page)
    inverter.add(texts, Field.TEXT, language)
    inverter.add([(card.title, first, False)], Field.TITLE, language)
    for text in filter(None, card.about()):
        inverter.add([(text, first, False)], Field.ABOUT, language)
    address = job.url.partition("://")[2]
    places = [*url_places(job.url), address, unquote(address)]
    if is_folder_url(job.url):
        places.append(unquote(address.partition("/")[2]))
    for place in {filter_value("site", each) for each in places}:
        # Its own address counts twice, which tells it from the documents below that address.
        inverter.add_name(place, first, Field.PLACE, 1 + (place == filter_value("site", address)))
    keys: list[tuple[str | int, int]] = [(card.like, 1), *found.buckets.items()]
    for key, weight in keys if card.like else ():
        inverter.add_name(list_name(key), first, Field.PLACE, weight)
    for passage, part in enumerate(parts, first):
        for label in part.labels:
            inverter.add_name(label_term(label), passage, Field.LABEL)
        for name, grade in part.defined.items():
            inverter.add_name(name, passage, Field.LABEL, grade)
        if part.runs_on:
            inverter.add_name(RUNS_ON, passage, Field.LABEL)
        if first < passage < len(batch.cards) - 1 and is_short(part.card.text):
            inverter.add_name(SHORT, passage, Field.LABEL)
        for name in heading_names(part.section_headings, part.card.title):
            inverter.add_name(name, passage, Field.LABEL)
    if any(part.labels for part in parts):
        for name, strength in document_names(document.title, document.text).items():
            inverter.add_name(name, first, Field.ABOUT, strength)
    _add_expansions(inverter, job, first)
    if is_folder_url(job.url):
        document.category = unquote("/".join(urlsplit(job.url).path.split("/")[2:-1]))
    batch.signatures.append(found.signature)
    batch.rows.append(
        Row(
            id=job.id,
            site=job.site,
            type=document.type,
            lang=filter_value("lang", declared or ""),
            category=" ".join((document.category or "").replace('"', "").split()),
            passages=len(batch.cards) - first,
            published=document.published.toordinal() if document.published else 0,
            links=job.links,
            flaw=found.flaw,
            kinds=found.kinds,
            numbers=found.numbers,
            tie=url_hash(job.url) >> 63 - TIE_BITS,
            stamp=job.stamp,
            body=job.body,
        )
    )


def _add_expansions(inverter: Inverter, job: Job, first: int) -> None:
    for term, count in _expansion_terms(job.anchors or []).items():
        inverter.add_name(term, first, Field.ANCHOR, count)
    related = job.related or []
    words = _expansion_terms([(text, count) for text, count in related if count < HINT])
    hints = _expansion_terms([(text, count - HINT) for text, count in related if count > HINT])
    for term, count in (hints | words).items():
        inverter.add_name(term, first, Field.RELATED, count, 0 if term in words else HINT)


def _expansion_terms(texts: list[tuple[str, int]]) -> dict[str, int]:
    """Return each term's highest count. A word that is only part of a text gets half.

    Names count only whole: a link to `os.stat` says nothing of which page is about `os`.
    """
    counts: dict[str, int] = {}
    for text, count in texts:
        terms = query_words(text)
        share = min(count, COUNT) if len(terms) == 1 else -(-count // 2)
        counts |= {term: max(share, counts.get(term, 0)) for term in terms}
    return counts


def _pieces(card: Card, heading_lines: list[int], passage: int) -> Iterator[Text]:
    """Split a passage into its headings and the text between them."""
    lines, done = card.text.split("\n"), 0
    for line in heading_lines:
        yield " ".join(lines[done:line]), passage, False
        yield lines[line], passage, True
        done = line + 1
    yield " ".join(lines[done:]), passage, False
