"""JSON, JSON Lines and Jupyter notebooks, with their escapes undone so that words are whole."""

import json
import re
from collections.abc import Iterator
from typing import Any

from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.plain import typed_document
from hushfind.fetcher.convert.titles import choose_title

_STRING = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')
_HEADING = re.compile(r"#+ +(.+)")


def convert_json(source: SourceFile) -> Conversion:
    text, heading = source.decode(), None
    try:
        text, kind = "\n".join(_cells(text)), "ipynb"
        heading = _HEADING.match(text)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):  # No notebook.
        text, kind = _lines(text), "json"
    # An escape can stand for half of a character.
    document = typed_document(text.encode(errors="replace").decode(), kind)
    document.title = choose_title(None, source, heading[1] if heading else None)
    return Conversion(document)


def _lines(text: str) -> str:
    """Put each value on a line after its key. Nothing is parsed, so broken JSON is read too."""
    pieces, end = [], 0
    for string in _STRING.finditer(text):
        pieces += [_between(text[end : string.start()]), _unescaped(string[0])]
        end = string.end()
    return "".join([*pieces, _between(text[end:])])


def _between(syntax: str) -> str:
    return re.sub(r"[][{},]", "\n", syntax).replace(":", ": ")


def _unescaped(string: str) -> str:
    try:
        return str(json.loads(string, strict=False)) if "\\" in string else string.strip('"')
    except ValueError:
        return string


def _cells(text: str) -> Iterator[str]:
    """Yield a notebook's cells and the text that they printed, without pictures."""
    if '"nbformat"' not in text:
        raise ValueError
    for cell in json.loads(text)["cells"]:
        yield "".join(cell["source"])
        yield from map(_output, cell.get("outputs", []))


def _output(output: dict[str, Any]) -> str:
    shown = output.get("text") or output.get("data", {}).get("text/plain")
    return "".join(shown or output.get("evalue", ""))
