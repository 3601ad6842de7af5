"""Tells a page's own content from the navigation and notices around it.

Losing content is worse than keeping clutter. So a part goes only if the markup says what it is,
or if it is all links and stands beside an article. Names and guesses never remove a part that
holds the page's main heading or most of its prose.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.elements import Elements

UNREADABLE = frozenset(
    {"script", "style", "noscript", "template", "svg", "iframe", "noframes", "noembed", "title"}
    | {"select", "datalist", "textarea", "audio", "video", "annotation", "rt", "rp"}
)
CONTAINERS = frozenset(
    {"div", "section", "nav", "aside", "header", "footer", "dialog", "form", "ul", "ol", "table"}
    | {"td"}
)
LAYOUT_BOXES = frozenset({"div", "td", "table"})
CLUTTER_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar"})
CLUTTER_NAME = re.compile(
    r"(?<![a-z])(?:(?:main|top|sub|site|side)?(?:nav|navi|navbar|navigation|menu)"
    r"|(?:site|page)?footer|sidebar|breadcrumbs?|masthead|skip|noindex|pager|pagination"
    r"|cookie.?(?:banner|bar|consent|notice)|credits|copyright|feedback|newsletter|subscribe"
    r"|share|sharing|social|related|comment.form|respond|advert|advertisement)(?![a-z])"
)
# Comments and contact details are content; an empty form for them is not.
DOUBTFUL_NAME = re.compile(r"(?<![a-z])(?:comments?|contact|connect|signup|login|search)(?![a-z])")
# `has-sidebar` or `tag-social` describes content; it does not name a sidebar.
DESCRIPTIVE_NAME = re.compile(r"(?<!\S)(?:has|with|no|tag|category)[-_]\S*")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
LINKED_HEADINGS = ":is(h1, h2, h3, h4) a[href], a[href] :is(h1, h2, h3, h4)"
MAYBE_HIDDEN = "[hidden], [style]"
HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)

MIN_ARTICLE_BYTES = 500
MAX_NOTICE_BYTES = 200
ARTICLE_SHARE = 0.6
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


def main_content(body: LexborNode, elements: Elements) -> LexborNode:
    """Return the element that holds the content, with the clutter inside it removed."""
    _remove(node for tag in UNREADABLE for node in elements[tag])
    main = _marked_main(body.css("main, [role=main]"))
    root = main or body
    parts = [node for node in root.css(", ".join(CONTAINERS)) if node.mem_id != root.mem_id]
    _remove(_declared_clutter(root, parts, within_main=main is not None))
    _remove(node for node in root.css(MAYBE_HIDDEN) if _is_hidden_notice(node))
    _remove(_named_clutter(root, parts, within_main=main is not None))
    if main is None:
        _remove(_link_columns(root))
    return root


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
    if node.tag in ("nav", "dialog") or node.attrs.get("role") in CLUTTER_ROLES:
        return True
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
    return (
        bool(hidden) and not (is_panel or is_page) and _text_bytes(node.text()) < MAX_NOTICE_BYTES
    )


@lru_cache(maxsize=1000)
def _match_names(names: str) -> tuple[bool, bool]:
    """Say whether the classes and id match `CLUTTER_NAME`, and whether `DOUBTFUL_NAME`."""
    words = CAMEL_HUMP.sub("-", DESCRIPTIVE_NAME.sub("", names)).lower()
    return bool(CLUTTER_NAME.search(words)), bool(DOUBTFUL_NAME.search(words))


def _has_clutter_name(node: LexborNode, within_main: bool) -> bool:
    classes = node.attrs.sget("class")
    # A section's id is made from its heading, which may well be "Navigation" or "Credits".
    is_section = node.tag == "section" or "section" in classes.split()
    named, doubtful = _match_names(classes if is_section else f"{classes} {node.id or ''}")
    if named:
        return not within_main or _is_minor_part(node)
    return doubtful and _is_small_form(node)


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
    return any(each.tag in ("article", "section", "blockquote") for each in _ancestors(node))


def _is_within(node: LexborNode, outer: LexborNode) -> bool:
    # Comparing nodes with == would serialise them both.
    return any(each.mem_id == outer.mem_id for each in _ancestors(node))


def _ancestors(node: LexborNode) -> Iterable[LexborNode]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def _text_bytes(text: str) -> int:
    return len(text.encode().translate(None, b" \t\r\n"))


def _remove(nodes: Iterable[LexborNode]) -> None:
    for node in nodes:
        if node.tag in CONTAINERS and node.parent:
            node.insert_before(" ")  # The words on either side were apart.
        node.decompose(recursive=False)
