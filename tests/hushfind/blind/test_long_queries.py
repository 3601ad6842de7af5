"""A question with more words than a round has reads."""

import random

import pytest

from hushfind import Client
from tests.support.running import Running

STOP_WORDS = "what is the of and in on to for by with from that"
COMMON = [f"mid{number}" for number in range(15)]
RARE = [f"rare{number}" for number in range(3000)]


def search(tmp_path, query, whole_cards_bytes):
    rng, words = random.Random(1), STOP_WORDS.split() + COMMON
    texts = (rng.choices(words, k=30) + rng.choices(RARE, k=30) for _ in range(900))
    documents = [
        {"url": f"https://a.example/{n}", "text": " ".join(t)} for n, t in enumerate(texts)
    ]
    with Running(tmp_path / "data", command="hub", whole_cards_bytes=whole_cards_bytes) as hub:
        hub.push(documents)
        with Client(hub.url, cache=tmp_path / "cache") as client:
            return client.search(query), client.search(query, "hashed")


def test_stop_words_take_only_the_reads_that_are_left(tmp_path):
    blind, _ = search(tmp_path, " ".join([STOP_WORDS, *RARE[:10]]), whole_cards_bytes=0)

    assert blind.partial
    assert [word.partial for word in blind.words[-10:]] == [False] * 10


@pytest.mark.parametrize("rare", [0, 10])
def test_the_commonest_words_of_a_small_collection_take_no_read(tmp_path, rare):
    query = " ".join([STOP_WORDS, *COMMON, *RARE[:rare]])

    blind, hashed = search(tmp_path, query, whole_cards_bytes=50_000)

    assert blind == hashed and len(blind.hits) == 10
