"""What `site:` names in a watch: a label, a host, a folder or one page, as typed or pasted."""

import re
from functools import lru_cache
from urllib.parse import unquote

from hushfind.query.filters import FILE_LINK
from hushfind.query.text import filter_value
from hushfind.search.filters import url_places
from hushfind.urls import is_folder_url, resolve
from hushfind.wire.changes import WatchedSite

_USUAL_PORT = re.compile("^([^/]*):(?:80|443)(?=/|$)")
_INDEX = re.compile(r"/index\.(?:html?|php)$")
# What mail, adverts and signed downloads add to a link.
_DECORATION = re.compile("(?:utm_[^=]*|[a-z]+clid|mc_[ce]id|_g[al]|x-(?:amz|goog)-[^=]*)=")
_FOLDER = re.compile("^folder://([0-9]+)/?")


class Address:
    """The value of one `site:`."""

    def __init__(self, typed: str) -> None:
        self.typed, self._name = typed, filter_value("site", typed)
        self._path, self._query, self._is_index = _parts(typed)

    def is_page(self, url: str) -> bool:
        """Say whether it names this very document. A folder's file may be named by its path."""
        path, query, _ = _parts(url)
        if is_folder_url(url) and not is_folder_url(self._path):
            return f"/{self._path}".endswith(_FOLDER.sub("/", path))
        return (path, query) == (self._path, self._query)

    def holds(self, url: str, label: str) -> bool:
        """Say whether it names a document, its site, or anything above it."""
        if self._name == filter_value("site", label) or self._name in _places(url):
            return True
        if self.is_page(url):
            return True
        path = _parts(url)[0] if is_folder_url(self._path) else _FOLDER.sub("", _parts(url)[0])
        return not (self._query or self._is_index) and path.startswith(f"{self._path}/")

    def is_within(self, other: "Address") -> bool:
        """Say whether another names all that this one does."""
        url = self.typed if "://" in self.typed else f"https://{self.typed}"
        is_narrower = other._is_index and not self._is_index
        return not is_narrower and other.holds(resolve(url) or "", self.typed)

    def may_be_on(self, site: WatchedSite) -> bool:
        """Say whether a site could ever have a document that it names."""
        if self._name == filter_value("site", site.label) or not all(site.places or [""]):
            return True
        return any(map(self._may_be_at, site.places))

    def _may_be_at(self, place: str) -> bool:
        path = _parts(place)[0]
        if not is_folder_url(path):
            # A linked file may be anywhere on the host.
            return self._path.partition("/")[0] in _places(f"https://{path.partition('/')[0]}/")
        if is_folder_url(self._path):
            return _FOLDER.findall(path) == _FOLDER.findall(self._path)
        return f"{_FOLDER.sub('/', path)}/" in f"/{self._path}/"


@lru_cache(maxsize=1000)
def _places(url: str) -> frozenset[str]:
    return frozenset(filter_value("site", place) for place in url_places(url))


@lru_cache(maxsize=1000)
def _parts(address: str) -> tuple[str, str, bool]:
    """Return its host and path, its query, and whether it names a folder's index page."""
    address = address.strip("<>").replace("\\", "/")
    if link := FILE_LINK.search(address):
        address = unquote(link[1])
    if not address.startswith(("/", ".", "~")):
        address = resolve(address if "://" in address else f"https://{address}") or address
    path, _, query = address.partition("#")[0].partition("?")
    path = _USUAL_PORT.sub(r"\1", filter_value("site", unquote(path))).removeprefix("file://")
    path = path.lstrip(".~")
    fields = (filter_value("site", unquote(each.replace("+", " "))) for each in query.split("&"))
    kept = sorted(each for each in fields if each and not _DECORATION.match(each))
    return _INDEX.sub("", path), "&".join(kept), bool(_INDEX.search(path))
