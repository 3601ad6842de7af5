"""Which documents still need a vector or related words, as SQL records it.

An edition is one numbered pass over all documents. Each document has the number of the last one
that reached it, or 0 if its text is new. Two are current: one that gives vectors, and a later one
that gives words. Beginning a new edition has all work done again, and a restart loses nothing.
"""

from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, null, select, update

from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.storage.database import fetch_all, read_state, write_state
from hushfind.sql.tables import DocumentRow, documents

MAX_DRIFT = 1 / 2  # Of an edition's documents: how many may have come, changed or gone since.
NEIGHBOURS = 2  # Stands for a model's digest while words come from neighbours alone.

_EDITION = documents.c.edition
_WANTED = documents.c["id", "site_id", "url", "content", "version_count", "meaning", "related"]
_UNCHANGED = update(documents).where(
    documents.c.id == bindparam("key"),
    documents.c.version_count == bindparam("version"),
    documents.c.content.is_not_distinct_from(bindparam("was")),
)


class Editions(NamedTuple):
    """The numbers that the table `state` keeps, each after `meaning_`."""

    model: int = 0  # Digests of what the editions are made with.
    synonyms: int = 0
    vectors: int = 1
    words: int = 2
    size: int = 0  # How many documents there were when the edition of words began.
    drift: int = 0  # How many vectors have changed since.

    @property
    def has_drifted(self) -> bool:
        """The collection is no longer the one that the words were chosen from."""
        return self.drift > MAX_DRIFT * self.size


def read(connection: Connection) -> Editions:
    """Return the current editions."""
    state = read_state(connection)
    names = {name: f"meaning_{name}" for name in Editions._fields}
    return Editions(**{name: state[key] for name, key in names.items() if key in state})


def begin(connection: Connection, model: int, synonyms: int) -> None:
    """Begin an edition of words, and one of vectors too if the model is another."""
    old = read(connection)
    vectors = old.vectors if model == old.model else old.words + 1
    size = connection.scalar(select(func.count()).where(IS_TEXT)) or 0
    _write(connection, Editions(model, synonyms, vectors, old.words + 2, size))


def behind(connection: Connection, edition: int, limit: int, least: int = 0) -> list[DocumentRow]:
    """Return documents that an edition has not reached, but edition `least` has."""
    query = select(*_WANTED).where(_EDITION.between(least, edition - 1)).order_by(_EDITION)
    return fetch_all(connection, query.limit(limit), DocumentRow)


def sample(connection: Connection, limit: int) -> list[DocumentRow]:
    """Return documents, with a current vector if there is a model: all, or so many at random."""
    now = read(connection)
    current = now.vectors <= _EDITION + 0  # The sum keeps SQL from using its index.
    which = IS_TEXT if now.model == NEIGHBOURS else current & documents.c.meaning.is_not(None)
    query = select(*_WANTED).where(which).order_by(documents.c.url_hash).limit(limit)
    return fetch_all(connection, query, DocumentRow)


def measure(connection: Connection, limit: int) -> tuple[int, int]:
    """Return how many documents there are, up to a limit, and their bytes."""
    some = select(documents.c.size).where(IS_TEXT).limit(limit).subquery()
    count, size = connection.execute(select(func.count(), func.sum(some.c.size))).one()
    return count, int(size or 0)


def put_vectors(connection: Connection, rows: list[DocumentRow], made: dict[int, bytes]) -> None:
    """Store what was made for these documents, by id, unless they have changed meanwhile."""
    now = read(connection)
    values = [_values(row, edition=now.vectors, meaning=made.get(row.id)) for row in rows]
    connection.execute(_UNCHANGED, values)
    changed = sum(not row.content or made.get(row.id) != row.meaning for row in rows)
    _write(connection, now._replace(drift=now.drift + changed))


def put_words(
    connection: Connection,
    rows: list[DocumentRow],
    made: dict[int, list[list[Any]]],
    edition: int,
    keep_vectors: bool,
) -> None:
    """As `put_vectors`. Nothing is stored of an edition that has ended meanwhile."""
    if read(connection).words != edition:
        return
    values = [
        _values(
            row,
            edition=edition,
            related=(related := made.get(row.id) or None),
            changes=int(related != row.related),
        )
        for row in rows
    ]
    statement = _UNCHANGED.values(unindexed=documents.c.unindexed + bindparam("changes"))
    connection.execute(statement if keep_vectors else statement.values(meaning=null()), values)


def reached(connection: Connection, limit: int) -> list[int]:
    """Return the ids of documents that any edition has reached."""
    return list(connection.scalars(select(documents.c.id).where(_EDITION > 0).limit(limit)))


def clear(connection: Connection, keys: list[int]) -> None:
    """Take vectors and words from these documents."""
    _take_words(connection, chosen := documents.c.id.in_(keys))
    connection.execute(update(documents).where(chosen).values(edition=0, meaning=None))


def forget(connection: Connection) -> None:
    """Take back the words from a model or neighbours, as some may come from what is being erased.

    They are chosen again from the documents that remain.
    """
    if (now := read(connection)).model:
        given = IS_TEXT if now.model == NEIGHBOURS else documents.c.meaning.is_not(None)
        _take_words(connection, _EDITION > 0, given)
        begin(connection, now.model, now.synonyms)


def _take_words(connection: Connection, *which: Any) -> None:
    having = update(documents).where(*which, documents.c.related.is_not(None))
    connection.execute(having.values(related=None, unindexed=documents.c.unindexed + 1))


def _values(row: DocumentRow, **values: object) -> dict[str, object]:
    return {"key": row.id, "version": row.version_count, "was": row.content, **values}


def _write(connection: Connection, editions: Editions) -> None:
    write_state(connection, **{f"meaning_{k}": v for k, v in editions._asdict().items()})
