"""Which redaction each entry of the change log must have, as SQL.

The `changes` table keeps each summary whole, so a document that is let in again gets its entries
back. Its `redaction` column says what the entry in the log's files leaves out.
"""

from sqlalchemy import ColumnElement, Select, case, exists, select

from hushfind.hub.documents.visibility import has_private_history
from hushfind.hub.history.redaction import Redaction
from hushfind.sql.tables import changes, documents, sites


def required(is_public: bool) -> ColumnElement[str | None]:
    """Return the redaction that a row of `with_redactions` must have now, or null for none."""
    later, is_private = changes.alias(), has_private_history(is_public)
    is_superseded = exists().where(
        later.c.url_hash == changes.c.url_hash, later.c.id > changes.c.id
    )
    return case(
        (documents.c.withdrawn.is_not(None), Redaction.WITHDRAWN.value),
        (is_private & is_superseded, Redaction.SUPERSEDED.value),
        (is_private, Redaction.CURRENT.value),
    )


def with_redactions(is_public: bool) -> Select[int]:
    """Select the changes of the sites that exist, each with its `required` redaction."""
    joined = changes.join(sites, sites.c.id == changes.c.site_id)
    joined = joined.outerjoin(documents, documents.c.url_hash == changes.c.url_hash)
    return select(changes, required(is_public).label("required")).select_from(joined)
