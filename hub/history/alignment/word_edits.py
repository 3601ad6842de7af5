"""Two texts compared word by word. An amount, a date or a section's number is one word."""

import re
from typing import NamedTuple

from hushfind.hub.history.alignment.dates import sure_dates
from hushfind.hub.history.alignment.sequences import Edit, edits

ISLAND_CHARACTERS = 4  # A lone "of" between two changes reads better as part of them.
LEAST_SHARE_KEPT = 0.3
MAX_DATED_LENGTH = 20_000  # In a longer text, a date is compared in its parts.

_LETTER = r"[^\W\u2e80-\u9fff]"  # Unspaced scripts go a character at a time.
_AMOUNT = (
    rf"(?:(?<!\S)[-\u2212+])?[$€£¥₹]?(?:\d{{1,3}}(?: \d{{3}})+\b|\d+)(?:[.,:/'-]\d+)*{_LETTER}*"
    r"(?: ?[%€$£](?!\d))?"
)
_TOKEN = re.compile(rf"{_AMOUNT}|{_LETTER}+(?:['\u2019]{_LETTER}+)*|.", re.DOTALL)


class WordEdits(NamedTuple):
    """The words, spaces and signs of two texts, and where they differ."""

    old: list[str]
    new: list[str]
    edits: list[Edit]


def word_edits(old_text: str, new_text: str) -> WordEdits:
    """Return what differs. Texts that have little in common differ as a whole."""
    old, new = (_tokens(text) if old_text and new_text else [text] for text in (old_text, new_text))
    changes = _joined(_of_cells(old, new) or edits(old, new), new)
    altered = sum(edit.old_end - edit.old_start + edit.new_end - edit.new_start for edit in changes)
    if (
        len(changes) > 1
        and "\t" not in new
        and altered > (1 - LEAST_SHARE_KEPT) * (len(old) + len(new))
    ):
        changes = [Edit(0, len(old), 0, len(new))]
    return WordEdits(old, new, changes)


def _of_cells(old: list[str], new: list[str]) -> list[Edit]:
    """Compare two rows of a table cell by cell, so that it is a value that moves and not a tab."""
    old_ends, new_ends = (
        [at for at, token in enumerate(side) if token in ("\t", "\n")] for side in (old, new)
    )
    if "\t" not in old or [old[at] for at in old_ends] != [new[at] for at in new_ends]:
        return []
    found, a, b = [], 0, 0
    for old_end, new_end in zip([*old_ends, len(old)], [*new_ends, len(new)], strict=True):
        within = edits(old[a:old_end], new[b:new_end])
        found += [Edit(a + w, a + x, b + y, b + z) for w, x, y, z in within]
        a, b = old_end + 1, new_end + 1
    return found


def _tokens(text: str) -> list[str]:
    found, done = [], 0
    for date in sure_dates(text) if len(text) <= MAX_DATED_LENGTH else ():
        found += [*_TOKEN.findall(text, done, date.start("day")), date["day"]]
        done = date.end("day")
    return found + _TOKEN.findall(text, done)


def _joined(changes: list[Edit], new: list[str]) -> list[Edit]:
    joined = changes[:1]
    for edit in changes[1:]:
        island = "".join(new[joined[-1].new_end : edit.new_start])
        if len(island) <= ISLAND_CHARACTERS and "\n" not in island and "\t" not in island:
            joined[-1] = joined[-1]._replace(old_end=edit.old_end, new_end=edit.new_end)
        else:
            joined.append(edit)
    return joined
