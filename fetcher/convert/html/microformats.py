"""What a page that is one post says about itself in classes: h-entry, or the older hentry."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hushfind.fetcher.convert.conversion import label

ENTRIES = ".h-entry, .hentry"
# Selectors, the surest first.
AUTHOR = (".p-author .p-name", ".p-author", ".author .fn", ".author.vcard")
PUBLISHED = (".dt-published", ".published", ".dt-updated", ".updated")
CATEGORY = (".p-category", "a[rel~=category]", "a[rel~=tag]")

_OTHER_POSTS = frozenset({"h-entry", "hentry", "h-cite", "p-comment", "comment"})
_VALUE_ATTRIBUTES = {"time": "datetime", "abbr": "title", "data": "value", "img": "alt"}
_MAX_NESTING = 50
_MAX_MATCHES = 20


class HEntry:
    """The page's own post. A list of posts has none, and gives no values."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        posts = tree.css(ENTRIES)
        if len(posts) > 1:  # The others may be its comments, or teasers beside it.
            posts = [each for each in posts if each.css_first("h1")]
        self._root = posts[0] if len(posts) == 1 else None
        # WordPress marks its static pages as entries too.
        self.is_post = self._root is not None and "type-page" not in _classes(self._root)

    def values(self, selectors: tuple[str, ...]) -> Iterator[str]:
        """Yield the values of a property, but not those of the posts within this one."""
        for selector in selectors:
            for node in self._root.css(selector)[:_MAX_MATCHES] if self._root else ():
                if self._belongs_to_post(node) and (value := label(_value(node))):
                    yield value

    def _belongs_to_post(self, node: LexborNode) -> bool:
        for _ in range(_MAX_NESTING):
            if node.parent is None or _OTHER_POSTS & _classes(node := node.parent):
                break
        return self._root is not None and node.mem_id == self._root.mem_id


def linked_author(tree: LexborHTMLParser) -> str | None:
    """Return the name in a page's `rel=author` links, unless they name several people."""
    names = set(filter(None, (label(link.text()) for link in tree.css("a[rel~=author]"))))
    return names.pop() if len(names) == 1 else None


def _classes(node: LexborNode) -> set[str]:
    return set(node.attrs.sget("class").split()) if node.is_element_node else set()


def _value(node: LexborNode) -> str | None:
    if titled := node.css_first(".value-title"):
        return titled.attrs.get("title")
    attribute = _VALUE_ATTRIBUTES.get(node.tag or "")
    return (attribute and node.attrs.get(attribute)) or node.text()
