"""Turns cards into what a person sees: a hit, or its near copies."""

from collections.abc import Mapping

from hushfind.index.cards import Card
from hushfind.index.catalogue import Catalogue
from hushfind.results.citations import citation
from hushfind.results.highlighter import Highlighter, Span
from hushfind.results.locations import Location, Locator, escaped, link
from hushfind.results.section_matches import section_matches
from hushfind.results.snippets import Snippet, detail_rows, merge_marks, snippet
from hushfind.search.matcher import Matcher
from hushfind.wire.results import Copy, Hit, Mark, PageMap, Thumbnail


class Presenter:
    """Presents the results of one query."""

    def __init__(self, catalogue: Catalogue, matcher: Matcher, highlighter: Highlighter) -> None:
        self._catalogue, self._matcher, self._highlighter = catalogue, matcher, highlighter
        self._weights = [word.stats.idf for word in matcher.words]

    def hits(
        self,
        cards: dict[int, Card],
        parts: list[dict[str, int]],
        copies: list[list[Copy]],
        lines: Mapping[int, int] | None = None,
        focuses: Mapping[int, int | None] | None = None,
    ) -> list[Hit]:
        """Return the hits that show these passages.

        `lines` says where some snippets start, and `focuses` which offset others are to show.
        """
        texts = [f"{card.text} {card.tail}" for card in cards.values()]
        titles = [card.title for card in cards.values()]
        spans = self._highlighter.spans(texts + titles)
        marks = list(map(self._marks, titles, spans[len(cards) :]))
        starts = [((lines or {}).get(each), (focuses or {}).get(each)) for each in cards]
        return list(map(self._hit, cards, cards.values(), spans, starts, marks, parts, copies))

    def _locator(self, passage: int, card: Card) -> Locator:
        catalogue = self._catalogue
        kind = catalogue.value("type", int(catalogue.document_of[passage]))
        return Locator(card, int(catalogue.pages[passage]), kind)

    def _summary(self, card: Card) -> Snippet:
        text = card.description
        spans = self._highlighter.without_stop_words(text, *self._highlighter.spans([text]))
        summary = card._replace(text=text, tail="", headings=[], boundaries=[])
        return snippet(Locator(summary), spans, self._weights)

    def _hit(
        self,
        passage: int,
        card: Card,
        spans: list[Span],
        start: tuple[int | None, int | None],
        title_marks: list[Mark],
        parts: dict[str, int],
        copies: list[Copy],
    ) -> Hit:
        catalogue, words = self._catalogue, self._matcher.words
        document = int(catalogue.document_of[passage])
        page, own = int(catalogue.pages[passage]), catalogue.bounds(document)
        locator, index = self._locator(passage, card), passage - own.start
        telling = self._highlighter.without_stop_words(f"{card.text} {card.tail}", spans)
        if start == (None, None) and not telling and card.description:
            shown, location = self._summary(card), Location("", [], "", link(card, page))
        else:
            shown = snippet(locator, telling, self._weights, *start)
            location = locator.locate(shown.line)
        others = section_matches(locator, telling, index, without=shown.line)
        picture = card.picture
        return Hit(
            url=card.url,
            link=location.link,
            preview=f"api/v1/preview?url={escaped(card.url)}" if card.preview else None,
            title=card.title,
            title_marks=title_marks,
            snippet=shown.text,
            marks=shown.marks,
            section=location.section or None,
            label=location.label or None,
            cited_as=card.cited_as,
            headings=location.headings,
            line=shown.line,
            sections=[each for each in others if each.label or each.heading],
            citation=citation(card, location, page),
            seen=card.seen,
            page=page or None,
            author=card.author or None,
            published=catalogue.published(document),
            site=catalogue.value("site", document),
            type=catalogue.value("type", document),
            language=catalogue.value("lang", document) or None,
            category=catalogue.value("category", document) or None,
            score=sum(parts.values()),
            parts=parts,
            missing=self._matcher.missing(document) if start[0] is None else [],
            related=self._matcher.related(document),
            keywords=card.keywords,
            like=card.like or None,
            copies=copies,
            thumbnail=picture
            and Thumbnail(data=f"data:image/webp;base64,{picture[0]}", page=picture[1]),
            map=PageMap(
                # A cell's low hex digit is its count.
                rows=[word.stats.frequencies.cells[own].tobytes().hex()[1::2] for word in words],
                shown=index,
                detail=detail_rows(card, spans, len(words)),
                pages=catalogue.pages[own].tolist() if page else None,
            ),
        )

    def copy(self, document: int, card: Card | None) -> Copy:
        """Return a near copy, given its first card if that has been read."""
        return Copy(
            site=self._catalogue.value("site", document),
            type=self._catalogue.value("type", document),
            url=card.url if card else None,
            link=link(card) if card else None,
        )

    def _marks(self, text: str, spans: list[Span]) -> list[Mark]:
        return merge_marks(self._highlighter.without_stop_words(text, spans))
