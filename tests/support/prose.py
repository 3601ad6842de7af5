"""Invented text with the shape of prose: a subject's own words, among common and small ones."""

import random
from itertools import product

_SYLLABLES = ["ba", "ko", "mi", "ru", "ze", "lo", "pa", "vi", "gu", "da", "fe", "ny"]
WORDS = ["".join(parts) + "x" for parts in product(_SYLLABLES, repeat=3)]


def prose(seed, subject=None, length=200):
    """Texts on one subject share forty words. Without one, a text is like no other."""
    rng = random.Random(seed)
    own = random.Random(f"subject {seed if subject is None else subject}").sample(WORDS, 40)
    kinds = rng.choices([own, WORDS, ["the", "of", "and"]], [5, 2, 3], k=length)
    return " ".join(map(rng.choice, kinds)) + "."
