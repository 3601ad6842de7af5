"""What the change log leaves out of a change whose text visitors may not read.

The `changes` table keeps each summary whole, so a document that is let in again gets its entries
back. Its `redaction` column says what the entry in the log's files leaves out.
"""

from enum import StrEnum
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, case, exists, select

from hushfind.hub.documents.visibility import has_private_history
from hushfind.hub.history.findings import summarised, telling
from hushfind.sql.tables import changes, documents, sites
from hushfind.wire.changes import Change, LoggedChange

AnyChange = TypeVar("AnyChange", bound=Change)

# What tells of the earlier version. A group would, by the other pages that had the same edit.
_NO_PAST: dict[str, object] = {"sections": [], "edits": [], "more_edits": 0, "removed_lines": 0}
_NO_PAST |= dict.fromkeys(("previous", "previous_seen", "group", "key"))
_NO_TEXT = _NO_PAST | {"title": "", "excerpt": "", "added_lines": 0, "sitewide": False}
_NO_TEXT |= dict.fromkeys(("published", "category", "via"))
_ONLY_ADDED: dict[str, object] = {"removed": [], "edits": []}


class Redaction(StrEnum):
    """Why an entry is not whole."""

    WITHDRAWN = "withdrawn"
    SUPERSEDED = "superseded"  # Its version is an earlier one, of a site with private history.
    CURRENT = "current"  # Its version is the current one of such a site, so the new text is shown.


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


def redact(change: AnyChange, redaction: str | None) -> AnyChange:
    """Return a change without the text that a redaction leaves out."""
    if not redaction or change.withdrawn:
        return change
    mark = {"withdrawn" if redaction == Redaction.WITHDRAWN else "private": True}
    if redaction != Redaction.CURRENT or change.kind == "removed":
        no_hunks: dict[str, object] = {"hunks": []} if isinstance(change, LoggedChange) else {}
        return change.model_copy(update=mark | _NO_TEXT | no_hunks)
    kept = change.model_copy(update=mark | _NO_PAST)
    if isinstance(kept, LoggedChange):
        # A hunk that adds nothing is placed by the earlier version's headings.
        added = [hunk for hunk in telling(kept.hunks) if hunk.added]
        return summarised(kept, [hunk.model_copy(update=_ONLY_ADDED) for hunk in added])
    return kept if change.added_lines else kept.model_copy(update={"excerpt": ""})
