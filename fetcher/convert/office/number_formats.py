"""A spreadsheet's stored number as its format code shows it: `17.5%`, `00501`, `25 March 2024`.

What depends on the reader's computer is settled one way: separators and month names are English,
and the system's short date is YYYY-MM-DD. Fractions are shown as decimals.
"""

import re
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

# ECMA-376 part 1, 18.8.30, and the currency and East Asian date formats that Excel adds.
BUILT_IN = {
    str(number): code
    for code, numbers in {
        "0": [1],
        "0.00": [2],
        "#,##0": [3, 5, 6, 37, 38, 41, 42],
        "#,##0.00": [4, 7, 8, 39, 40, 43, 44],
        "0%": [9],
        "0.00%": [10],
        "0.00E+00": [11],
        "yyyy-mm-dd": [14, *range(27, 32), 36, 50, 51, 54, 57, 58],
        "d-mmm-yy": [15],
        "d-mmm": [16],
        "mmm-yy": [17],
        "h:mm AM/PM": [18],
        "h:mm:ss AM/PM": [19],
        "h:mm": [20, 32],
        "h:mm:ss": [21, 33],
        "yyyy-mm-dd h:mm": [22],
        "mm:ss": [45, 47],
        "[h]:mm:ss": [46],
    }.items()
    for number in numbers
}
MAX_CODE_LENGTH = 255

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]|general|am/pm|e[+-]0+|y+|m+|d+|h+|s+|.', re.I)
_DATE_PART = re.compile(r"[ymdhs]+|\[[hms]+]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_DAY_FIELDS = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1}


def shown(stored: str, code: str, from_1904: bool = False) -> str:
    """Return what a cell shows. A value that its format cannot show is given as stored."""
    try:
        number = float(stored)
        sections = _sections(code[:MAX_CODE_LENGTH])
        own_sign = number < 0 and len(sections) > 1
        tokens, is_date = sections[own_sign]
        if is_date:
            return _date(number, tokens, from_1904)
        sign = "-" if number < 0 and not own_sign else ""
        return sign + _number(f"{abs(number):.15g}", tokens)
    except (ValueError, ArithmeticError):
        return stored


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[tuple[list[str], bool]]:
    """Return the tokens for positive and for negative numbers, and whether they spell a date."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [(tokens, any(map(_DATE_PART.fullmatch, tokens))) for tokens in sections]


def _literal(token: str) -> str:
    if token.startswith("[$"):  # A currency, then a locale: [$€-407].
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token.removeprefix("\\").strip('"')


def _number(general: str, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places or "/" in tokens:
        return general
    first, last = places[0], places[-1] + 1
    first -= tokens[first - 1 : first] == ["."]
    whole, _, decimals = "".join(map(_literal, tokens[first:last])).partition(".")
    if any(token[:2].upper() in ("E+", "E-") for token in tokens):
        return f"{float(general):.{len(decimals)}E}"
    value = Decimal(general).scaleb(2 * tokens.count("%") - 3 * tokens[last:].count(","))
    value = value.quantize(Decimal(1).scaleb(-sum(map(decimals.count, _DIGITS))), ROUND_HALF_UP)
    digits, _, fraction = format(value, ",f" if "," in whole else "f").partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    before = "".join(map(_literal, tokens[:first]))
    after = "".join(_literal(token) for token in tokens[last:] if token != ",")
    digits = digits if "," in whole else _fill(whole, digits)
    return f"{before}{digits}{'.' if fraction else ''}{fraction}{after}"


def _fill(mask: str, digits: str) -> str:
    """Lay digits into a mask such as `000-0000`, from the right."""
    rest, filled = list(digits), []
    for sign in reversed(mask):
        if sign not in _DIGITS:
            filled.append(sign)
        elif rest or sign == "0":
            filled.append(rest.pop() if rest else "0")
    return "".join(rest + filled[::-1])


def _date(days: float, tokens: list[str], from_1904: bool) -> str:
    seconds = round(days * 86400)
    # Day 60 is 29 February 1900, which spreadsheets count although it never was.
    start = (1904, 1, 1) if from_1904 else (1899, 12, 31 if days < 60 else 30)
    moment = datetime(*start, tzinfo=UTC) + timedelta(seconds=seconds)
    fields = [token.lower() for token in tokens]
    units = "".join(field.strip("[")[0] for field in fields if _DATE_PART.fullmatch(field))
    hour = (moment.hour % 12 or 12) if "am/pm" in fields else moment.hour
    values = {"y": moment.year, "m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    pieces, at = [], 0
    for token, field in zip(tokens, fields, strict=True):
        if not _DATE_PART.fullmatch(field):
            pieces.append(f"{moment:%p}" if field == "am/pm" else _literal(token))
            continue
        if field in _DAY_FIELDS:
            pieces.append(moment.strftime(_DAY_FIELDS[field]))
        elif field[0] == "[":
            pieces.append(str(seconds // _UNIT_SECONDS[field[1]]))
        else:
            minutes = field[0] == "m" and (units[:at][-1:] == "h" or units[at + 1 : at + 2] == "s")
            pieces.append(str(moment.minute if minutes else values[field[0]]).zfill(len(field[:2])))
        at += 1
    return "".join(pieces)
