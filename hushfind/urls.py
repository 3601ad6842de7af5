"""URLs as browsers read them (the WHATWG standard), limited to http and https."""

import hashlib

import ada_url

from hushfind.wire.documents import MAX_URL_LENGTH

# A link with one of these leads to a file to read, and not to a web page.
DOCUMENT_ENDINGS = frozenset(
    {"pdf", "doc", "docx", "docm", "xls", "xlsx", "xlsm", "ppt", "pptx", "pps", "ppsx", "odt"}
    | {"ods", "odp", "rtf", "csv", "tsv", "txt", "xml", "epub", "eml", "msg", "mbox", "mht"}
    | {"mhtml", "tif", "tiff", "zip", "7z", "rar", "tar", "gz", "tgz", "bz2", "xz", "zst"}
)


def resolve(reference: str, base: str | None = None) -> str | None:
    """Return the absolute URL without its fragment, or None if it is no usable http(s) URL."""
    try:
        url = ada_url.join_url(base, reference) if base else ada_url.normalize_url(reference)
    except ValueError:
        return None
    url = url.partition("#")[0]
    return url if url.startswith(("http://", "https://")) and len(url) <= MAX_URL_LENGTH else None


def origin(url: str) -> str:
    """Return scheme, host and any port of a resolved URL: `https://example.org`."""
    scheme, _, authority = url.split("/", 3)[:3]
    return f"{scheme}//{authority.rpartition('@')[2]}"


def has_credentials(url: str) -> bool:
    """Say whether a resolved URL holds a user name or password."""
    return not url.startswith(origin(url))


def url_hash(url: str) -> int:
    """Return the first 63 bits of the URL's SHA-1, which fit a signed SQL integer."""
    return int.from_bytes(hashlib.sha1(url.encode(), usedforsecurity=False).digest()[:8]) >> 1


def is_folder_url(url: str) -> bool:
    """Say whether a URL is `folder://SITE/NAME/PATH`, which names a file but not where it is."""
    return url.startswith("folder://")
