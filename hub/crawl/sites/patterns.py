"""Reads include and exclude patterns and file hosts as people type them. `scope` matches them."""

import re
from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import Connection

from hushfind.errors import InputError
from hushfind.hub.crawl import ownership, scope
from hushfind.sql.tables import SiteRow
from hushfind.urls import origin

# A comma may be part of a name, so it separates only where a pattern plainly ends or begins.
_BETWEEN = re.compile(
    r"\s*\n\s*|(?<=[/$\"'])[,;]\s*|[,;]\s*(?=[/*\"']|https?://|$)|(?<=[/$])\s+(?=[/*]|https?://)"
)


def read_patterns(field: str, typed: Iterable[str], site: SiteRow) -> list[str]:
    """Return a site's patterns, each alone and once. Those that it has already stay as they are."""
    read: list[str] = []
    for text in typed:
        if text in site._mapping[field]:
            read.append(text)
            continue
        pieces = [piece for each in _BETWEEN.split(text) if (piece := each.strip(" \t\"'“”"))]
        if not pieces:
            raise InputError(f"{field}: A pattern is empty. Write one like /news/.")
        read += (_pattern(field, piece, site) for piece in pieces)
    return list(dict.fromkeys(read))


def read_hosts(typed: Iterable[str]) -> list[str]:
    """Return host names, each alone and once."""
    names = [name for text in typed for name in re.findall(r"[^\s,;]+", text)]
    if wild := next((name for name in names if "*" in name), None):
        raise InputError(f"file_hosts: {wild!r} is no host. Name each one in full, without *.")
    try:
        return list(dict.fromkeys(map(scope.host_name, names)))
    except InputError as error:
        raise InputError(f"file_hosts: {error}") from None


def check_exclusion(connection: Connection, pattern: str, site: SiteRow) -> None:
    """Refuse a crawled site's exclude pattern if it names pages that would stay in search."""
    if scope.matches(pattern, site.start):
        raise InputError(
            f"exclude: {pattern!r} matches the start URL, which is always fetched. "
            "Narrow the pattern, or remove the site."
        )
    host = origin(site.scope)
    named = host + scope.as_path(pattern, site.scope)
    other = ownership.owner(ownership.sites_on(connection, host), site, named)
    if other.id != site.id and not scope.matches(pattern, other.scope):
        raise InputError(
            f"exclude: The pages of {pattern!r} belong to the site {other.label}. "
            "Exclude them there."
        )


def _pattern(field: str, text: str, site: SiteRow) -> str:
    if ", " in text:
        raise InputError(
            f"{field}: {text!r} may be one pattern or several. Give each by itself, "
            "or write a comma that is part of a name as %2C."
        )
    if site.kind == "folder":
        return _in_folder(field, text, Path(site.source))
    host = scope.pattern_host(text)
    is_own = any(
        host in scope.host_forms(each) for each in (scope.host_name(site.scope), *site.file_hosts)
    )
    if text.lower().startswith(("http://", "https://")) and "*" not in host and not is_own:
        raise InputError(
            f"{field}: {text!r} is on a host that this site does not fetch from. "
            "Write only the path, like /news/."
        )
    return text.removeprefix(".") if text.startswith("./") else text


def _in_folder(field: str, text: str, folder: Path) -> str:
    path = text.replace("\\", "/")
    if path.startswith(("~/", "../")) or "://" in path:
        raise InputError(f"{field}: Write {text!r} as a path within the folder, like /drafts/.")
    if path.startswith(f"{folder.as_posix()}/"):
        return path.removeprefix(folder.as_posix())
    first, slash, rest = path.removeprefix("/").partition("/")
    # Results show a file's path with the folder's own name in front.
    is_folder_itself = first == "." or (first == folder.name and not (folder / first).exists())
    return f"/{rest}" if is_folder_itself and slash and rest else path
