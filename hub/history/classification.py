"""Labels hunks as minor, by stated rules and with the reason. In doubt a hunk is news.

A reason holds none of the page's text, as it is still shown when the page has been withdrawn.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

from hushfind.hub.history.alignment.dates import undated
from hushfind.hub.history.alignment.outline import IGNORED, tidied
from hushfind.hub.history.alignment.sequences import pairs
from hushfind.hub.history.stamps import (
    NO_EVIDENCE,
    Evidence,
    is_site_stamp,
    may_be_stamp,
    unstamped,
)
from hushfind.wire.changes import Hunk

STAMP = "A date stamp"
MAX_REASONS = 3

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")

_Reasons = list[str | None]  # For each line of one side of a hunk.


class _Dated(NamedTuple):
    """A line that may be a stamp."""

    number: int
    text: str
    above: str
    rest: str  # What is left of it without the stamps that are known by their labels.


def classify(
    hunks: list[Hunk],
    seen_at: float,
    evidence: Evidence = NO_EVIDENCE,
    ignore: Sequence[str] = (),
) -> list[Hunk]:
    """Label stamps and ignored lines. A hunk that has other lines too is split."""
    today, texts = datetime.fromtimestamp(seen_at, UTC).date(), list(map(_folded, ignore))
    return [part for hunk in hunks for part in _labelled(hunk, today, evidence, texts)]


def reason(hunks: list[Hunk]) -> str | None:
    """Return why a change is minor, or None if any of its hunks is news."""
    if not all(hunk.minor for hunk in hunks):
        return None
    reasons = list(dict.fromkeys(hunk.minor for hunk in hunks if hunk.minor))
    return "; ".join(reasons[:MAX_REASONS]) or None


def _labelled(hunk: Hunk, today: date, evidence: Evidence, ignore: list[str]) -> Iterator[Hunk]:
    if hunk.minor:
        yield hunk
        return
    sides = (hunk.removed, hunk.added)
    is_part = hunk.column or hunk.kind not in ("text", "moved")
    around = (f"{hunk.before} ", f" {hunk.after}") if is_part else ("", "")
    old: _Reasons = [None] * len(hunk.removed)
    new: _Reasons = [None] * len(hunk.added)
    if ignore:
        old, new = ([_ignored(line.join(around), ignore) for line in side] for side in sides)
    if hunk.kind in ("text", "moved") and any(map(may_be_stamp, hunk.added or hunk.removed)):
        _mark_stamps(hunk, old, new, today, evidence)
    reasons = dict.fromkeys([*old, *new])
    if not any(reasons):
        yield hunk
        return
    for minor in reasons:
        removed, added = (
            [line for line, why in zip(side, whys, strict=True) if why == minor]
            for side, whys in zip(sides, (old, new), strict=True)
        )
        yield hunk.model_copy(update={"removed": removed, "added": added, "minor": minor})


def _mark_stamps(hunk: Hunk, old: _Reasons, new: _Reasons, today: date, evidence: Evidence) -> None:
    """Mark the lines that are stamps, or that differ from their counterparts in a stamp alone."""
    before, after = (
        [
            _Dated(number, line, above, unstamped(line, above))
            for number, (line, above) in enumerate(zip(side, [hunk.before, *side], strict=False))
            if may_be_stamp(line)
        ]
        for side in (hunk.removed, hunk.added)
    )
    for reasons, lines in ((old, before), (new, after)):
        for line in lines:
            if not line.rest:
                reasons[line.number] = STAMP
    for left, right in pairs(
        before, after, lambda each: each.rest, lambda each: undated(each.text)
    ):
        was, now = before[left], after[right]
        if was.text != now.text and (
            was.rest == now.rest or is_site_stamp(was.text, now.text, now.above, today, evidence)
        ):
            old[was.number] = new[now.number] = STAMP


def _ignored(line: str, texts: list[str]) -> str | None:
    folded = _folded(line)
    return IGNORED if any(text in folded for text in texts) else None


def _folded(text: str) -> str:
    return _DIGITS.sub("0", tidied(text).casefold())
