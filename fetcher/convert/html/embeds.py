"""What a page embeds, frames or opens without a plain link. Scripts are read, and never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hushfind.fetcher.convert.html.elements import Elements
from hushfind.fetcher.convert.html.links import MAX_LINK_TEXT_LENGTH, LinkTargets, link_text
from hushfind.fetcher.convert.html.scripting.calls import built_addresses, opens_a_row
from hushfind.urls import DOCUMENT_ENDINGS, resolve

MAX_ATTRIBUTE_NAMES = 50
SOURCES = {"iframe": "src", "frame": "src", "embed": "src", "object": "data"}
FILE_METAS = re.compile(
    r"(?:citation|bepress_citation|eprints|wkhealth)[._]\w*(?:pdf|document)_url"
)
# Their addresses are those of pictures, sound, scripts and submissions.
NOT_CONTENT = frozenset({"img", "source", "video", "audio", "script", "link", "form", "picture"})
DATA_ATTRIBUTE = re.compile(r"data-[a-z-]{1,40}(?==)")
NAMES_ADDRESS = re.compile(r"href|ur[li]|link|src|source|file|pdf|doc|download|path|location|ajax")
SETTINGS = re.compile(r"config|options|settings|props|params")
OPENERS = "[onclick], [ondblclick], [onchange], a[href^='javascript:' i], [hx-get]"

_ENDINGS = "|".join(sorted(DOCUMENT_ENDINGS))
FILE = re.compile(rf"[^?#]*[^?#/]\.(?:{_ENDINGS})(?:[?#].*)?", re.IGNORECASE)
ADDRESS = re.compile(
    r"(?:https?:/|\.{0,2})/(?!$)\S*|\?\w+=\S+|[^\s?#]+\.(?:s?html?|php|aspx?|ashx|jsp|cfm|do)\b\S*",
    re.IGNORECASE,
)
PLACEHOLDER = re.compile(r"[{}<>*\\\n]")
# A string, with what takes it as an address if anything does. One joined to another is a part.
STRING = re.compile(
    r"""(?P<taker>\bwindow\.open\(\s*|\blocation(?:\.href)?\s*=\s*"""
    r"""|\blocation\.(?:assign|replace)\(\s*|\+\s*)?"""
    r"""(?P<quote>["'`])(?P<text>(?:(?!(?P=quote))[^\\\n]|\\.)*+)(?P=quote)?(?P<more>\s*\+)?"""
)
MAY_OPEN = re.compile(rf"\.(?:(?:{_ENDINGS})[\"'`?#]|open\()")
VIEWER = re.compile(r"view|pdf-?\.?js|reader|embed|flip", re.IGNORECASE)


@dataclass
class Embeds:
    """Absolute URLs, each with words that may serve as its title."""

    shown: dict[str, str] = field(default_factory=dict)
    """What is shown as a part of the page, or in a window of its own."""
    opened: dict[str, str] = field(default_factory=dict)
    """What a click or a choice leads to."""
    has_unknown: bool = False
    """Rows open their documents by a script whose address cannot be worked out."""


def find_embeds(
    tree: LexborHTMLParser, elements: Elements, markup: str, targets: LinkTargets
) -> Embeds:
    """Return them all, and the files that viewers among them or among the links are given."""
    calls = [call for call in built_addresses(tree, elements, markup) if _may_follow(call[0])]
    built = [(address, link_text(node)) for node, address in calls if address]
    unknown = (n for n, address in calls if not (address or any(_in_attributes(n, []))))
    found = Embeds(has_unknown=any(map(opens_a_row, unknown)))
    for urls, references in (
        (found.shown, _shown(elements)),
        (found.shown, _windows(tree) if "window.open" in markup else ()),
        (found.opened, _opened(tree, elements, markup)),
        (found.opened, built),
    ):
        for reference, text in references:
            if url := targets.target(reference):
                urls.setdefault(url.partition("#")[0], text)
                for file in _viewed(url, is_shown=urls is found.shown):
                    found.shown.setdefault(file, text)
    for node in tree.css("a:is([href*='view' i], [href*='pdfjs' i], [href*='reader' i])"):
        if _may_follow(node) and (url := targets.target(node.attrs.sget("href"))):
            found.shown |= dict.fromkeys(_viewed(url, is_shown=False), link_text(node))
    return found


def _shown(elements: Elements) -> Iterator[tuple[str, str]]:
    for tag, source in SOURCES.items():
        for node in filter(_may_follow, elements[tag]):
            title = " ".join(node.attrs.sget("title").split())[:MAX_LINK_TEXT_LENGTH]
            for name, value in node.attributes.items():
                if value and (name == source or name.endswith("-src")):  # Or loaded lazily.
                    yield value, title
    for node in elements["param"]:
        if node.attrs.sget("name").lower() in ("src", "url", "filename"):
            yield node.attrs.sget("value"), ""
    for node in elements["meta"]:
        if FILE_METAS.fullmatch(node.attrs.sget("name").lower()):
            yield node.attrs.sget("content"), ""
    for node in filter(_may_follow, elements["link"]):
        kinds, href = node.attrs.sget("rel").lower().split(), node.attrs.sget("href")
        is_file = node.attrs.get("type") == "application/pdf" or FILE.fullmatch(href)
        is_feed = node.attrs.sget("type").endswith("+xml")
        if "enclosure" in kinds or ("alternate" in kinds and is_file and not is_feed):
            yield href, ""


def _windows(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    nodes = tree.css("[onclick*='window.open'], a[href*='window.open']")
    for node in filter(_may_follow, nodes):
        yield from ((reference, link_text(node)) for reference in _in_attributes(node, []))


def _opened(tree: LexborHTMLParser, elements: Elements, markup: str) -> Iterator[tuple[str, str]]:
    data_names = set(DATA_ATTRIBUTE.findall(markup))
    names = sorted(filter(NAMES_ADDRESS.search, data_names))[:MAX_ATTRIBUTE_NAMES]
    selector = ", ".join([OPENERS, *(f"[{name}]" for name in names)])
    for node in filter(_may_follow, tree.css(f":is({selector})")):
        for reference in _in_attributes(node, names):
            yield reference, link_text(node)
    settings = sorted(filter(SETTINGS.search, data_names))[:MAX_ATTRIBUTE_NAMES]
    for name in settings:
        for node in tree.css(f"[{name}]"):
            yield from ((each, "") for each in _in_script(node.attrs.sget(name), is_handler=False))
    for node in elements["form"]:  # With nothing to send, it is a link that looks like a button.
        is_link = node.attrs.sget("method").lower() != "post" and not node.css_first("[name]")
        if is_link and _is_file(action := node.attrs.sget("action")):
            yield action, link_text(node)
    for node in elements["noscript"]:  # Its markup is text, as in a browser that runs scripts.
        if "href" in (fallback := node.text()):
            links = filter(_may_follow, LexborHTMLParser(fallback).css("a[href]"))
            yield from ((link.attrs.sget("href"), link_text(link)) for link in links)
    if "xlink:href" in markup:
        for node in filter(_may_follow, tree.css("svg a")):
            yield node.attributes.get("xlink:href") or "", link_text(node)
    for node in elements["option"]:
        if _is_address(value := node.attrs.sget("value")):
            yield value, link_text(node)
    for tag in (tag for tag in elements if tag and "-" in tag):  # Custom elements, as viewers are.
        values = (value or "" for node in elements[tag] for value in node.attributes.values())
        yield from ((value, "") for value in values if "/" in value and _is_file(value))
    for node in elements["script"]:
        if MAY_OPEN.search(script := node.text()):
            yield from ((each, "") for each in _in_script(script, is_handler=False))


def _in_attributes(node: LexborNode, data_names: list[str]) -> Iterator[str]:
    for name, value in node.attributes.items():
        if not value:
            continue
        if name.startswith("on"):
            yield from _in_script(value, is_handler=True)
        elif name == "href" and value.lower().startswith("javascript:"):
            yield from _in_script(unquote(value), is_handler=True)
        elif (name in data_names or name == "hx-get") and node.tag not in NOT_CONTENT:
            yield from filter(_is_address, [value.strip()])


def _in_script(script: str, is_handler: bool) -> Iterator[str]:
    """Yield the addresses that a script opens, and those of files. A handler's may be any."""
    for string in STRING.finditer(script):
        text, taker = string["text"].replace("\\/", "/").replace("\\u0026", "&"), string["taker"]
        if string["more"] or (taker or "").startswith("+") or PLACEHOLDER.search(text):
            continue
        # A bare name in a script's data is seldom the file's address. One given to a call is.
        is_placed = "/" in text or script[string.start() - 1] == "("
        if taker or (_is_address(text) if is_handler else is_placed and _is_file(text)):
            yield text


def _viewed(url: str, is_shown: bool) -> Iterator[str]:
    """Yield the files that a viewer's address names, as in `viewer.html?file=order.pdf`."""
    address, _, fragment = url.partition("#")
    path, _, query = address.partition("?")
    is_viewer = bool(VIEWER.search(path))
    if not (is_viewer or is_shown):
        return
    for name, value in parse_qsl(f"{query}&{fragment}" if "=" in fragment else query):
        is_named = is_viewer and name == "file" and ADDRESS.fullmatch(value)
        # `view.php?name=order.pdf` sends the file itself, from a folder that it does not name.
        is_placed = "/" in value or path.endswith((".html", ".htm", "/"))
        if (is_named or (is_placed and _is_file(value))) and (file := resolve(value, address)):
            yield file
    if "=" not in fragment and _is_file(fragment) and (file := resolve(fragment, address)):
        yield file


def _is_file(text: str) -> bool:
    return bool(FILE.fullmatch(text)) and not PLACEHOLDER.search(text)


def _is_address(text: str) -> bool:
    return _is_file(text) or (bool(ADDRESS.fullmatch(text)) and not PLACEHOLDER.search(text))


def _may_follow(node: LexborNode) -> bool:
    attribute = node.attrs.sget
    is_action = attribute("data-method").lower() not in ("", "get")
    return not is_action and "nofollow" not in attribute("rel").lower()
