"""Tells a page's own notice, as of its repeal, from an error page that is served in its place.

An error page does not know which page it stands for. So a page that keeps a name that the site's
other pages lack, and says something new under it, speaks for itself, whatever its language.
So does one that has no name left, if it uses a lawyer's word for a repeal.
"""

import re
from contextlib import suppress

from sqlalchemy import Connection, select

from hushfind.errors import DamagedError
from hushfind.hub.crawl.ingest.removals import OWN_NOTICE
from hushfind.hub.crawl.ingest.similarity import (
    NOTICE_CHARACTERS,
    added_text,
    has_name,
    names,
    wording_hash,
)
from hushfind.hub.documents.lookup import IS_TEXT
from hushfind.hub.documents.store import DocumentStore
from hushfind.sql.tables import UrlRow, documents
from hushfind.wire.documents import Document

PAGES_COMPARED = 5

# An error page may say that a certificate or a token "was revoked", so that word must stand first.
_REPEAL = re.compile(
    r"\b(?:repealed|rescinded|no longer in force|ceased to have effect|abrog[éa]|plus en vigueur"
    r"|weggefallen|aufgehoben|außer kraft|derogad[ao]|revogad[ao]|vervallen)"
    r"|^\W*revoked|[废廢廃]止",
    re.IGNORECASE | re.MULTILINE,
)


def own_notice(
    connection: Connection, doc_store: DocumentStore, url: UrlRow, old: Document, new: Document
) -> str | None:
    """Return the sign of a page's new text, if that is its own notice."""
    if not (added := added_text(old, new)):
        return None
    if len(added) < NOTICE_CHARACTERS and _REPEAL.search(added):
        return OWN_NOTICE + wording_hash(added)
    if not (kept := [name for name in names(old) if has_name(new, name)]):
        return None
    query = select(documents.c.content).filter_by(site_id=url.site_id)
    query = query.where(IS_TEXT, documents.c.url_hash != url.id).order_by(documents.c.id)
    others = []
    for content in connection.scalars(query.limit(PAGES_COMPARED)).all():
        with suppress(DamagedError):
            others.append(doc_store.load(url.site_id, content))
    fewest = min(sum(has_name(other, name) for other in others) for name in kept)
    return OWN_NOTICE + wording_hash(added) if 2 * fewest < max(len(others), 1) else None
