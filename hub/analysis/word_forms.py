"""Ties a word to more than its stem: `paid` to `pay`, and `Geldwäschegesetz` to `Geldwäsche`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from hushfind.analysis.compounds import MAX_PART_LENGTH, SHORTEST_COMPOUND, pieces
from hushfind.analysis.terms import fold
from hushfind.hub.analysis.lexicon import Lexicon, lexicon_of
from hushfind.hub.analysis.stemming import stem

MAX_COMPOUND_LENGTH = 48

_GERMAN_NAME = re.compile("(?=.{12}).*[äöüß]")  # Of a law, say, in an English text.
_SPELLED_OUT = re.compile("(?<=[aou])(?<!qu)e")
# What may follow a part: a link, as in `Arbeit-s-recht`, or the compound's own ending.
_LINKS = ("s", "e", "n", "es", "en", "er")
_ENDINGS = (*_LINKS, "ern", "et", "ar", "or", "ens", "ets", "ene", "erne", "arna", "erna", "orna")


def irregular_forms(word: str, language: str) -> list[str]:
    """Return the words that are to find a lower-case word, though they have another stem."""
    lexicon = lexicon_of(language)
    if lemma := lexicon.lemma(word):
        return [lemma, stem(lemma, language), *(f for f in lexicon.forms(lemma) if f != word)]
    return lexicon.forms(word) or (
        lexicon.forms(stem(word, "en")) if language in ("", "en") else []
    )


def spelled_out_stem(word: str, language: str) -> str:
    """Return a word's stem with the `ae`, `oe` and `ue` that the German stemmer drops, or ""."""
    if language != "de" or not _SPELLED_OUT.search(word):
        return ""
    stemmed = stem(word, language)
    starts = (word[:end] for end in range(len(stemmed) + 1, len(word)))
    return next((each for each in starts if _SPELLED_OUT.sub("", each) == stemmed), "")


def compound_parts(word: str, language: str) -> list[str]:
    """Return, folded, the words that a compound is made of, and the shorter compounds within it."""
    is_quoted = language in ("", "en") and not word.isascii() and _GERMAN_NAME.match(word)
    lexicon = lexicon_of("de" if is_quoted else language)
    is_long = SHORTEST_COMPOUND <= len(word) <= MAX_COMPOUND_LENGTH
    if not (lexicon.has_compounds and is_long and (folded := fold(word)).isalpha()):
        return []
    # A word of the dictionary is cut without its ending, which may look like a part.
    parts = _split((_known(folded, _ENDINGS, lexicon) or [folded])[0], lexicon)
    return [p for p in parts if len(p) <= MAX_PART_LENGTH and p in pieces(folded, len(p))]


@lru_cache(maxsize=10_000)
def _split(word: str, lexicon: Lexicon) -> set[str]:
    """Three letters are often a word by chance, so such a part is the last resort."""
    found = _parts(word, range(4, len(word) - 3), lexicon)
    if not found and len(word) >= SHORTEST_COMPOUND:
        return _parts(word, (3, len(word) - 3), lexicon)
    return found


def _parts(word: str, cuts: Iterable[int], lexicon: Lexicon) -> set[str]:
    """Return the parts of the cuts that give two words, or else of those that give one and more."""
    sides = [(at, _heads(word[:at], lexicon), _known(word[at:], _ENDINGS, lexicon)) for at in cuts]
    found = [part for _, heads, tails in sides if heads and tails for part in heads + tails] or [
        part
        for at, heads, tails in sides
        if (heads and _split(word[at:], lexicon)) or (tails and _split(word[:at], lexicon))
        for part in (heads or [word[:at]]) + (tails or [word[at:]])
    ]
    return set(found).union(*(_split(part, lexicon) for part in found))


def _heads(text: str, lexicon: Lexicon) -> list[str]:
    """A first part may also have lost an `e`, as in `Schul-buch`, or be a plural: `Daten`."""
    known = _known(text, _LINKS, lexicon)
    is_form = text.endswith("n") if known else len(text) > 4 and lexicon.is_part(f"{text}e")
    return [*known, text] if is_form else known


def _known(text: str, endings: tuple[str, ...], lexicon: Lexicon) -> list[str]:
    """Return the words that a text may be, as it stands or once an ending is taken off."""
    words = [text]
    if text.endswith(endings):
        words += [text[: -len(ending)] for ending in endings if text.endswith(ending)]
    return list(filter(lexicon.is_part, words))
