"""Completes a query's last word to suit those before it, or a key phrase that they begin."""

from collections.abc import Callable
from itertools import islice

import regex

from hushfind.analysis.stop_words import STOP_TERMS
from hushfind.analysis.terms import ALPHABETIC_WORD, fold, term_hash
from hushfind.query.parser import tidy
from hushfind.spelling.vocabulary import Vocabulary

MAX_COMPLETIONS = 8
MAX_TEXT_LENGTH = 500
WORDS_BEFORE_PHRASES = 5
SHORTEST_START = 2
LONGEST_PHRASE = 3
CONTEXT_WORDS = 3  # Enough to reach back over `of the`.

_LAST_WORD = regex.compile(r"(?<![\p{L}\p{N}\p{M}._])\p{L}[\p{L}\p{N}\p{M}._]*\Z")
_WORD_START = regex.compile(r'(?<=^|[ "])\p{L}')
_IN_FILTER = regex.compile(r':(?:"[^"]*|[^ "]*)\Z')


def complete(typed: str, vocabulary: Vocabulary) -> list[str]:
    """Return whole queries. Those that go on from more of what was typed come first."""
    if len(typed) > MAX_TEXT_LENGTH or _IN_FILTER.search(text := tidy(typed).lstrip(" ")):
        return []
    closing = '"' * (text.count('"') % 2)

    def completions(start: int, fits: Callable[[str], bool]) -> list[str]:
        begun = fold(text[start:])
        keys = vocabulary.starting(begun) if len(begun) >= SHORTEST_START else []
        fitting = (key for key in keys if key != begun and fits(key))
        chosen = islice(fitting, MAX_COMPLETIONS)
        return [text[:start] + vocabulary.written(key) + closing for key in chosen]

    # A word with a sign begins no phrase, as the sign would cover only that word.
    starts = [match.start() for match in _WORD_START.finditer(text)][-LONGEST_PHRASE:]
    begun = [each for at in starts if " " in text[at:] for each in completions(at, _is_phrase)]
    fresh = [each for at in starts if " " not in text[at:] for each in completions(at, _is_phrase)]
    suited, words = list[str](), list[str]()
    if last := _LAST_WORD.search(text):
        before = ALPHABETIC_WORD.findall(fold(text[: last.start()]))[-CONTEXT_WORDS:]
        for companions in filter(None, map(vocabulary.companions, reversed(before))):
            suited += completions(last.start(), companions.__contains__)
        # Nobody ends a query with `into`.
        unwanted = STOP_TERMS if before else ()
        words = completions(
            last.start(), lambda key: not (" " in key or term_hash(key) in unwanted)
        )
    ordered = suited + begun + words[:WORDS_BEFORE_PHRASES] + fresh + words
    # `Virtual cur` gives the same query by the phrase and by the word.
    return list({fold(each): each for each in ordered}.values())[:MAX_COMPLETIONS]


def _is_phrase(key: str) -> bool:
    return " " in key
