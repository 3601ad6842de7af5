"""Tells an app shell, which its scripts have yet to fill, from a page that merely has scripts.

A shell is always rendered, and waits for a browser if there is none. It runs a script, has little
content, and shows where the rest is to go. For any other page its `template` decides.
"""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_SHELL_CHARACTERS = 1000
MAX_BARE_CHARACTERS = 200
MAX_NOTICE_CHARACTERS = 200
SCRIPT_TYPE = re.compile(r"^$|module|(?:java|ecma)script|babel", re.IGNORECASE)
APP_ROOTS = (
    "main, [role=main], #root, #app, #__next, #__nuxt, #___gatsby, #svelte, #main, #content, "
    "#main-content, app-root, [ng-view], [ui-view], [data-reactroot], router-view"
)
MEDIA = "img, video, audio, iframe, object, embed, input"
LOADING = re.compile(
    r"\W*(?:loading|please wait|chargement|wird geladen|lädt|laden|cargando|caricamento|carregando"
    r"|ładowanie|загрузка)(?:\W*$|[\w ,]{0,30}(?:\.\.\.|…)\W*$)|\W*(?:読み込み中|加载中)\W*$",
    re.IGNORECASE,
)
ASKING = re.compile(
    r"enabl|requir|need|turn on|disabled|a[ck]tiv|attiv|habilit|有効|启用", re.IGNORECASE
)
TEMPLATE_FIELD = re.compile(r"\{\{[^{}]{1,80}\}\}")
WRITING = re.compile(
    r"document\.write|\.(?:inner|outer)(?:HTML|Text)\s*\+?=(?!=)|\.textContent\s*\+?=(?!=)"
    r"|insertAdjacent|replaceChildren|attachShadow|createTextNode|\.(?:html|append)\("
    r"""|createElement\(\s*["'`](?!script|link|style|img|iframe|meta)"""
)
LEAVING = re.compile(r"\blocation(?:\.href)?\s*=(?!=)|\blocation\.(?:replace|assign|reload)\(")


def needs_browser(lines: list[str], parse: Callable[[], LexborHTMLParser]) -> bool:
    """Judge a page by the lines of its content and, if those are few, by its whole tree."""
    if len(lines) > MAX_SHELL_CHARACTERS or (length := sum(map(len, lines))) > MAX_SHELL_CHARACTERS:
        return False
    tree = parse()
    scripts = [n for n in tree.tags("script") if SCRIPT_TYPE.search(n.attrs.get("type") or "")]
    on_load = tree.body.attrs.sget("onload") if tree.body else ""
    if not (scripts or LEAVING.search(on_load)):
        return False
    if not lines or any(map(_is_placeholder, lines)):
        return True
    inline = "\n".join([on_load, *(script.text() for script in scripts)])
    notices = " ".join(node.text() for node in tree.tags("noscript"))
    tree.strip_tags(["script", "style", "noscript", "template"])
    if any(map(_is_unfilled, tree.css(APP_ROOTS))) or _fills_a_gap(inline, tree):
        return True
    if length > MAX_BARE_CHARACTERS:
        return False
    if WRITING.search(inline) or LEAVING.search(inline) or _asks_for_scripts(notices):
        return True
    # With next to no text and nowhere to go, the page is nothing without its scripts.
    return tree.css_first(f"a[href], {MEDIA}") is None and any(map(_is_gap, tree.css("[id]")))


def has_placeholder(lines: list[str]) -> bool:
    """Say whether a line stands in for what is still to come, as "Loading…" does."""
    return any(map(LOADING.match, lines))


def _is_placeholder(line: str) -> bool:
    if len(line) > MAX_NOTICE_CHARACTERS:
        return False
    return bool(LOADING.match(line) or TEMPLATE_FIELD.search(line) or _asks_for_scripts(line))


def _asks_for_scripts(text: str) -> bool:
    return "javascript" in text.lower() and ASKING.search(text) is not None


def _is_unfilled(node: LexborNode) -> bool:
    """Say whether an element that is to hold the content holds no more than a heading."""
    headings = "".join(heading.text(strip=True) for heading in node.css("h1, h2"))
    return node.text(strip=True) == headings and not node.css_first(MEDIA) and _is_box(node)


def _fills_a_gap(script: str, tree: LexborHTMLParser) -> bool:
    """Say whether the script writes to the page, and names an element that is empty."""
    if not WRITING.search(script):
        return False
    names = set(re.findall(r"[\w-]+", script))
    return any(node.id in names and _is_gap(node) for node in tree.css("[id]"))


def _is_gap(node: LexborNode) -> bool:
    return _is_box(node) and not node.text(strip=True)


def _is_box(node: LexborNode) -> bool:
    """An anchor or a span is empty because it is a link's target, and a control by its nature."""
    return node.tag not in ("a", "span", "h1", "h2", "img", "input", "button", "textarea", "link")
