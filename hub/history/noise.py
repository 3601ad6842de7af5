"""Normalises a line, so that differences that mean nothing do not count as a change.

Noise is spacing, the order of a list, and a stamp that gives the time of the visit. Any other
number that changes is a change.
"""

import re
from datetime import UTC, date, datetime

from dateutil import parser

_MONTH = (
    r"(?:jan|f[eé][bv]|m[aä]r|a[pv]r|ma[iy]|ju[inl]|aug|ao[uû]|sep|o[ck]t|nov|d[eé][cz])"
    r"[a-zéû]{0,7}\.?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|lun|mar|mer|jeu|ven|sam|dim)[a-z]{0,6}\.?,? )?"
_DAY = (
    rf"{_WEEKDAY}(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}"
    rf"|\d\d?(?:st|nd|rd|th|er|\.)? {_MONTH},? \d{{4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
    rf"|{_MONTH} \d\d? \d\d:\d\d:\d\d(?: [a-z]{{3,4}})? \d{{4}})"
)
_ZONE = r"(?: ?[ap]\.?m\b\.?)?(?: ?(?:z|utc|gmt|[ecmpab][sd]?t|ces?t)\b)?(?: ?[+-]\d\d:?\d\d)?"
_TIME = rf"\d\d?[:h]\d\d(?::\d\d(?:\.\d{{1,9}})?)?{_ZONE}"
_MOMENT = rf"(?:{_DAY}(?:(?:t|,? | at | à | um | - ){_TIME})?|{_TIME}(?:(?:,? | on ){_DAY})?)"
_STAMP_LABEL = (
    r"last[ -](?:updated?|modified|reviewed|checked|refreshed|generated)|date modified"
    r"|(?:page|site) (?:updated|modified|served|loaded|built|generated)"
    r"|current (?:date|time)|server time|today(?: is|'s date(?: is)?)"
    r"|dernière (?:mise à jour|modification)|date de modification|zuletzt (?:aktualisiert|geändert)"
)
# These are ordinary words too, so they must open the line, or be followed by the day of the visit.
_PLAIN_LABEL = (
    r"updated|generated|printed|retrieved|accessed|rendered"
    r"|généré|imprimé|consulté|abgerufen|gedruckt"
)
_LABELLED = re.compile(
    rf"\b(?P<label>(?P<sure>{_STAMP_LABEL})|{_PLAIN_LABEL})[ :]{{0,3}}"
    rf"(?:(?:on|at|le|am|à)[ :]{{1,2}})?(?P<moment>{_MOMENT})",
    re.IGNORECASE,
)
_BUILD_TIME = re.compile(
    r"\b(?:generated|rendered|served) in [\d.,]{1,12} ?(?:ms|s|seconds)\b", re.IGNORECASE
)
_ANY_MOMENT = re.compile(rf"(?<![\w.]){_MOMENT}", re.IGNORECASE)
_SECONDS = re.compile(r"\d:\d\d:\d\d")
_ITEMS = re.compile("[,;:] ")
_DIGIT = re.compile(r"\d")
SHORT_ITEM_WORDS = 6


def plain(line: str, seen_at: float) -> str:
    """Return a line without its spacing and its stamps."""
    line = " ".join(line.split())
    if not _DIGIT.search(line):
        return line

    def unless_stamp(match: re.Match[str]) -> str:
        is_stamp = match["sure"] or not match.start() or _is_about(match["moment"], seen_at)
        return match["label"] if is_stamp else match[0]

    line = _BUILD_TIME.sub("", _LABELLED.sub(unless_stamp, line))

    def unless_now(match: re.Match[str]) -> str:
        # A deadline may well fall today, but it does not stand alone or count seconds.
        is_stamp = match[0] == line or _SECONDS.search(match[0])
        return "" if is_stamp and _is_about(match[0], seen_at) else match[0]

    return _ANY_MOMENT.sub(unless_now, line)


def unordered(line: str) -> str:
    """Return a line that is a list with its items sorted. Prose and figures keep their order."""
    items = _ITEMS.split(line.removesuffix("."))
    is_list = all(len(item.split()) <= SHORT_ITEM_WORDS and item[:1].isalpha() for item in items)
    # After one colon there may be a list. Two, or commas with semicolons, pair names with values.
    has_pairs = line.count(": ") > 1 or (", " in line and "; " in line)
    return "\n".join(sorted(items)) if is_list and not has_pairs else line


def _is_about(text: str, seen_at: float) -> bool:
    """Say whether a date could be that of the visit, somewhere in the world."""
    seen = datetime.fromtimestamp(seen_at, UTC)

    def read(day_first: bool) -> date:
        return parser.parse(text, default=seen, dayfirst=day_first, ignoretz=True).date()

    try:
        has_day = bool(re.search(_DAY, text, re.IGNORECASE))
        return has_day and any(
            abs((read(order) - seen.date()).days) <= 1 for order in (False, True)
        )
    except (ValueError, OverflowError):
        return False
