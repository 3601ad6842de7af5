"""Two versions compared word by word, for a person to read. Nothing is left out as noise here.

The work is bounded: past the limits below, a change is shown as one stretch removed and one added.
"""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from rapidfuzz.distance import Postfix, Prefix

from hushfind.hub.history.alignment import Edit, edits
from hushfind.hub.history.comparison import lines_of
from hushfind.wire.changes import Piece
from hushfind.wire.documents import Document

CONTEXT_LINES = 2
SHORTEST_FOLD_LINES = 3
ISLAND_CHARACTERS = 4  # A lone "of" between two changes reads better as part of them.
LEAST_SHARE_KEPT = 0.3
MAX_LINES = 2_000_000  # Of both versions, from the first line that differs to the last.
MAX_EDITS = 100_000
MAX_WORD_CHARACTERS = 4_000_000  # Of all the changed lines that are compared word by word.

# A word, or any other character. Unspaced scripts go a character at a time.
_TOKEN = re.compile(r"[^\W\u2e80-\u9fff]+|.", re.DOTALL)


def diff(old: Document | None, new: Document | None, whole: bool = False) -> list[Piece]:
    """Return pieces whose `same` and `added` text is the new version, but for what is folded."""
    before, after = lines_of(old), lines_of(new)
    pieces: list[Piece] = []
    done, characters_left = 0, MAX_WORD_CHARACTERS
    for edit in _line_edits(before, after):
        pieces += _unchanged(after, done, edit.new_start, whole)
        old_text = _text(before[edit.old_start : edit.old_end])
        new_text = _text(after[edit.new_start : edit.new_end])
        size = len(old_text) + len(new_text) if old_text and new_text else 0
        if size <= characters_left:
            characters_left -= size
            pieces += _changed(old_text, new_text)
        else:
            pieces += _changed_coarsely(old_text, new_text)
        done = edit.new_end
    pieces += _unchanged(after, done, len(after), whole, last=True)
    merged = []
    for kind, group in groupby((p for p in pieces if p.text or p.lines), lambda piece: piece.kind):
        alike = list(group)
        merged.append(
            Piece(kind=kind, text="".join(p.text for p in alike), lines=sum(p.lines for p in alike))
        )
    return merged


def _line_edits(old: list[str], new: list[str]) -> list[Edit]:
    head = tail = 0
    if len(old) + len(new) > MAX_LINES:
        head = _alike(old, new)
        tail = _alike(old[head:][::-1], new[head:][::-1])
        old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    found = [Edit(0, len(old), 0, len(new))] if len(old) + len(new) > MAX_LINES else edits(old, new)
    if len(found) > MAX_EDITS:
        last = found[-1]
        found[MAX_EDITS:] = [found[MAX_EDITS]._replace(old_end=last.old_end, new_end=last.new_end)]
    return [Edit(*(head + at for at in edit)) for edit in found]


def _alike(old: list[str], new: list[str]) -> int:
    """Count the lines that both begin with."""
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _unchanged(
    lines: list[str], start: int, end: int, whole: bool, last: bool = False
) -> Iterator[Piece]:
    fold_start, fold_end = start + CONTEXT_LINES * (start > 0), end - CONTEXT_LINES * (not last)
    if whole or fold_end - fold_start < SHORTEST_FOLD_LINES:
        yield Piece(kind="same", text=_text(lines[start:end]))
        return
    yield Piece(kind="same", text=_text(lines[start:fold_start]))
    yield Piece(kind="folded", text="", lines=fold_end - fold_start)
    yield Piece(kind="same", text=_text(lines[fold_end:end]))


def _changed(old_text: str, new_text: str) -> Iterator[Piece]:
    old, new = (
        _TOKEN.findall(text) if old_text and new_text else [text] for text in (old_text, new_text)
    )
    changes = _joined(edits(old, new), new)
    altered = sum(edit.old_end - edit.old_start + edit.new_end - edit.new_start for edit in changes)
    if altered > (1 - LEAST_SHARE_KEPT) * (len(old) + len(new)):
        changes = [Edit(0, len(old), 0, len(new))]
    done = 0
    for edit in changes:
        yield Piece(kind="same", text="".join(new[done : edit.new_start]))
        yield Piece(kind="removed", text="".join(old[edit.old_start : edit.old_end]))
        yield Piece(kind="added", text="".join(new[edit.new_start : edit.new_end]))
        done = edit.new_end
    yield Piece(kind="same", text="".join(new[done:]))


def _changed_coarsely(old: str, new: str) -> Iterator[Piece]:
    """Yield one change, from the first word that differs to the last."""
    head = old.rfind(" ", 0, Prefix.similarity(old, new)) + 1
    yield Piece(kind="same", text=old[:head])
    old, new = old[head:], new[head:]
    space = old.find(" ", len(old) - Postfix.similarity(old, new))
    tail = len(old) - space if space >= 0 else 0
    yield Piece(kind="removed", text=old[: len(old) - tail])
    yield Piece(kind="added", text=new[: len(new) - tail])
    yield Piece(kind="same", text=old[len(old) - tail :])


def _joined(changes: list[Edit], new: list[str]) -> list[Edit]:
    joined = changes[:1]
    for edit in changes[1:]:
        island = "".join(new[joined[-1].new_end : edit.new_start])
        if len(island) <= ISLAND_CHARACTERS and "\n" not in island:
            joined[-1] = joined[-1]._replace(old_end=edit.old_end, new_end=edit.new_end)
        else:
            joined.append(edit)
    return joined
