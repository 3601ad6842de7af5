"""Lists what else a phrase to define may stand for: another correction, its singular or plural."""

import re

from hushfind.analysis.terms import hex_hash
from hushfind.query.parser import Query
from hushfind.spelling.corrections import Correction
from hushfind.wire.search import MAX_SUBJECT_FORMS

# English and French. A wrong guess is harmless, as it must be in the typed word's family too.
_PLURALS = (("ies$", "y"), ("(?<!e)aux$", "al"), ("(?<=ss|.[xz]|[cs]h|us)es$", ""))
_PLAIN_PLURAL = re.compile("(?<=..[^s])[sx]$")


def add_subject_forms(query: Query, corrections: list[Correction]) -> None:
    """Set the `subject_forms` of a query that asks for a definition."""
    if not (typed := [query.words.get(term, "") for term in query.request.subject]):
        return
    fixes = {each.typed: each for each in corrections if each.unasked}
    words = [fixes[word].key if word in fixes else word for word in typed]
    forms = [words, *_in_other_numbers(typed), *_in_other_numbers(words)]
    for at, word in enumerate(typed):
        rivals = fixes[word].rivals if word in fixes else ()
        forms += [[*words[:at], each.key, *words[at + 1 :]] for each in rivals]
    others = [*dict.fromkeys(tuple(each) for each in forms if each != typed)][:MAX_SUBJECT_FORMS]
    query.request.subject_forms = [list(map(hex_hash, each)) for each in others]
    query.words.update((hex_hash(word), word) for each in others for word in each)


def _in_other_numbers(words: list[str]) -> list[list[str]]:
    *first, last = words
    endings = (_PLAIN_PLURAL.sub("", last), _singular(last), _plural(last))
    # The last form is for `bodies corporate` and `personnes morales`.
    return [*([*first, each] for each in endings), list(map(_singular, words))]


def _singular(word: str) -> str:
    changed = (re.sub(ending, other, word) for ending, other in _PLURALS)
    return next((each for each in changed if each != word), _PLAIN_PLURAL.sub("", word))


def _plural(word: str) -> str:
    if re.search("(?:ss|[xz]|[cs]h)$", word):
        return f"{word}es"
    return word if word.endswith("s") else re.sub("(?<![aeiou])y$", "ie", word) + "s"
