"""Where a page leads. Every URL to follow is absolute, http(s) and without a fragment."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hushfind.fetcher.convert.html.anchors import anchor
from hushfind.fetcher.convert.html.elements import Elements
from hushfind.urls import resolve
from hushfind.wire.documents import MAX_URL_LENGTH
from hushfind.wire.work import MAX_ANCHORS_PER_LINK

# A refresh that leaves no time to read the page is a redirect.
IMMEDIATE_REFRESH = re.compile(
    r"""\s*+[01](?:\.\d*+)?+[\s;,]++(?:url\s*+=\s*+)?+(?:"([^"]*)|'([^']*)|(.+))""", re.IGNORECASE
)
MAX_LINK_TEXT_LENGTH = 200
FILE_REFERENCE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|eml|msg|xml|[ct]sv|txt|md|tiff?|png|jpe?g"
    r"|zip|7z|rar|tar|t?gz|bz2|xz|zst)(?:$|[?&;])"
    r"|download|attachment|getfile|blob=|=pdf\b",
    re.IGNORECASE,
)
OUTGOING_LINKS = "a[href]:not([href^='#'])"
CONTACT_SCHEMES = ("mailto:", "tel:")
# Cloudflare hides a mail address in this page's fragment, under a new key at every request.
SCRAMBLED_MAIL = "/cdn-cgi/l/email-protection"
FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
COMMENT_FEED = re.compile(
    r"\b(?:comments?(?:[ /-](?:feed|rss|atom|default)| on )|(?:feed|rss)\W+comments\b)"
    r"|kommentar-?feed|flux des commentaires|feed de (?:los )?comentarios|feed dei commenti",
    re.IGNORECASE,
)


@dataclass
class Links:
    """The URLs that a page's links and frames lead to, each once."""

    urls: list[str] = field(default_factory=list)
    nofollow: list[str] = field(default_factory=list)
    anchors: dict[str, list[str]] = field(default_factory=dict)
    """A few anchor texts for each URL. Links with a fragment count only if it has no other."""
    file_texts: dict[str, str] = field(default_factory=dict)
    """The longest text of each link that seems to be a file."""


@dataclass
class Relations:
    """What a page's `link` elements point to."""

    canonical: str | None = None
    pages: list[str] = field(default_factory=list)
    """Its translations, and the next page."""
    feeds: list[str] = field(default_factory=list)


class LinkTargets:
    """Resolves a page's references. An index has thousands that differ only in their fragments."""

    def __init__(self, base: str) -> None:
        self._base = base
        self._pages: dict[str, str | None] = {}

    def page(self, reference: str) -> str | None:
        """Return the URL to fetch for a reference whose fragment is absent or empty."""
        if reference not in self._pages:
            self._pages[reference] = resolve(reference, self._base)
        return self._pages[reference]

    def target(self, reference: str) -> str | None:
        """Return where a link takes a reader, or None if it is within the page or a script."""
        before, hash_sign, fragment = reference.strip().partition("#")
        if not before:
            return None
        if not (url := self.page(before + hash_sign)):
            return before[:MAX_URL_LENGTH] if before.lower().startswith(CONTACT_SCHEMES) else None
        if fragment and not url.endswith(SCRAMBLED_MAIL):
            return f"{url}#{fragment}"[:MAX_URL_LENGTH]
        return url


def base_url(elements: Elements, url: str) -> str:
    """Return what the page's relative links start from."""
    references = (node.attrs.get("href") for node in elements["base"])
    return resolve(next(filter(None, references), ""), url) or url


def followed_links(tree: LexborHTMLParser, targets: LinkTargets) -> Links:
    """Return the targets of links and frames, but for those marked `nofollow`, with their texts."""
    found = Links()
    to_parts: dict[str, list[str]] = {}  # The texts of links that have a fragment.
    for node in tree.css(f"{OUTGOING_LINKS}, area, frame, iframe"):
        attributes = node.attributes
        reference = attributes.get("href") or attributes.get("src") or ""
        before, hash_sign, fragment = reference.partition("#")
        if not (before and (url := targets.page(before + hash_sign))):
            continue
        if "nofollow" in (attributes.get("rel") or "").lower():
            found.nofollow.append(url)
            continue
        found.urls.append(url)
        texts = (to_parts if fragment else found.anchors).setdefault(url, [])
        if len(texts) < MAX_ANCHORS_PER_LINK and (text := anchor(link_text(node))):
            texts += [text] * (text not in texts)
        if before.endswith((".html", "/")):
            continue
        is_file = "download" in attributes or FILE_REFERENCE.search(before.strip())
        if is_file and (text := link_text(node)):
            # Of a title and a bare "PDF" that lead to one file, the title is the longer.
            found.file_texts[url] = max(found.file_texts.get(url, ""), text, key=len)
    found.urls = list(dict.fromkeys(found.urls))
    best = ((url, found.anchors.get(url) or to_parts.get(url)) for url in found.urls)
    found.anchors = {url: texts for url, texts in best if texts}
    return found


def link_text(link: LexborNode) -> str:
    """Return a link's words, or what stands for them, on one line and clipped."""
    words = link.text().split() or _name(link).split()
    return " ".join(words)[:MAX_LINK_TEXT_LENGTH]


def _name(link: LexborNode) -> str:
    """Return what stands for the text of a link that has none."""
    image = link.css_first("img[alt], area[alt]")
    name = link.attrs.get("aria-label") or link.attrs.get("title") or (image and image.attrs["alt"])
    return name or ""


def relations(elements: Elements, base: str) -> Relations:
    found = Relations()
    for node in elements["link"]:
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
