"""Finds the sentences of a passage that may answer a question.

One must be about the question's subject, which is taken to be its first word of substance. It must
hold most of the other words, and near them the kind of thing that was asked for.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hushfind.analysis.stop_words import UNMARKED_TERMS
from hushfind.analysis.terms import term_hash
from hushfind.index.cards import Card
from hushfind.results.highlighter import Span
from hushfind.results.signs import gives
from hushfind.search.term_reader import QueryTerm
from hushfind.wire.search import Expected

SENTENCE_LENGTHS = range(30, 451)
LEAST_COVERAGE = 0.7  # Of the weight of a question's words.
# Many sentences have the signs of these kinds, so theirs must be closer to the question.
BROAD_KINDS, BROAD_COVERAGE = ("time", "party", "place", "reason"), 0.9
MAX_MISSING = 1  # Of a question's words.
REACH = 120  # Characters from the question's words to the thing that was asked for.

_SMALL_WORDS = "i we you it one my our your its many much long je j nous vous il mon ma mes t"
_WEIGHTLESS = UNMARKED_TERMS.union(map(term_hash, _SMALL_WORDS.split()))

_REPLY = re.compile(r"\n[^\n]{20,}\.(?=\n|$)")  # The paragraph under a question.
_STOP = re.compile(r"(?<=[a-zé)\]\"”]{2})[.!?](?= [A-ZÀ-Ý(“\"])|\n")
_LIST_ITEM = re.compile(r"\([a-z][a-z0-9.]*\) [a-z]")
# Where a word stands for somebody else: in a longer name, in a deputy's title, or in an exception.
_NAME = re.compile(r"(?<=[a-z,] )[A-ZÀ-Ý][a-zà-ÿ]+(?:[ -][A-ZÀ-Ý][a-zà-ÿ]+)+")
_OTHER = re.compile(
    r"(?<![a-zà-ÿ])(?:(?:deputy|assistant|associate|acting|interim|former) |(?:vice|sous)[ -]"
    r"|(?:re|non|ex)-)[a-zà-ÿ]+|[a-zà-ÿ]+ (?:adjoint|suppléant)|(?:other than|autre que) [^,]+",
    re.IGNORECASE,
)
_PREPOSITION = re.compile(r" (?:of|by|to|with|from|du|de|par|au) (?:the |an? |l[ea] )?$")
_COUNTED = re.compile("(?:number of|nombre de) $", re.IGNORECASE)


class Quote(NamedTuple):
    """A stretch of a passage's text and tail. The higher its worth, the better."""

    worth: float
    start: int
    end: int


def weights_of(words: list[QueryTerm]) -> list[float]:
    """Return how much each of a question's words says. One that no document has says most."""
    return [0 if word.term in _WEIGHTLESS else word.stats.idf for word in words]


def sentences(
    card: Card, spans: list[Span], weights: list[float], expected: Expected | None
) -> Iterator[Quote]:
    """Yield each whole sentence of a passage that may answer a question.

    A line that asks it is quoted with the paragraph under it, and wins a tie: the shortest first.
    """
    text, start = card.whole_text, 0
    for stop in _STOP.finditer(text + "\n"):
        end = min(stop.end(), len(text))
        sentence, is_line = text[start:end], text[start - 1 : start] in ("", "\n")
        reply = is_line and sentence.endswith("?\n") and _REPLY.match(text, end - 1)
        is_whole = sentence.rstrip().endswith(".") and not _LIST_ITEM.match(sentence)
        if start < len(card.text) and (reply or (is_whole and end - start in SENTENCE_LENGTHS)):
            own = [(a - start, b - start, w) for a, b, w in spans if start <= a < end]
            asked = [sentence[a:b] for a, b, _ in own]
            worth = _worth(own, weights, expected)
            # What stands under `Why…?` is a reason, however it is put.
            if worth and reply and (expected == "reason" or gives(expected, reply[0], asked)):
                yield Quote(worth + 1 / (end - start), start, reply.end())
            elif worth and not reply and _answers(sentence, own, weights, expected):
                yield Quote(worth, start, end)
        start = end


def _answers(
    sentence: str, spans: list[Span], weights: list[float], expected: Expected | None
) -> bool:
    """Say whether a sentence is about a question's subject, and gives what was asked for."""
    asked, others = [sentence[a:b] for a, b, _ in spans], list(_others(sentence, spans))
    own = [s for s in spans if weights[s[2]] and not any(a <= s[0] < b for a, b in others)]
    if expected in ("period", "frequency", "time", "number"):
        own = [s for s in own if not _is_bystander(sentence, s, asked)]
    if not _worth(own, weights, expected):
        return False
    subject = [s for s in own if not any(weights[: s[2]])]
    if expected == "number":  # It must be the subject that is counted.
        near = [
            sentence[a:] if _COUNTED.search(sentence[:a]) else _last_words(sentence[:b])
            for a, b, _ in subject
        ]
    else:
        # Each word counts where it first stands, or else a repeated one would reach anywhere.
        last = max({word: b for _, b, word in reversed(own)}.values())
        cut = sentence.find(" ", last + REACH)
        near = [sentence[:cut] if cut >= 0 else sentence] * bool(subject)
    return any(gives(expected, each, asked) for each in near)


def _worth(spans: list[Span], weights: list[float], expected: Expected | None) -> float:
    found = {word for _, _, word in spans}
    worth = sum(weight for word, weight in enumerate(weights) if word in found)
    missing = sum(1 for word, weight in enumerate(weights) if weight and word not in found)
    coverage = BROAD_COVERAGE if expected in BROAD_KINDS else LEAST_COVERAGE
    return worth if missing <= MAX_MISSING and worth >= coverage * sum(weights) else 0


def _others(sentence: str, spans: list[Span]) -> Iterator[tuple[int, int]]:
    """Yield the stretches that name somebody or something that the question does not."""
    for match in (*_NAME.finditer(sentence), *_OTHER.finditer(sentence)):
        words = re.finditer(r"[^ -]+", match[0])
        starts = (match.start() + word.start() for word in words)
        if not all(any(a <= at < b for a, b, _ in spans) for at in starts):
            yield match.span()


def _is_bystander(sentence: str, span: Span, asked: list[str]) -> bool:
    """Say whether a party is only mentioned, as in `A member named by the Minister serves`."""
    before, word = sentence[: span[0]], sentence[span[0] : span[1]]
    is_party = word[0].isupper() or gives("party", word, [])
    return is_party and bool(_PREPOSITION.search(before)) and gives("party", before, asked)


def _last_words(text: str) -> str:
    return " ".join(text.split(" ")[-4:])
