"""Puts text that a browser shows, or a click reveals, where the content will be looked for."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hushfind.fetcher.convert.html.elements import ancestors

TEMPLATE_TAG = re.compile(r"<(/?)template\b([^<>]*)>", re.IGNORECASE)
SHOWN_TEMPLATE = re.compile(r"\s(?:shadowroot(?:mode)?|x-if)\s*=", re.IGNORECASE)
# Each selector is tried only on a page whose markup has its key, as it takes a walk.
HOLDERS = {
    "srcdoc": "iframe[srcdoc]",
    "popover": "[data-toggle=popover][data-content], [data-bs-toggle=popover][data-bs-content]",
    "<textarea": "textarea:is([readonly], [disabled])",
}
# Design systems give a panel's title to their own element, as in `<x-accordion header="Fees">`.
PANEL_TAG = re.compile(r"<([a-z]+-(?:accordion|details|expand|tab|additional)[a-z-]*)\s")
PANEL_TITLES = ("header", "heading", "details-title", "summary", "label", "trigger")
DIALOGS = ":is(dialog, [role=dialog], .modal, [popover])[id]"
CONTROLS = "button, a[href^='#'], [onclick], [aria-controls], [data-target], [data-bs-target]"
NAME = re.compile(r"[\w-]+")


def with_shown_templates(markup: str) -> str:
    """Return the markup with shadow roots, and templates that a click opens, as plain blocks."""
    if "<template" not in markup:
        return markup
    are_shown: list[bool] = []

    def rename(tag: re.Match[str]) -> str:
        if tag[1]:
            return "</div>" if are_shown and are_shown.pop() else tag[0]
        are_shown.append(bool(SHOWN_TEMPLATE.search(tag[2])))
        return "<div>" if are_shown[-1] else tag[0]

    return TEMPLATE_TAG.sub(rename, markup)


def reveal(tree: LexborHTMLParser, markup: str) -> None:
    """Add what attributes and boxes hold to the text, and move dialogs to what opens them."""
    if holders := [selector for key, selector in HOLDERS.items() if key in markup]:
        for node in tree.css(", ".join(holders)):
            node.insert_after(_held_text(tree, node))
    for tag in set(PANEL_TAG.findall(markup)):
        for node in tree.tags(tag):
            _show_title(tree, node)
    may_have_dialogs = any(key in markup for key in ("dialog", "modal", "popover"))
    if may_have_dialogs and (main := tree.css_first("main, [role=main]")):
        _move_dialogs(tree, main)


def _show_title(tree: LexborHTMLParser, panel: LexborNode) -> None:
    title = next(filter(None, map(panel.attrs.get, PANEL_TITLES)), "")
    if title and not panel.text(strip=True).startswith(title):
        line = tree.create_node("p")
        line.insert_child(title)
        panel.insert_before(line)


def _held_text(tree: LexborHTMLParser, node: LexborNode) -> LexborNode:
    if node.tag == "textarea":
        block = tree.create_node("pre")
        block.insert_child(node.text())
        return block
    block, held = tree.create_node("div"), node.attrs.sget
    block.inner_html = held("srcdoc") or held("data-bs-content") or held("data-content")
    return block


def _move_dialogs(tree: LexborHTMLParser, main: LexborNode) -> None:
    """Pages keep their dialogs at the end of the body, where they would be taken for clutter."""
    if not (dialogs := tree.css(DIALOGS)):
        return
    values = (value or "" for node in main.css(CONTROLS) for value in node.attributes.values())
    named = set(NAME.findall(" ".join(values)))
    placed = {main.mem_id, *(node.mem_id for node in ancestors(main))}
    moved = {main.mem_id}
    for dialog in dialogs:
        is_opened = dialog.id in named and dialog.mem_id not in placed
        if is_opened and not any(node.mem_id in moved for node in ancestors(dialog)):
            moved.add(dialog.mem_id)
            main.insert_child(dialog)  # This copies it.
            dialog.decompose(recursive=False)
