"""Finds the changes that watches have not yet dealt with, keeping only what a digest shows."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from hushfind.watching.log import LogReader
from hushfind.watching.matching import Line, Match, Side, WatchMatcher
from hushfind.watching.progress import Keys, Progress, remembering
from hushfind.wire import Model
from hushfind.wire.changes import Change, Hunk, LoggedChange, Place

MAX_EDITS = 10
MAX_LINES = 6
MAX_LINE_LENGTH = 300


class Quote(Model):
    """A changed line, cut down to the part around its match."""

    side: Side
    text: str
    place: Place = Place()


class Alert(Change):
    """A change that one or more watches match. Its `edits` are those of the hunks that match."""

    watches: list[str]
    lines: list[Quote]
    more_lines: int
    """How many other lines match."""


class Alerts(NamedTuple):
    """What came of reading the log."""

    alerts: list[Alert]
    progress: dict[str, Progress]
    """By query."""
    keys: Keys
    """Those of the news that was read."""
    backdated: int
    """How many of the changes that were read came from the past, and so match nothing."""


def find_alerts(reader: LogReader, watches: Mapping[str, Progress]) -> Alerts:
    """Match each query against what it has not read."""
    labels = {site.id: site.label for site in reader.log.sites}
    alerts, reached, keys, backdated = [], dict(watches), Keys(), 0
    for ids, part in reader.parts(watches.values()):
        matcher = WatchMatcher(list(watches), part.families, labels)
        for change in part.changes:
            due = [
                q for q, progress in reached.items() if not progress.has_read(change.id, change.id)
            ]
            if due and (match := matcher.match(change, due)):
                alerts.append(_alert(change, match))
        reached = {query: progress.including(ids) for query, progress in reached.items()}
        keys = remembering(keys, {c.key: c.id for c in part.changes if c.key and not c.minor})
        backdated += sum(change.backdated for change in part.changes)
    return Alerts(sorted(alerts, key=lambda alert: alert.id), reached, keys, backdated)


def _alert(change: LoggedChange, match: Match) -> Alert:
    # A match by title, heading or filters has no line of its own, so show how its hunks start.
    shown = islice(match.lines or _changed_lines(match.hunks), MAX_LINES)
    edits = [edit for hunk in match.hunks for edit in hunk.edits]
    return Alert(
        **change.model_dump(exclude={"hunks", "edits", "more_edits"}),
        edits=edits[:MAX_EDITS],
        more_edits=len(edits[MAX_EDITS:]),
        watches=match.queries,
        lines=list(map(_quote, shown)),
        more_lines=len(match.lines[MAX_LINES:]),
    )


def _changed_lines(hunks: list[Hunk]) -> Iterator[Line]:
    for hunk in hunks:
        old, new = (hunk.edits[0].old, hunk.edits[0].new) if hunk.edits else ("", "")
        yield from (Line(hunk, "removed", t, t.find(old)) for t in hunk.removed if t.strip())
        yield from (Line(hunk, "added", t, t.find(new)) for t in hunk.added if t.strip())


def _quote(line: Line) -> Quote:
    start = max(0, min(line.column - MAX_LINE_LENGTH // 3, len(line.text) - MAX_LINE_LENGTH))
    end = start + MAX_LINE_LENGTH
    text = "…" * (start > 0) + line.text[start:end] + "…" * (end < len(line.text))
    place = Place(**line.hunk.model_dump(include=set(Place.model_fields)))
    return Quote(side=line.side, text=text, place=place)
