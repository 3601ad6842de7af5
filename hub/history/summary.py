"""A change in brief: the sections that it touched, its first edits, and what it shares."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix
from xxhash import xxh3_64_intdigest

from hushfind.hub.history.alignment.dates import undated
from hushfind.hub.history.alignment.word_edits import word_edits
from hushfind.wire.changes import Edit, Hunk, Place

MAX_EDITS = 5
MAX_EDITS_OF_HUNK = 3
MAX_EDIT_LENGTH = 200
MAX_COMPARED_LENGTH = 20_000
CONTEXT_WORDS = 6
CONTEXT_LENGTH = 60


class Summary(NamedTuple):
    """The fields of a `Change` that have these names."""

    sections: list[str]
    edits: list[Edit]
    more_edits: int


def summary(hunks: list[Hunk]) -> Summary:
    """Sum up the hunks that are news. If none is, the edits are those of the minor ones."""
    news = [hunk for hunk in hunks if not hunk.minor]
    shown = sorted(news or hunks, key=_rank) if len(hunks) > 1 else hunks
    edits = [edit for hunk in shown[:MAX_EDITS] for edit in _edits(hunk)]
    more = len(edits[MAX_EDITS:]) + len(shown[MAX_EDITS:])
    sections = dict.fromkeys(hunk.section for hunk in news if hunk.section)
    return Summary(list(sections), edits[:MAX_EDITS], more)


def signature(hunk: Hunk) -> int:
    """Return 63 bits that are the same for the same edit, on whatever page it is made."""
    old, new = " ".join(hunk.removed).split(), " ".join(hunk.added).split()
    head, tail = _shared(old, new)
    # One word on each side tells a fee that goes from 5 to 6 from a section that does.
    head, tail = max(0, head - 1), max(0, tail - 1)
    sides = (" ".join(side[head : len(side) - tail]) for side in (old, new))
    return xxh3_64_intdigest("\n".join([hunk.kind, hunk.column or "", *sides]).encode()) >> 1


def _rank(hunk: Hunk) -> int:
    """Put first what a document says now, such as that it is repealed, and then what it has lost.

    Last comes a date outside any provision, which often only says when the rest was amended.
    """
    if hunk.kind != "text":
        return 0
    if not hunk.label and len(hunk.removed) == len(hunk.added) == 1:
        return 2 if undated(hunk.removed[0]) == undated(hunk.added[0]) else 0
    return 0 if hunk.added else 1


def _shared(old: list[str], new: list[str]) -> tuple[int, int]:
    """Count the words that both begin with, and those that both end with."""
    head = Prefix.similarity(old, new)
    return head, Postfix.similarity(old[head:], new[head:])


def _edits(hunk: Hunk) -> Iterator[Edit]:
    place = {name: getattr(hunk, name) for name in Place.model_fields}
    old, new = (" ".join(side).replace("\t", " | ") for side in (hunk.removed, hunk.added))
    if hunk.kind == "text" and old and new:
        parts = _parts(old, new)
    elif hunk.kind in ("text", "moved"):
        parts = [("", old, new, "")]
    else:
        parts = [(hunk.before, old, new, hunk.after)]
    for before, was, now, after in parts:
        yield Edit(
            **place,
            kind=hunk.kind,
            old=_shortened(was),
            new=_shortened(now),
            before=" ".join(before.split()[-CONTEXT_WORDS:])[-2 * CONTEXT_LENGTH :],
            after=" ".join(after.split()[:CONTEXT_WORDS])[: 2 * CONTEXT_LENGTH],
        )


def _parts(old_text: str, new_text: str) -> list[tuple[str, str, str, str]]:
    """Return the words before each edit, its old and new words, and the words after it."""
    if len(old_text) + len(new_text) <= MAX_COMPARED_LENGTH:
        old, new, edits = word_edits(old_text, new_text)
        if 0 < len(edits) <= MAX_EDITS_OF_HUNK and edits[0] != (0, len(old), 0, len(new)):
            starts = [0, *(edit.new_end for edit in edits)]
            ends = [*(edit.new_start for edit in edits[1:]), len(new)]
            return [
                (
                    "".join(new[start : edit.new_start]),
                    "".join(old[edit.old_start : edit.old_end]),
                    "".join(new[edit.new_start : edit.new_end]),
                    "".join(new[edit.new_end : end]),
                )
                for start, edit, end in zip(starts, edits, ends, strict=False)
            ]
    old, new = old_text.split(), new_text.split()
    head, tail = _shared(old, new)
    was, now = (" ".join(side[head : len(side) - tail]) for side in (old, new))
    return [(" ".join(new[:head]), was, now, " ".join(new[len(new) - tail :]))]


def _shortened(text: str) -> str:
    text = text.strip()
    return text if len(text) <= MAX_EDIT_LENGTH else text[:MAX_EDIT_LENGTH].rsplit(" ", 1)[0] + " …"
