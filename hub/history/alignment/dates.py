"""Finds the dates in a line, in any language, and says whether one can lie in the future."""

import re
from contextlib import suppress
from datetime import date

DATE = "\x1f"  # Stands for a date. It counts as white space, so no compared line holds it.

# How the months' names start in the languages of Europe, January first. The longest match counts.
_MONTHS = (
    "jan jän gen ene sty led tammi oca ian янв січ ιαν",
    "feb fév fev lut úno helmi şub фев лют φεβ",
    "mar mär már maa mrt bře maalis мар бер μαρ",
    "apr avr abr ápr kwi dub huhti nis апр кві απρ",
    "may mai mag mei maj máj kvě touko мая май тра μαΐ μαι",
    "jun juin giu jún cze červn kesä haz iun июн чер ιουν",
    "jul juil lug júl lip červenc heinä tem iul июл лип ιουλ",
    "aug aoû aou ago sie srp elo ağu авг сер αυγ",
    "sep set sze wrz zář syys eyl сен вер σεπ",
    "oct okt ott out paź říj loka eki окт жов οκτ",
    "nov lis marras kas noi ноя лис νοε",
    "dec déc dez dic des gru pro joulu ara дек гру δεκ",
)
_MONTH_OF = {start: month for month, starts in enumerate(_MONTHS, 1) for start in starts.split()}
_LONGEST_START = max(map(len, _MONTH_OF))

_NAME = r"[^\W\d][^\s\d.,:;()]{2,15}\.?"
_YEAR = r"(?:19|20)\d\d"
_DAY = (
    rf"{_YEAR}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?{_YEAR}|\d\d?/\d\d?/\d\d"
    rf"|{_YEAR} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]|{_YEAR}\. {_NAME} \d\d?"
    rf"|\d\d?(?:st|nd|rd|th|er|º|\.)?[ -](?:de |of )?{_NAME},?[ -](?:del? )?{_YEAR}"
    rf"|{_NAME} \d\d?(?:st|nd|rd|th)?,? (?:\d\d:\d\d:\d\d (?:[a-z]{{3,4}} )?)?{_YEAR}"
)
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|[a-z]{3,6}(?:di|tag|dag)"
    r"|dimanche|mittwoch)\.?,? "
)
_ZONE = r"(?: ?[ap]\.?m\b\.?)?(?: ?\(?(?:z|utc|gmt|[ecmpab][sd]?t|ces?t|uhr)\b\)?)?"
TIME = rf"\d\d?[:h]\d\d(?::\d\d(?:\.\d{{1,9}})?)?{_ZONE}(?: ?[+-]\d\d:?\d\d)?"
_MOMENT = re.compile(
    rf"(?<![\da-z])(?:{TIME}(?:,? | on ))?(?:{_WEEKDAY})?(?P<day>{_DAY})(?!\d)"
    rf"(?:(?:t|,? (?:[^\W\d]{{1,3}} |a las |- )?){TIME})?",
    re.IGNORECASE,
)
_HAS_DATE = re.compile(rf"{_YEAR}|\d/\d\d")


def has_date(text: str) -> bool:
    """Say whether a text may hold a date or a year. This is quick."""
    return bool(_HAS_DATE.search(text))


def find_dates(text: str) -> list[re.Match[str]]:
    """Return each date, with its weekday and time. The group `day` is the date alone."""
    return list(_MOMENT.finditer(text)) if has_date(text) else []


def sure_dates(text: str) -> list[re.Match[str]]:
    """Return the dates that are in figures, or whose month has a known name."""
    return [each for each in find_dates(text) if 0 < len(readings(each["day"])) <= 2]


def undated(text: str, is_sure: bool = False) -> str:
    """Return a text with `DATE` for each of its dates, or for each of its sure ones."""
    for match in reversed((sure_dates if is_sure else find_dates)(text)):
        text = text[: match.start()] + DATE + text[match.end() :]
    return text


def month_of(word: str) -> int | None:
    """Return the number of the month that a word may name."""
    starts = (word.lower()[:length] for length in range(_LONGEST_START, 2, -1))
    return next((_MONTH_OF[start] for start in starts if start in _MONTH_OF), None)


def readings(day: str) -> list[date]:
    """Return the days that a date may mean: two for `3/4/2027`, twelve for an unknown month."""
    numbers = [int(each) for each in re.findall(r"\d+", re.sub(r"\d\d:\d\d:\d\d", "", day))]
    is_year_first = numbers[0] > 31
    year = numbers.pop(0 if is_year_first else -1)
    if len(numbers) == 2:
        orders = [numbers] if is_year_first else [numbers, numbers[::-1]]
    else:
        named = [month for word in re.findall(_NAME, day) if (month := month_of(word))]
        orders = [[month, numbers[0]] for month in named or range(1, 13)]
    found = []
    for month, number in orders:
        with suppress(ValueError):
            found.append(date(year + 2000 * (year < 100), month, number))
    return found
