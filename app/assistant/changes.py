"""Changes and watches' matches, found on this machine in files of the log that anyone downloads.

Nothing here writes the watch file, so a digest never lacks what an assistant has seen.
"""

from collections.abc import Callable
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from hushfind.app.assistant.quoting import answer, fitting, quoted
from hushfind.app.digests import notices
from hushfind.app.digests.digest import TEXT
from hushfind.app.digests.items import Item, items
from hushfind.app.digests.receipts import Receipts
from hushfind.app.digests.rounds import read_log
from hushfind.app.digests.stored import stored_alert, with_unread
from hushfind.app.terminal.output import counted
from hushfind.transport import Transport
from hushfind.watching.alerts import Alert, find_alerts
from hushfind.watching.file import WatchFile, read_json
from hushfind.watching.log import LogReader
from hushfind.watching.progress import is_repeat
from hushfind.watching.rules import require_covered, require_watchable

STALE = timedelta(days=3)
NO_WATCHES = "There are no watches. The user can add one with `hushfind watch add QUERY`."


class Page(NamedTuple):
    """Which of the matches to show, the newest first."""

    since: date | None
    limit: int
    offset: int


def recent_changes(connect: Callable[[], Transport], query: str, megabytes: int, page: Page) -> str:
    """Return the changes that match in the newest files, which `megabytes` alone chooses."""
    query = query.strip() and require_watchable(query)
    with closing(connect()) as transport:
        reader = LogReader(transport)
        start = reader.recent(megabytes * 1_000_000)
        found = find_alerts(reader, {query: start})
    require_covered(query, reader.log.sites)  # Refusing before the download would show.
    conditions = notices.conditions(reader.log, datetime.now(UTC) - STALE)
    faults = _faults(conditions | notices.log_condition(reader.failures))
    older = sum(file.bytes for file in reader.log.files if file.last <= start.cursor)
    whole = -(-sum(file.bytes for file in reader.log.files) // 1_000_000)
    note = f"Older changes were not looked at. Raise megabytes to look: the log has {whole:,}."
    past = (
        f"Not looked at: {counted(found.backdated, 'change')} from the past, imported from web "
        "archives. The user can list those with `hushfind changes`."
    )
    listed = _listed(found.alerts, page, transport.url)
    return answer(faults, *listed, note * bool(older), past * bool(found.backdated))


def watch_matches(connect: Callable[[], Transport], file: WatchFile, page: Page) -> str:
    """Return what each watch has matched, whether or not a digest has told of it."""
    if not (watches := file.read().watches):
        return NO_WATCHES
    findings = read_log(watches, connect, STALE)
    keys = (read_json(file.beside("receipts"), Receipts) or Receipts()).keys
    fresh = with_unread([a for a in findings.alerts if not is_repeat(keys, a)], watches, [])
    alerts, counts = {alert.id: alert for alert in fresh}, []
    for watch in watches:
        told = [stored_alert(each) for each in watch.matches if not each.unread]
        alerts = {alert.id: alert for alert in told} | alerts
        new = sum(watch.query in alert.watches for alert in fresh)
        counts.append(f"{watch.query}: {new:,} new, {len(told):,} already reported")
    return answer(
        _faults(findings.conditions),
        notices.LAPSE * bool(findings.lapsed),
        "Watches and their matches:\n" + quoted(*counts, most=4000),
        *_listed(list(alerts.values()), page, findings.hub, {alert.id for alert in fresh}),
    )


def _faults(conditions: dict[str, notices.Condition]) -> str:
    faults = quoted(*(each.notice for each in conditions.values() if each.fault), most=3000)
    return faults and f"Changes may be missing:\n{faults}"


def _listed(alerts: list[Alert], page: Page, hub: str, new: set[int] | None = None) -> list[str]:
    kept = [each for each in alerts if not page.since or each.seen.date() >= page.since]
    kept.sort(key=lambda each: (each.seen, each.id), reverse=True)
    kinds = {"Change": kept}
    if new is not None:
        kinds = {
            "New match": [each for each in kept if each.id in new],
            "Already reported": [each for each in kept if each.id not in new],
        }
    found = [(kind, item) for kind, own in kinds.items() for item in items(own, hub)]
    wanted = found[page.offset : page.offset + page.limit]
    shown = fitting(f"{kind}:\n{quoted(_text(item), most=2500)}" for kind, item in wanted)
    note = f"{counted(len(kept), 'change')} found."
    if (end := page.offset + len(shown)) < len(found):
        note += f" The next are at offset={end}."
    return [*shown, note]


def _text(item: Item) -> str:
    return TEXT.item(item, True).replace("\n  ", "\n")
