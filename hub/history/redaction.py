"""What the change log leaves out of a change whose text visitors may not read."""

from enum import StrEnum
from typing import TypeVar

from hushfind.hub.history.findings import summarised, telling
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
