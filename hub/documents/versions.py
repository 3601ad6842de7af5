"""A version of a document: what is known of its content, and how its rows are kept.

The functions with a connection work inside the caller's transaction.
"""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from hushfind.hub.documents.fingerprints import fingerprint
from hushfind.hub.storage.database import Values, change, fetch_all, fetch_first
from hushfind.sql.tables import DocumentRow, SiteRow, VersionRow, documents, versions
from hushfind.structure.digest import digest
from hushfind.urls import url_hash
from hushfind.wire.documents import Document

_CURRENT = ("content", "size", "original", "screenshot", "fingerprint", "search_hash", "shown_on")
_NOT_SEARCHED = {"url", "clutter", "links", "struck", "ignored"}
UNRELATED: Values = {"related": None, "edition": 0}  # Related words are for one text only.
GONE: Values = dict.fromkeys((*_CURRENT, "anchors", "meaning")) | UNRELATED
GONE |= {"size": 0, "damaged": False, "links": 0, "outdated": 0}
_LATEST = select(versions).filter_by(document_id=bindparam("key"))
_LATEST = _LATEST.order_by(versions.c.number.desc()).limit(1)


class Version(NamedTuple):
    """Content that is on disk."""

    content: str
    size: int
    original: str | None = None
    headers: str | None = None
    screenshot: str | None = None
    recipe: str | None = None
    fingerprint: int | None = None
    published: int = 0
    shown_on: int | None = None
    digest: str | None = None
    search_hash: int | None = None

    @classmethod
    def of(cls, row: VersionRow) -> "Version":
        """Return what a row of `versions` names."""
        return cls(*(row._mapping[name] for name in cls._fields))


def latest_version(connection: Connection, row: DocumentRow) -> VersionRow:
    """Return a document's last row of `versions`."""
    [latest] = fetch_all(connection, _LATEST, VersionRow, key=row.id)
    return latest


def stored_form(document: Document) -> bytes:
    return document.model_dump_json(exclude={"url"}, exclude_defaults=True).encode()


def describe(document: Document, name: str, size: int) -> Version:
    has_text = document.text and not document.picture
    return Version(
        name,
        size,
        fingerprint=fingerprint(f"{document.title}\n{document.text}") if has_text else None,
        published=document.published.toordinal() if document.published else 0,
        shown_on=url_hash(document.picture.page) if document.picture else None,
        digest=digest(document),
        search_hash=fingerprint(
            document.model_dump_json(exclude=_NOT_SEARCHED, exclude_defaults=True)
        ),
    )


def is_searched_otherwise(row: DocumentRow, version: Version) -> bool:
    return (row.search_hash or row.content) != (version.search_hash or version.content)


def renew(
    connection: Connection, latest: VersionRow, version: Version, partial: bool, now: float
) -> None:
    """Update the version that says the same. It keeps the original that first said so."""
    values: Values = {"last_seen_at": now}
    if version.original == latest.original:
        values |= _converted(version) | {"recipe": version.recipe}
    elif version.digest and not latest.digest:  # The next change is measured against structure.
        values |= _converted(version) | {"recipe": None}
    if latest.stage == "partial" and not partial:
        values["stage"] = "fresh"
    change(connection, versions, latest.id, **values)


def _converted(version: Version) -> Values:
    """Return the columns of `versions` that depend on how a document was converted."""
    names = ("content", "size", "fingerprint", "digest", "search_hash", "published")
    return {name: getattr(version, name) for name in names}


def replace_content(
    connection: Connection, row: DocumentRow, version: Version, recipe: str | None
) -> None:
    """Put a better reading of a document in place of its latest version. That is no change."""
    latest = latest_version(connection, row)
    change(connection, versions, latest.id, recipe=recipe, **_converted(version))
    values = {name: value for name, value in _converted(version).items() if name in _CURRENT}
    values |= UNRELATED if row.fingerprint != version.fingerprint else {}
    unindexed = row.unindexed + is_searched_otherwise(row, version)
    change(connection, documents, row.id, unindexed=unindexed, **values)


def forget_history(connection: Connection, document_id: int, number: int) -> None:
    """An image is never news, and keeps no versions: they would hold the words of other pages."""
    of_document = versions.c.document_id == document_id
    connection.execute(delete(versions).where(of_document, versions.c.number < number))
    connection.execute(update(versions).where(of_document).values(news=False, stage="examined"))


def as_current(version: Version, site_id: int) -> dict[str, Any]:
    """Return the columns of `documents` that make a version the current one."""
    values = {name: getattr(version, name) for name in _CURRENT}
    return values | {"site_id": site_id, "damaged": False}


def is_dated_later(version: Version, site: SiteRow) -> bool:
    """Say whether a version was published after its site was added, which makes it news."""
    return version.published > datetime.fromtimestamp(site.added_at, UTC).toordinal()


def converted_before(
    connection: Connection, site_id: int, original: str, recipe: str
) -> Version | None:
    """Return what the same bytes gave when they were last converted in this way, at any URL."""
    query = select(versions).filter_by(original=original, recipe=recipe)
    query = query.where(versions.c.document_id == documents.c.id, documents.c.site_id == site_id)
    row = fetch_first(connection, query.order_by(versions.c.id.desc()).limit(1), VersionRow)
    return Version.of(row) if row else None
