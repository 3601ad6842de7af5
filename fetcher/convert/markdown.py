"""Markdown to a document, as GitHub would show it and with GitHub's anchors."""

import re
from collections import Counter
from itertools import pairwise

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from hushfind.fetcher.convert.conversion import (
    Conversion,
    SourceFile,
    iso_day,
    label,
    language_tag,
)
from hushfind.fetcher.convert.html.whole import read_whole
from hushfind.fetcher.convert.titles import choose_title
from hushfind.wire.documents import Document

MAX_NESTING = 100  # The parser's limit, at which it skips the rest. A list's level counts twice.

_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
_BULLETS = re.compile(r"(?:>\s*|[-*+]\s+)*+")
_KEY = r"\w[\w./-]* *[:=]"
# A line of prose shows that the dashes are rules, with text between them.
_FRONT_MATTER = re.compile(
    rf"(---|\+\+\+) *\n({_KEY}.*\n(?:(?:{_KEY}.*|[^\w\n].*)?\n)*?)\1 *(?:\n|\Z)"
)
_FOOTNOTE = re.compile(r"^(\[\^[^]\n]+]):", re.MULTILINE)  # A short one would pass for a link.
_FIELD = re.compile(r"^(\w+) *[:=] *(\S.*)", re.MULTILINE)
_NOT_IN_ANCHOR = regex.compile(r"[^\p{L}\p{M}\p{N}_ -]")
_TASK_BOX = re.compile(r"(?<=<li>)(\n<p>)?\[[ xX]] ")
# GitHub shows these tags as text. Left open, one would swallow the rest of the file.
# So would PHP, CDATA, and a tag whose quotes do not close.
_FILTERED_TAG = re.compile(
    r"<(?=/?(?:title|textarea|xmp|iframe|no(?:embed|frames)|plaintext)\b|\?|!\[)"
    r'|<(?=[a-z])(?!(?:[^<>"]++|"[^<"]*+")*+>)',
    re.IGNORECASE,
)
# These hide what is up to their end tags. One that has none is only being spoken of.
_HIDING_TAGS = {f"<{tag}": f"</{tag}" for tag in ("script", "style", "template")} | {"<!--": "-->"}


def convert_markdown(source: SourceFile) -> Conversion:
    fields, body = _split_front_matter("\n".join(source.decode().splitlines()))
    text = read_whole(_render(body), source)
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
    tokens = _MARKDOWN.parse(_FOOTNOTE.sub(r"\1 :", text))
    seen: Counter[str] = Counter()
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            anchor = _anchor(following)
            token.attrSet("id", f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    markup = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    for opening, closing in _HIDING_TAGS.items():
        end = max((each.end() for each in re.finditer(closing, markup, re.I)), default=0)
        markup = markup[:end] + re.sub(f"(?i)<(?={opening[1:]})", "&lt;", markup[end:])
    return _FILTERED_TAG.sub("&lt;", _TASK_BOX.sub(r"\1", markup))


def _deep_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Make a paragraph of each line that is nested too deeply to open another list or quotation."""
    if state.level < MAX_NESTING - 2:
        return False
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    state.push("paragraph_open", "p", 1)
    inline = state.push("inline", "", 0)
    inline.content, inline.children = _BULLETS.sub("", text, count=1), []
    state.push("paragraph_close", "p", -1)
    state.line = line + 1
    return True


_MARKDOWN.block.ruler.before("table", "deep_line", _deep_line)


def _anchor(inline: Token) -> str:
    words = (each.content for each in inline.children or [] if each.type in ("text", "code_inline"))
    return _NOT_IN_ANCHOR.sub("", "".join(words).lower()).replace(" ", "-")
