"""A collection in which most of the passages that may hold a phrase do not."""

import random
from contextlib import contextmanager

from tests.support.running import Running

PHRASE = '"harbour dues waived today"'  # Of four words, as a list of triples would settle three.
TRUE, FALSE = "harbour dues waived today", "harbour dues waived and dues waived today"
MATCHES = 34


def document(rng, number):
    """Each line is a page, and so a passage. Its noise keeps cards from sharing a read."""
    texts = [FALSE] * rng.choice([1, 1, 2, 6]) + [TRUE] * (number < MATCHES)
    rng.shuffle(texts)
    return {
        "url": f"https://a.example/{number}",
        "title": f"Circular {number}",
        "text": "\n".join(f"{text} {rng.randbytes(500).hex()}" for text in texts),
        "pages": list(range(len(texts))),
        "published": f"{rng.randint(1990, 2020)}-01-01",
    }


@contextmanager
def serving_phrases(folder):
    """Its cards are read blindly."""
    rng = random.Random(7)
    with Running(folder, command="hub", whole_cards_bytes=0) as hub:
        hub.push(document(rng, number) for number in range(3 * MATCHES))
        yield hub
