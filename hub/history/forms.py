"""The families of the words in a file of the log, so that a watch matches what a search finds.

A file must match a watch for `regulation` to `regulations` though it holds only the second, and
clients have no stemmer. So each family has the forms that the index knows, which it knows only by
their hashes, and likely forms that no document has yet, which are kept if they stem alike.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from hushfind.analysis.compounds import part_term
from hushfind.analysis.terms import (
    ALPHABETIC_WORD,
    MAX_DICTIONARY_LENGTH,
    fold,
    other_spelling,
    spellings,
    term_hash,
)
from hushfind.hub.analysis.lexicon import lexicon_of
from hushfind.hub.analysis.stemming import language_of, stemmer_of
from hushfind.hub.analysis.word_forms import compound_parts, irregular_forms
from hushfind.index.postings import Field, list_key
from hushfind.search.term_reader import TermReader
from hushfind.wire.changes import LoggedChange

Listed = list[list[str]]
"""Each family with its stem first. A member is a folded word, or `#` and a hash."""

LISTS_AT_ONCE = 200

_COMMON = ["", "s", "e", "es"]
_PLURALS = ["s", "e", "n", "en"]
_ENDINGS = {
    "en": "ed ing y ies ied ly er ers al ion ions ation ations "
    "ate ates ated ating ment ments ity ities ive ance ence ure ures",
    "fr": "x aux al ale ales er é ée és ées ent ant ation ations "
    "ement ements if ive ité ités eur eurs",
    "de": "en er ern em n ung ungen",
}
_OTHER_ENDINGS = "a o i as os is en er ar ir ado ada ción ciones ione ioni y ы и а ов"


def families(text: str, language: str | None) -> dict[str, set[str]]:
    """Return a text's folded words and their likely other forms, by their folded stem."""
    words = set(ALPHABETIC_WORD.findall(spellings(set(text.split()))))
    words.update(list(filter(None, map(other_spelling, words))))
    code = language_of(text, language) or "en"
    found: dict[str, set[str]] = {}
    for stem, forms in (family for word in words for family in _families(word, code)):
        found.setdefault(stem, set()).update(forms.split("\n"))
    return found


def listed_families(changes: list[LoggedChange]) -> Listed:
    """Return the families of all that a watch may match in some changes."""
    found = (families(" ".join(_texts(change)), change.language) for change in changes)
    return joined([stem, *forms] for each in found for stem, forms in each.items())


def joined(listed: Iterable[list[str]]) -> Listed:
    """Return one family for each stem."""
    found = dict[str, set[str]]()
    for stem, *others in listed:
        found.setdefault(stem, set()).update(others)
    return [[stem, *sorted(found[stem] - {stem})] for stem in sorted(found)]


def with_hashes(listed: Listed, indexed: Listed) -> Listed:
    """Return families with the hashes that they have in `indexed`."""
    hashed = {stem: [each for each in others if each.startswith("#")] for stem, *others in indexed}
    return [family + hashed.get(family[0], []) for family in listed]


def indexed_forms(listed: Listed, index: TermReader) -> Listed:
    """Return the forms that the families lack and that a document has. A removed one has none."""
    lacking = {
        family[0]: index.family(term_hash(family[0]), False) - set(map(term_hash, family))
        for family in listed
    }
    live = _live_terms(set[int]().union(*lacking.values()), index)
    return [[stem, *(f"#{term:012x}" for term in own & live)] for stem, own in lacking.items()]


def _live_terms(terms: set[int], index: TermReader) -> set[int]:
    """Return the terms that a document has. Titles settle the common ones, whose lists are long."""
    live = set[int]()
    for field in (Field.TITLE, Field.ABOUT, Field.TEXT):
        unsettled = sorted(terms - live)
        for at in range(0, len(unsettled), LISTS_AT_ONCE):
            keys = {list_key(term, field): term for term in unsettled[at : at + LISTS_AT_ONCE]}
            live.update(keys[key] for key in index.lists(list(keys)))
    return live


def _texts(change: LoggedChange) -> Iterator[str]:
    """Yield all that a watch's words or phrases may match."""
    yield change.title
    for hunk in change.hunks:
        yield from (*hunk.removed, *hunk.added, *hunk.headings, hunk.before, hunk.after)
        yield from filter(None, (hunk.section, hunk.row, hunk.column))


@lru_cache(maxsize=40_000)
def _families(word: str, language: str) -> list[tuple[str, str]]:
    """Return a word's family, that of its lemma, and those of its parts if it is a compound."""
    lexicon = lexicon_of(language)
    if lemma := lexicon.lemma(word):
        found = [_family(word, language), _family(lemma, language, word, *lexicon.forms(lemma))]
    else:
        found = [_family(word, language, *irregular_forms(word, language))]
    for part in compound_parts(word, language):
        found.append(_family(part, language, f"#{part_term(part):012x}"))
    return [family for family in found if family[1]]


def _family(word: str, language: str, *others: str) -> tuple[str, str]:
    """Return the stem, and the forms as one string, which takes under half of the memory."""
    if not (1 < len(word) <= MAX_DICTIONARY_LENGTH and (stemmer := stemmer_of(language))):
        return word, ""
    stem = stemmer.stemWord(word)
    endings = _COMMON + _ENDINGS.get(language, _OTHER_ENDINGS).split()
    guesses = [base + ending for base in {stem, stem[:-1]} for ending in endings]
    guesses += [word[:end] for end in range(len(stem), len(word) + 1)]
    guesses += [word + ending for ending in _PLURALS]
    stems = stemmer.stemWords(guesses)
    alike = (guess for guess, other in zip(guesses, stems, strict=True) if other == stem)
    return fold(stem), "\n".join({fold(form) for form in (word, stem, *alike, *others)})
