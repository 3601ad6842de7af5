"""Queries of connectors, brackets and filters in any order, most of them not well formed."""

import random

_PIECES = [
    *["a", "bank", "regul*", '"x y"', "US", "GAAP", "12(1)", "f(x", "buy-back", "define", "5"] * 3,
    *["AND", "OR", "NOT", "/5", "/s", "(", ")"] * 3,
    *["BUT", "/p", "w/2", "NEAR", "&&", "&", "%", "!", "~2", "+s", "-", "-b", "+c", "-(", '"', "?"],
    *["title:", "title:(", "site:(", "site:x", "site:y", "-type:pdf", "section:4(1)", "in:news"],
    *["after:2024", "with:minor", "author:", "site:https://a.example/b#c", "section:Fines"],
]


def random_queries(count):
    rng = random.Random(19)
    return [
        "".join(rng.choice(["", *" " * 5]) + each for each in rng.choices(_PIECES, k=1 + at % 12))
        for at in range(count)
    ]
