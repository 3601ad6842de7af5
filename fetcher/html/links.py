"""Where a page leads. Every URL returned is absolute, http(s) and without a fragment."""

import re

from selectolax.lexbor import LexborHTMLParser

from hushfind.urls import resolve

# A refresh that leaves no time to read the page is a redirect.
IMMEDIATE_REFRESH = re.compile(
    r"""\s*+[01](?:\.\d*+)?+[\s;,]++(?:url\s*+=\s*+)?+(?:"([^"]*)|'([^']*)|(.+))""", re.IGNORECASE
)


def base_url(tree: LexborHTMLParser, url: str) -> str:
    """Return what the page's relative links start from."""
    references = (node.attrs.get("href") for node in tree.tags("base"))
    return resolve(next(filter(None, references), ""), url) or url


def followed_links(tree: LexborHTMLParser, base: str) -> list[str]:
    """Return the targets of links and frames, each once, but for those marked `nofollow`."""
    references: dict[str, None] = {}
    for node in tree.css("a, area, frame, iframe"):
        attributes = node.attributes
        reference = attributes.get("href") or attributes.get("src")
        if reference and "nofollow" not in (attributes.get("rel") or "").lower():
            # An index has thousands of links that differ only in their fragments.
            before, hash_sign, _ = reference.partition("#")
            if before:
                references[before + hash_sign] = None
    return list(dict.fromkeys(filter(None, (resolve(each, base) for each in references))))


def canonical_url(tree: LexborHTMLParser, base: str) -> str | None:
    for node in tree.tags("link"):
        if "canonical" in node.attrs.sget("rel").lower().split() and node.attrs.get("href"):
            return resolve(node.attrs.sget("href"), base)
    return None


def refresh_target(refresh: str | None, base: str) -> str | None:
    """Return where the content of a refresh meta tag sends a visitor at once, if anywhere."""
    match = IMMEDIATE_REFRESH.match(refresh or "")
    reference = match and (match[1] or match[2] or match[3])
    return resolve(reference, base) if reference else None
