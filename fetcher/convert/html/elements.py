"""A page's elements by tag. One walk finds them all, where each selector would walk again."""

from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser, LexborNode

Elements = defaultdict[str | None, list[LexborNode]]


def by_tag(tree: LexborHTMLParser) -> Elements:
    """Return the elements of each tag, in the page's order."""
    elements = Elements(list)
    for node in tree.root.traverse() if tree.root else ():
        elements[node.tag].append(node)
    return elements
