"""Amends a query from the vocabulary before it is searched.

A correction rides in the same request as the typed word, so there is never a second search.
"""

from dataclasses import replace

import regex

from hushfind.analysis.terms import hex_hash
from hushfind.query.naming import capital_words
from hushfind.query.parser import Query
from hushfind.spelling.corrections import correct, is_doubtful
from hushfind.spelling.labels import Amended
from hushfind.spelling.subject_forms import add_subject_forms
from hushfind.spelling.vocabulary import Vocabulary
from hushfind.wire.search import MAX_FORMS, MAX_TERMS, Choice

MAX_DOUBTFUL_WORDS = 6  # So that spelling fits a blind round's tick with room to spare.
WORDS_IN_CONTEXT = 2  # Of those, how many are corrected to suit their neighbours.

_JOINER = regex.compile("[ ._]")


def amend(typed: Query, vocabulary: Vocabulary | None) -> Amended:
    """Without a vocabulary nothing is corrected, and a prefix stands only for itself."""
    query = replace(typed, request=typed.request.model_copy(deep=True), words=dict(typed.words))
    if vocabulary is None:
        add_subject_forms(query, [])
        return Amended(replace(query, truncated=query.truncated or bool(query.prefixes())), [])
    capitals = capital_words(" ".join(token.source for token in query.tokens))
    room = MAX_TERMS - sum(len(each.forms) for each in query.request.leaves() if not each.exact)
    for choice in (prefixes := query.prefixes()):
        _expand(choice, query, vocabulary, min(MAX_FORMS, max(1, room // len(prefixes))))
    plain = [(query.words[c.terms[0]], c) for c in query.wanted() if not c.exact]
    doubtful = list(dict.fromkeys(word for word, _ in plain if is_doubtful(word, vocabulary)))
    found, words = {}, [word for word, _ in plain]
    for place, word in enumerate(doubtful[:MAX_DOUBTFUL_WORDS]):
        at = words.index(word)
        beside = words[:at][-1:] + words[at + 1 : at + 2] if place < WORDS_IN_CONTEXT else []
        if own := correct(word, vocabulary, beside):
            found[word] = own
    for word in found.keys() & capitals:  # It may be a name, so a correction is only offered.
        found[word] = found[word]._replace(unasked=False, striking=False)
    for word, choice in plain:
        if word in found and found[word].unasked:
            choice.instead = hex_hash(found[word].key)
            query.words[choice.instead] = found[word].key
    add_subject_forms(query, list(found.values()))
    return Amended(query, list(found.values()))


def _expand(choice: Choice, query: Query, vocabulary: Vocabulary, most: int) -> None:
    prefix = query.words[choice.terms[0]].removesuffix("*")
    # Whatever has `tax_rate` or `tax rate` has `tax`.
    longer = (key for key in vocabulary.starting(prefix) if not _JOINER.search(key, len(prefix)))
    forms = list(dict.fromkeys([prefix, *longer]))
    choice.forms = list(map(hex_hash, forms[:most]))
    query.truncated |= len(forms) > most or not vocabulary.whole
