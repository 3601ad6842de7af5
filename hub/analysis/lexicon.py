"""What a stemmer cannot know of a language: its irregular forms, and the words of its compounds.

They are picked from simplemma's dictionary when a language is first met, which takes a second or
two, and are kept on disk as hashes. Its own mappings take either hundreds of megabytes, or 15
microseconds for each look-up.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from sys import intern
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from hushfind.analysis.stop_words import DOCUMENT_STOP_WORDS, STOP_TERMS
from hushfind.analysis.terms import fold, other_spelling, term_hash
from hushfind.hub.analysis.stemming import stemmer_of
from hushfind.hub.compilation.jit import cached_on_disk

COMPOUNDING = frozenset(["da", "de", "fi", "nb", "nl", "nn", "sv"])
LONGEST_FORM, LONGEST_LEMMA = 12, 20  # In bytes. A longer form is regular, or a compound.
MOST_FORMS = 4  # Of one lemma, that find it though no document has them.

# Their forms are too often other words, as `sommes` and `été` are.
_AUXILIARIES = frozenset(["etre", "avoir", "sein", "zijn", "ser", "haber", "essere", "avere"])
# These are words too, but not in `Gesellschaft` or `Unternehmen`.
_AFFIXES = """
schaft haft tum los ion ling pro kon ver vor ent end ende unter gegen ing ingen het heid lig else
ning eren
"""
_NO_PARTS = DOCUMENT_STOP_WORDS.union(_AFFIXES.split())


class Lexicon:
    """Takes and gives words in lower case."""

    def __init__(self, language: str) -> None:
        self._language, self.has_compounds = language, language in COMPOUNDING
        self._words, self._forms, self._lemmas, self._unlike = _picked(language)

    def lemma(self, form: str) -> str:
        """Return the lemma of a form that has another stem, or else ""."""
        at = bisect_left(self._forms, key := _key(form))
        if at == len(self._forms) or self._forms[at] != key:
            return ""
        is_noun = self._language == "de" and self._count(fold(form)) > 1  # `Stand` is no `stehen`.
        return "" if is_noun or _is_stop(form) or _is_stop(self._lemmas[at]) else self._lemmas[at]

    def forms(self, lemma: str) -> list[str]:
        """Return a lemma's shortest irregular forms, but for those with forms of their own."""
        if lemma not in self._unlike:
            return []
        forms = sorted(self._unlike[lemma].split(), key=len)
        return [f for f in forms if self.lemma(f) and self._count(fold(f)) < 3][:MOST_FORMS]

    def is_part(self, folded: str) -> bool:
        """Say whether a word may be part of a compound."""
        at = bisect_left(self._words, key := _key(folded))
        is_word = at < len(self._words) and self._words[at] == key
        return is_word and len(folded) > 2 and folded not in _NO_PARTS

    def _count(self, folded: str) -> int:
        return bisect_right(self._words, key := _key(folded)) - bisect_left(self._words, key)


class _Tables(NamedTuple):
    words: "array[int]"  # Each folded lemma, once for each of its forms up to three.
    forms: "array[int]"  # Those that have another stem than their lemma.
    lemmas: list[str]  # For each of those.
    unlike: dict[str, str]  # By lemma, its forms that `Choice.shorter` would miss.


@cached_on_disk("simplemma", "PyStemmer")
def _picked(language: str) -> _Tables:
    tables = _Tables(array("q"), array("q"), [], {})
    if stemmer := stemmer_of(language):
        for lemma, forms in _entries(language):
            _add_word(tables, language, lemma, len(forms))
            if forms:
                stem, *stems = stemmer.stemWords([lemma := lemma.lower(), *forms])
                if stems.count(stem) < len(stems):
                    others = [f for f, own in zip(forms, stems, strict=True) if own != stem]
                    _add_forms(tables, language, intern(lemma), others)
    np.asarray(tables.words).sort()
    tables.lemmas[:] = [tables.lemmas[at] for at in np.argsort(tables.forms, kind="stable")]
    np.asarray(tables.forms).sort()
    return tables


def _add_word(tables: _Tables, language: str, lemma: str, forms: int) -> None:
    if language != "de" or lemma[0].isupper():  # German shows its nouns.
        tables.words.extend([_key(fold(lemma))] * min(1 + forms, 3))
        if language in COMPOUNDING and not lemma.isascii() and (other := other_spelling(lemma)):
            tables.words.append(_key(other))


def _add_forms(tables: _Tables, language: str, lemma: str, forms: list[str]) -> None:
    for form in forms if lemma.isalpha() else ():
        if len(form) > 2 and form.isalpha():
            tables.forms.append(_key(form))
            tables.lemmas.append(lemma)
            if language == "en":
                is_unlike = not form.endswith(("ier", "est"))
            else:
                is_unlike = len(form) > 3 and lemma[: max(3, len(lemma) - 2)] not in form
            if is_unlike and len(known := tables.unlike.get(lemma, "")) < 200:
                tables.unlike[lemma] = f"{known} {form}"


def _key(word: str) -> int:
    return xxh3_64_intdigest(word.encode(errors="replace")) >> 1


@lru_cache(maxsize=256)
def lexicon_of(language: str) -> Lexicon:
    """Return a language's lexicon, which may be empty. English is the default."""
    return _load({"": "en", "no": "nb"}.get(language, language) if stemmer_of(language) else "und")


_load = cache(Lexicon)


def _entries(language: str) -> Iterator[tuple[str, list[str]]]:
    """Yield lemmas, each with some of its forms. One may come several times."""
    # Only a process that analyses text loads this.
    from simplemma.strategies.dictionaries import dictionary_factory, frontcode

    if language not in dictionary_factory.SUPPORTED_LANGUAGES:
        return
    data = dictionary_factory._read_decompressed(language)
    is_reversed, _, start = frontcode._read_header(data)
    step, last, forms = -1 if is_reversed else 1, b"", list[str]()
    for _, form, lemma in frontcode._iter_records(data, start):
        if lemma != last:
            if 0 < len(last) <= LONGEST_LEMMA:
                yield last[::step].decode(), forms
            last, forms = lemma, []
        if len(form) <= LONGEST_FORM and form != lemma:
            forms.append(form[::step].decode().lower())
    yield last[::step].decode(), forms


def _is_stop(word: str) -> bool:
    return (folded := fold(word)) in _AUXILIARIES or term_hash(folded) in STOP_TERMS
