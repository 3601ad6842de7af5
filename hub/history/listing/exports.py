"""Changes as an Atom feed and as CSV. Crawled text stays text in both."""

import re
from datetime import UTC, datetime
from html import escape
from itertools import zip_longest
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from hushfind.change_kinds import shown_kind
from hushfind.spreadsheet import address, cell, header, lines
from hushfind.urls import is_folder_url
from hushfind.watching.wording import change_lines, change_link, section_link
from hushfind.wire.changes import Change

CSV_HEADER = (
    *("id", "seen", "kind", "site", "title", "url", "published", "type", "excerpt"),
    *("sections", "edits", "link", "previous_seen", "minor", "group"),
)

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Item(NamedTuple):
    """An entry of the feed."""

    change: Change
    pages: list[Change]  # If it stands for a group, the newest of that.


def atom(name: str, title: str, items: list[Item], labels: dict[int, str], author: str) -> bytes:
    """Return a feed of items, which are newest first. `name` is the same for ever."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = items[0].change.seen if items else datetime.fromtimestamp(0, UTC)
    _add(feed, id=f"urn:hushfind:{name}", title=title, updated=_moment(updated))
    _add(SubElement(feed, "author"), name=author)
    for item in items:
        change, entry = item.change, SubElement(feed, "entry")
        heading = f"{shown_kind(change).capitalize()}: {change.title or change.url}"
        if others := change.group_size - 1:
            heading += f" and {others:,} other page{'s' * (others > 1)}"
        _add(entry, id=f"urn:hushfind:{name.partition(':')[0]}:change:{change.id}", title=heading)
        _add(entry, updated=_moment(change.seen), summary="; ".join(change_lines(change)))
        SubElement(entry, "content", type="html").text = _NOT_XML.sub(" ", _html(item))
        SubElement(entry, "category", term=_NOT_XML.sub(" ", labels.get(change.site, "")))
        if not is_folder_url(change.url):
            SubElement(entry, "link", href=_NOT_XML.sub("", change_link(change)))
    return bytes(tostring(feed, "utf-8", xml_declaration=True))


def _html(item: Item) -> str:
    """Return what changed, each edit with a link to its section, then when and where."""
    change, pages = item
    paragraphs = [
        _anchor(section_link(change.via or change.url, edit), line) if edit else _escaped(line)
        for line, edit in zip_longest(change_lines(change), change.edits)
    ]
    if change.minor:
        paragraphs.append(_escaped(f"Minor: {change.minor}"))
    when = f"Seen {change.seen:%Y-%m-%d %H:%M} UTC."
    if change.previous_seen:
        when += f" The earlier version was last seen {change.previous_seen:%Y-%m-%d %H:%M} UTC."
    if change.published:
        when += f" Dated {change.published}."
    html = "".join(f"<p>{each}</p>" for each in [*paragraphs, when])
    if not pages:
        return html
    listed = [_anchor(change_link(page), page.title or page.url) for page in reversed(pages)]
    if (rest := change.group_size - len(pages)) > 0:
        listed.append(f"and {rest:,} more")
    return f"{html}<p>The same edit is on:</p><ul>{''.join(f'<li>{x}</li>' for x in listed)}</ul>"


def _anchor(url: str, text: str) -> str:
    return _escaped(text) if is_folder_url(url) else f'<a href="{escape(url)}">{_escaped(text)}</a>'


def _escaped(text: str) -> str:
    return escape(text, quote=False)


def csv_header() -> str:
    """Return the first line."""
    return header(CSV_HEADER)


def csv_lines(changes: list[Change], labels: dict[int, str]) -> str:
    """Return a line for each change."""
    return lines(
        (
            c.id,
            _moment(c.seen),
            shown_kind(c),
            cell(labels.get(c.site, "")),
            cell(c.title),
            address(c.url),
            c.published or "",
            c.type,
            cell(c.excerpt),
            cell(", ".join(c.sections)),
            cell(" | ".join(change_lines(c)) if c.edits else ""),
            address(change_link(c)),
            _moment(c.previous_seen) if c.previous_seen else "",
            cell(c.minor or ""),
            c.group or "",
        )
        for c in changes
    )


def _add(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = _NOT_XML.sub(" ", text)


def _moment(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"
