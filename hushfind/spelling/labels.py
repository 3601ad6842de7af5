"""Puts the words back into a result, with what was corrected and what is suggested."""

from dataclasses import dataclass

from hushfind.analysis.terms import DOTTED_NAME, fold
from hushfind.query.parser import Query
from hushfind.query.tokens import written
from hushfind.spelling.corrections import Correction
from hushfind.wire.results import SearchResult


@dataclass
class Amended:
    """A query with its prefixes expanded and its corrections attached."""

    query: Query
    corrections: list[Correction]

    def label(self, result: SearchResult) -> SearchResult:
        """Put the words back into a result, with what was corrected and what is suggested."""
        self.query.label(result)
        searched = {word.text for word in result.words if word.corrected}
        corrections = [
            next((each for each in (own, *own.rivals) if each.key in searched), own)
            for own in self.corrections
        ]
        offered = {each.typed: each.written for each in corrections if _helps(each, result)}
        for word in (word for word in result.words if word.corrected):
            if own := next((c for c in corrections if c.unasked and c.key == word.text), None):
                word.text, word.typed = own.written, own.typed
        if offered:
            result.suggestion = written(
                DOTTED_NAME.sub(lambda m: offered.get(fold(m[0]), m[0]), token.source)
                if token.is_plain
                else token.source
                for token in self.query.tokens
            )
        return result


def _helps(correction: Correction, result: SearchResult) -> bool:
    """Say whether a correction is worth offering, given what the typed word found."""
    word = next((word for word in result.words if word.text == correction.typed), None)
    if word and word.shortened_by:
        return not correction.typed.startswith(correction.key)  # That has been said already.
    return correction.striking or not (word and word.documents)
