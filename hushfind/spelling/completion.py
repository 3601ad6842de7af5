"""Completes the last word of a query, or a key phrase that its last words begin."""

from itertools import islice

import regex

from hushfind.analysis.terms import fold
from hushfind.query.parser import tidy
from hushfind.spelling.vocabulary import Vocabulary

MAX_COMPLETIONS = 8
MAX_TEXT_LENGTH = 500
WORDS_BEFORE_PHRASES = 5
SHORTEST_START = 2
LONGEST_PHRASE = 3

_LAST_WORD = regex.compile(r"(?<![\p{L}\p{N}\p{M}._])\p{L}[\p{L}\p{N}\p{M}._]*\Z")
_WORD_START = regex.compile(r'(?<=^|[ "])\p{L}')
_IN_FILTER = regex.compile(r':(?:"[^"]*|[^ "]*)\Z')


def complete(typed: str, vocabulary: Vocabulary) -> list[str]:
    """Return whole queries. Phrases that go on from more of what was typed come first."""
    if len(typed) > MAX_TEXT_LENGTH or _IN_FILTER.search(text := tidy(typed).lstrip(" ")):
        return []
    closing = '"' * (text.count('"') % 2)

    def completions(start: int, are_phrases: bool) -> list[str]:
        begun = fold(text[start:])
        keys = vocabulary.starting(begun) if len(begun) >= SHORTEST_START else []
        fitting = (key for key in keys if key != begun and (" " in key) == are_phrases)
        chosen = islice(fitting, MAX_COMPLETIONS)
        return [text[:start] + vocabulary.written(key) + closing for key in chosen]

    # A word with a sign begins no phrase, as the sign would cover only that word.
    starts = [match.start() for match in _WORD_START.finditer(text)][-LONGEST_PHRASE:]
    begun = [each for start in starts if " " in text[start:] for each in completions(start, True)]
    fresh = [
        each for start in starts if " " not in text[start:] for each in completions(start, True)
    ]
    words = completions(last.start(), False) if (last := _LAST_WORD.search(text)) else []
    ordered = begun + words[:WORDS_BEFORE_PHRASES] + fresh + words
    # `Virtual cur` gives the same query by the phrase and by the word.
    return list({fold(each): each for each in ordered}.values())[:MAX_COMPLETIONS]
