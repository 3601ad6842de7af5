"""The matches in the watch file, which travel between the page and the command line."""

from hushfind.watching.alerts import MAX_LINES, Alert, Quote
from hushfind.watching.file import StoredLine, StoredMatch, Watch
from hushfind.wire.changes import Change, WatchedSite

MAX_MATCHES = 200


def with_unread(alerts: list[Alert], watches: list[Watch], told: list[int]) -> list[Alert]:
    """Add the matches that the page found and nobody has read, each change once."""
    found, sent = {alert.id: alert for alert in alerts}, set(told)
    for watch in watches:
        for match in watch.matches:
            if match.unread and match.change.id not in sent:
                alert = found.get(match.change.id) or stored_alert(match)
                queries = list(dict.fromkeys([*alert.watches, watch.query]))
                found[alert.id] = alert.model_copy(update={"watches": queries})
    return sorted(found.values(), key=lambda alert: alert.id)


def keep_matches(watch: Watch, alerts: list[Alert], sites: list[WatchedSite]) -> None:
    """Note that a digest has told of a watch's matches, and keep the latest."""
    labels, most = {site.id: site.label for site in sites}, max(MAX_MATCHES, len(watch.matches))
    own = [alert for alert in alerts if watch.query in alert.watches][-most:]
    matches = [*watch.matches, *(_stored(each, labels.get(each.site, "")) for each in own)]
    by_time = {(match.change.seen, match.change.id): match for match in matches}
    watch.matches = [by_time[key] for key in sorted(by_time)][-most:]
    for match in watch.matches:
        match.unread = 0


def stored_alert(match: StoredMatch) -> Alert:
    """Return a match of the watch file as an alert that names no watch."""
    quotes = [
        Quote(side=line.kind, text=line.text, place=line.place)
        for line in match.lines
        if line.kind != "same"
    ]
    more = len(quotes[MAX_LINES:]) + match.lines_left_out
    return Alert(**dict(match.change), watches=[], lines=quotes[:MAX_LINES], more_lines=more)


def _stored(alert: Alert, site: str) -> StoredMatch:
    change = Change(**alert.model_dump(include=set(Change.model_fields)))
    lines = [
        StoredLine(kind="added" if side == "added" else "removed", text=text, place=place)
        for side, text, place in ((each.side, each.text, each.place) for each in alert.lines)
    ]
    return StoredMatch(
        change=change, site=site, unread=0, lines=lines, linesLeftOut=alert.more_lines
    )
