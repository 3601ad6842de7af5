"""Turns cards into what a person sees: a hit, its near copies, or an answer."""

from urllib.parse import quote

from hushfind.index.cards import Card
from hushfind.index.catalogue import Catalogue
from hushfind.results import answers
from hushfind.results.highlighter import Highlighter, Span
from hushfind.results.snippets import Snippet, detail_rows, marked, merge_marks, section_at, snippet
from hushfind.search.matcher import Matcher
from hushfind.urls import is_folder_url
from hushfind.wire.search import Answer, Copy, Hit, Mark, PageMap, Thumbnail


class Presenter:
    """Presents the results of one query."""

    def __init__(self, catalogue: Catalogue, matcher: Matcher, highlighter: Highlighter) -> None:
        self._catalogue, self._matcher, self._highlighter = catalogue, matcher, highlighter
        self._weights = [word.stats.idf for word in matcher.words]

    def hits(
        self, cards: dict[int, Card], parts: list[dict[str, int]], copies: list[list[Copy]]
    ) -> list[Hit]:
        """Return the hits that show these passages."""
        texts = [f"{card.text} {card.tail}" for card in cards.values()]
        titles = [card.title for card in cards.values()]
        spans = self._highlighter.spans(texts + titles)
        snippets = list(map(self._snippet, cards.values(), texts, spans))
        details = [
            detail_rows(*each, len(self._weights))
            for each in zip(cards.values(), spans, strict=False)
        ]
        marks = list(map(self._marks, titles, spans[len(cards) :]))
        return list(map(self._hit, cards, cards.values(), snippets, details, marks, parts, copies))

    def _snippet(self, card: Card, text: str, spans: list[Span]) -> Snippet:
        if not (spans := self._highlighter.without_stop_words(text, spans)) and card.description:
            card = card._replace(text=card.description, tail="", headings=[], section=("", ""))
            spans = self._highlighter.without_stop_words(
                card.text, *self._highlighter.spans([card.text])
            )
        return snippet(card, spans, self._weights)

    def _hit(
        self,
        passage: int,
        card: Card,
        shown: Snippet,
        detail: list[str],
        title_marks: list[Mark],
        parts: dict[str, int],
        copies: list[Copy],
    ) -> Hit:
        catalogue, words = self._catalogue, self._matcher.words
        document = int(catalogue.document_of[passage])
        page, own = int(catalogue.pages[passage]), catalogue.bounds(document)
        picture = card.picture
        return Hit(
            url=card.url,
            link=_link(card, page, shown.anchor),
            preview=f"api/v1/preview?url={_escaped(card.url)}" if card.preview else None,
            title=card.title,
            title_marks=title_marks,
            snippet=shown.text,
            marks=shown.marks,
            section=shown.section or None,
            page=page or None,
            author=card.author or None,
            published=catalogue.published(document),
            site=catalogue.value("site", document),
            type=catalogue.value("type", document),
            language=catalogue.value("lang", document) or None,
            category=catalogue.value("category", document) or None,
            score=sum(parts.values()),
            parts=parts,
            missing=self._matcher.missing(document),
            related=self._matcher.related(document),
            keywords=card.keywords,
            like=card.like or None,
            copies=copies,
            thumbnail=picture
            and Thumbnail(data=f"data:image/webp;base64,{picture[0]}", page=picture[1]),
            map=PageMap(
                # A cell's low hex digit is its count.
                rows=[word.stats.frequencies.cells[own].tobytes().hex()[1::2] for word in words],
                shown=passage - own.start,
                detail=detail,
                pages=catalogue.pages[own].tolist() if page else None,
            ),
        )

    def copy(self, document: int, card: Card | None) -> Copy:
        """Return a near copy, given its first card if that has been read."""
        return Copy(
            site=self._catalogue.value("site", document),
            type=self._catalogue.value("type", document),
            url=card.url if card else None,
            link=_link(card, 0, "") if card else None,
        )

    def answer(self, passage: int, card: Card, found: answers.Quote, is_definition: bool) -> Answer:
        """Return a quote with its source."""
        catalogue = self._catalogue
        text, (section, anchor) = answers.quoted(card, found), section_at(card, found.start)
        spans = self._highlighter.without_stop_words(text, *self._highlighter.spans([text]))
        text, marks = marked(text, spans)
        return Answer(
            kind="definition" if is_definition else "sentence",
            text=text,
            marks=marks,
            url=card.url,
            link=_link(card, int(catalogue.pages[passage]), anchor),
            title=card.title,
            section=section or None,
            language=catalogue.value("lang", int(catalogue.document_of[passage])) or None,
        )

    def _marks(self, text: str, spans: list[Span]) -> list[Mark]:
        return merge_marks(self._highlighter.without_stop_words(text, spans))


def _link(card: Card, page: int, anchor: str) -> str:
    fragment = f"page={page}" if page else _escaped(anchor)
    url = card.via or card.url
    link = f"api/v1/file?url={_escaped(url)}" if is_folder_url(url) else url
    return f"{link}#{fragment}" if fragment and "#" not in link else link


def _escaped(text: str) -> str:
    return quote(text, safe="!'()*")  # As JavaScript's encodeURIComponent.
