"""What a site covers: its start URL, the pages under it, and the documents that they link to."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from hushfind.errors import InputError
from hushfind.urls import DOCUMENT_ENDINGS, has_credentials, is_folder_url, origin, resolve

if TYPE_CHECKING:  # Child processes use this module, and SQLAlchemy is slow to load.
    from hushfind.sql.tables import SiteRow

# Never text, so not worth a request.
_ASSET_ENDING = re.compile(
    "avif|bmp|gif|ico|jpe?g|png|svg|webp"  # Images.
    "|avi|flac|m4a|m4v|mkv|mov|mp3|mp4|mpg|ogg|wav|webm|wmv"  # Sound and video.
    "|bin|deb|dmg|exe|iso|jar|msi|rpm|whl"  # Programs.
    "|css|eot|js|otf|ttf|woff2?"  # Styles, scripts and fonts.
)
SESSION_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*"
    r"|/\((?:X\(1\)|[ASF]\([\w-]{20,}\))+\)(?=/)",  # ASP.NET without cookies.
    re.IGNORECASE,
)
_SCHEME = re.compile(r"^(https?://)?(www\.)?", re.IGNORECASE)
_LOCAL = re.compile(r"(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(/|$)", re.IGNORECASE)


def start_url(source: str) -> str:
    """Read a source as people type it. A bare name is https, unless it is this machine's."""
    text = source.strip()
    if not re.match(r"[a-z][a-z0-9+.-]*:(?!\d+(/|$))", text, re.IGNORECASE):
        text = ("http://" if _LOCAL.match(text) else "https://") + text
    url = None if source.lstrip().startswith(("/", ".", "~")) else resolve(text)
    if url is None or urlsplit(url).hostname in ("http", "https"):
        raise InputError(f"{source!r} is not a web address. Write it like https://example.org/.")
    if has_credentials(url):
        raise InputError(
            "Leave the user name and password out of the URL: results would show them."
        )
    return url


def default_scope(start: str) -> str:
    """Return the start URL's directory."""
    return start.partition("?")[0].rpartition("/")[0] + "/"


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


@dataclass(frozen=True)
class Scope:
    """A site's rules for which URLs are its own."""

    prefix: str
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    file_hosts: tuple[str, ...] = ()

    @classmethod
    def of(cls, site: "SiteRow") -> "Scope":
        """Return the scope of a row of `sites`."""
        return cls(site.scope, tuple(site.include), tuple(site.exclude), tuple(site.file_hosts))

    def admit(self, link: str, anywhere: bool = False) -> str | None:
        """Return the URL to queue for a link, or None if it is outside the scope.

        What a page shows as a part of itself may be `anywhere` that a linked document may.
        """
        url, objection = _judge(self, link, anywhere)
        return None if objection else url

    def left_out(self, link: str) -> str | None:
        """Return the URL of a link that only the site's patterns keep out."""
        if not (self.include or self.exclude) or self.admit(link):
            return None
        unexcluded = replace(self, exclude=())
        return unexcluded.admit(link) or replace(unexcluded, include=()).admit(link)

    def objection(self, link: str, anywhere: bool = False) -> str | None:
        """Say why a link is outside the scope, if it is."""
        return _judge(self, link, anywhere)[1]


def is_document(url: str) -> bool:
    """Say whether a URL ends as a file to read does, such as a PDF."""
    return _ending(url) in DOCUMENT_ENDINGS


def host_name(text: str) -> str:
    """Return the host, and any port, of a name or URL, without www."""
    return _bare(origin(start_url(text)))


def pattern_host(pattern: str) -> str:
    """Return the part of a pattern that would be its host, without www."""
    return _SCHEME.sub("", pattern.lower()).partition("/")[0]


def host_forms(host: str) -> tuple[str, str]:
    """Return the ways in which a pattern may name a host: with its port, and without."""
    return host, re.sub(r":\d+$", "", host)


def as_path(pattern: str, url: str) -> str:
    """Return a pattern without the URL's host, if it begins with that."""
    if is_folder_url(url) or pattern_host(pattern) not in host_forms(_bare(origin(url))):
        return pattern
    return "/" + _SCHEME.sub("", pattern).partition("/")[2]


def matches(pattern: str, url: str) -> bool:
    """Match as robots.txt does, but anywhere in the path unless the pattern starts with `/`.

    A pattern may begin with the URL's host, with or without a scheme and www.
    """
    pattern = as_path(pattern, url)
    text = unquote(url if "://" in pattern else "/" + url.split("/", 3)[3]).lower()
    pattern = unquote(pattern).lower()
    anchored = pattern.startswith("/") or "://" in pattern
    pattern = ("" if anchored else "*") + (pattern[:-1] if pattern.endswith("$") else f"{pattern}*")
    return fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", pattern))


@lru_cache(maxsize=20_000)  # Every page of a site has much the same links.
def _judge(scope: Scope, link: str, anywhere: bool) -> tuple[str, str | None]:
    if not (url := resolve(link)) or has_credentials(url):
        return link, "it is no plain http or https URL"
    is_file = anywhere or is_document(url)
    if same_host(url, scope.prefix):
        # Old pages link to http, or without www. The site is crawled under one origin.
        url = f"{origin(scope.prefix)}/{url.split('/', 3)[3]}"
    elif not (is_file and _bare(origin(url)) in scope.file_hosts):
        return url, "it is on another host"
    if pattern := next((each for each in scope.exclude if matches(each, url)), None):
        return url, f"it matches --exclude {pattern}"
    if is_file:
        return url, None
    if _ASSET_ENDING.fullmatch(_ending(url)):
        return url, "its ending says that it is not text"
    if scope.include:
        is_included = any(matches(each, url) for each in scope.include)
        return url, None if is_included else "it matches no --include"
    is_under = url.startswith(scope.prefix) or SESSION_IN_PATH.sub("", url).startswith(scope.prefix)
    return url, None if is_under else f"it is not under {scope.prefix}"


def _ending(url: str) -> str:
    _, dot, ending = url.partition("?")[0].rpartition("/")[2].partition(";")[0].rpartition(".")
    return ending.lower() if dot else ""


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")
