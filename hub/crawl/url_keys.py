"""The duplicate key: a URL without what only tracks a visitor or names their session.

A URL is always fetched as it was linked. Its key is what it is known by, and what a result shows.
"""

import re
from functools import lru_cache

from hushfind.urls import url_hash

_NOISE = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|gclid|gbraid|wbraid|dclid|fbclid|msclkid"
    r"|yclid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|wt\.mc_id|jsessionid|phpsessid|cfid"
    r"|cftoken|aspsessionid\w*|oscsid|zenid)(?:=.*)?"
    # A short value under these names may well be a parliament's session, or a story.
    r"|(?:sid|session|sessid|session_?id)=[\w.%-]{16,}",
    re.IGNORECASE,
)
_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\(S\(\w{24}\)\)", re.IGNORECASE
)


@lru_cache(maxsize=20_000)
def duplicate_key(url: str) -> str:
    """Return the URL that stands for all that differ from it only by noise."""
    path, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _NOISE.fullmatch(part))
    return _IN_PATH.sub("", path) + (f"?{kept}" if kept else "")


@lru_cache(maxsize=20_000)
def url_id(url: str) -> int:
    """Return the id of a URL's row."""
    return url_hash(duplicate_key(url))
