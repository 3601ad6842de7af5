"""Finds the changes that watches have not yet dealt with, keeping only what a digest shows."""

from collections.abc import Iterator, Mapping
from itertools import islice

from hushfind.watching.log import LogReader
from hushfind.watching.matching import Line, Match, Side, WatchMatcher
from hushfind.watching.progress import Progress
from hushfind.wire import Model
from hushfind.wire.changes import Change, LoggedChange

MAX_LINES = 6
MAX_LINE_LENGTH = 300


class Quote(Model):
    """A changed line, cut down to the part around its match."""

    side: Side
    text: str


class Alert(Change):
    """A change that one or more watches match."""

    watches: list[str]
    lines: list[Quote]
    more_lines: int
    """How many other lines match."""


def find_alerts(
    reader: LogReader, watches: Mapping[str, Progress]
) -> tuple[list[Alert], dict[str, Progress]]:
    """Match each query against what it has not read. Return the alerts, and its progress then."""
    labels = {site.id: site.label for site in reader.log.sites}
    alerts, reached = [], dict(watches)
    for ids, part in reader.parts(watches.values()):
        matcher = WatchMatcher(list(watches), part.families, labels)
        for change in part.changes:
            due = [
                q for q, progress in reached.items() if not progress.has_read(change.id, change.id)
            ]
            if due and (match := matcher.match(change, due)):
                alerts.append(_alert(change, match))
        reached = {query: progress.including(ids) for query, progress in reached.items()}
    return sorted(alerts, key=lambda alert: alert.id), reached


def _alert(change: LoggedChange, match: Match) -> Alert:
    matching = [line for line in match.lines if line.side != "title"]
    # A match by title or by filters has no line of its own, so show how the change starts.
    shown = islice(matching or _changed_lines(change), MAX_LINES)
    return Alert(
        **change.model_dump(exclude={"hunks"}),
        watches=match.queries,
        lines=list(map(_quote, shown)),
        more_lines=max(0, len(matching) - MAX_LINES),
    )


def _changed_lines(change: LoggedChange) -> Iterator[Line]:
    for hunk in change.hunks:
        yield from (Line("removed", line) for line in hunk.removed if line.strip())
        yield from (Line("added", line) for line in hunk.added if line.strip())


def _quote(line: Line) -> Quote:
    start = max(0, min(line.column - MAX_LINE_LENGTH // 3, len(line.text) - MAX_LINE_LENGTH))
    end = start + MAX_LINE_LENGTH
    text = "…" * (start > 0) + line.text[start:end] + "…" * (end < len(line.text))
    return Quote(side=line.side, text=text)
