"""Where a sentence ends, and what is near. `tests/web/engine/test_connectors.py` has the twin."""

import re

import pytest

from hushfind.search.proximity import Place, chains
from hushfind.wire.search import Distance
from tests.support.sentences import ONE_SENTENCE, TWO_SENTENCES


def positions(text: str, words: str, *distances: Distance) -> list[list[int]]:
    found = list(enumerate(re.finditer(r"\w+", text)))
    operands = [[Place(at, at, *m.span()) for at, m in found if m[0] == w] for w in words.split()]
    return [[place.first for place in own] for own in chains(text, operands, distances)]


@pytest.mark.parametrize("text", ONE_SENTENCE + TWO_SENTENCES)
def test_a_sentence_ends_at_a_stop_but_not_at_an_abbreviation(text):
    assert all(positions(text, "otter kelp", "sentence")) == (text in ONE_SENTENCE)
    assert all(positions(text, "otter kelp", "paragraph")) == ("\n" not in text)


def test_words_are_counted_in_either_direction():
    assert positions("a x b x x a", "a b", 2) == [[0], [2]]
    assert positions("a x b x x a", "a b", 3) == [[0, 5], [2]]
    assert positions("a x b x x a", "a b", 1) == [[], []]


def test_a_word_is_not_near_itself():
    assert positions("a x x a", "a a", 2) == [[], []]
    assert positions("a x x a", "a a", 3) == [[0, 3], [0, 3]]


def test_a_chain_goes_through_one_occurrence_of_its_middle():
    assert positions("a b x x b c", "a b c", 1, 1) == [[], [], []]
    assert positions("a b x x a b c", "a b c", 1, 1) == [[4], [5], [6]]
