"""An HTML page to a document with its links."""

import html
import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from hushfind.fetcher.convert.conversion import Conversion, SourceFile, label
from hushfind.fetcher.convert.html.clutter import read_clutter
from hushfind.fetcher.convert.html.content import is_listing, main_content
from hushfind.fetcher.convert.html.elements import by_tag
from hushfind.fetcher.convert.html.embeds import find_embeds
from hushfind.fetcher.convert.html.figures import clipped, shown_images
from hushfind.fetcher.convert.html.links import (
    LinkTargets,
    base_url,
    followed_links,
    refresh_target,
    relations,
)
from hushfind.fetcher.convert.html.metadata import Metadata
from hushfind.fetcher.convert.html.revealed import reveal, with_shown_templates
from hushfind.fetcher.convert.html.scripting.calls import SCRIPTED_ROWS
from hushfind.fetcher.convert.html.scripting.listings import (
    MAX_FORM_PAGE_LINKS,
    SEARCH_FORM,
    has_search_form,
)
from hushfind.fetcher.convert.html.scripting.shell import needs_browser
from hushfind.fetcher.convert.html.scripting.template import Features
from hushfind.fetcher.convert.html.styles import Styles
from hushfind.fetcher.convert.html.text import read_text
from hushfind.fetcher.convert.html.video import has_player, mark_players
from hushfind.wire.documents import Document

CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:]]>|\Z)", re.DOTALL)
SELF_CLOSED = re.compile(r"<(?!br\b)([\w:-]++)([^<>]*)/>")


def convert_html(source: SourceFile) -> Conversion:
    return _convert(source.decode(), source)


def convert_xhtml(source: SourceFile) -> Conversion:
    return _convert(as_html(source.decode()), source)


def as_html(xhtml: str) -> str:
    """To an HTML parser CDATA is a comment, and `<script/>` opens a script that never ends."""
    escaped = CDATA.sub(lambda found: html.escape(found[1], quote=False), xhtml)
    return SELF_CLOSED.sub(r"<\1\2></\1>", escaped)


def _parse(markup: str) -> LexborHTMLParser:
    # Without scripting, a careless <noscript> can come to hold the whole page. Events cost time,
    # and would only copy an option within its <select>.
    options = LexborDocumentOptions.WO_EVENTS
    tree = LexborHTMLParser(with_shown_templates(markup), scripting=True, options=options)
    reveal(tree, markup)
    return tree


def _convert(markup: str, source: SourceFile) -> Conversion:
    tree, url = _parse(markup), source.url
    elements = by_tag(tree)
    metadata = Metadata(tree, elements)
    base = base_url(elements, url)
    if (target := refresh_target(metadata.refresh, base)) and target != url:
        return Conversion(redirect=target)
    # Links come first, because finding the main content takes the navigation away.
    targets = LinkTargets(base)
    links = followed_links(tree, targets)
    embeds = find_embeds(tree, elements, markup, targets)
    titles = {url: text for url, text in (embeds.opened | embeds.shown).items() if text}
    related = relations(elements, base)
    features = Features(tree, elements, markup) if source.is_tracked else None
    has_form = has_search_form(elements)
    body = tree.body or tree.create_node("body")  # A frameset has none.
    may_play = mark_players(elements)
    styles = Styles.of(tree, elements, source.ignore_selectors)
    content, left_out = main_content(body, elements)
    images = shown_images(content, base)
    has_video = metadata.has_video or (may_play and has_player(content))
    is_article = metadata.is_article and not is_listing(content)
    text = read_text(content, styles, targets)
    lines, headings = text.lines, text.headings
    first_heading = label(lines[headings[0].line]) if headings else None
    document = Document(
        title=metadata.title or first_heading or "",
        **text.fields(),
        clutter=read_clutter(body, content, left_out, styles, targets) if source.is_tracked else [],
        description=metadata.description,
        author=metadata.author,
        language=metadata.language,
        published=metadata.published,
        category=metadata.category,
        type="html",
        article=is_article,
        video=has_video,
    )
    # The first tree is used up.
    is_shell = source.is_tracked and needs_browser(lines, lambda: _parse(markup))
    is_form = has_form and len(document.links) <= MAX_FORM_PAGE_LINKS
    context = {"page_title": clipped(document.title), "language": document.language}
    return Conversion(
        document,
        canonical=related.canonical,
        links=list(dict.fromkeys([*links.urls, *related.pages, *embeds.shown, *embeds.opened])),
        embedded=list(embeds.shown),
        nofollow=links.nofollow,
        link_texts=titles | links.file_texts,
        anchors=links.anchors,
        images=[each.model_copy(update=context) for each in images],
        feeds=related.feeds,
        directives=metadata.directives,
        needs_browser=is_shell,
        template=features.template(content, lines, is_shell) if features else None,
        note=SEARCH_FORM if is_form else SCRIPTED_ROWS if embeds.has_unknown else None,
    )
