"""Changes as an Atom feed and as CSV. Crawled text stays text in both."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, tostring

from hushfind.change_kinds import shown_kind
from hushfind.urls import is_folder_url
from hushfind.wire.changes import Change

CSV_HEADER = ("id", "seen", "kind", "site", "title", "url", "published", "type", "excerpt")

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"[\s\x00-\x1f]*[=+\-@＝＋－＠]")


def atom(
    name: str, title: str, changes: list[Change], labels: dict[int, str], author: str
) -> bytes:
    """Return a feed of changes, which are newest first. `name` is the same for ever."""
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = changes[0].seen if changes else datetime.fromtimestamp(0, UTC)
    _add(feed, id=f"urn:hushfind:{name}", title=title, updated=_moment(updated))
    _add(SubElement(feed, "author"), name=author)
    for change in changes:
        entry = SubElement(feed, "entry")
        heading = f"{shown_kind(change).capitalize()}: {change.title or change.url}"
        _add(entry, id=f"urn:hushfind:{name.partition(':')[0]}:change:{change.id}", title=heading)
        _add(entry, updated=_moment(change.seen), content=change.excerpt)
        SubElement(entry, "category", term=_NOT_XML.sub(" ", labels.get(change.site, "")))
        if not is_folder_url(change.url):
            SubElement(entry, "link", href=_NOT_XML.sub("", change.url))
    return bytes(tostring(feed, "utf-8", xml_declaration=True))


def csv_header() -> str:
    """Return the first line. Its byte order mark tells a spreadsheet that the file is UTF-8."""
    return "\ufeff" + _csv([CSV_HEADER])


def csv_lines(changes: list[Change], labels: dict[int, str]) -> str:
    """Return a line for each change."""
    return _csv(
        (
            c.id,
            _moment(c.seen),
            shown_kind(c),
            _cell(labels.get(c.site, "")),
            _cell(c.title),
            c.url,
            c.published or "",
            c.type,
            _cell(c.excerpt),
        )
        for c in changes
    )


def _cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula, or reading `45-106` as a date."""
    text = " ".join(_NOT_XML.sub(" ", text).split())
    # Where semicolons separate cells, one in the text starts a cell.
    text = re.sub(r";(?=[ \"]*[=+\-@])", ";'", text)
    is_numeric = text and not any(map(str.isalpha, text))
    return f"'{text}" if _FORMULA.match(text) or is_numeric else text


def _csv(rows: Iterable[Iterable[object]]) -> str:
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue()


def _add(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = _NOT_XML.sub(" ", text)


def _moment(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"
