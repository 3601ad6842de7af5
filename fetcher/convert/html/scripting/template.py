"""Names the kind of page that this is, by all that decides what scripts will do to it.

Pages have one template if they run the same scripts and leave the same places for those to fill,
whatever their text. A few of each are compared with what a browser shows: see `page_reports.py`.
"""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode
from xxhash import xxh32_hexdigest

from hushfind.fetcher.convert.conversion import Template
from hushfind.fetcher.convert.html.elements import Elements
from hushfind.fetcher.convert.html.scripting.listings import has_pager
from hushfind.fetcher.convert.html.scripting.shell import SCRIPT_TYPE, has_placeholder

MAX_SCRIPT_CHARACTERS = 20_000  # What is longer is data, or a library that its start identifies.
MAX_GAP_CHARACTERS = 60
STRING = re.compile(r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""")
CALL = re.compile(r"\b[A-Za-z_]{3,}+(?=\(|\s?\+?=[^=])")
SERIAL = re.compile(r"[^\W_]*\d[^\W_]*")  # A number or a hash, which differs from page to page.
BOXES = "div:is(:blank, [id]), [data-src]:not(img), [data-url], [hx-get]"
EMPTY_LISTS = "table:not(:has(td)), :is(tbody, ul, ol)[id]:blank"
LISTS = ("tbody", "ul", "ol")


class Features:
    """What a page's tree shows of its template. Take them before its scripts are removed."""

    def __init__(self, tree: LexborHTMLParser, elements: Elements, markup: str) -> None:
        scripts = [n for n in elements["script"] if SCRIPT_TYPE.search(n.attrs.get("type") or "")]
        self._has_scripts = bool(scripts)
        may_act = self._has_scripts or "javascript:" in markup or "onclick" in markup
        self._has_pager = has_pager(tree, elements, may_act)
        self._names = {_script_name(script) for script in scripts}
        if scripts:
            lists = [node for tag in LISTS for node in elements[tag] if _is_gap(node)]
            self._names.update(
                map(_box_name, lists), map(_box_name, filter(_is_gap, tree.css(BOXES)))
            )

    def template(self, content: LexborNode, lines: list[str], is_shell: bool) -> Template | None:
        """Return the template, or None for a page that a browser can add nothing to."""
        if not (self._has_scripts or self._has_pager):
            return None
        is_unfilled = self._has_scripts and (
            is_shell or has_placeholder(lines) or content.css_first(EMPTY_LISTS) is not None
        )
        features = repr((sorted(self._names - {""}), is_unfilled, self._has_pager))
        return Template(xxh32_hexdigest(features.encode()), is_unfilled, self._has_pager)


def _script_name(script: LexborNode) -> str:
    """Return a script's address, or the names that it calls and assigns, without its data."""
    if address := script.attrs.get("src"):
        return SERIAL.sub("", address.partition("?")[0].rpartition("/")[2]) or "/"
    code = STRING.sub("", script.text()[:MAX_SCRIPT_CHARACTERS])
    return " ".join(sorted(set(CALL.findall(code))))


def _is_gap(node: LexborNode) -> bool:
    """Say whether an element holds no more than a notice, such as that it is loading."""
    children = node.iter()
    if next(children, None) and next(children, None) and next(children, None):
        return False
    return not node.css_first("a[href], pre") and len(node.text(strip=True)) <= MAX_GAP_CHARACTERS


def _box_name(node: LexborNode) -> str:
    """Return what a script could find an element by. A short list with no name is only that."""
    named = node.parent if node.tag == "tbody" and not node.id and node.parent else node
    data = sorted(name for name in named.attributes if name.startswith(("data-", "hx-")))
    if not node.text(strip=True) or (node.tag == "tbody" and len(node.css("td")) == 1):
        return SERIAL.sub("", f"{node.tag} {named.id or named.attrs.sget('class')} {data}")
    is_serial = node.tag == "div" and SERIAL.search(node.id or "")
    return (
        SERIAL.sub("", f"{node.tag} {named.id} {data}")
        if (named.id and not is_serial) or data
        else ""
    )
