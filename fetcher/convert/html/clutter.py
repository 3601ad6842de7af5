"""The text of a page that is left out of search, in parts, so that its changes can be labelled."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.html.content import CLUTTER_ROLES, remove
from hushfind.fetcher.convert.html.elements import ancestors
from hushfind.fetcher.convert.html.lines import Fields, Lines
from hushfind.fetcher.convert.html.links import LinkTargets
from hushfind.fetcher.convert.html.styles import Styles
from hushfind.fetcher.convert.html.text import BLOCKS, read_lines, read_text
from hushfind.wire.documents import Clutter

NAVIGATION_TAGS = frozenset({"nav", "header", "footer"})
NOTICE_ROLES = frozenset({"alert", "alertdialog", "status"})
MAYBE_DECLARED = "nav, header, footer, [role]"
NOT_IN_WORDS = re.compile(r"\W+")


def read_clutter(
    body: LexborNode,
    content: LexborNode,
    removed: list[LexborNode],
    styles: Styles,
    targets: LinkTargets,
) -> list[Clutter]:
    """Return what is around the content, and then what was removed from it. The tree is used up."""
    found: list[Clutter] = []
    parts = {node.mem_id: node for node in (*_around(content, body), *removed)}
    for part in (part for part in parts.values() if part.text().strip()):
        for node, role in _split(part):
            if role == "navigation":
                found += _parts(read_lines(node, styles), navigation=True)
            elif node.text().strip():
                are_links = role is None and _are_links(node)
                read = read_text if node.css_first("table, dl") else read_lines
                found += _parts(read(node, styles, targets), navigation=are_links)
    return found


def _around(content: LexborNode, body: LexborNode) -> list[LexborNode]:
    """Take apart what surrounds the content: the blocks beside it, and the body with the rest."""
    if content.mem_id == body.mem_id:
        return []
    path = [content, *ancestors(content)]
    on_path = {node.mem_id for node in path}
    inner = path[1 : [node.mem_id for node in path].index(body.mem_id) + 1]
    beside = [
        child
        for parent in reversed(inner)
        for child in parent.iter()
        if child.tag in BLOCKS and child.mem_id not in on_path
    ]
    remove([content])
    return [*remove(beside), body]


def _split(part: LexborNode) -> Iterator[tuple[LexborNode, str | None]]:
    """Yield a part and the notices and navigation that are taken out of it, each with its role."""
    roles = {part.mem_id: _declared_role(part)}
    inner = []
    for node in part.css(MAYBE_DECLARED):
        if node.mem_id in roles or not (role := _declared_role(node)):
            continue
        outer = next(roles[each.mem_id] for each in ancestors(node) if each.mem_id in roles)
        # All of a notice is the notice, but a notice may stand within a header.
        if outer not in (role, "notice"):
            roles[node.mem_id] = role
            inner.append(node)
    for node in (part, *remove(inner)):
        yield node, roles[node.mem_id]


def _declared_role(node: LexborNode) -> str | None:
    role = node.attrs.get("role")
    if role in NOTICE_ROLES:
        return "notice"
    if role in CLUTTER_ROLES or node.tag == "nav":
        return "navigation"
    # The header of an article or a box is its title, not the site's.
    is_own = any(each.tag in ("article", "section", "aside") for each in ancestors(node))
    return "navigation" if node.tag in NAVIGATION_TAGS and not is_own else None


def _are_links(node: LexborNode) -> bool:
    words = NOT_IN_WORDS.sub("", node.text())
    linked = "".join(link.text() for link in node.css("a[href]"))
    return bool(words) and words == NOT_IN_WORDS.sub("", linked)


def _parts(text: Lines, navigation: bool) -> Iterator[Clutter]:
    """Yield the text as one part, and what its site ignores of it as another."""
    lines, ignored = list(text.lines), []
    for span in reversed(text.ignored.spans):
        line = lines[span["line"]]
        part = line[span["start"] : span["end"]]
        ignored.append(part)
        # Spaces in its stead keep struck text in its place.
        lines[span["line"]] = line[: span["start"]] + " " * len(part) + line[span["end"] :]
    kept = {old: new for new, old in enumerate(at for at, line in enumerate(lines) if line.strip())}

    def renumbered(places: list[Fields]) -> list[Fields]:
        return [each | {"line": kept[each["line"]]} for each in places if each["line"] in kept]

    if kept:
        places = {"struck": renumbered(text.struck.spans), "links": renumbered(text.links)}
        rest = [lines[at] for at in kept]
        yield Clutter.model_validate({"lines": rest, "navigation": navigation, **places})
    if ignored:
        yield Clutter(lines=ignored[::-1], navigation=navigation, ignored=True)
