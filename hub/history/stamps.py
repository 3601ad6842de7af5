"""Recognises stamps: dates that say when a page was made, and nothing about what it says.

A line is one if it is nothing but a known label and a date, or by its site's own evidence.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from hushfind.hub.history.alignment.dates import (
    DATE,
    TIME,
    find_dates,
    has_date,
    month_of,
    readings,
    undated,
)
from hushfind.wire.documents import Document

SAMPLE_DOCUMENTS = 60
LEAST_PAGES = 4
LEAST_SHARE = 0.1
LEAST_OF_SMALL_SITE = 3  # These are enough if at most one page, such as an index, lacks it.
MAX_STAMP_LENGTH = 300
SHORT_LENGTH = 60  # Of a stamp that has no year in it.
EDGE_LINES = 100  # Evidence is taken from this many lines at each end of a document.
LABEL_WORDS = 3

_LABEL = (
    r"(?:(?:this )?(?:page|site|website|content) (?:was )?)?(?:last[ -])?"
    r"(?:updated?|modified|edited|generated|refreshed|rendered)"
    r"|(?:page|site) (?:built|served|loaded)"
    r"|(?:(?:this )?page (?:was )?)?last[ -](?:revised|reviewed|changed?|modification)"
    r"|date (?:last )?(?:modified|updated)|printed|retrieved|accessed"
    r"|current (?:date|time)|server time|today(?: is|'s date(?: is)?)"
    r"|(?:page )?(?:mise? à jour|modifiée?|générée?|imprimée?|consultée?)"
    r"|dernière (?:mise à jour|modification)|date de (?:modification|mise à jour)"
    r"|(?:zuletzt )?(?:aktualisiert|geändert|bearbeitet)|letzte (?:aktualisierung|änderung)"
    r"|stand|abgerufen|gedruckt"
    r"|[úu]ltima (?:actualización|modificación|atualização|modifica)|ultimo aggiornamento"
    r"|actualizado|atualizado|aggiornato|laatst (?:bijgewerkt|gewijzigd)|senast uppdaterad"
    r"|ostatnia (?:aktualizacja|modyfikacja)|обновлено|最終更新日?|更新日|最后更新|更新时间"
)
_AGO = (
    r"(?:about |over )?(?:\d+|an?|one|a few) ?(?:sec|min|hour|hr|day|week|month|year)[a-z]* ago"
    r"|just now|today|yesterday|(?:il y a|vor|hace|há) (?:\d+|une?|eine[mr]|una) \w+|\d+ \w+ fa"
    r"|aujourd'hui|hier|heute|gestern"
)
_WHEN = rf"(?:{DATE}|{TIME}|{_AGO}|(?P<month>[^\W\d]+)\.? (?:de )?\d{{4}})"
_LINK = r"[ \t:\uff1a]*(?:(?:on|at|le|am|à|el|em|il|op)[ :]+)?"
_STAMP = re.compile(
    rf"[(\[]?(?:(?:{_LABEL}){_LINK}{_WHEN}|\d+ (?:second|minute|hour|day)s? ago"
    r"|(?:page )?(?:generated|rendered|served) in [\d.,]+ ?(?:ms|s|seconds))[.)\]]*",
    re.IGNORECASE,
)
_BARE = re.compile(rf"{_WHEN}\.?", re.IGNORECASE)
_ENDS_IN_LABEL = re.compile(rf"(?:^| )(?=(?-i:[^a-zà-ÿ]))(?:{_LABEL}){_LINK}$", re.IGNORECASE)
_COPYRIGHT = re.compile(
    r"^(\D{0,80}©\D{0,80}?|copyright (?:\(c\) )?)"
    r"(?:19|20)\d\d(?: ?[-\u2013] ?\d{2,4})?",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(" [|·•] ")
_SECONDS = re.compile(r"\d:\d\d:(?!00|59)\d\d")  # A deadline has none, or 59.


class Evidence(NamedTuple):
    """How many of a sample of a site's pages have each date after the same words."""

    pages: int
    counts: dict[tuple[str, str], int]


NO_EVIDENCE = Evidence(0, {})
Dates = tuple[tuple[str, str], ...]  # Each after its words.


def dates_of(document: Document) -> Dates:
    """Return what one document adds to the evidence."""
    return tuple(set(_dated(document)))


def evidence(documents: Sequence[Dates]) -> Evidence:
    """Return what a sample of a site's other documents shows about its stamps."""
    return Evidence(len(documents), dict(Counter(chain.from_iterable(documents))))


def may_be_stamp(line: str) -> bool:
    """Say whether a line is short and says anything of time. This is quick."""
    return len(line) <= MAX_STAMP_LENGTH and (len(line) <= SHORT_LENGTH or has_date(line))


def unstamped(line: str, above: str) -> str:
    """Return a line without the stamps that are known by their labels, so perhaps nothing.

    `above` is the text before the line, which may end in the label of a date that stands alone.
    """
    if _is_known(_BARE, line) and _ENDS_IN_LABEL.search(above[-MAX_STAMP_LENGTH:]):
        return ""
    parts = (_COPYRIGHT.sub(r"\1", part) for part in _SEPARATOR.split(line))
    return " | ".join(part for part in parts if not _is_known(_STAMP, part))


def is_site_stamp(old: str, new: str, above: str, today: date, site: Evidence) -> bool:
    """Say whether every date that moved in a line is a stamp. Nothing else in it may differ.

    It is if it stands on many of the site's pages and is not in the future, or if it gives the
    time of the visit to the second.
    """
    least = max(LEAST_PAGES, LEAST_SHARE * site.pages)
    least = min(least, max(LEAST_OF_SMALL_SITE, site.pages - 1))
    for (name, was), (_, now) in zip(_named(old, above), _named(new, above), strict=False):
        if was[0] == now[0]:
            continue
        days = readings(now["day"])
        is_today = any(abs((day - today).days) <= 1 for day in days)
        is_clock = is_today and _SECONDS.search(f"{was[0]} {now[0]}")
        pages = sum(site.counts.get((name, day), 0) for day in {was["day"], now["day"]})
        # Of two readings, day first and month first, one is enough. An unknown month may be any,
        # and is taken for this one if the day is today's.
        is_past = bool(days) and (today in days or (min if len(days) <= 2 else max)(days) <= today)
        if not (is_clock or (is_past and pages >= least)):
            return False
    return True


def _is_known(pattern: re.Pattern[str], text: str) -> bool:
    match = pattern.fullmatch(undated(text, is_sure=True))
    return bool(match and (not match["month"] or month_of(match["month"])))


def _dated(document: Document) -> Iterator[tuple[str, str]]:
    for lines in (document.text.split("\n"), *(part.lines for part in document.clutter)):
        above = ""
        for line in lines[:EDGE_LINES] + lines[EDGE_LINES:][-EDGE_LINES:]:
            if may_be_stamp(line):
                yield from ((name, at["day"]) for name, at in _named(" ".join(line.split()), above))
            above = line.strip() or above


def _named(line: str, above: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Yield each date with the words before it, or else after it, or else the word above it."""
    start = 0
    for match in find_dates(line):
        before = line[start : match.start()].split()[-LABEL_WORDS:]
        after = line[match.end() :].strip(" .").split()[:LABEL_WORDS]
        yield " ".join(before or after or above.split()[-1:]), match
        start = match.end()
