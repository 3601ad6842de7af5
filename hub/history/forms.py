"""The families of a text's words, with the other forms that someone may have typed.

A log file must match a watch for `regulation` to `regulations` though it holds only the second,
and clients have no stemmer. So likely forms are generated here, and kept if they stem alike.
"""

from functools import lru_cache

from hushfind.analysis.terms import ALPHABETIC_WORD, MAX_DICTIONARY_LENGTH, fold, spellings
from hushfind.hub.analysis.stemming import stemmer_of
from hushfind.query.parser import filter_value

_COMMON = ["", "s", "e", "es"]
_ENDINGS = {
    "en": "ed ing y ies ied ly er ers al ion ions ation ations "
    "ate ates ated ating ment ments ity ities ive ance ence ure ures",
    "fr": "x aux al ale ales er é ée és ées ent ant ation ations "
    "ement ements if ive ité ités eur eurs",
    "de": "en er ern em n ung ungen",
}
_OTHER_ENDINGS = "a o i as os is en er ar ir ado ada ción ciones ione ioni y ы и а ов"


def families(text: str, language: str | None) -> dict[str, set[str]]:
    """Return folded words by their folded stem."""
    words = set(ALPHABETIC_WORD.findall(spellings(set(text.split()))))
    code = filter_value("lang", language or "") or "en"
    found: dict[str, set[str]] = {}
    for stem, forms in (_family(word, code) for word in words):
        if len(forms) > 1:
            found.setdefault(stem, set()).update(forms)
    return found


@lru_cache(maxsize=100_000)
def _family(word: str, language: str) -> tuple[str, tuple[str, ...]]:
    if not (1 < len(word) <= MAX_DICTIONARY_LENGTH and (stemmer := stemmer_of(language))):
        return word, ()
    stem = stemmer.stemWord(word)
    endings = _COMMON + _ENDINGS.get(language, _OTHER_ENDINGS).split()
    guesses = [base + ending for base in {stem, stem[:-1]} for ending in endings]
    guesses += [word[:end] for end in range(len(stem), len(word) + 1)] + [f"{word}s"]
    stems = stemmer.stemWords(guesses)
    alike = (guess for guess, other in zip(guesses, stems, strict=True) if other == stem)
    return fold(stem), tuple({fold(form) for form in (word, stem, *alike)})
