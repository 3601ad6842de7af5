"""Reads JSON Lines of documents, as programs and people really write them."""

import gzip
import json
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from functools import lru_cache
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import IO, Any

from hushfind.app.inputs.dates import read_day
from hushfind.errors import InputError
from hushfind.urls import has_credentials, resolve
from hushfind.wire import checked
from hushfind.wire.documents import (
    MAX_CATEGORY_LENGTH,
    MAX_LABEL_LENGTH,
    MAX_LANGUAGE_LENGTH,
    MAX_TEXT_LENGTH,
    PushedDocument,
)

MAX_LINE_LENGTH = 2 * MAX_TEXT_LENGTH
MAX_UNUSED_NAMES = 50

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
_OTHER_NAMES = {"lang": "language", "date": "published"}
# The fields of structure, each with a key that all its entries have. `ignored` lists numbers.
_STRUCTURE = {
    "anchors": "line",
    "struck": "line",
    "links": "line",
    "tables": "first",
    "lists": "items",
    "clutter": "lines",
    "ignored": None,
}
_DESCRIBING = dict.fromkeys(("title", "description", "author"), MAX_LABEL_LENGTH)
_DESCRIBING |= {"category": MAX_CATEGORY_LENGTH, "language": MAX_LANGUAGE_LENGTH}
_UNREADABLE = re.compile("[\ud800-\udfff]")


def read_records(
    path: Path, reject: Callable[[str], None], warn: Callable[[str], None]
) -> Iterator[PushedDocument]:
    """Yield each good line's document.

    `reject` is told of each bad line, and `warn` of the text that a good one loses.
    """
    number, unused = 0, set[str]()
    try:
        with _open(path) as file:
            for number, line in enumerate(_lines(file), start=1):
                try:
                    if line.strip():
                        notes: list[str] = []
                        yield _document(line, notes, unused)
                        for note in notes:
                            warn(f"{path}, line {number}: {note}")
                except InputError as error:
                    reject(f"{path}, line {number}: {error}")
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
        place = f"{path} after line {number}" if number else path
        cause = getattr(error, "strerror", None) or error
        reject(f"Cannot read {place}: {cause}. Give a whole JSON Lines file: plain, .gz or .xz.")
    if unused:
        names = ", ".join(repr(name[:40]) for name in sorted(unused))
        warn(f"{path}: these fields are not used: {names}. To search one, put it in `text`.")


def _open(path: Path) -> IO[str]:
    opener = _OPENERS.get(path.suffix.lower(), open)
    binary: Any = sys.stdin.buffer if str(path) == "-" else opener(path, "rb")
    # Windows PowerShell writes UTF-16 wherever output is redirected.
    return TextIOWrapper(binary, json.detect_encoding(binary.peek(4)[:4]), "surrogateescape")


def _lines(file: IO[str]) -> Iterator[str]:
    """Yield lines, cutting one that is past the limit without ever holding all of it."""
    while line := file.readline(MAX_LINE_LENGTH):
        yield line
        while len(line) == MAX_LINE_LENGTH and not line.endswith("\n"):
            line = file.readline(MAX_LINE_LENGTH)


def _document(line: str, notes: list[str], unused: set[str]) -> PushedDocument:
    if len(line) >= MAX_LINE_LENGTH:
        raise InputError(f"it is longer than {MAX_LINE_LENGTH:,} characters. Split the document.")
    if "\0" in line or not _is_readable(line):
        raise InputError("it is not UTF-8. Save the file as UTF-8.")
    try:
        record = json.loads(line.lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deep or too long")
        raise InputError(f"it is not JSON ({cause}). Write one object on each line.") from None
    if not isinstance(record, dict):
        raise InputError('it is not an object. Write {"url": …, "title": …, "text": …}.')
    fields = _fields(record)
    unused.update(islice(_unused(record, fields) - unused, MAX_UNUSED_NAMES - len(unused)))
    notes += _make_fit(fields)
    return checked(PushedDocument, fields)


def _fields(record: dict[str, Any]) -> dict[str, Any]:
    named = {key.strip().lower(): value for key, value in record.items() if value is not None}
    named = {new: named[old] for old, new in _OTHER_NAMES.items() if old in named} | named
    fields = {key: _plain(named[key]) for key in PushedDocument.model_fields if key in named}
    for key in fields.keys() & _STRUCTURE:
        if not _is_structure(named[key], _STRUCTURE[key]):
            del fields[key]  # An export's own field of that name: a count, or a list of addresses.
    fields = {key: value for key, value in fields.items() if value != "" or key == "text"}
    if isinstance(text := named.get("text"), str):
        fields["text"] = _readable(text)  # Unstripped: it must read back exactly.
    if isinstance(url := fields.get("url"), str):
        if not (whole := resolve(url)):
            raise InputError(f"url: {url[:80]!r} is not a whole http or https URL.")
        if has_credentials(whole):
            raise InputError("url: results would show its user name and password. Take them out.")
        fields["url"] = whole + "".join(url.partition("#")[1:])
    if isinstance(kind := fields.get("type"), str):
        fields["type"] = re.sub("[^a-z0-9]", "", kind.lower().rpartition("/")[2])[:16] or "text"
    if not isinstance(fields.get("picture", {}), dict):
        del fields["picture"]  # Its address, say.
    for key in fields.keys() & {"article", "video", "structured"}:
        fields[key] = _is_yes(fields[key])
    for key in ("pages", "headings"):
        if not isinstance(fields.get(key, []), list):
            del fields[key]  # A page count, say.
    return fields


def _unused(record: dict[str, Any], fields: dict[str, Any]) -> set[str]:
    """Return the names under which a record has more than a number, and its document nothing."""
    names = {key: key.strip().lower() for key in record.keys() - fields.keys()}
    rest = (key for key, name in names.items() if _OTHER_NAMES.get(name, name) not in fields)
    return {
        key for key in rest if isinstance(record[key], str | list | dict) and _plain(record[key])
    }


def _make_fit(fields: dict[str, Any]) -> Iterator[str]:
    """Cut or drop what only describes a document, rather than lose that. Yield what was done."""
    for key, limit in _DESCRIBING.items():
        if not isinstance(value := fields.get(key, ""), str):
            del fields[key]
            yield f"{key}: it is not text. The record is kept without it."
        elif len(value) > limit:
            fields[key] = f"{value[: limit - 1]}…"
            yield f"{key}: it is cut to {limit:,} characters. Put the rest in the text."
    if "published" in fields:
        try:
            fields["published"] = _day(str(fields.pop("published")))
        except InputError as error:
            yield f"published: {error} The record is kept without a date."


def _is_structure(value: Any, key: str | None) -> bool:
    return isinstance(value, list) and any(
        isinstance(each, dict) and key in each if key else isinstance(each, int) for each in value
    )


def _plain(value: Any) -> Any:
    """Return a number, or a list of names, as the text that it stands for."""
    if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        value = ", ".join(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, str):
        return _readable(value).strip()
    return "" if value == [] else value


def _is_readable(text: str) -> bool:
    try:
        text.encode()  # Ten times as fast as a search for `_UNREADABLE`.
    except UnicodeEncodeError:
        return False
    return True


def _readable(text: str) -> str:
    return text if _is_readable(text) else _UNREADABLE.sub("\ufffd", text)


def _is_yes(value: Any) -> bool:
    """Exports say no in many ways, and may say yes with the video's address."""
    return bool(value) and str(value).lower() not in ("false", "no", "non", "n", "0", "0.0", "off")


@lru_cache(maxsize=20_000)  # Reading a date takes as long as all the rest of a record.
def _day(text: str) -> date:
    if re.fullmatch(r"\d{9,10}|\d{12,13}", text):  # Seconds or milliseconds since 1970.
        return datetime.fromtimestamp(int(text) // (1000 if len(text) > 10 else 1), UTC).date()
    return read_day(text)
