"""An RTF file. anydoc reads tracked deletions as text, and skips headers, footers and comments."""

import re
from collections.abc import Iterator
from contextlib import suppress

import anydoc

from hushfind.fetcher.convert.office.blocks import read_blocks
from hushfind.fetcher.convert.office.raised_text import bracket_rtf
from hushfind.fetcher.convert.outline import Outline

_BRACE = re.compile(rb"\\.|[{}]", re.DOTALL)
_DELETION = re.compile(rb"\{(?:\s*\\[a-z]+-?\d*+)*?\s*\\deleted(?![a-z0])")
_MARGIN = re.compile(rb"\{\\(?:header|footer)[lrf]?(?![a-z])")
_COMMENT = re.compile(rb"\{\\\*\\annotation(?![a-z])")
_FONTS = re.compile(rb"\{\\fonttbl")


def read_rtf(content: bytes) -> Outline:
    kept, at = [], 0
    if rb"\deleted" in content:
        for opening, end in _groups(content, _DELETION):
            kept.append(content[at : opening.start()])
            at = end
    content = b"".join([*kept, content[at:]]).lstrip()
    outline = read_blocks(bracket_rtf(content), "rtf")
    for kind in (_MARGIN, _COMMENT):
        parts = [content[opening.end() : end] for opening, end in _groups(content, kind)]
        if parts:
            body = b"".join(rb"{%b\par " % part for part in parts)
            outline.set_aside(fragment_lines(content, body), navigation=kind is _MARGIN)
    return outline


def fragment_lines(content: bytes, fragment: bytes) -> list[str]:
    """Return a part of a file as text, decoded by the file's code page and fonts."""
    code_page = re.search(rb"\\ansicpg\d+", content)
    fonts = next((content[each.start() : end] for each, end in _groups(content, _FONTS)), b"")
    with suppress(anydoc.ConvertError):
        rtf = rb"{\rtf1\ansi%b%b %b}" % (code_page[0] if code_page else b"", fonts, fragment)
        return read_blocks(rtf, "rtf").lines
    return []


def _groups(content: bytes, start: re.Pattern[bytes]) -> Iterator[tuple[re.Match[bytes], int]]:
    """Yield how each group of a kind opens, and the offset after its closing brace."""
    end = 0
    while opening := start.search(content, end):
        depth = 0
        for brace in _BRACE.finditer(content, opening.start()):
            depth += (brace[0] == b"{") - (brace[0] == b"}")
            if not depth:
                end = brace.end()
                break
        else:
            return
        yield opening, end
