"""A collection with lists that take several rounds to read, in a base and a recent segment."""

import random
from contextlib import contextmanager

from tests.support.running import Running

COMMON = ["the", "of", "bank", "banks", "rate"]
WORDS = [*COMMON, *(f"mid{n}" for n in range(20)), *(f"rare{n}" for n in range(400)), "otters"]
QUERIES = [
    *["the", "of the bank", "rare3 mid2 the", "+rare5 +of", "rare7 -bank", "otterslike", "absent"],
    *['"mid1 the"', 'rare9 -"of the"', "banking OR rare1 site:b.example", "mid3 -site:a.example/x"],
]


def document(rng, number):
    """Each line is a page, and so a passage."""
    weights = [150] * len(COMMON) + [2] * 20 + [0.04] * 401
    lines = [" ".join(rng.choices(WORDS, weights, k=rng.randint(4, 16))) for _ in range(300)]
    return {
        "url": f"https://{'ab'[number % 2]}.example/{rng.choice('xy')}/{number}",
        "title": " ".join(rng.sample(WORDS[:25], 2)),
        "text": "\n".join(lines),
        "pages": list(range(len(lines))),
    }


@contextmanager
def serving_common_words(folder):
    """Postings and cards are tables, in both segments."""
    rng = random.Random(5)
    documents = [document(rng, number) for number in range(160)]
    settings = {"whole_cards_bytes": 0, "whole_postings_passages": 0}
    with Running(folder, command="hub", **settings) as hub:
        hub.push(documents[:-3])
        hub.client.delete(documents[0]["url"])
        hub.push([*documents[-3:], documents[1] | {"title": "otters"}])
        yield hub
