"""Labels hunks as minor, by stated rules and with the reason. In doubt a hunk is news.

A reason holds none of the page's text, as it is still shown when the page has been withdrawn.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime

from hushfind.hub.history.alignment import pairs
from hushfind.hub.history.outline import IGNORED, tidied
from hushfind.hub.history.stamps import (
    MAX_STAMP_LENGTH,
    NO_EVIDENCE,
    Evidence,
    is_site_stamp,
    undated,
    unstamped,
)
from hushfind.wire.changes import Hunk

STAMP = "A date stamp"
MAX_REASONS = 3

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")

_Reasons = list[str | None]  # For each line of one side of a hunk.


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
    old, new = ([_ignored(line.join(around), ignore) for line in side] for side in sides)
    if hunk.kind == "text" and hunk.removed and hunk.added:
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
    """Mark the lines that differ from their counterparts in a stamp alone."""
    before, after = (
        list(zip(side, [hunk.before, *side], strict=False)) for side in (hunk.removed, hunk.added)
    )
    for left, right in pairs(before, after, _without_stamps):
        if hunk.removed[left] != hunk.added[right]:
            old[left] = new[right] = STAMP
    for left, right in pairs(before, after, _without_dates):
        was, (now, above) = hunk.removed[left], after[right]
        if was != now and is_site_stamp(was, now, above, today, evidence):
            old[left] = new[right] = STAMP


def _without_stamps(line: tuple[str, str]) -> str | None:
    return unstamped(*line) if len(line[0]) <= MAX_STAMP_LENGTH else None


def _without_dates(line: tuple[str, str]) -> str | None:
    return undated(line[0]) if len(line[0]) <= MAX_STAMP_LENGTH else None


def _ignored(line: str, texts: list[str]) -> str | None:
    folded = _folded(line) if texts else ""
    return IGNORED if any(text in folded for text in texts) else None


def _folded(text: str) -> str:
    return _DIGITS.sub("0", tidied(text).casefold())
