"""Tells a page's own content from the navigation and notices around it.

Losing content is worse than keeping clutter. So a part goes only if the markup says what it is,
or if it is all links and stands beside an article. Names and guesses never remove a part that
holds the page's main heading or most of its prose.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.elements import Elements, ancestors, elements_before
from hushfind.fetcher.convert.html.headings import LEVELS

UNREADABLE = frozenset(
    {"script", "style", "noscript", "template", "svg", "iframe", "noframes", "noembed", "title"}
    | {"select", "datalist", "textarea", "audio", "video", "annotation", "rt", "rp"}
)
CONTAINERS = frozenset(
    {"div", "section", "nav", "aside", "header", "footer", "dialog", "form", "ul", "ol", "table"}
    | {"td"}
)
# Ruling out the commonest tags first halves the time.
ANY_CONTAINER = f":not(span, a, p, li, code):is({', '.join(CONTAINERS)})"
LAYOUT_BOXES = frozenset({"div", "td", "table"})
CLUTTER_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar"})
CLUTTER_NAME = re.compile(
    r"(?<![a-z])(?:(?:main|top|sub|site|side)-?(?:navigation|menu)"
    r"|(?:main|top|sub|site|side)?(?:nav|navi|navbar)"
    r"|(?:site|page)?footer|sidebar|breadcrumbs?|masthead|noindex|pager|pagination"
    r"|cookie.?(?:banner|bar|consent|notice)|comment.form)(?![a-z])"
)
# These name a subject as often as a part of a page: `share-buttons`, but `share-transfer`.
EVERYDAY_WORDS = frozenset(
    {"navigation", "menu", "skip", "credits", "copyright", "feedback", "newsletter", "subscribe"}
    | {"share", "sharing", "social", "related", "respond", "advert", "advertisement"}
)
LAYOUT_WORDS = frozenset(
    {"area", "bar", "block", "box", "container", "content", "inner", "outer", "panel", "section"}
    | {"widget", "wrap", "wrapper", "top", "bottom", "left", "right", "main", "page", "site"}
    | {"button", "buttons", "form", "icons", "item", "items", "link", "links", "list", "media"}
    | {"article", "articles", "post", "posts", "signup", "this", "tools", "header", "mobile"}
)
# Comments and contact details are content; an empty form for them is not.
DOUBTFUL_NAME = re.compile(r"(?<![a-z])(?:comments?|contact|connect|signup|login|search)(?![a-z])")
# `has-sidebar` or `tag-social` describes content; it does not name a sidebar.
DESCRIPTIVE_NAME = re.compile(r"(?<!\S)(?:has|with|no|tag|category)[-_]\S*")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
LINKED_HEADINGS = ":is(h1, h2, h3, h4) a[href], a[href] :is(h1, h2, h3, h4)"
MAYBE_HIDDEN = "[hidden], [style]"
HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
STATUS_NAME = re.compile(
    r"error|success|alert|status|message|loading|loader|spinner|toast|valid|thank|cookie|consent",
    re.I,
)
OPENERS = "h1, h2, h3, h4, h5, h6, dt, a, button, label, summary, [onclick], [aria-expanded]"

MIN_SENTENCE_BYTES = 20
MIN_ARTICLE_BYTES = 500
MAX_NOTICE_BYTES = 200
ARTICLE_SHARE = 0.6
MAX_CAPTION_SHARE = 0.25  # Of the links that it stands over.
MAX_LAYOUT_DEPTH = 20
MIN_TEASERS = 3


@dataclass(frozen=True)
class TextSize:
    """An element's text without whitespace, in UTF-8 bytes: about fair across writing systems."""

    prose: int
    linked: int

    @classmethod
    def of(cls, node: LexborNode) -> "TextSize":
        linked = _text_bytes("".join([link.text() for link in node.css("a[href]")]))
        return cls(max(_text_bytes(node.text()) - linked, 0), linked)

    @property
    def is_mostly_links(self) -> bool:
        return self.linked > self.prose


def main_content(body: LexborNode, elements: Elements) -> tuple[LexborNode, list[LexborNode]]:
    """Return the element that holds the content, and the clutter that was taken out of it."""
    remove(node for tag in UNREADABLE for node in elements[tag])
    main = _marked_main(body.css("main, [role=main]"))
    root = main or body
    parts = [node for node in root.css(ANY_CONTAINER) if node.mem_id != root.mem_id]
    removed = remove(_declared_clutter(root, parts, within_main=main is not None))
    removed += remove(node for node in root.css(MAYBE_HIDDEN) if _is_hidden_notice(node))
    removed += remove(_named_clutter(root, parts, within_main=main is not None))
    if main is None:
        removed += remove(_link_columns(root))
    return root, removed


def is_listing(content: LexborNode) -> bool:
    """Say whether the content mostly points to other pages, by bare links or by teasers."""
    whole = TextSize.of(content)
    innermost = content.css("article:not(:has(article))")
    teasers = [node for node in innermost if node.css_first(LINKED_HEADINGS)]
    # The longest may be the story, whose heading links to itself.
    sizes = sorted(TextSize.of(node).prose for node in teasers)
    is_teasers = len(sizes) >= MIN_TEASERS and sum(sizes[:-1]) * 2 > whole.prose
    return whole.is_mostly_links or is_teasers


def _marked_main(mains: Iterable[LexborNode]) -> LexborNode | None:
    """Return the one element that the page marks as main, unless scripts have yet to fill it."""
    filled = [node for node in mains if node.text().strip()]
    if len(filled) > 1 and not all(_is_within(node, filled[0]) for node in filled[1:]):
        return None
    return filled[0] if filled else None


def _declared_clutter(
    root: LexborNode, parts: list[LexborNode], within_main: bool
) -> list[LexborNode]:
    """Return the parts that tags and roles mark as clutter, but for any that wrap the page."""
    found = [node for node in parts if _is_declared_clutter(node, within_main)]
    if not found:
        return []
    whole = TextSize.of(root)
    most_prose = max(whole.prose / 2, MAX_NOTICE_BYTES)
    return [
        node for node in found if (size := TextSize.of(node)).prose <= most_prose and size != whole
    ]


def _named_clutter(
    root: LexborNode, parts: list[LexborNode], within_main: bool
) -> list[LexborNode]:
    """Return the minor parts whose class or id suggests clutter."""
    found = [node for node in parts if _has_clutter_name(node, within_main)]
    if not found:
        return []
    whole, heading = TextSize.of(root), root.css_first("h1")

    def is_minor(node: LexborNode) -> bool:
        size = TextSize.of(node)
        # With no article on the page, its longest list of links is what it is about.
        is_list = whole.prose < MIN_ARTICLE_BYTES and size.linked * 2 > whole.linked
        is_main_part = size.prose * 2 > whole.prose or (is_list and size.linked > whole.prose)
        return not is_main_part and not (heading and _is_within(heading, node))

    return list(filter(is_minor, found))


def _is_declared_clutter(node: LexborNode, within_main: bool) -> bool:
    if node.tag == "nav" or node.attrs.get("role") in CLUTTER_ROLES:
        return True
    if node.tag == "dialog":
        is_asking = node.css_first("input, select") is not None and _is_small_form(node)
        return is_asking or _is_status(node) or "cookie" in node.text().lower()
    if node.tag in ("header", "footer"):
        # In an article these hold its title or its notes, and a page's header may hold its title.
        return not (within_main or node.css_first("h1") or _is_in_article(node))
    return node.tag == "aside" and not within_main and TextSize.of(node).is_mostly_links


def _is_hidden_notice(node: LexborNode) -> bool:
    """A tab, an accordion or a "read more" is hidden too, but a click away, and has to stay."""
    attributes = node.attributes
    hidden = "hidden" in attributes or HIDING_STYLE.search(attributes.get("style") or "")
    is_panel = attributes.get("hidden") == "until-found" or attributes.keys() & {"id", "role"}
    is_page = node.tag in ("body", "main")
    if not hidden or is_panel or is_page or (size := _text_bytes(node.text())) >= MAX_NOTICE_BYTES:
        return False
    before = next(elements_before(node), None)
    if before and before.tag in LEVELS:
        return False
    opener = before and before.css_first(OPENERS)
    is_opened = before and opener and _text_bytes(opener.text()) * 2 >= _text_bytes(before.text())
    after = node.next  # The rest of a sentence comes before its "Read more".
    is_rest = node.tag == "span" and after and after.tag in ("a", "button")
    return _is_status(node) or not (is_opened or is_rest or size >= MIN_SENTENCE_BYTES)


def _is_status(node: LexborNode) -> bool:
    return bool(STATUS_NAME.search(f"{node.attrs.sget('class')} {node.id or ''}"))


class _Name(Enum):
    """What an element's classes and id suggest that it is."""

    CLUTTER = auto()
    LIKELY_CLUTTER = auto()
    CLUTTER_OR_SUBJECT = auto()
    FORM_OR_SUBJECT = auto()


@lru_cache(maxsize=1000)
def _judge_names(names: str) -> _Name | None:
    names = CAMEL_HUMP.sub("-", DESCRIPTIVE_NAME.sub("", names)).lower()
    if CLUTTER_NAME.search(names):
        return _Name.CLUTTER
    words = (set(re.findall("[a-z]+", name)) for name in names.split())
    if others := [each - EVERYDAY_WORDS for each in words if each & EVERYDAY_WORDS]:
        is_plain = any(each <= LAYOUT_WORDS for each in others)
        return _Name.LIKELY_CLUTTER if is_plain else _Name.CLUTTER_OR_SUBJECT
    return _Name.FORM_OR_SUBJECT if DOUBTFUL_NAME.search(names) else None


def _has_clutter_name(node: LexborNode, within_main: bool) -> bool:
    classes = node.attrs.sget("class")
    # A section's id is made from its heading, which may well be "Navigation" or "Credits".
    is_section = node.tag == "section" or "section" in classes.split()
    match _judge_names(classes if is_section else f"{classes} {node.id or ''}"):
        case None:
            return False
        case _Name.CLUTTER:
            return not within_main or _is_minor_part(node)
        case _Name.LIKELY_CLUTTER:
            return not within_main or TextSize.of(node).is_mostly_links or _is_small_form(node)
        case _Name.CLUTTER_OR_SUBJECT:
            size = TextSize.of(node)
            return size.prose <= size.linked * MAX_CAPTION_SHARE
        case _Name.FORM_OR_SUBJECT:
            return _is_small_form(node)


def _is_minor_part(node: LexborNode) -> bool:
    size = TextSize.of(node)
    return size.is_mostly_links or size.prose < MAX_NOTICE_BYTES or _is_small_form(node)


def _is_small_form(node: LexborNode) -> bool:
    """Say whether this is a form with a few words around it."""
    return node.css_first("form") is not None and TextSize.of(node).prose < MIN_ARTICLE_BYTES


def _link_columns(root: LexborNode) -> list[LexborNode]:
    """Follow the prose down through the layout, and return the boxes of links passed on the way."""
    needed = max(TextSize.of(root).prose * ARTICLE_SHARE, MIN_ARTICLE_BYTES)
    passed: list[LexborNode] = []
    for _ in range(MAX_LAYOUT_DEPTH):
        children = [(child, TextSize.of(child)) for child in root.iter() if child.is_element_node]
        article = next((child for child, size in children if size.prose >= needed), None)
        if article is None or not _are_layout(child for child, _ in children):
            break
        passed += [
            child
            for child, size in children
            if size.is_mostly_links and child is not article and child.tag in LAYOUT_BOXES
        ]
        root = article
    return passed


def _are_layout(siblings: Iterable[LexborNode]) -> bool:
    """Among headings and paragraphs, a box of links is part of the text."""
    return not any(node.tag in ("h1", "h2", "h3", "p") and node.text().strip() for node in siblings)


def _is_in_article(node: LexborNode) -> bool:
    return any(each.tag in ("article", "section", "blockquote") for each in ancestors(node))


def _is_within(node: LexborNode, outer: LexborNode) -> bool:
    # Comparing nodes with == would serialise them both.
    return any(each.mem_id == outer.mem_id for each in ancestors(node))


def _text_bytes(text: str) -> int:
    return len(text.encode().translate(None, b" \t\r\n"))


def remove(nodes: Iterable[LexborNode]) -> list[LexborNode]:
    """Take elements out of the tree and return them. Each keeps what is within it."""
    removed = []
    for node in nodes:
        removed.append(node)
        if node.tag in CONTAINERS and node.parent:
            node.insert_before(" ")  # The words on either side were apart.
        node.decompose(recursive=False)
    return removed
