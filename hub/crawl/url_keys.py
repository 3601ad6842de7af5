"""The duplicate key: a URL without what only tracks a visitor, names their session or signs it.

A URL is always fetched as it was linked. Its key is what it is known by, and what a result shows.
"""

import re
from functools import lru_cache

from hushfind.hub.crawl.scope import SESSION_IN_PATH, is_document
from hushfind.urls import url_hash
from hushfind.wire.documents import Document

_NOISE = re.compile(
    r"(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|gclid|gbraid|wbraid|dclid|fbclid|msclkid"
    r"|yclid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|wt\.mc_id|jsessionid|phpsessid|cfid"
    r"|cftoken|aspsessionid\w*|oscsid|zenid|aspxautodetectcookiesupport)(?:=.*)?"
    # A short value under these names may well be a parliament's session, or a story.
    r"|(?:sid|session|sessid|session_?id)=[\w.%-]{16,}",
    re.IGNORECASE,
)
# Each scheme of signed URLs: the parameters that it always has, and all that it may have.
_EXPIRY = "expires?|expiry|expiration|exp|e|valid_?(?:to|until)"
_SIGNATURES = [
    (["x-amz-signature"], r"x-amz-[\w-]+"),
    (["x-goog-signature"], r"x-goog-[\w-]+"),
    # CloudFront, and the older forms of Amazon and Google.
    (
        ["signature", "key-pair-id|keyname|awsaccesskeyid|googleaccessid|ossaccesskeyid"],
        "signature|expires|policy|key-pair-id|keyname|urlprefix|hash-algorithm|x-amz-security-token"
        "|awsaccesskeyid|googleaccessid|ossaccesskeyid",
    ),
    # Azure's shared access signatures.
    (["sig", "sv"], "sig|s[vptersi]|srt|spr|sip|sdd|ses|sk(?:oid|tid|[tesv])|s[au]oid|scid"),
    (["hdnts|hdnea|__token__|__gda__"], "hdnts|hdnea|__token__|__gda__"),  # Akamai.
]
_TIMED_SIGNATURE = (["signature|sig|hmac", _EXPIRY], f"signature|sig|hmac|{_EXPIRY}")
# These may be all that says which file is meant, unless the path names one.
_FILE_SIGNATURE = (["token|md5|hash|st", _EXPIRY], f"token|md5|hash|st|{_EXPIRY}")
_UNIX_TIME = re.compile(r"=\d{10}(?:\d{3})?(?:&|$)")


@lru_cache(maxsize=20_000)
def duplicate_key(url: str) -> str:
    """Return the URL that stands for all that differ from it only by noise."""
    path, _, query = url.partition("?")
    signing = _signing(path, query)
    parts = (part for part in query.split("&") if part and _name(part) not in signing)
    kept = "&".join(part for part in parts if not _NOISE.fullmatch(part))
    return SESSION_IN_PATH.sub("", path) + (f"?{kept}" if kept else "")


@lru_cache(maxsize=20_000)
def url_id(url: str) -> int:
    """Return the id of a URL's row."""
    return url_hash(duplicate_key(url))


def strip_links(document: Document) -> None:
    """Put keys in place of a document's links: a new session does not make one lead elsewhere."""
    for link in document.links:
        address, mark, fragment = link.target.partition("#")
        link.target = duplicate_key(address) + mark + fragment


def is_signed(url: str) -> bool:
    """Say whether a URL has a signature, so that it works only for a while."""
    path, _, query = url.partition("?")
    return bool(_signing(path, query))


def _signing(path: str, query: str) -> set[str]:
    """Return the names of the parameters that make up a URL's signature."""
    if not query:
        return set()
    names, schemes = set(map(_name, query.split("&"))), _SIGNATURES
    if _UNIX_TIME.search(query):
        schemes = [*schemes, _TIMED_SIGNATURE, *[_FILE_SIGNATURE] * is_document(path)]
    for needed, possible in schemes:
        if all(any(re.fullmatch(each, name) for name in names) for each in needed):
            return {name for name in names if re.fullmatch(possible, name)}
    return set()


def _name(parameter: str) -> str:
    return parameter.partition("=")[0].lower()
