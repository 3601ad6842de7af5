"""An Office file's metadata. Damaged properties are skipped, since the text may still be sound."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any
from xml.etree.ElementTree import ParseError

import olefile

from hushfind.fetcher.convert.conversion import iso_day
from hushfind.fetcher.convert.office.package import Package, attribute, local_name
from hushfind.fetcher.convert.office.rtf import fragment_lines

EARLIEST_YEAR = 1981
"""Programs write 1601, 1970 or 1980 for a date that they do not know."""
LANGUAGE_SAMPLE_BYTES = 500_000

_SUMMARY: Any = "\x05SummaryInformation"  # The stubs ask for bytes, the library for text.
_CODE_PAGE, _TITLE, _AUTHOR, _CREATED = 1, 2, 4, 12
_CODECS = {1200: "utf-16-le", 10000: "mac-roman", 65001: "utf-8"}
_RUN_LANGUAGE = re.compile(rb'<w:lang w:val="([\w-]+)"[^>]*></w:rPr><w:t[ >]')
_RUN = re.compile(rb"<w:t[ >]")


@dataclass(frozen=True)
class Properties:
    title: str | None = None
    author: str | None = None
    created: date | None = None
    language: str | None = None
    description: str | None = None


def package_properties(package: Package) -> Properties:
    """Read the properties of an Office Open XML or OpenDocument file."""
    with suppress(ParseError):
        part = next(iter(package.related("", "core-properties")), "meta.xml")
        fields = {local_name(each): each.text for each in package.tree(part).iter()}
        return Properties(
            title=fields.get("title"),
            author=fields.get("initial-creator") or fields.get("creator"),
            created=_day(fields.get("created") or fields.get("creation-date") or ""),
            language=fields.get("language") or _proofing_language(package),
            description=fields.get("description"),
        )
    return Properties()


def compound_properties(content: bytes) -> Properties:
    """Read the properties of a doc, xls or ppt file."""
    with suppress(OSError, ValueError, LookupError, TypeError), olefile.OleFileIO(content) as file:
        fields: dict[int, Any] = file.getproperties(_SUMMARY, convert_time=True)
        code_page = fields.get(_CODE_PAGE, 1252) % 2**16  # It is stored as a signed number.
        codec = _CODECS.get(code_page, f"cp{code_page}")
        title, author = (
            text.decode(codec, "replace") if isinstance(text, bytes) else str(text).rstrip("\0")
            for text in (fields.get(_TITLE) or "", fields.get(_AUTHOR) or "")
        )
        return Properties(title, author, _day(str(fields.get(_CREATED))))
    return Properties()


def rtf_properties(content: bytes) -> Properties:
    created = re.search(rb"\\creatim\s*\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)", content)
    day = _day("{}-{:02}-{:02}".format(*map(int, created.groups()))) if created else None
    return Properties(_rtf_field(content, b"title"), _rtf_field(content, b"author"), day)


def _rtf_field(content: bytes, name: bytes) -> str | None:
    """Return a field of the information group, decoded as the body of a file of its own."""
    values = re.findall(rb"\{\\%b\b ?((?:[^{}\\]|\\.){0,4000}+)\}" % name, content)
    # Of two spellings, the second is the one in Unicode.
    return " ".join(fragment_lines(content, values[:2][-1])) if values else None


def _proofing_language(package: Package) -> str | None:
    """Return the language that Word checks most of a document's opening in."""
    if not package.main_part.startswith("word/"):
        return None
    with package.open(package.main_part) as file:
        opening = file.read(LANGUAGE_SAMPLE_BYTES)
    runs: Counter[str] = Counter(tag.decode() for tag in _RUN_LANGUAGE.findall(opening))
    default = package.tree("word/styles.xml").find("{*}docDefaults//{*}lang")
    runs["" if default is None else attribute(default, "val")] += (
        len(_RUN.findall(opening)) - runs.total()
    )
    return runs.most_common(1)[0][0]


def _day(timestamp: str) -> date | None:
    day = iso_day(timestamp.strip())
    return day if day and day.year >= EARLIEST_YEAR else None
