"""Tells from a question's first words what kind of thing would answer it, in English or French."""

import re

from hushfind.wire.search import Expected

_WHAT = (
    "(?:what|which|quel(?:le)?s?) (?:(?:is|are|s|was|est|sont) (?:the|le|la|les|l) (?:[a-z]+ )?)?"
)
_KINDS: tuple[tuple[Expected, str], ...] = (
    ("period", f"how (?:long|old|much time)|combien de temps|{_WHAT}(?:duration|duree|delai)"),
    ("frequency", "how (?:often|frequently)"),
    ("number", "how many|combien de?"),
    ("amount", f"how much|combien|{_WHAT}(?:fee|cost|price|amount|montant|prix|cout)s?"),
    ("time", f"when|quand|{_WHAT}(?:deadline|date|year|annee)"),
    ("party", "who|whom|qui"),
    ("place", "where|ou"),
    ("reason", "why|pourquoi"),
)
_STARTS = [
    (kind, re.compile(f"(?:(?:for|by|to|pendant|a) )?(?:{start}) ")) for kind, start in _KINDS
]


def expected_answer(words: list[str]) -> Expected | None:
    """Return what a question asks for, or None if any sentence may do. `words` are folded."""
    text = "".join(f"{word} " for word in words)
    return next((kind for kind, start in _STARTS if start.match(text)), None)
