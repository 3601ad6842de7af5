"""One round of `watch run`: read the log, tell each target its news, then move the cursors.

Cursors move only when every target has had its digest. Until then, receipts beside the watch file
keep those that have from getting it again. A crash just after a delivery repeats it at worst.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from hushfind.app.digests import notices
from hushfind.app.digests.digest import Digest
from hushfind.app.digests.receipts import Receipt, Receipts
from hushfind.app.digests.stored import keep_matches, with_unread
from hushfind.app.digests.targets import PartlySentError, Service, Target
from hushfind.errors import HushfindError, UnavailableError
from hushfind.transport import Transport
from hushfind.watching.alerts import Alert, find_alerts
from hushfind.watching.file import Watch, WatchFile, read_json, write_json
from hushfind.watching.log import LogReader
from hushfind.watching.progress import Keys, Progress, is_repeat, remembering
from hushfind.wire.changes import WatchedSite


@dataclass
class Findings:
    """What was read from the change log. `log` is None if it could not be read."""

    conditions: dict[str, notices.Condition]
    log: str | None = None
    alerts: list[Alert] = field(default_factory=list)
    progress: dict[str, Progress] = field(default_factory=dict)
    is_whole: bool = False
    """Whether every file that was needed could be read."""
    sites: list[WatchedSite] = field(default_factory=list)
    hub: str = ""
    keys: Keys = field(default_factory=dict)
    lapsed: dict[str, int] = field(default_factory=dict)
    """By query, the last of the changes that were deleted before it had seen them."""


@dataclass
class Outcome:
    """Whether a round read the whole log, and which deliveries succeeded."""

    read_everything: bool
    told: list[Target] = field(default_factory=list)
    failures: list[UnavailableError] = field(default_factory=list)


def run_round(
    file: WatchFile, connect: Callable[[], Transport], targets: list[Target], stale: timedelta
) -> Outcome:
    """Deliver all that is new. `connect` finds the hub, which may have moved or stopped."""
    with file.locked():
        content, path = file.read(), file.beside("receipts")
        receipts = read_json(path, Receipts) or Receipts()
        findings = read_log(content.watches, connect, stale)
        findings.alerts = [each for each in findings.alerts if not is_repeat(receipts.keys, each)]
        file.write(content)  # A new watch keeps its starting point even if delivery fails.
        outcome = Outcome(read_everything=findings.is_whole)
        for target in targets:
            receipt = receipts.of(target)
            try:
                if receipt.unsent and isinstance(target, Service):
                    target.finish(receipt.unsent)
                    receipt = receipts.targets[target.key] = receipt.with_unsent([])
                digest, receipt = _unsent_digest(findings, receipt, content.watches)
                if digest:
                    target.send(digest)
                    outcome.told.append(target)
            except PartlySentError as error:
                outcome.failures.append(error)
                receipts.targets[target.key] = receipt.with_unsent(error.unsent)
            except UnavailableError as error:
                outcome.failures.append(error)
            else:
                receipts.targets[target.key] = receipt
            write_json(path, receipts)
        if findings.log is not None and not outcome.failures:
            for watch in content.watches:
                reached = findings.progress[watch.query]
                watch.move_to(watch.progress.including((0, reached.cursor), *reached.done))
                keep_matches(watch, findings.alerts, findings.sites)
            file.write(content)
            for receipt in receipts.targets.values():
                receipt.ahead, receipt.done, receipt.unread = {}, {}, []
            receipts.keys = remembering(receipts.keys, findings.keys)
            receipts.outages_until = notices.outages(findings.sites, receipts.outages_until)[1]
            write_json(path, receipts)
        return outcome


def read_log(watches: list[Watch], connect: Callable[[], Transport], stale: timedelta) -> Findings:
    """Match the watches against what they have not read. A hub that fails is a condition."""
    try:
        with closing(connect()) as transport:
            reader, before = LogReader(transport), dict[str, Progress]()
            for watch in watches:
                watch.follow(reader.log)
                before[watch.query] = before.get(watch.query, watch.progress).shared_with(
                    watch.progress
                )
            alerts, reached, keys, _ = find_alerts(reader, before)
    except HushfindError as error:
        return Findings(notices.hub_failure(error))
    conditions = notices.conditions(reader.log, datetime.now(UTC) - stale)
    log = reader.log
    deleted = log.files[0].first - 1 if log.files else log.latest
    return Findings(
        conditions | notices.log_condition(reader.failures),
        log.name,
        alerts,
        progress={query: each.including((0, deleted)) for query, each in reached.items()},
        is_whole=not reader.failures,
        sites=log.sites,
        hub=transport.url,
        keys=keys,
        lapsed={query: deleted for query, each in before.items() if each.cursor < deleted},
    )


def _unsent_digest(
    findings: Findings, had: Receipt, watches: list[Watch]
) -> tuple[Digest, Receipt]:
    """Return what a target has not had yet, and its receipt for when it has."""
    said, faults = notices.news(findings.conditions, had.faults)
    if findings.log is None:
        return Digest(notices=said), had.model_copy(update={"faults": faults})
    told = had if had.log == findings.log else Receipt()
    alerts = [a for a in findings.alerts if not any(told.has_had(q, a.id) for q in a.watches)]
    alerts = [each for each in alerts if not is_repeat(had.keys, each)]
    alerts = with_unread(alerts, watches, had.unread)
    labels = {site.id: site.label for site in findings.sites}
    said += [notices.removal(label) for key, label in had.sites.items() if key not in labels]
    ended, outages_until = notices.outages(findings.sites, had.outages_until)
    held_back, doubts = notices.doubts(findings.sites, had.doubts)
    said += ended + held_back
    if not all(told.has_had(query, deleted) for query, deleted in findings.lapsed.items()):
        said.append(notices.LAPSE)
    receipt = Receipt(
        faults=faults,
        log=findings.log,
        ahead={query: each.cursor for query, each in findings.progress.items()},
        done={query: list(each.done) for query, each in findings.progress.items() if each.done},
        sites=labels,
        keys=remembering(had.keys, {each.key: each.id for each in alerts if each.key}),
        outages_until=outages_until,
        doubts=doubts,
        unread=[each.change.id for watch in watches for each in watch.matches if each.unread],
    )
    return Digest(notices=said, changes=alerts, hub=findings.hub), receipt
