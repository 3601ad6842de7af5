"""HTML that is content from end to end, as Markdown, a message or a chapter is."""

from selectolax.lexbor import LexborHTMLParser

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.elements import by_tag
from hushfind.fetcher.convert.html.lines import Lines
from hushfind.fetcher.convert.html.links import LinkTargets
from hushfind.fetcher.convert.html.styles import Styles
from hushfind.fetcher.convert.html.text import read_text

_NOT_TEXT = ["script", "style", "title"]


def read_whole(markup: str, source: SourceFile) -> Lines:
    """Return all the text, with no search for the main content."""
    tree = LexborHTMLParser(markup)
    styles = Styles.of(tree, by_tag(tree), source.ignore_selectors)
    tree.strip_tags(_NOT_TEXT)
    return read_text(tree.body or tree.create_node("body"), styles, LinkTargets(source.url))


def body_markup(tree: LexborHTMLParser) -> str:
    """Return a page's body with every tag closed, so that another's can follow it."""
    tree.strip_tags(_NOT_TEXT)
    return f"<div>{(tree.body and tree.body.inner_html) or ''}</div>"
