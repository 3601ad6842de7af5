"""A change in brief: the sections that it touched, its first edits, and what it shares."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix
from xxhash import xxh3_64_intdigest

from hushfind.hub.history.alignment.dates import find_dates, undated
from hushfind.hub.history.alignment.word_edits import word_edits
from hushfind.hub.history.stamps import MAX_STAMP_LENGTH
from hushfind.wire.changes import Edit, Hunk, Place

MAX_EDITS = 5
MAX_EDITS_OF_HUNK = 3
MAX_EDIT_LENGTH = 200
MAX_COMPARED_LENGTH = 20_000
CONTEXT_WORDS = 6
CONTEXT_LENGTH = 60

# A point or comma before a digit is part of an amount.
_PUNCTUATION = re.compile(r"""[\s;:"'\u2018\u2019\u201c\u201d«»]|[.,](?!\d)""")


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
    edits.sort(key=lambda edit: _is_punctuation(edit.old, edit.new))
    more = len(edits[MAX_EDITS:]) + len(shown[MAX_EDITS:])
    return Summary(_sections(news), edits[:MAX_EDITS], more)


def is_slight(hunk: Hunk) -> bool:
    """Say whether a hunk is told last: it moves the title, or edits punctuation or a dateline."""
    old, new = " ".join(hunk.removed), " ".join(hunk.added)
    if hunk.kind == "moved":
        return not hunk.label and hunk.headings in ([], [old or new])
    return hunk.kind == "text" and (_is_dateline(hunk) or _is_punctuation(old, new))


def signature(hunk: Hunk) -> int:
    """Return 63 bits that are the same for the same edit, on whatever page it is made."""
    old, new = " ".join(hunk.removed).split(), " ".join(hunk.added).split()
    head, tail = _shared(old, new)
    # One word on each side tells a fee that goes from 5 to 6 from a section that does.
    head, tail = max(0, head - 1), max(0, tail - 1)
    sides = (" ".join(side[head : len(side) - tail]) for side in (old, new))
    return xxh3_64_intdigest("\n".join([hunk.kind, hunk.column or "", *sides]).encode()) >> 1


def _sections(news: list[Hunk]) -> list[str]:
    """Name the sections, but not the title above them for a line that dates their amendment."""
    above = {
        hunk.headings[0] for hunk in news if hunk.headings and hunk.section != hunk.headings[0]
    }
    named = (hunk.section for hunk in news if not (hunk.section in above and _is_dated(hunk)))
    return list(dict.fromkeys(filter(None, named)))


def _rank(hunk: Hunk) -> tuple[bool, bool]:
    """Put first what a document says now, such as that it is repealed, then what it has lost."""
    return is_slight(hunk), hunk.kind == "text" and not hunk.added


def _is_dated(hunk: Hunk) -> bool:
    """Say whether each line is short, has a date, and stands outside any provision or table."""
    lines = (*hunk.removed, *hunk.added)
    return not (hunk.label or hunk.column) and all(
        len(line) <= MAX_STAMP_LENGTH and any(find_dates(line)) for line in lines
    )


def _is_dateline(hunk: Hunk) -> bool:
    """Say whether a line such as "Last amended on" changed. Under the title, it may cite an act."""
    if not (hunk.removed and hunk.added and _is_dated(hunk)):
        return False
    is_date_alone = list(map(undated, hunk.removed)) == list(map(undated, hunk.added))
    return is_date_alone or len(hunk.headings) <= 1


def _is_punctuation(old: str, new: str) -> bool:
    """Say whether two texts differ in punctuation alone."""
    if len(old) + len(new) > MAX_COMPARED_LENGTH:
        return False
    return _PUNCTUATION.sub("", old) == _PUNCTUATION.sub("", new)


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
        worded = sum(
            not _is_punctuation("".join(old[a:b]), "".join(new[c:d])) for a, b, c, d in edits
        )
        is_rewritten = edits == [(0, len(old), 0, len(new))] and len(old) + len(new) > 2
        if edits and worded <= MAX_EDITS_OF_HUNK and not is_rewritten:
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
