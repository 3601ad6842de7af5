"""What the columns of a list of sites mean, by their headings in English or French."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from hushfind.errors import InputError

_UNITS = {"ms|msecs?|millis(econde?s?)?": 0.001, "s|secs?|seconde?s?": 1.0, "mins?|minutes?": 60.0}
_UNIT = "|".join(_UNITS)
_DELAY = re.compile(rf"([0-9]*\.?[0-9]+(?:e[-+]?\d+)?|\d+,\d\d?) *({_UNIT})?", re.IGNORECASE)
_DELAY_HEADING = rf"(?:crawl|request)?(?:delay|delai|pause)(?:in|en)?({_UNIT})?"
# Headings without spaces, accents and punctuation, the surest first.
_URL_HEADINGS = (
    r"(start|site|web)?urls?",
    r"(web)?(address|adresse|site|page)s?(web)?|(link|lien|domain|host|source)s?",
)
_OPTION_HEADINGS = {
    "label": (
        "label|libelle",
        "(site)?name|nom",
        r"(?!host|domain|file|user)\w+name",
        "title|titre",
        "site",
    ),
    "delay_seconds": (_DELAY_HEADING,),
    "exclude": ("(exclud(e|ed|es)|exclusions?|a?exclure)(patterns?|paths?|urls?)?",),
    "include": ("(includ(e|ed|es)|inclusions?|a?inclure)(patterns?|paths?|urls?)?",),
    "file_hosts": ("filehosts?",),
    "max_depth": ("maxdepth",),
    "max_pages": ("maxpages",),
}
_LISTS = ("exclude", "include", "file_hosts")
_BETWEEN_ITEMS = re.compile(r"[;,|] +| *[;,| ](?=[/*]|https?:)")
_NOTHING = re.compile(r"[-–—]*|n/?a|none|aucune?|s\.?/?o\.?", re.IGNORECASE)
_TICK = re.compile(r"y(es)?|no?|oui|non|true|false|vrai|faux|[01x✓✔]", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """Which column holds the address, and which each option."""

    header: list[str]
    url: int
    options: dict[str, int]

    @classmethod
    def of(cls, header: list[str], body: list[list[str]], addresses: list[int]) -> "Columns":
        """Choose them, given how many addresses each column has."""
        patterns = _headed(header, _OPTION_HEADINGS["exclude"] + _OPTION_HEADINGS["include"])
        addresses = [0 if n in patterns else count for n, count in enumerate(addresses)]
        # A column that is headed "Site" may hold names, and the addresses may have any heading.
        named = [n for n in _headed(header, _URL_HEADINGS) if addresses[n] * 2 >= max(addresses)]
        url = named[0] if named else addresses.index(max(addresses))
        # "Include" may also head a column of yes and no, which are no patterns.
        ticked = [n for n in patterns if any(map(_TICK.fullmatch, _column(body, n)))]
        options = {}
        for option, headings in _OPTION_HEADINGS.items():
            if found := [n for n in _headed(header, headings) if n not in (url, *ticked)]:
                options[option] = found[0]
        return cls(header, url, options)

    def unused(self, body: list[list[str]]) -> list[str]:
        """Return the headings of the columns that hold something and mean nothing."""
        rest = (n for n in range(len(self.header)) if n not in (self.url, *self.options.values()))
        return [self.header[n] or f"column {n + 1}" for n in rest if any(_column(body, n))]

    def read(self, cells: list[str]) -> dict[str, Any]:
        """Return the options that a row gives, as fields of `NewSite`."""
        fields: dict[str, Any] = {}
        for option, n in self.options.items():
            text = cells[n] if n < len(cells) else ""
            if option == "label":
                fields[option] = re.sub(r"[\0-\x1f]", "", text).replace('"', "'").strip() or None
            elif option == "delay_seconds":
                fields[option] = _seconds(text, self.header[n]) if text else None
            elif not _NOTHING.fullmatch(text):
                fields[option] = _BETWEEN_ITEMS.split(text) if option in _LISTS else text
        return fields


def is_header(cells: list[str]) -> bool:
    """Say whether a row has a heading that is known."""
    return any(_headed(cells, each) for each in (_URL_HEADINGS, *_OPTION_HEADINGS.values()))


def _column(body: list[list[str]], n: int) -> list[str]:
    return [cells[n] for cells in body if n < len(cells)]


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading)).lower()


def _headed(header: list[str], patterns: tuple[str, ...]) -> list[int]:
    names = list(map(_bare, header))
    return [n for each in patterns for n, name in enumerate(names) if re.fullmatch(each, name)]


def _seconds(text: str, heading: str) -> float:
    """Read a delay in its own unit, or else in its heading's."""
    headed = re.fullmatch(_DELAY_HEADING, _bare(heading))
    unit = (headed and headed[1]) or "s"
    # No delay is meant to a thousandth of a millisecond, so there a mark groups thousands.
    plain = re.sub(r"(?<=\d)[., '](?=\d{3}$)", "", text) if _factor(unit) < 1 else text
    if not (delay := _DELAY.fullmatch(plain)):
        raise InputError(f"The delay {text[:80]!r} is not a time. Write it like 2 s or 500 ms.")
    return round(float(delay[1].replace(",", ".")) * _factor(delay[2] or unit), 6)


def _factor(unit: str) -> float:
    return next(n for names, n in _UNITS.items() if re.fullmatch(names, unit, re.IGNORECASE))
