"""Chooses the passage that a result shows.

That is the cited provision, or else where its connectors hold, or else where it has a phrase, or
else the passage with the best score. It keeps nothing: a choice depends only on the cards given.
"""

from hushfind.index.catalogue import Catalogue
from hushfind.results.pinpoint import Pinpoint
from hushfind.results.settling import Cards, Spot
from hushfind.results.verification import Verifier
from hushfind.search.matcher import Matcher
from hushfind.search.ranking import passage_scores


class PassageChooser:
    """Serves one search."""

    def __init__(
        self, catalogue: Catalogue, matcher: Matcher, pinpoint: Pinpoint, verifier: Verifier
    ) -> None:
        self._catalogue, self._matcher = catalogue, matcher
        self._pinpoint, self._verifier = pinpoint, verifier
        headed = matcher.words[0].headings if matcher.words else None
        self._headed = set() if headed is None else set(headed.tolist())

    def choose(self, document: int, cards: Cards) -> Spot | int:
        """Return what a matching document shows, or a passage to read before that is known."""
        if passage := self._pinpoint.passage(document):
            return Spot(passage, None)
        return (
            self._verifier.connector_spot(document, cards)
            or self._by_phrase(document, cards)
            or self._by_score(document)
        )

    def _by_phrase(self, document: int, cards: Cards) -> Spot | int | None:
        """Choose the likeliest passage that holds a phrase, first among those that the query heads.

        If only the title or description has the phrase, that is the first passage.
        """
        for check in self._matcher.checks:
            if check.required and check.applies[document]:
                passages = check.passages_in(document)
                for passage in sorted(passages, key=lambda each: each not in self._headed):
                    is_sure = passages[passage]
                    if not is_sure and passage not in cards:
                        return passage
                    if is_sure or self._verifier.holds(check, passage, cards):
                        return Spot(passage, None)
                return Spot(self._catalogue.bounds(document).start, None)
        return None

    def _by_score(self, document: int) -> Spot:
        passages = self._catalogue.bounds(document)
        scores = passage_scores(self._matcher.words, passages)
        return Spot(passages.start + int(scores.argmax()), None)
