"""Snowball stemming. Only the hub stems: clients get the result as families (stem classes)."""

import re
from functools import cache

import Stemmer

from hushfind.language import guess_language
from hushfind.query.parser import filter_value

GUESSED_FROM = 500  # Characters.

# An article and then a long noun, which is enough in a text too short for the usual guess.
_GERMAN = re.compile(r"\b(?:Die|[Dd](?:er|as|em)|[Ee]ine?|und|für) (?:\w+ ){0,3}[A-ZÄÖÜ]\w{11}")


def language_of(text: str, declared: str | None) -> str:
    """Return the language whose forms a text's words have: its own, or else one that it shows."""
    known = filter_value("lang", declared or "") or guess_language(text[:GUESSED_FROM])
    return known or ("de" if len(text) < GUESSED_FROM and _GERMAN.search(text) else "")


def stem(word: str, language: str) -> str:
    """Return the stem of a lower-case word, or the word if its language has no stemmer."""
    stemmer = stemmer_of(language)
    return stemmer.stemWord(word) if stemmer else word


@cache
def stemmer_of(language: str) -> "Stemmer.Stemmer | None":
    """Return a language's Snowball stemmer, if there is one. English is the default."""
    try:
        return Stemmer.Stemmer({"": "en", "nb": "no", "nn": "no"}.get(language, language), 0)
    except (KeyError, UnicodeError):
        return None
