"""A change in words, the same in digests, feeds and tables: `Section 7, Fines: $25 → $250`."""

import re
from urllib.parse import quote

from hushfind.wire.changes import Change, Edit, Place

_NUMBER = re.compile("[A-Z]?[0-9][^ ]*(?: [^ ]+ [0-9][^ ]*)?")
_AFTER_LABEL = re.compile("[.:] ")
# For text that came, and for text that went.
_VERBS = {
    "text": ("added", "removed"),
    "moved": ("moved here", "moved away"),
    "struck": ("struck out", "struck out"),
    "unstruck": ("restored", "restored"),
    "link": ("link added", "link removed"),
}


def place_name(place: Place) -> str:
    """Return its label, innermost heading, row and column, or nothing if it has none."""
    label = place.label or place.section
    heading = place.headings[-1] if place.headings else None
    words = _AFTER_LABEL.sub(" ", f"{heading or ''} ".lower())
    if label and any(t.startswith(f"{label} ".lower()) for t in (words, words.partition(" ")[2])):
        label = None  # The heading gives it, as in "Article 5: Fees".
    elif label and _NUMBER.fullmatch(label):
        label = f"Section {label}"
    return ", ".join(dict.fromkeys(filter(None, (label, heading, place.row, place.column))))


def difference(edit: Edit) -> str:
    """Return what an edit did, without its place."""
    if edit.old and edit.new and edit.old != edit.new:
        return "link " * (edit.kind == "link") + f"{edit.old} → {edit.new}"
    verb = "laid out anew" if edit.old == edit.new else _VERBS[edit.kind][bool(edit.old)]
    return f"{verb} “{edit.new or edit.old}”"


def edit_line(edit: Edit) -> str:
    """Return an edit with its place."""
    return ": ".join(filter(None, (place_name(edit), difference(edit))))


def change_lines(change: Change) -> list[str]:
    """Return a line for each edit and one that counts the rest, or else the excerpt."""
    lines = list(map(edit_line, change.edits)) or [change.excerpt] * bool(change.excerpt)
    if more := change.more_edits:
        lines.append(f"and {more:,} more edit{'s' * (more > 1)}")
    return lines


def section_link(url: str, place: Place | None) -> str:
    """Return the address that leads to a place, or the document's if it has no anchor."""
    if not (place and place.anchor):
        return url
    return f"{url.partition('#')[0]}#{quote(place.anchor, safe='=')}"


def change_link(change: Change) -> str:
    """Return the address of a change's first edit."""
    return section_link(change.via or change.url, next(iter(change.edits), None))
