"""A collection with lists that take several rounds to read, in a base and a recent segment."""

import random
from contextlib import contextmanager

from tests.support.running import Running

# With so many forms, this word takes more records than a round reads.
ENDINGS = "s ed ing ion ions ive ives ively ivity edness edly able"
COMMON = ["connect", "the", "of", "bank", "banks", *(f"connect{each}" for each in ENDINGS.split())]
WORDS = [*COMMON, *(f"mid{n}" for n in range(20)), *(f"rare{n}" for n in range(400)), "otters"]
QUERIES = [
    *["connect", "of the bank", "rare3 mid2 connect", "+rare5 +connect", "rare7 -connect"],
    *["otterslike", "absent", '"mid1 mid2 connect"'],
    *['"mid1 the"', 'rare9 -"of the"', "banking OR rare1 site:b.example", "mid3 -site:a.example/x"],
]


def document(rng, number):
    """Each line is a page, and so a passage."""
    weights = [50] * len(COMMON) + [8] * 20 + [0.06] * 401
    lines = [" ".join(rng.choices(WORDS, weights, k=rng.randint(4, 70))) for _ in range(50)]
    return {
        "url": f"https://{'ab'[number % 2]}.example/{rng.choice('xy')}/{number}",
        "title": " ".join(rng.sample(WORDS[:5] + WORDS[17:37], 2)),
        "text": "\n".join(lines),
        "pages": list(range(len(lines))),
    }


@contextmanager
def serving_common_words(folder):
    """Postings and cards are tables, in both segments."""
    rng = random.Random(5)
    documents = [document(rng, number) for number in range(160)]
    with Running(folder, command="hub", whole_cards_bytes=0) as hub:
        hub.push(documents[:-3])
        hub.client.delete(documents[0]["url"])
        hub.push([*documents[-3:], documents[1] | {"title": "otters"}])
        yield hub
