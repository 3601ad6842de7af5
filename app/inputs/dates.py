"""Dates as people write them. One that could mean two days is refused, never guessed.

They are dates of things that have happened, so a year of two digits is never in the future.
"""

import re
import warnings
from datetime import date, datetime
from typing import Any

from dateutil import parser

from hushfind.errors import InputError

# What fills the gaps of a typed date. Without a zone, so that a typed one shows.
_EARLIEST, _LATEST = datetime.min, datetime.max  # noqa: DTZ901


class _PastYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if century_specified or year >= 100:
            return year
        this_year = datetime.now().astimezone().year
        return this_year - (this_year - year) % 100


_PARSER = parser.parser(_PastYears())


def read_day(text: str) -> date:
    """Return the day that the text names, or the first of its month or year."""
    return _read(text, _EARLIEST, ignoretz=True).date()


def read_moment(text: str) -> datetime:
    """Return the last moment that the text covers: a bare date means the end of that day, and
    a time without seconds the end of that minute.

    Without a zone, it is in this machine's.
    """
    text = re.sub(r"(?:UTC|GMT)(?=[+-])", "", text)  # dateutil reads UTC+2 as two hours behind.
    first, last = _read(text, _EARLIEST), _read(text, _LATEST)
    if first.hour == last.hour:
        second = last.second if first.minute == last.minute else 0  # 2pm is not until 2:59.
        last = first.replace(second=second, microsecond=first.microsecond or _LATEST.microsecond)
    try:
        return last.astimezone()
    except (ValueError, OverflowError, OSError):
        raise _refusal(text, "is out of range") from None


def written(moment: datetime) -> str:
    """Return a moment in this machine's zone, in a form that `read_moment` takes back."""
    return moment.astimezone().isoformat(" ", "seconds")


def _read(text: str, gaps: datetime, **options: Any) -> datetime:
    day_first = not re.match(r"\s*\d{4}", text)
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            # Two defaults show whether the year was left out; two orders, whether it matters.
            readings: set[datetime] = {
                _PARSER.parse(text, default=gaps.replace(year=year), dayfirst=first, **options)
                for year, first in ((2000, False), (2004, day_first))
            }
    except parser.UnknownTimezoneWarning:
        raise InputError(f"{text[:40]!r} names an unknown zone. Write it like -05:00.") from None
    except (ValueError, OverflowError):
        raise _refusal(text, "is not a date") from None
    if len(readings) > 1:
        raise _refusal(text, "could be read in two ways")
    return readings.pop()


def _refusal(text: str, fault: str) -> InputError:
    return InputError(f"{text[:40]!r} {fault}. Write it as YYYY-MM-DD.")
