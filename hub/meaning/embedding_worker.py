"""What the child process does for `Meaning`. It keeps the model and the sample between calls."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_digest

from hushfind.errors import DamagedFileError
from hushfind.hub.meaning.candidates import Candidates
from hushfind.hub.meaning.model import Model
from hushfind.hub.meaning.neighbours import Neighbours
from hushfind.hub.meaning.synonyms import Groups, synonyms_for
from hushfind.hub.meaning.term_vectors import Point, TermVectors
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.blobs import ContentStore
from hushfind.index.postings import COUNT
from hushfind.query.parser import filter_value
from hushfind.wire.documents import Document

EMBEDDED_LENGTH = 3000  # In characters: more than the model reads.
READ_AT_ONCE = 100
STAMP_BYTES = 8  # `documents.meaning` is a hash of model and text, and then the vector.
STORED = np.dtype(np.float16).newbyteorder("<")


class Job(NamedTuple):
    """A stored document."""

    id: int
    site: int
    url: str
    content: str
    meaning: bytes | None
    language: str  # Its site's.


_model = lru_cache(maxsize=1)(Model)
_samples: dict[int, tuple[Neighbours, TermVectors | None]] = {}  # Of one edition at most.


def load_model(name: str) -> int:
    """Return a digest of the model's files."""
    return _model(name).digest >> 1


def embed(folder: BlobStore, name: str, jobs: list[Job]) -> dict[int, bytes]:
    """Return the `meaning` of each that has text. One made of the same text is kept."""
    model, made = _model(name), {}
    for job, text, _ in _texts(folder, jobs):
        if opening := text[:EMBEDDED_LENGTH].strip():
            stamp = xxh3_64_digest(opening.encode(), model.digest)
            if job.meaning and job.meaning.startswith(stamp):
                made[job.id] = job.meaning
            else:
                made[job.id] = stamp + model.embed([opening]).astype(STORED).tobytes()
    return made


def has_sample(edition: int) -> bool:
    """Say whether this process has read the edition's sample."""
    return edition in _samples


def read_sample(folder: BlobStore, name: str | None, edition: int, sample: list[Job]) -> None:
    """Read the documents that an edition's words come from. With a model, they have vectors."""
    _samples.clear()
    candidates = Candidates((text, language) for _, text, language in _texts(folder, sample))
    uses = {job.id: candidates.uses(text, own) for job, text, own in _texts(folder, sample)}
    neighbours, vectors = Neighbours(uses, candidates), None
    if name:
        embedded = [_vector(job) for job in sample if job.id in uses]
        vectors = TermVectors(neighbours, embedded, _model(name).embed_words(candidates.words))
    _samples[edition] = neighbours, vectors


def relate(
    folder: BlobStore, edition: int | None, groups: Groups, jobs: list[Job]
) -> dict[int, list[list[Any]]]:
    """Return each document's `related`: synonyms, and an edition's words if one is named."""
    neighbours, vectors = _samples[edition] if edition else (None, None)
    points, counts = [], {}
    for job, text, language in _texts(folder, jobs):
        counts[job.id] = dict.fromkeys(synonyms_for(text, language, groups), COUNT)
        if neighbours:
            uses = neighbours.candidates.uses(text, language)
            if not vectors:
                counts[job.id] = neighbours.hints(job.id, uses) | counts[job.id]
            elif job.meaning:
                points.append(Point(job.id, _vector(job), uses))
    for point, words in zip(points, vectors.related(points) if vectors else (), strict=True):
        counts[point.id] = words | counts[point.id]
    return {key: [list(pair) for pair in sorted(words.items())] for key, words in counts.items()}


def _vector(job: Job) -> NDArray[np.float16]:
    return np.frombuffer((job.meaning or b"")[STAMP_BYTES:], STORED)


def _texts(folder: BlobStore, jobs: list[Job]) -> Iterator[tuple[Job, str, str]]:
    """Yield each with its title and text, and its language. Images are left out."""
    for start in range(0, len(jobs), READ_AT_ONCE):
        blobs, some = ContentStore(folder), jobs[start : start + READ_AT_ONCE]
        blobs.read_ahead((job.site, job.content) for job in some)
        for job in some:
            with suppress(DamagedFileError):  # The indexer reports it.
                document = Document.model_validate_json(blobs.read(job.site, job.content))
                if not document.picture:
                    language = filter_value("lang", document.language or job.language)
                    yield job, f"{document.title}\n{document.text}", language
