"""Reads a list of sites from a text or CSV file, as people and spreadsheets save it.

Each line below the header gives its sites or a complaint. No name is looked up here.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, starmap, takewhile
from pathlib import Path

from hushfind.app.inputs.site_columns import Columns, is_header
from hushfind.errors import InputError
from hushfind.urls import resolve
from hushfind.wire import checked
from hushfind.wire.sites import NewSite

MAX_BYTES = 1_000_000
SEPARATORS = "\t;|,"
# Documents that are text, and so could pass for a list if they hold enough links.
DOCUMENT_SUFFIXES = frozenset([".pdf", ".rtf", ".htm", ".html", ".xhtml", ".xml", ".json"])

_ADDRESS = re.compile(
    r"https?://\S+|(localhost|\d+(\.\d+){3}|\[[\da-f:]+\]|([\w-]+\.)+(xn--[\w-]+|[^\W\d_]{2,}))"
    r"(:\d+)?([/?#]\S*)?",
    re.IGNORECASE,
)
# In running text a comma within a path is part of it.
_WORD = re.compile(
    r"""[^\s"<>|,;()/]*/(?:[^\s"<>|,;]|(?<!/)[,;](?!\s|$|https?:))*|[^\s"<>|,;()]+"""
)
_ENDING = r"\.(?:[sx]?html?|aspx?|php|jsp|cfm|pdf|(?:doc|xls|ppt)[xm]?|od[tsp]|rtf|txt|csv|xml)\b"
# A word with a slash, and those after it as far as a separator, a comment or another address.
_PATH_AND_WORDS = re.compile(
    r"""(?<![^\s"<(,;|])(?:https?://)?[^\s"<>|;,(/]++/[^\s"<>|;]*+"""
    r"(?:[^\S\t]++(?!#|\W?(?:https?://|localhost\b|\d+(?:\.\d+){3}"
    rf"""|[\w.-]+(?!{_ENDING})\.[^\W\d_]{{2,}}+(?![\w.-]*\w)))[^\s"<>|;]++)*+""",
    re.IGNORECASE,
)
_END_OF_PATH = re.compile(rf"(/|{_ENDING}([?#]\S*)?)[),.:]*$", re.IGNORECASE)
_DOUBTFUL_SPACE = "\0"  # Stands for a space that may or may not be in an address. No list has it.
_COMMENT = re.compile(r"\s*\"?(#(?![,;|\t\"])|//)")

Row = tuple[int, list[str]]


@dataclass
class SiteList:
    """What a file gave, by line number."""

    sites: list[tuple[int, NewSite]] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """The headings of the columns that were not used."""


def read_site_list(file: Path) -> SiteList:
    """Return a file's sites, each once, and its bad lines. Refuse a file that is no list."""
    rows, columns, unused = _table(_lines(file))
    found, seen = SiteList(unused=unused), set[str]()
    for line, cells in rows:
        try:
            sites = [_site(cells, columns)] if columns else _loose_sites(cells)
        except InputError as error:
            found.faults.append((line, str(error)))
            continue
        for site in sites:
            url = site.source if "://" in site.source else f"https://{site.source}"
            # A second line for a site may add to its patterns.
            key = str((resolve(url) or url, site.include, site.exclude, site.file_hosts))
            if key not in seen:
                seen.add(key)
                found.sites.append((line, site))
    addressed = sum(any(map(_is_address, cells)) for _, cells in rows)
    if not columns and addressed * 3 < max(len(rows), 1):  # Prose names a site now and then.
        raise _no_list(file)
    if not rows:
        raise InputError(f"{file} has a header and no sites. Put one on each line below it.")
    return found


def _no_list(file: Path, because: str = "") -> InputError:
    return InputError(
        f"{file} is not a list of sites{because}. Name the folder that holds it to search it, "
        "or save a list as text or CSV with one address a line."
    )


def _lines(file: Path) -> list[str]:
    try:
        with file.open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from None
    if file.suffix.lower() in DOCUMENT_SUFFIXES:
        raise _no_list(file)
    if len(data) > MAX_BYTES:
        raise _no_list(file, f": it is over {MAX_BYTES:,} bytes")
    from hushfind.fetcher.convert.decoding import decode  # The client-only package lacks it.

    if "\0" in (text := decode(data)):
        raise _no_list(file)
    return ["" if _COMMENT.match(line) else line for line in re.split(r"\r\n?|\n", text)]


def _table(lines: list[str]) -> tuple[list[Row], Columns | None, list[str]]:
    """Return the rows below any title and header, any columns, and the headings not used."""
    tables = [list(_rows(lines, separator)) for separator in SEPARATORS]
    rows = max(tables, key=_split_rows)
    top = _top(rows)
    is_split = _split_rows(rows) * 2 > len(rows) - len(top)
    if not is_split:
        rows = [(n, words) for n, line in enumerate(lines, 1) if (words := _words(line))]
        top = _top(rows)
    headers = [n for n, (_, cells) in enumerate(top) if is_header(cells)]
    if headers and (is_split or len(top[headers[-1]][1]) > 1):
        header, body = top[headers[-1]][1], rows[headers[-1] + 1 :]
        if is_split or all(len(cells) <= len(header) for _, cells in body):
            return (body, *_columns(header, body)) if body or is_split else (body, None, [])
    if headers:
        return rows[headers[-1] + 1 :], None, top[headers[-1]][1] * (len(top[headers[-1]][1]) > 1)
    # A title is passed over, but not a first address that is mistyped, nor a page of prose.
    titles = [row for row in top[:3] if not re.search(r"//|\w\.\w", " ".join(row[1]))]
    body, unknown = [row for row in rows if row not in titles], titles[-1][1] if titles else []
    if not (is_split and sum(map(bool, unknown)) > 1):
        return body, None, []
    return body, None, _columns(unknown, body)[1]


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """Yield the rows that are not empty. A quote that is never closed spoils no other line."""
    at = 0
    while at < len(lines):
        rest = (f"{lines[n]}\n" for n in range(at, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            cells, length = lines[at].replace('"', "").split(separator), 1
        if any(cells := [" ".join(cell.replace("\u200b", "").split()) for cell in cells]):
            yield at + 1, [_PATH_AND_WORDS.sub(_kept_whole, cell) for cell in cells]
        at += length


def _words(line: str) -> list[str]:
    line = re.split(r"\s#", line.replace("\u200b", ""))[0]
    words = _WORD.findall(_PATH_AND_WORDS.sub(_kept_whole, line))
    return [word.removesuffix(")") if _closes_bracket(word) else word for word in words]


def _closes_bracket(word: str) -> bool:
    return word.count(")") > word.count("(")


def _kept_whole(match: re.Match[str]) -> str:
    """Keep an address from being cut at a space in its path, which would widen the crawl."""
    first, *rest = words = match[0].split()
    if not rest or not _is_address(first) or _closes_bracket(first) or _END_OF_PATH.search(first):
        return match[0]
    line, (start, end) = match.string, match.span()
    if line[start - 1 : start] + line[end : end + 1] in ('""', "<>"):
        return re.sub(r"\s", "%20", match[0])
    for spaces, word in enumerate(rest, 1):
        if _END_OF_PATH.search(word):
            length = sum(map(len, re.split(r"(\s+)", match[0])[: 2 * spaces + 1]))
            return re.sub(r"\s", "%20", match[0][:length]) + match[0][length:]
    return match[0] if first.endswith(",") else _DOUBTFUL_SPACE.join(words)


def _split_rows(rows: list[Row]) -> int:
    """Count the rows that the separator has split into plausible cells."""
    return sum(
        len(cells) > 1
        and (any(map(_is_address, cells)) or is_header(cells))
        and not any(starmap(_is_cut_path, pairwise(cells)))
        for _, cells in rows
    )


def _is_cut_path(cell: str, following: str) -> bool:
    following = following.partition(" http")[0]
    is_tail = re.fullmatch(r"\S*(/|=|\.html?)\S*", following) and not re.match(
        r"http|[\d/]+$", following
    )
    return bool(is_tail) and "/" in cell and _is_address(cell)


def _top(rows: list[Row]) -> list[Row]:
    return list(takewhile(lambda row: not any(map(_is_address, row[1])), rows))


def _is_address(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(cell))


def _columns(header: list[str], body: list[Row]) -> tuple[Columns, list[str]]:
    table = [cells for _, cells in body]
    addresses = [sum(_is_address(c[n]) for c in table if n < len(c)) for n in range(len(header))]
    columns = Columns.of(header, table, addresses)
    return columns, columns.unused(table)


def _site(cells: list[str], columns: Columns) -> NewSite:
    if any(cells[len(columns.header) :]):
        raise InputError("It has more cells than the header. Quote a cell that holds a separator.")
    if not _is_address(source := cells[columns.url] if columns.url < len(cells) else ""):
        raise _no_address(source or " ".join(cells))
    options = columns.read([cell.replace(_DOUBTFUL_SPACE, " ") for cell in cells])
    return checked(NewSite, options | {"source": _certain(source)})


def _loose_sites(cells: list[str]) -> list[NewSite]:
    addresses = list(filter(_is_address, cells))
    if not addresses:
        raise _no_address(" ".join(cells))
    # Beside a full URL, a bare `Example.org` is the site's name.
    if any("://" in each for each in addresses):
        addresses = [each for each in addresses if "/" in each]
    return [checked(NewSite, {"source": _certain(each)}) for each in addresses]


def _certain(address: str) -> str:
    if _DOUBTFUL_SPACE in address:
        typed = address.replace(_DOUBTFUL_SPACE, " ")
        raise InputError(
            f"It is not clear where the address ends in {typed[:80]!r}. "
            "Write a space in an address as %20, and put # before a note."
        )
    return address


def _no_address(text: str) -> InputError:
    text = text.replace(_DOUBTFUL_SPACE, " ")
    return InputError(
        f"{text.strip()[:80]!r} is not a web address. Write it like https://example.org/."
    )
