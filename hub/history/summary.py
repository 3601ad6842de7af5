"""A change in brief: the sections that it touched, its first edits, and what it shares."""

import re
from collections.abc import Iterator
from enum import IntEnum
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
NOTICE_SHARE = 0.5  # A line that keeps less of its length may have become a notice.

# A point or comma before a digit is part of an amount.
_PUNCTUATION = re.compile(r"""[\s;:"'\u2018\u2019\u201c\u201d«»]|[.,](?!\d)""")
_AMOUNT = re.compile(r"[$€£¥₹] ?\d+(?:[.,]\d+)*|(?<![\d.,])\d[\d.,]* ?[$€£¥₹%]")
_NUMBER = re.compile(r"\d+")


class Weight(IntEnum):
    """What an edit does, the most telling first."""

    AMOUNT = 0
    PROVISION = 1  # Lines came, or shrank to a notice such as that of a repeal.
    NUMBER = 2
    WORDS = 3
    REMOVAL = 4
    SLIGHT = 5
    PUNCTUATION = 6


class Summary(NamedTuple):
    """The fields of a `Change` that have these names."""

    sections: list[str]
    edits: list[Edit]
    more_edits: int


def summary(hunks: list[Hunk]) -> Summary:
    """Sum up the hunks that are news. If none is, the edits are those of the minor ones."""
    news = [hunk for hunk in hunks if not hunk.minor]
    shown = telling_first(news or hunks, MAX_EDITS)
    edits = [edit for hunk in shown[:MAX_EDITS] for edit in _weighed_edits(hunk)]
    more = len(edits[MAX_EDITS:]) + len(shown[MAX_EDITS:])
    chosen = sorted(range(len(edits)), key=lambda at: edits[at][0])[:MAX_EDITS]
    chosen.sort(key=lambda at: (max(edits[at][0], Weight.WORDS), at))
    return Summary(_sections(news), [edits[at][1] for at in chosen], more)


def telling_first(hunks: list[Hunk], count: int) -> list[Hunk]:
    """Put so many of the most telling hunks first. They keep their order, but removals follow."""
    if len(hunks) < 2:
        return hunks
    weights = [Weight.SLIGHT if hunk.minor else _weight(hunk) for hunk in hunks]
    chosen = set(sorted(range(len(hunks)), key=weights.__getitem__)[:count])
    order = sorted(
        range(len(hunks)), key=lambda at: (at not in chosen, max(weights[at], Weight.WORDS))
    )
    return [hunks[at] for at in order]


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


def _weight(hunk: Hunk) -> Weight:
    old, new = " ".join(hunk.removed), " ".join(hunk.added)
    if hunk.kind != "text":
        is_title = hunk.kind == "moved" and not hunk.label and hunk.headings in ([], [old or new])
        return Weight.SLIGHT if is_title else Weight.WORDS
    if _is_dateline(hunk):
        return Weight.SLIGHT
    if not new:
        return Weight.REMOVAL
    if not old or len(new) < NOTICE_SHARE * len(old):
        return Weight.PROVISION
    return _weight_of_words(old, new)


def _weight_of_words(old: str, new: str) -> Weight:
    if _is_punctuation(old, new):
        return Weight.PUNCTUATION
    if _AMOUNT.findall(old) != _AMOUNT.findall(new):
        return Weight.AMOUNT
    return Weight.NUMBER if _NUMBER.findall(old) != _NUMBER.findall(new) else Weight.WORDS


def _weighed_edits(hunk: Hunk) -> list[tuple[Weight, Edit]]:
    """An edit weighs what its hunk does, or less if the hunk has others that may be the reason."""
    weight, edits = _weight(hunk), list(_edits(hunk))
    return [
        (max(weight, _weight_of_words(e.old, e.new)) if edits[1:] else weight, e) for e in edits
    ]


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
