"""Two versions compared word by word, for a person to read. What is minor is labelled, and shown.

The work is bounded. Past the limits below, a change is shown as one stretch removed and one added,
and versions of very many lines are compared as plain text, without their sections.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from hushfind.hub.history.alignment.differences import Lines
from hushfind.hub.history.alignment.outline import CLUTTER, Line, outline, tidied
from hushfind.hub.history.alignment.sequences import Edit, edits
from hushfind.hub.history.alignment.word_edits import word_edits
from hushfind.hub.history.classification import reason
from hushfind.hub.history.comparison import REWRAPPED, located
from hushfind.wire.changes import EditKind, Hunk, Place
from hushfind.wire.documents import Document
from hushfind.wire.versions import ChangedSection, Piece, PieceKind

CONTEXT_LINES = 2
SHORTEST_FOLD_LINES = 3
MAX_STRUCTURED_LINES = 200_000  # Of both versions.
MAX_LINES = 2_000_000  # Of both versions, from the first line that differs to the last.
MAX_EDITS = 100_000
MAX_WORD_CHARACTERS = 4_000_000  # Of all the changed lines that are compared word by word.
OUTSIDE = "Outside the main text"

Classify = Callable[[list[Hunk]], list[Hunk]]


class _Part(NamedTuple):
    """A piece, before it is joined to neighbours that are like it."""

    kind: PieceKind
    text: str
    change: EditKind = "text"
    minor: str | None = None
    line: Line | None = None  # The one that gives its place.
    folded_lines: int = 0


class _Stretch(NamedTuple):
    """Lines that changed, and their hunks."""

    edit: Edit
    hunks: list[Hunk]
    minor: str | None = None


def diff(
    old: Document | None, new: Document | None, whole: bool = False, classify: Classify = list
) -> tuple[list[Piece], list[ChangedSection]]:
    """Return pieces whose `same` and `added` text is the new version, and the changed sections."""
    before: Lines = []
    after: Lines = []
    if sum(each.text.count("\n") for each in (old, new) if each) > MAX_STRUCTURED_LINES:
        old_texts, new_texts = _plain_lines(old), _plain_lines(new)
        stretches = [_Stretch(edit, []) for edit in _line_edits(old_texts, new_texts)]
    else:
        words_only = bool(old and new and old.structured != new.structured)
        before, after = (outline(each, words_only) if each else [] for each in (old, new))
        old_texts, new_texts = ([line.text for line in side] for side in (before, after))
        stretches = list(_stretches(before, after, classify if old and new else None))
    parts: list[_Part] = []
    done, characters_left = 0, MAX_WORD_CHARACTERS
    for (old_start, old_end, new_start, new_end), hunks, minor in stretches:
        parts += _unchanged(new_texts, after, done, new_start, whole)
        old_text, new_text = (
            _text(old_texts[old_start:old_end]),
            _text(new_texts[new_start:new_end]),
        )
        size = len(old_text) + len(new_text) if old_text and new_text else 0
        characters_left -= size * (is_fine := size <= characters_left)
        changed = (_changed if is_fine else _changed_coarsely)(old_text, new_text)
        line = next(iter([*after[new_start:new_end], *before[old_start:old_end]]), None)
        parts += [
            part._replace(line=line, minor=None if part.kind == "same" else minor)
            for part in _marked(list(changed), hunks)
        ]
        done = new_end
    parts += _unchanged(new_texts, after, done, len(new_texts), whole, last=True)
    return _joined(parts)


def _stretches(old: Lines, new: Lines, classify: Classify | None) -> Iterator[_Stretch]:
    old_at = new_at = 0
    for (gone, come), hunks in located(old, new):
        same = come[0].at - new_at if come else gone[0].at - old_at
        edit = Edit(
            old_at + same, old_at + same + len(gone), new_at + same, new_at + same + len(come)
        )
        minor = (reason(classify(hunks)) if hunks else REWRAPPED) if classify else None
        yield _Stretch(edit, hunks, minor)
        old_at, new_at = edit.old_end, edit.new_end


def _plain_lines(document: Document | None) -> list[str]:
    if document is None:
        return []
    clutter = [line for part in document.clutter for line in part.lines]
    lines = list(filter(None, map(tidied, [*document.text.split("\n"), *clutter])))
    return lines if document.title in ("", *lines[:1]) else [document.title, *lines]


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


def _text(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _unchanged(
    texts: list[str], lines: Lines, start: int, end: int, whole: bool, last: bool = False
) -> Iterator[_Part]:
    def shown(first: int, stop: int) -> list[_Part]:
        if not lines:
            return [_Part("same", _text(texts[first:stop]))]
        return [_Part("same", f"{line.text}\n", line=line) for line in lines[first:stop]]

    fold_start, fold_end = start + CONTEXT_LINES * (start > 0), end - CONTEXT_LINES * (not last)
    if whole or fold_end - fold_start < SHORTEST_FOLD_LINES:
        yield from shown(start, end)
        return
    yield from shown(start, fold_start)
    following = lines[fold_end] if fold_end < len(lines) else None
    yield _Part("folded", "", line=following, folded_lines=fold_end - fold_start)
    yield from shown(fold_end, end)


def _changed(old_text: str, new_text: str) -> Iterator[_Part]:
    (old, new, changes), done = word_edits(old_text, new_text), 0
    for edit in changes:
        yield _Part("same", "".join(new[done : edit.new_start]))
        yield _Part("removed", "".join(old[edit.old_start : edit.old_end]))
        yield _Part("added", "".join(new[edit.new_start : edit.new_end]))
        done = edit.new_end
    yield _Part("same", "".join(new[done:]))


def _changed_coarsely(old: str, new: str) -> Iterator[_Part]:
    """Yield one change, from the first word that differs to the last."""
    head = old.rfind(" ", 0, Prefix.similarity(old, new)) + 1
    yield _Part("same", old[:head])
    old, new = old[head:], new[head:]
    space = old.find(" ", len(old) - Postfix.similarity(old, new))
    tail = len(old) - space if space >= 0 else 0
    yield _Part("removed", old[: len(old) - tail])
    yield _Part("added", new[: len(new) - tail])
    yield _Part("same", old[len(old) - tail :])


def _marked(parts: list[_Part], hunks: list[Hunk]) -> list[_Part]:
    """Show what the words alone do not: moves, strikes and the targets of links."""
    links = []
    for hunk in hunks:
        if hunk.kind == "link":
            links += [_Part("removed", f" <{target}>", "link") for target in hunk.removed]
            links += [_Part("added", f" <{target}>", "link") for target in hunk.added]
        elif hunk.kind == "moved":
            old, new = _text(hunk.removed), _text(hunk.added)
            parts = [_Part("removed", old, "moved"), _Part("added", new, "moved")]
        elif hunk.kind != "text":
            _strike(parts, hunk)
    if not links:
        return parts
    *others, last = (part for part in parts if part.text)
    if last.kind != "same":
        return [*parts, *links]
    return [*others, last._replace(text=last.text[:-1]), *links, _Part("same", "\n")]


def _strike(parts: list[_Part], hunk: Hunk) -> None:
    words = "".join([*hunk.removed, *hunk.added])
    lead = hunk.before[-10:]  # Tells the struck words from the same ones elsewhere in the line.
    for sought in (f"{lead} {words}", words):
        for at, part in enumerate(parts):
            if part.kind == "same" and (start := part.text.find(sought)) >= 0:
                end = start + len(sought)
                parts[at : at + 1] = [
                    _Part("same", part.text[: end - len(words)]),
                    _Part("removed", words, hunk.kind),
                    _Part("added", words, hunk.kind),
                    _Part("same", part.text[end:]),
                ]
                return


def _place(line: Line | None) -> Place:
    if line and line.division is CLUTTER:
        return Place(section=OUTSIDE)
    return line.division.place if line else Place()


def _joined(parts: list[_Part]) -> tuple[list[Piece], list[ChangedSection]]:
    def likeness(part: _Part) -> tuple[PieceKind, EditKind, str | None, bool, str | None]:
        is_row = bool(part.line and part.line.columns is not None) and part.kind != "folded"
        section = None if part.kind == "same" else _place(part.line).section
        return part.kind, part.change, part.minor, is_row, section

    pieces: list[Piece] = []
    sections: list[ChangedSection] = []
    shown = (part for part in parts if part.text or part.folded_lines)
    for (kind, change, minor, is_row, _), group in groupby(shown, likeness):
        alike = list(group)
        place = _place(alike[0].line)
        if kind in ("removed", "added"):
            if not sections or sections[-1].section != place.section:
                sections.append(ChangedSection(**vars(place), piece=len(pieces), minor=minor))
            elif not minor:
                sections[-1].minor = None
        pieces.append(
            Piece(
                kind=kind,
                text="".join(part.text for part in alike),
                lines=sum(part.folded_lines for part in alike),
                section=place.section,
                minor=minor,
                change=change,
                table=is_row,
            )
        )
    return pieces, sections
