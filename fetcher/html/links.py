"""Where a page leads. Every URL returned is absolute, http(s) and without a fragment."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hushfind.urls import resolve

# A refresh that leaves no time to read the page is a redirect.
IMMEDIATE_REFRESH = re.compile(
    r"""\s*+[01](?:\.\d*+)?+[\s;,]++(?:url\s*+=\s*+)?+(?:"([^"]*)|'([^']*)|(.+))""", re.IGNORECASE
)
MAX_LINK_TEXT_LENGTH = 200
FILE_REFERENCE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|[ct]sv|txt|md|tiff?|png|jpe?g)(?:$|[?&;])"
    r"|download|attachment|getfile|blob=|=pdf\b",
    re.IGNORECASE,
)
FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
COMMENT_FEED = re.compile(
    r"\b(?:comments?(?:[ /-](?:feed|rss|atom|default)| on )|(?:feed|rss)\W+comments\b)"
    r"|kommentar-?feed|flux des commentaires|feed de (?:los )?comentarios|feed dei commenti",
    re.IGNORECASE,
)


@dataclass
class Relations:
    """What a page's `link` elements point to."""

    canonical: str | None = None
    pages: list[str] = field(default_factory=list)
    """Its translations, and the next page."""
    feeds: list[str] = field(default_factory=list)


def base_url(tree: LexborHTMLParser, url: str) -> str:
    """Return what the page's relative links start from."""
    references = (node.attrs.get("href") for node in tree.tags("base"))
    return resolve(next(filter(None, references), ""), url) or url


def followed_links(tree: LexborHTMLParser, base: str) -> tuple[list[str], dict[str, str]]:
    """Return the targets of links and frames, each once, but for those marked `nofollow`.

    With them come the texts of those that seem to lead to files.
    """
    references: dict[str, None] = {}
    texts: dict[str, str] = {}
    for node in tree.css("a, area, frame, iframe"):
        attributes = node.attributes
        reference = attributes.get("href") or attributes.get("src")
        if reference and "nofollow" not in (attributes.get("rel") or "").lower():
            # An index has thousands of links that differ only in their fragments.
            before, hash_sign, _ = reference.partition("#")
            if before:
                references[before + hash_sign] = None
            if before.endswith((".html", "/")) or not before:
                continue
            is_file = "download" in attributes or FILE_REFERENCE.search(before.strip())
            if is_file and (url := resolve(reference, base)) and (text := _link_text(node)):
                # Of a title and a bare "PDF" that lead to one file, the title is the longer.
                texts[url] = max(texts.get(url, ""), text, key=len)
    return list(dict.fromkeys(filter(None, (resolve(each, base) for each in references)))), texts


def _link_text(link: LexborNode) -> str:
    image = link.css_first("img[alt]")
    name = link.attrs.get("aria-label") or link.attrs.get("title") or (image and image.attrs["alt"])
    return " ".join(link.text().split() or (name or "").split())[:MAX_LINK_TEXT_LENGTH]


def relations(tree: LexborHTMLParser, base: str) -> Relations:
    found = Relations()
    for node in tree.tags("link"):
        attributes = node.attrs
        kinds = attributes.sget("rel").lower().split()
        if not ("canonical" in kinds or "alternate" in kinds or "next" in kinds):
            continue
        if not ((reference := attributes.get("href")) and (url := resolve(reference, base))):
            continue
        if "canonical" in kinds:
            found.canonical = found.canonical or url
        elif attributes.sget("type").lower().startswith(FEED_TYPES):
            if not COMMENT_FEED.search(f"{attributes.sget('title')} {url}"):
                found.feeds.append(url)
        elif "nofollow" not in kinds and ("next" in kinds or attributes.get("hreflang")):
            found.pages.append(url)
    return found


def refresh_target(refresh: str | None, base: str) -> str | None:
    """Return where the content of a refresh meta tag sends a visitor at once, if anywhere."""
    match = IMMEDIATE_REFRESH.match(refresh or "")
    reference = match and (match[1] or match[2] or match[3])
    return resolve(reference, base) if reference else None
