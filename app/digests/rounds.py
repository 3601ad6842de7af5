"""One round of `watch run`: read the log, tell each target its news, then move the cursors.

Cursors move only when every target has had its digest. Until then, receipts beside the watch file
keep those that have from getting it again. A crash just after a delivery repeats it at worst.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from pydantic import BaseModel

from hushfind.app.digests import notices
from hushfind.app.digests.digest import Digest
from hushfind.app.digests.targets import Target
from hushfind.errors import HushfindError, UnavailableError
from hushfind.transport import Transport
from hushfind.watching.alerts import Alert, find_alerts
from hushfind.watching.file import Watch, WatchFile, read_json, write_json
from hushfind.watching.log import LogReader


class Receipt(BaseModel):
    """What one target has been told."""

    faults: dict[str, str] = {}
    log: str | None = None
    ahead: dict[str, int] = {}
    """By query, its own cursor while the watch's waits for another target."""


class Receipts(BaseModel):
    """Those of all targets, by key."""

    targets: dict[str, Receipt] = {}


@dataclass
class Findings:
    """What the hub had to say. `log` is None if it could not be read."""

    conditions: dict[str, notices.Condition]
    log: str | None = None
    alerts: list[Alert] = field(default_factory=list)
    cursors: dict[str, int] = field(default_factory=dict)


@dataclass
class Outcome:
    """How a round went."""

    reached_hub: bool
    told: list[Target] = field(default_factory=list)
    failures: list[UnavailableError] = field(default_factory=list)


def run_round(
    file: WatchFile, reach: Callable[[], Transport], targets: list[Target], stale: timedelta
) -> Outcome:
    """Deliver all that is new. `reach` finds the hub, which may have moved or stopped."""
    with file.locked():
        content, path = file.read(), file.beside("receipts")
        receipts = read_json(path, Receipts) or Receipts()
        findings = _look(content.watches, reach, stale)
        file.write(content)  # A new watch keeps its starting point even if delivery fails.
        outcome = Outcome(reached_hub=findings.log is not None)
        for target in targets:
            digest, receipt = _news(findings, receipts.targets.get(target.key, Receipt()))
            try:
                if digest:
                    target.send(digest)
                    outcome.told.append(target)
            except UnavailableError as error:
                outcome.failures.append(error)
            else:
                receipts.targets[target.key] = receipt
                write_json(path, receipts)
        if outcome.reached_hub and not outcome.failures:
            for watch in content.watches:
                watch.cursor = max(watch.cursor or 0, findings.cursors[watch.query])
            file.write(content)
            for receipt in receipts.targets.values():
                receipt.ahead = {}
            write_json(path, receipts)
        return outcome


def _look(watches: list[Watch], reach: Callable[[], Transport], stale: timedelta) -> Findings:
    try:
        with closing(reach()) as transport:
            reader, cursors = LogReader(transport), dict[str, int]()
            for watch in watches:
                watch.follow(reader.log)
                cursor = watch.cursor or 0
                cursors[watch.query] = min(cursor, cursors.get(watch.query, cursor))
            alerts, last = find_alerts(reader, cursors)
    except HushfindError as error:
        return Findings(notices.hub_failure(error))
    conditions = notices.conditions(reader.log, datetime.now(UTC) - stale)
    return Findings(conditions, reader.log.name, alerts, dict.fromkeys(cursors, last))


def _news(findings: Findings, had: Receipt) -> tuple[Digest, Receipt]:
    """Return what a target has not had yet, and its receipt for when it has."""
    said, faults = notices.news(findings.conditions, had.faults)
    if findings.log is None:
        return Digest(notices=said), had.model_copy(update={"faults": faults})
    ahead = had.ahead if had.log == findings.log else {}
    alerts = [a for a in findings.alerts if all(ahead.get(q, 0) < a.id for q in a.watches)]
    receipt = Receipt(faults=faults, log=findings.log, ahead=findings.cursors)
    return Digest(notices=said, changes=alerts), receipt
