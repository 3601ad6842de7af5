"""Has a query look for the spellings that a document's own terms do not stand for.

A document with `Gebühr` is found by `Gebuehr`, as it has that term too. One with `Gebuehr` cannot
be given `gebuhr`, or `pot` would find `poet`. So the query `Gebühr` asks for both.
"""

import regex

from hushfind.analysis.terms import fold, hex_hash, other_spelling
from hushfind.wire.search import Choice, Clause

_SPELLABLE = regex.compile(r"[0-9]+(?:(?:\.[0-9]{3})+|(?: [0-9]{3})+)(?![0-9])|[\p{L}\p{N}\p{M}]+")


def add_spellings(clauses: list[Clause], typed: str, words: dict[str, str]) -> None:
    """Give a plain word its other spelling as a form, and a phrase as an alternative."""
    others = dict[str, str]()
    for word in _SPELLABLE.findall(typed):
        if "." in word:  # It may be a section, so a document that has it as typed counts it twice.
            others[word.replace(".", "")] = word
        elif " " in word:  # It may be several numbers, as `101 102` is.
            others |= dict.fromkeys(word.split(" "), word.replace(" ", ""))
        elif other := other_spelling(word):
            others[fold(word)] = other
    hashes = {hex_hash(word): hex_hash(other) for word, other in others.items()}
    by_hash = {hex_hash(other): other for other in others.values()}

    def widen(choices: list[Choice]) -> None:
        for choice in list(choices):
            for inner in choice.near.operands if choice.near else (c.any for c in choice.group):
                widen(inner)
            terms = [hashes.get(term, term) for term in choice.terms]
            if terms == choice.terms:
                continue
            if choice.exact:
                words.update((term, by_hash[term]) for term in terms if term in by_hash)
                choices.append(choice.model_copy(update={"terms": terms}))
            else:
                choice.forms = terms

    for clause in clauses if others else ():
        widen(clause.any)
