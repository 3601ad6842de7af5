"""Two versions compared word by word, for a person to read. Nothing is left out as noise here."""

import re
from collections.abc import Iterator
from itertools import groupby

from hushfind.hub.history.alignment import Edit, edits
from hushfind.hub.history.comparison import lines_of
from hushfind.wire.changes import Piece
from hushfind.wire.documents import Document

CONTEXT_LINES = 2
SHORTEST_FOLD_LINES = 3
ISLAND_CHARACTERS = 4  # A lone "of" between two changes reads better as part of them.
LEAST_SHARE_KEPT = 0.3

# A word, or any other character. Unspaced scripts go a character at a time.
_TOKEN = re.compile(r"[^\W\u2e80-\u9fff]+|.", re.DOTALL)


def diff(old: Document | None, new: Document | None, whole: bool = False) -> list[Piece]:
    """Return pieces whose `same` and `added` text is the new version, but for what is folded."""
    before, after = lines_of(old), lines_of(new)
    pieces: list[Piece] = []
    done = 0
    for edit in edits(before, after):
        pieces += _unchanged(after, done, edit.new_start, whole)
        pieces += _changed(
            _text(before[edit.old_start : edit.old_end]),
            _text(after[edit.new_start : edit.new_end]),
        )
        done = edit.new_end
    pieces += _unchanged(after, done, len(after), whole, last=True)
    merged = []
    for kind, group in groupby((p for p in pieces if p.text or p.lines), lambda piece: piece.kind):
        alike = list(group)
        merged.append(
            Piece(kind=kind, text="".join(p.text for p in alike), lines=sum(p.lines for p in alike))
        )
    return merged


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


def _joined(changes: list[Edit], new: list[str]) -> list[Edit]:
    joined = changes[:1]
    for edit in changes[1:]:
        island = "".join(new[joined[-1].new_end : edit.new_start])
        if len(island) <= ISLAND_CHARACTERS and "\n" not in island:
            joined[-1] = joined[-1]._replace(old_end=edit.old_end, new_end=edit.new_end)
        else:
            joined.append(edit)
    return joined
