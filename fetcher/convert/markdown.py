"""Markdown to a document, as GitHub would show it and with GitHub's anchors.

Unlike GitHub, it keeps the cells beyond a table's header, a placeholder such as `<your name>`,
and the description of a picture.
"""

import html
import re
from collections import Counter
from itertools import pairwise

import regex
from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from hushfind.fetcher.convert.conversion import (
    Conversion,
    SourceFile,
    iso_day,
    label,
    language_tag,
)
from hushfind.fetcher.convert.html.whole import read_whole
from hushfind.fetcher.convert.titles import choose_title, is_junk
from hushfind.wire.documents import Document

MAX_NESTING = 100  # The parser's limit, at which it skips the rest. A list's level counts twice.

_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
_NOTE_MARK = re.compile(r"(?<=.)\[\^([\w-]{1,50})](?![(\[])")
_BULLETS = re.compile(r"(?:>\s*|[-*+]\s+)*+")
_KEY = r"\w[\w./-]* *[:=]"
# A line of prose shows that the dashes are rules, with text between them.
_FRONT_MATTER = re.compile(
    rf"(---|\+\+\+) *\n({_KEY}.*\n(?:(?:{_KEY}.*|[^\w\n].*)?\n)*?)\1 *(?:\n|\Z)"
)
_FOOTNOTE = re.compile(r"^(\[\^[^]\n]+]):", re.MULTILINE)  # A short one would pass for a link.
_FIELD = re.compile(r"^(?=\w|\[.*]$)", re.MULTILINE)  # Where a field or a TOML table starts.
_NAME_AND_VALUE = re.compile(r"(\w+) *[:=] *(?:[>|][-+]?\n)?(.*)", re.DOTALL)
_NOT_IN_ANCHOR = regex.compile(r"[^\p{L}\p{M}\p{N}_ -]")
_TASK_BOX = re.compile(r"(?<=<li>)(\n<p>)?\[[ xX]] ")
# GitHub shows these tags as text. Left open, one would swallow the rest of the file.
# So would PHP, CDATA, and a tag whose quotes do not close.
_FILTERED_TAG = re.compile(
    r"<(?=/?(?:title|textarea|xmp|iframe|no(?:embed|frames)|plaintext)\b|\?|!\[)"
    r'|<(?=[a-z])(?!(?:[^<>"]++|"[^<"]*+")*+>)',
    re.IGNORECASE,
)
_BARE_TAG = re.compile(r"<([a-z][a-z0-9-]*+)[\w\s-]*+>", re.IGNORECASE)
_END_TAG = re.compile(r"</([a-z][a-z0-9-]*)", re.IGNORECASE)
_OFTEN_LEFT_OPEN = {*block_names, "br", "wbr", "img", "input", "source", "a", "b", "i", "u", "rt"}
# These hide what is up to their end tags. One that has none is only being spoken of.
_HIDING_TAGS = {f"<{tag}": f"</{tag}" for tag in ("script", "style", "template")} | {"<!--": "-->"}


def convert_markdown(source: SourceFile) -> Conversion:
    entries, body = _split_front_matter("\n".join(source.decode().splitlines()))
    fields = dict(map(_field, entries))
    shown = [_unfolded(entry) for entry in entries if not _is_metadata(entry)]
    front = "".join(f"<p>{html.escape(line)}</p>" for line in shown)
    text = read_whole(front + _render(body), source)
    lines, headings = text.lines, text.headings
    first_heading = lines[headings[0].line] if headings else None
    # A heading that opens the file is its author's title, and better than any link's text.
    opening = first_heading if headings and headings[0].line <= len(shown) else None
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


def _split_front_matter(text: str) -> tuple[list[str], str]:
    """Return each field of a YAML or TOML header as it is written, and the text after it."""
    if not (header := _FRONT_MATTER.match(text)):
        return [], text
    return list(filter(None, _FIELD.split(header[2]))), text[header.end() :]


def _field(entry: str) -> tuple[str, str]:
    if not (field := _NAME_AND_VALUE.match(entry)):
        return "", ""
    value = re.sub(r"\n *- ", ", ", re.sub(r"\n *#.*", "", field[2]))
    return field[1].lower(), " ".join(value.split()).strip(" ,\"'[]")


def _is_metadata(entry: str) -> bool:
    """Say whether the document's own fields hold all that an entry says."""
    name, value = _field(entry)
    if name == "title":
        return not is_junk(value) and label(value) == value
    if name in ("lang", "language"):
        return language_tag(value) == value
    return name == "date" and bool(iso_day(value))


def _unfolded(entry: str) -> str:
    """Return a field as one line, so that a phrase matches across its folds."""
    return " ".join(re.sub(r"(?<=:) *[>|][-+]?\n", " ", entry).split())


def _render(text: str) -> str:
    tokens = _MARKDOWN.parse(
        _FOOTNOTE.sub(r"\1 :", text), {"defined": set(_FOOTNOTE.findall(text))}
    )
    seen: Counter[str] = Counter()
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            anchor = _anchor(following)
            token.attrSet("id", f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
        else:
            _describe_pictures(following)
    markup = _show_placeholders(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
    for opening, closing in _HIDING_TAGS.items():
        end = max((each.end() for each in re.finditer(closing, markup, re.I)), default=0)
        markup = markup[:end] + re.sub(f"(?i)<(?={opening[1:]})", "&lt;", markup[end:])
    return _FILTERED_TAG.sub("&lt;", _TASK_BOX.sub(r"\1", markup))


def _describe_pictures(inline: Token) -> None:
    for child in inline.children or []:
        if child.type == "image":
            words = "".join(
                " " if each.tag == "br" else each.content for each in child.children or []
            )
            child.type, child.content = "text", f" {words} "


def _show_placeholders(markup: str) -> str:
    """Make text of a tag that has no values and no end tag, as in `List<String>`."""
    real = _OFTEN_LEFT_OPEN | set(map(str.lower, _END_TAG.findall(markup)))
    return _BARE_TAG.sub(lambda t: t[0] if t[1].lower() in real else html.escape(t[0]), markup)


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


def _whole_table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Parse a table, and give each row back the cells that the parser cut off."""
    first = len(state.tokens)
    if not table(state, line, end, silent):
        return False
    tokens = state.tokens[first:]
    del state.tokens[first:]
    cells: list[str] = []
    width = sum(token.type == "th_open" for token in tokens)
    for token in tokens:
        if token.type == "tr_open" and token.map:
            row = getLine(state, token.map[0]).strip().removeprefix("|")
            cells = escapedSplit(row)[width:]
        elif token.type == "tr_close":
            while cells and not cells[-1].strip():
                cells.pop()
            for cell in cells:
                inline = Token("inline", "", 0, content=cell.strip(), children=[])
                state.tokens += [Token("td_open", "td", 1), inline, Token("td_close", "td", -1)]
        state.tokens.append(token)
    return True


_MARKDOWN.block.ruler.at("table", _whole_table, {"alt": ["paragraph", "reference"]})


def _note_mark(state: StateInline, silent: bool) -> bool:
    """Make `[^4]` a superscript. A note that has a name is given the next number."""
    mark = _NOTE_MARK.match(state.src, state.pos, state.posMax)
    if not mark or mark[0] not in state.env["defined"]:
        return False
    if not silent:
        numbers = state.env.setdefault("notes", {})
        number = numbers.setdefault(mark[1], mark[1] if mark[1].isdigit() else len(numbers) + 1)
        state.push("html_inline", "", 0).content = f"<sup><a href=#>{number}</a></sup>"
    state.pos = mark.end()
    return True


_MARKDOWN.inline.ruler.before("link", "note_mark", _note_mark)
_MARKDOWN.block.ruler.before("table", "deep_line", _deep_line)


def _anchor(inline: Token) -> str:
    words = (each.content for each in inline.children or [] if each.type in ("text", "code_inline"))
    return _NOT_IN_ANCHOR.sub("", "".join(words).lower()).replace(" ", "-")
