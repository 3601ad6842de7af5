"""The values by which a filter selects a document."""

import ipaddress
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from hushfind.analysis.terms import term_hash
from hushfind.query.parser import filter_value
from hushfind.wire.search import Facet

MAX_FOLDER_DEPTH = 8


@lru_cache(maxsize=50_000)
def value_hashes(facet: Facet, value: str) -> frozenset[int]:
    """Return the hashes that pick a value. A category `a/b` is also picked by `a`."""
    name = filter_value(facet, value)
    parts = name.split("/") if facet == "category" else [name]
    return frozenset(term_hash("/".join(parts[: end + 1])) for end in range(len(parts)) if name)


def url_places(url: str) -> set[str]:
    """Return what `site:` may name to find a URL: its host, domains above it, its folders."""
    parts = urlsplit(url)
    host, authority = parts.hostname or "", parts.netloc.rpartition("@")[2]
    places = {host, authority}
    try:
        ipaddress.ip_address(host)
    except ValueError:
        places.update(host.split(".", depth)[-1] for depth in range(1, host.count(".") + 1))
    folders = parts.path.split("/")[:-1][: MAX_FOLDER_DEPTH + 1]
    paths = ["/".join(folders[:depth]) for depth in range(2, len(folders) + 1)]
    return places | {authority + form for path in paths for form in (path, unquote(path))}
