"""The elements that are struck through, shown to screen readers alone, or ignored by their site."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Self

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from hushfind.fetcher.convert.html.elements import Elements

MAX_STRIKING_RULES = 200  # Each takes a walk through the page.
STRUCK_TAGS = ("del", "s", "strike")
LINE_THROUGH = re.compile(r"text-decoration(?:-line)?\s*:[^;:]*line-through", re.IGNORECASE)
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
# Style sheets are not fetched, so these are known by the class names that are customary for them.
SCREEN_READER_NAMES = (
    "sr-only",
    "for-sr",
    "screen",
    "visually",
    "wb-inv",
    "invisible",
    "assistive",
)
SCREEN_READER_LABELS = "span:not(pre > *, code > *):is({})".format(
    ", ".join(f"[class*='{name}' i]" for name in SCREEN_READER_NAMES)
)


@dataclass(frozen=True)
class Styles:
    """Elements by `mem_id`. A set also has all that is within its elements."""

    struck: set[int]
    ignored: set[int]

    @classmethod
    def of(cls, tree: LexborHTMLParser, elements: Elements, ignore: Iterable[str]) -> Self:
        struck = [node for tag in STRUCK_TAGS for node in elements[tag]]
        styled = tree.css("[style*=line-through i]")
        struck += [node for node in styled if LINE_THROUGH.search(node.attrs.sget("style"))]
        for selector in islice(_striking_selectors(elements["style"]), MAX_STRIKING_RULES):
            with suppress(SelectolaxError):  # A browser too skips a rule that it cannot read.
                struck += tree.css(selector)
        ignored = [node for selector in ignore for node in tree.css(selector)]
        return cls(_with_descendants(struck), _with_descendants(ignored))


def _striking_selectors(sheets: list[LexborNode]) -> Iterator[str]:
    for sheet in sheets:
        if "line-through" not in (rules := sheet.text()).lower():
            continue
        for rule in COMMENT.sub("", rules).split("}"):
            before, _, declarations = rule.rpartition("{")
            if LINE_THROUGH.search(declarations):
                yield re.split("[{;]", before)[-1].strip()  # An at-rule may come before it.


def _with_descendants(nodes: list[LexborNode]) -> set[int]:
    found: set[int] = set()
    for node in nodes:
        if node.mem_id not in found:
            found.update(each.mem_id for each in node.traverse())
    return found
