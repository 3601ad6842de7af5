"""What a digest says of each change or group, before it is laid out as text or as HTML.

Crawled text is put on one line here, so it cannot start a line of its own.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

from hushfind.app.terminal import output
from hushfind.change_kinds import shown_kind
from hushfind.urls import is_folder_url
from hushfind.watching.alerts import Alert
from hushfind.watching.matching import Side
from hushfind.watching.wording import difference, edit_line, place_name, section_link
from hushfind.wire.changes import Place

MAX_TITLE_LENGTH = 200
MAX_SECTIONS = 20


@dataclass
class Part:
    """What changed at one place."""

    link: str
    """Empty if it leads no further than the document."""
    headlines: list[str] = field(default_factory=list)
    lines: list[tuple[Side, str]] = field(default_factory=list)
    """Each with its side."""


class Page(NamedTuple):
    """One of the pages that a group's edit was made on."""

    title: str
    link: str


class Item(NamedTuple):
    """A change, or the same edit on several pages."""

    kind: str
    title: str
    link: str
    """Empty for a group."""
    dates: str
    parts: list[Part]
    notes: list[str]
    pages: list[Page]


def items(alerts: list[Alert], hub: str) -> list[Item]:
    """Return an item for each change, but one for those of a group that matched alike."""
    groups: dict[object, list[Alert]] = {}
    for alert in alerts:
        shown = frozenset(map(difference, alert.edits)), alert.kind, alert.minor
        groups.setdefault((alert.group or alert.id, shown), []).append(alert)
    return [
        _single(each[0], hub) if len(each) == 1 else _group(each, hub) for each in groups.values()
    ]


def moment(time: datetime) -> str:
    """Return a moment in this machine's zone: `2 Jan 2027, 14:05 EST`."""
    local = time.astimezone()
    return f"{local.day} {local:%b %Y, %H:%M %Z}"


def plain(text: str) -> str:
    """Return any text as one harmless line."""
    return " ".join(output.text(text).plain.split())


def _single(alert: Alert, hub: str) -> Item:
    link = _link(alert, hub)
    parts: dict[tuple[str, str], Part] = {}

    def part_at(place: Place) -> Part:
        target = section_link(link, place)
        return parts.setdefault((place_name(place), target), Part(target * (target != link)))

    for edit in alert.edits:
        part_at(edit).headlines.append(plain(edit_line(edit)))
    for line in alert.lines:
        part = part_at(line.place)
        if not part.headlines and (name := place_name(line.place)):
            part.headlines.append(plain(name))
        part.lines.append((line.side, plain(line.text)))
    dates = _dates([alert])
    if day := alert.published:
        dates += f", dated {day.day} {day:%b %Y}"
    shown = {place.section for place in (*alert.edits, *(line.place for line in alert.lines))}
    notes = _notes(alert)
    if others := [each for each in alert.sections if each not in shown]:
        more = len(others[MAX_SECTIONS:])
        listed = "; ".join(others[:MAX_SECTIONS]) + f" and {more:,} more" * bool(more)
        notes.append(plain(f"Other sections that changed: {listed}"))
    return Item(_kind(alert), _title(alert), link, dates, list(parts.values()), notes, [])


def _group(alerts: list[Alert], hub: str) -> Item:
    first = alerts[0]
    is_one_place = len({tuple(map(place_name, alert.edits)) for alert in alerts}) == 1
    edits = [plain((edit_line if is_one_place else difference)(edit)) for edit in first.edits]
    quoted = [[(line.side, plain(line.text)) for line in alert.lines] for alert in alerts]
    # The lines around the same edit may differ from page to page.
    part = Part("", edits, quoted[0] if not edits or quoted.count(quoted[0]) == len(quoted) else [])
    pages = []
    for alert in alerts:
        place = next(iter(alert.edits), None)
        name = place_name(place) if place and not is_one_place else ""
        title = f"{_title(alert)}, {plain(name)}" if name else _title(alert)
        pages.append(Page(title, section_link(_link(alert, hub), place)))
    title = f"The same edit on {len(alerts):,} pages"
    return Item(_kind(first), title, "", _dates(alerts), [part], _notes(first), pages)


def _kind(alert: Alert) -> str:
    return shown_kind(alert).capitalize()


def _title(alert: Alert) -> str:
    return plain(alert.title[:MAX_TITLE_LENGTH]) or "Untitled"


def _link(alert: Alert, hub: str) -> str:
    if is_folder_url(alert.url):
        return f"{hub}/api/v1/file?url={quote(alert.url, safe='')}"
    return plain(alert.via or alert.url)


def _dates(alerts: list[Alert]) -> str:
    seen = moment(max(alert.seen for alert in alerts))
    if before := [alert.previous_seen for alert in alerts if alert.previous_seen]:
        return f"Between {moment(min(before))} and {seen}"
    return f"Seen {seen}"


def _notes(alert: Alert) -> list[str]:
    more = {"more edit": alert.more_edits, "more matching line": alert.more_lines}
    counts = [output.counted(count, noun) for noun, count in more.items() if count]
    notes = [f"and {', '.join(counts)}"] * bool(counts)
    return notes + [plain(f"Minor: {alert.minor}")] * bool(alert.minor)
