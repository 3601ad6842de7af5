"""Links that call a function, as `javascript:showOrder(12)` does, and the addresses they open.

An address is worked out only where the page's own function joins strings and its arguments.
"""

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from hushfind.fetcher.convert.html.elements import Elements, ancestors
from hushfind.wire.work import Failure

SCRIPTED_ROWS = Failure(
    reason="not-fully-read",
    detail="Its rows open their documents by a script or a form, so those were not fetched. "
    "Add a sitemap or a page that links to them, or import them.",
)
MAX_FUNCTION_CHARACTERS = 1000
CALLERS = "a[href^='javascript:' i], [onclick]"
CALL = re.compile(r"\s*(?:javascript:\s*)?(?:return\s+)?([\w$]+)\(([^()]+)\)", re.IGNORECASE)
FUNCTION = re.compile(r"\bfunction\s+([\w$]+)\s*\(([\w$,\s]*)\)\s*\{")
_TERM = r"""(?:'[^'\\\n]*'|"[^"\\\n]*"|encodeURIComponent\([\w$]+\)|[\w$]+)"""
TERM = re.compile(_TERM)
SUM = rf"({_TERM}(?:\s*\+\s*{_TERM})*+)\s*(?:[,;)}}]|$)"
OPENING = re.compile(rf"(?:\bwindow\.open\(|\blocation(?:\.href)?\s*=)\s*{SUM}", re.MULTILINE)
VARIABLE = re.compile(rf"\b(?:var|let|const)\s+([\w$]+)\s*=\s*{SUM}", re.MULTILINE)
ACTION = re.compile(r"delete|remove|log.?(?:out|off)|subscribe|vote|cart", re.IGNORECASE)
DOCUMENT = re.compile(r"download|pdf|doc(?!k)|file|attach|select\$|lnkview", re.IGNORECASE)


def built_addresses(
    tree: LexborHTMLParser, elements: Elements, markup: str
) -> Iterator[tuple[LexborNode, str | None]]:
    """Yield each element that calls a function with arguments, and what that opens if it shows."""
    if "javascript:" not in markup and "onclick" not in markup:
        return

    @cache
    def functions() -> dict[str, tuple[str, str]]:
        script = "\n".join(node.text() for node in elements["script"])
        return {
            each[1]: (each[2], script[each.end() : each.end() + MAX_FUNCTION_CHARACTERS])
            for each in FUNCTION.finditer(script)
        }

    for node in tree.css(f":is({CALLERS})"):
        call = CALL.match(node.attrs.sget("onclick")) or CALL.match(node.attrs.sget("href"))
        if call and not ACTION.search(call[1]):
            function = functions().get(call[1])
            yield node, function and _opened(*function, call[2])


def opens_a_row(node: LexborNode) -> bool:
    """Say whether a caller that has no address of its own seems to give a row's document."""
    href, handler = node.attrs.sget("href"), node.attrs.sget("onclick")
    if href and not href.lower().startswith(("#", "javascript:")):
        return False
    is_named = DOCUMENT.search(f"{href} {handler} {node.text()[:100]}".replace("document.", ""))
    return bool(is_named) and any(each.tag in ("td", "li") for each in ancestors(node))


def _opened(parameters: str, code: str, arguments: str) -> str | None:
    given = (_value(each.strip(), {}) for each in arguments.split(","))
    names = dict(zip(map(str.strip, parameters.split(",")), given, strict=False))
    # Past a branch or the function's end, it is not known what runs.
    code = re.split(r"[{}]|\b(?:if|switch)\b|\+=", code, maxsplit=1)[0]
    for name, terms in VARIABLE.findall(code):
        names[name] = _joined(terms, names)
    return _joined(opening[1], names) if (opening := OPENING.search(code)) else None


def _joined(terms: str, names: dict[str, str | None]) -> str | None:
    values = [_value(term, names) for term in TERM.findall(terms)]
    return None if None in values else "".join(filter(None, values))[:MAX_FUNCTION_CHARACTERS]


def _value(term: str, names: dict[str, str | None]) -> str | None:
    if not TERM.fullmatch(term):
        return None
    if term[0] in "'\"":
        return term[1:-1]
    if term.endswith(")"):
        value = names.get(term.partition("(")[2][:-1])
        return value and quote(value, safe="!'()*")
    return term if term.isdigit() else names.get(term)
