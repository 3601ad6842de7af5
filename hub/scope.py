"""What a site covers: its start URL, the pages under it, and the documents that they link to."""

import re
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from hushfind.errors import InputError
from hushfind.urls import origin, resolve

DOCUMENT_ENDINGS = frozenset(
    ["pdf", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp", "rtf", "csv"]
)
# Never text, so not worth a request.
ASSET_ENDINGS = frozenset(
    [
        "7z",
        "avi",
        "avif",
        "bin",
        "bmp",
        "bz2",
        "css",
        "deb",
        "dmg",
        "eot",
        "epub",
        "exe",
        "flac",
        "gif",
        "gz",
        "ico",
        "iso",
        "jar",
        "jpeg",
        "jpg",
        "js",
        "m4a",
        "m4v",
        "mkv",
        "mov",
        "mp3",
        "mp4",
        "mpg",
        "msi",
        "ogg",
        "otf",
        "png",
        "rar",
        "rpm",
        "svg",
        "tar",
        "tgz",
        "tif",
        "tiff",
        "ttf",
        "wav",
        "webm",
        "webp",
        "whl",
        "wmv",
        "woff",
        "woff2",
        "xz",
        "zip",
        "zst",
    ]
)
_LOCAL = re.compile(r"(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(/|$)", re.IGNORECASE)


def start_url(source: str) -> str:
    """Read a source as people type it. A bare name is https, unless it is this machine's."""
    text = source.strip()
    if not re.match(r"[a-z][a-z0-9+.-]*:(?!\d+(/|$))", text, re.IGNORECASE):
        text = ("http://" if _LOCAL.match(text) else "https://") + text
    url = None if source.lstrip().startswith(("/", ".", "~")) else resolve(text)
    if url is None or urlsplit(url).hostname in ("http", "https"):
        raise InputError(f"{source!r} is not a web address. Write it like https://example.org/.")
    if not url.startswith(origin(url)):
        raise InputError(
            "Leave the user name and password out of the URL: results would show them."
        )
    return url


def default_scope(start: str) -> str:
    """Return the start URL's directory."""
    return start.partition("?")[0].rpartition("/")[0] + "/"


def default_label(scope: str) -> str:
    """Return a scope as people say it: `example.org/rules`."""
    return unquote(_bare(scope)).replace('"', "").rstrip("/")[:200]


def moved_scope(start: str, scope: str, target: str) -> str:
    """Return the scope of a site whose start URL redirects.

    A front page that leads to `/en/home` does not narrow it. `/rules` leading to `/rules/` does.
    """
    same_path = origin(target) + scope.removeprefix(origin(scope))
    if target.startswith(same_path) and urlsplit(target).path != urlsplit(start).path + "/":
        return same_path
    return default_scope(target)


def same_host(one: str, other: str) -> bool:
    """Say whether two URLs' origins differ by no more than https and www."""
    return _bare(origin(one)) == _bare(origin(other))


@lru_cache(maxsize=20_000)  # Every page of a site has much the same links.
def admit(reference: str, scope: str) -> str | None:
    """Return the URL to queue for a link, or None if it is outside the scope."""
    if not (link := resolve(reference)):
        return None
    home = origin(scope)
    if not link.startswith(home + "/"):
        if not same_host(link, scope):
            return None
        # Old pages link to http, or without www. The site is crawled under one origin.
        link = f"{home}/{link.split('/', 3)[3]}"
    ending = link.partition("?")[0].rpartition("/")[2].rpartition(".")
    kind = ending[2].lower() if ending[1] else ""
    inside = link.startswith(scope) and kind not in ASSET_ENDINGS
    return link if inside or kind in DOCUMENT_ENDINGS else None


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")
