"""Erases a purged page's link texts where they serve as the titles of the files it links to.

Each text leaves the frontier, and every version and change of the file that has it as its title.
The file is then read again, for a title of its own.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from hushfind.errors import DamagedError
from hushfind.hub.crawl.frontier import url_queue
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.crawl.url_keys import duplicate_key
from hushfind.hub.documents import visibility
from hushfind.hub.documents.lookup import find
from hushfind.hub.documents.store import DocumentStore
from hushfind.hub.documents.versions import Version
from hushfind.hub.links.outlinks import unpack
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.database import change, fetch_all, get
from hushfind.sql.tables import (
    DocumentRow,
    UrlRow,
    VersionRow,
    changes,
    documents,
    leases,
    links,
    urls,
    versions,
)
from hushfind.urls import url_hash
from hushfind.wire.changes import Change
from hushfind.wire.documents import Document

File = tuple[int, str]  # A site's id, and the name of some content.

_NAME = re.compile("[0-9a-f]{64}")
_WITH_TEXT = select(urls).where(urls.c.link_text.is_not(None))


class TakenBack(NamedTuple):
    """The documents that have lost a title, and the files that still hold it."""

    titles: dict[str, str]  # By URL.
    files: set[File]


def take_back(connection: Connection, doc_store: DocumentStore, page_url: str) -> TakenBack:
    """Erase the texts of the links that a page has, or had in any version."""
    taken = TakenBack({}, set())
    for target in _link_targets(connection, doc_store, page_url):
        change(connection, urls, target.id, link_text=None, link_from=None)
        document = find(connection, duplicate_key(target.url))
        text = str(target.link_text).strip()
        untitled = _untitled(connection, doc_store, document, text) if document else {}
        for file, version in untitled.items():
            taken.titles.update(dict.fromkeys(_replace(connection, file, version), text))
        taken.files.update(untitled)
        taken.files.update(held_files(target))
        if untitled or target.held or target.state == State.LEASED:
            _read_again(connection, target)
    return taken


def erase_from_history(connection: Connection, blobs: ContentStore, titles: dict[str, str]) -> None:
    """Take titles, by URL, out of the changes. The caller holds the change detector's turn."""
    for url, title in titles.items():
        for row in connection.execute(select(changes).filter_by(url_hash=url_hash(url))).all():
            summary = Change.model_validate_json(row.summary)
            summary.title = "" if summary.title == title else summary.title
            summary.excerpt = summary.excerpt.replace(title, "").strip()
            # An edit of the title has only some of its words, and is in no section.
            summary.edits = [edit for edit in summary.edits if edit.section]
            untitled = summary.model_dump_json()
            change(connection, changes, row.id, summary=untitled, redaction="stale")
        document = find(connection, url)
        for site_id, name in _files(connection, document) if document else ():
            with suppress(DamagedError):  # Stored whole, as a delta would keep its base on disk.
                blobs.write(site_id, blobs.read(site_id, name))
    if titles:
        visibility.note_withdrawal(connection)


def held_files(url: UrlRow) -> set[File]:
    """Return the files of the version that waits in a URL's row, if one does."""
    return {(url.site_id, name) for name in _NAME.findall(str(url.held))}


def _link_targets(connection: Connection, doc_store: DocumentStore, page_url: str) -> list[UrlRow]:
    """Return the URLs that have a link text from a page.

    Where the frontier does not say whose a text is, it counts as the page's if the page links to
    that URL, or if some version of the page has those words.
    """
    key = url_hash(page_url)
    found = fetch_all(connection, _WITH_TEXT.where(urls.c.link_from == key), UrlRow)
    sourceless = _WITH_TEXT.where(urls.c.link_from.is_(None))
    unknown = {r.id: r for r in fetch_all(connection, sourceless, UrlRow)}
    page = get(connection, links, key)
    linked = unpack(page.targets) if page else []
    if unknown and (document := find(connection, page_url)):
        for (site_id, _), content in _contents(connection, doc_store, document):
            text = " ".join(content.text.split())
            linked += [
                r.id for r in unknown.values() if r.site_id == site_id and str(r.link_text) in text
            ]
    while linked:
        if target := unknown.pop(linked.pop(), None):
            found.append(target)
            other = None if target.alias_of is None else unknown.get(target.alias_of)
            if other and other.link_text == target.link_text:  # A redirect passed it on.
                linked.append(other.id)
    return found


def _files(connection: Connection, document: DocumentRow) -> set[File]:
    past = fetch_all(connection, select(versions).filter_by(document_id=document.id), VersionRow)
    stored: list[DocumentRow | VersionRow] = [document, *past]
    return {(each.site_id, each.content) for each in stored if each.content}


def _contents(
    connection: Connection, doc_store: DocumentStore, document: DocumentRow
) -> Iterator[tuple[File, Document]]:
    for file in _files(connection, document):
        with suppress(DamagedError):
            yield file, doc_store.load(*file)


def _untitled(
    connection: Connection, doc_store: DocumentStore, document: DocumentRow, title: str
) -> dict[File, Version]:
    """Store again, without it, each content of a document that has a title."""
    return {
        file: doc_store.write(file[0], content.model_copy(update={"title": ""}))
        for file, content in _contents(connection, doc_store, document)
        if content.title == title
    }


def _replace(connection: Connection, file: File, version: Version) -> list[str]:
    """Put a version in the place of some content. Return the URLs of the documents that had it."""
    site_id, name = file
    values = {"content": version.content, "size": version.size, "fingerprint": version.fingerprint}
    values["search_hash"] = version.search_hash
    past = (versions.c.site_id == site_id) & (versions.c.content == name)
    present = (documents.c.site_id == site_id) & (documents.c.content == name)
    had_it = present | documents.c.id.in_(select(versions.c.document_id).where(past))
    owners = list(connection.scalars(select(documents.c.url).where(had_it)))
    # Without a recipe, the same download is converted again, and a new title is not news.
    reread = update(versions).where(past).values(recipe=None, digest=version.digest)
    connection.execute(reread.values(values))
    afresh = {"unindexed": documents.c.unindexed + 1, "edition": 0, "meaning": None}
    connection.execute(update(documents).where(present).values(values | afresh))
    return owners


def _read_again(connection: Connection, url: UrlRow) -> None:
    """Queue a URL, and drop what a worker has made of it, or is making, with the link text."""
    connection.execute(delete(leases).filter_by(url_id=url.id))
    again = url_queue.REQUEUED | url_queue.UNCONDITIONAL
    change(connection, urls, url.id, **url_queue.NOT_HELD | again)
