"""Settles against the text of cards what postings leave in doubt: phrases, then connectors.

What it says depends only on the cards that it is given.
"""

import numpy as np

from hushfind.index.postings import Flags
from hushfind.results.highlighter import Find, Highlighter
from hushfind.results.settling import Cards, Settler, Spot, Verdict
from hushfind.search.connectors import Level
from hushfind.search.matcher import Check, Matcher
from hushfind.search.term_reader import TermReader


class Verifier:
    """Serves one search."""

    def __init__(
        self, term_reader: TermReader, matcher: Matcher, highlighter: Highlighter, find: Find
    ) -> None:
        self._matcher, self._highlighter = matcher, highlighter
        self._settler = matcher.conditions and Settler(term_reader, matcher.conditions, find)

    def in_doubt(self) -> Flags:
        """Mark the documents that may match, but whose text must be read to know."""
        matcher = self._matcher
        doubtful = np.zeros(len(matcher.matching), bool)
        for check in matcher.checks:
            doubtful |= check.applies & ~check.certain & matcher.matching
        if matcher.tree:
            doubtful |= (matcher.tree.levels == Level.IN_DOUBT) & matcher.matching
        return doubtful

    def verdict(self, document: int, cards: Cards) -> Verdict:
        """Say whether a document matches, or which cards its first check in doubt lacks."""
        for check in self._matcher.checks:
            if not check.applies[document]:
                continue
            passages = check.passages_in(document)
            read = [each for each in passages if each in cards]
            found = (
                check.certain[document]
                or any(self.holds(check, each, cards) for each in read)
                or any(self._highlighter.describes(cards[e], check.phrases) for e in read[:1])
            )
            if not found and len(read) < len(passages):
                return [each for each in passages if each not in cards]
            if found != check.required:
                return False
        tree = self._matcher.tree
        return self._settler.verdict(tree, document, cards) if self._settler and tree else True

    def holds(self, check: Check, passage: int, cards: Cards) -> bool:
        """Say whether the text of a passage that has been read holds one of a check's phrases."""
        if passage not in check.verdicts:
            check.verdicts[passage] = self._highlighter.holds(cards[passage], check.phrases)
        return check.verdicts[passage]

    def connector_spot(self, document: int, cards: Cards) -> Spot | int | None:
        """Return where the connectors hold in a result's text, or a passage to read first."""
        tree = self._matcher.tree
        found = self._settler.to_show(tree, document, cards) if self._settler and tree else None
        return None if isinstance(found, Spot) and found.offset is None else found
