"""Markdown to a document, as GitHub would show it and with GitHub's anchors."""

import re
from collections import Counter
from itertools import pairwise

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token
from selectolax.lexbor import LexborHTMLParser

from hushfind.fetcher.convert.conversion import (
    Conversion,
    SourceFile,
    iso_day,
    label,
    language_tag,
)
from hushfind.fetcher.convert.html.elements import by_tag
from hushfind.fetcher.convert.html.links import LinkTargets
from hushfind.fetcher.convert.html.styles import Styles
from hushfind.fetcher.convert.html.text import read_text
from hushfind.fetcher.convert.titles import choose_title
from hushfind.wire.documents import Document

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w[\w-]* *[:=].*?\n)\1 *(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+) *[:=] *(\S.*)", re.MULTILINE)
_NOT_IN_ANCHOR = regex.compile(r"[^\p{L}\p{M}\p{N}_ -]")
_TASK_BOX = re.compile(r"(?<=<li>)(\n<p>)?\[[ xX]] ")
# GitHub shows these tags as text. Left open, one would swallow the rest of the file.
_FILTERED_TAG = re.compile(r"<(?=/?(?:title|textarea|xmp|iframe|no(?:embed|frames)|plaintext)\b)")


def convert_markdown(source: SourceFile) -> Conversion:
    fields, body = _split_front_matter("\n".join(source.decode().splitlines()))
    tree = LexborHTMLParser(_render(body))
    styles = Styles.of(tree, by_tag(tree), source.ignore_selectors)
    tree.strip_tags(["script", "style"])
    text = read_text(tree.body or tree.create_node("body"), styles, LinkTargets(source.url))
    lines, headings = text.lines, text.headings
    first_heading = lines[headings[0].line] if headings else None
    # A heading that opens the file is its author's title, and better than any link's text.
    opening = first_heading if headings and headings[0].line == 0 else None
    document = Document(
        title=choose_title(fields.get("title") or opening, source, first_heading),
        **text.fields(),
        description=label(fields.get("description")),
        author=label(fields.get("author")),
        language=language_tag(fields.get("lang") or fields.get("language")),
        published=iso_day(fields.get("date", "")),
        type="md",
    )
    return Conversion(document)


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the one-line fields of a YAML or TOML header, and the text after it."""
    if not (header := _FRONT_MATTER.match(text)):
        return {}, text
    fields = {name.lower(): value.strip(" \"'[]>|") for name, value in _FIELD.findall(header[2])}
    return fields, text[header.end() :]


def _render(text: str) -> str:
    tokens = _MARKDOWN.parse(text)
    seen: Counter[str] = Counter()
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            anchor = _anchor(following)
            token.attrSet("id", f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    markup = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return _FILTERED_TAG.sub("&lt;", _TASK_BOX.sub(r"\1", markup))


def _anchor(inline: Token) -> str:
    words = (each.content for each in inline.children or [] if each.type in ("text", "code_inline"))
    return _NOT_IN_ANCHOR.sub("", "".join(words).lower()).replace(" ", "-")
