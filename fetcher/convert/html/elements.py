"""A page's elements by tag. One walk finds them all, where each selector would walk again."""

import re
from collections import defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

Elements = defaultdict[str | None, list[LexborNode]]

# Most of a page, and never looked up by tag. An object for each would cost more than the walk.
COMMONEST = "span, a, p, li, code, div, td"
_NUMBER = re.compile(r"[ \t\n]*[-+]?[0-9]{1,9}")


def by_tag(tree: LexborHTMLParser) -> Elements:
    """Return the elements of each tag, in the page's order, but for the `COMMONEST`."""
    elements = Elements(list)
    for node in tree.css(f":not({COMMONEST})"):
        elements[node.tag].append(node)
    return elements


def ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def elements_before(node: LexborNode) -> Iterator[LexborNode]:
    """Yield the earlier siblings, nearest first."""
    sibling = node.prev
    while sibling:
        if sibling.is_element_node:
            yield sibling
        sibling = sibling.prev


def whole_number(node: LexborNode, attribute: str, default: int) -> int:
    """Return the number that an attribute starts with, as a browser reads it."""
    value = node.attrs.get(attribute)
    return int(match[0]) if value and (match := _NUMBER.match(value)) else default
