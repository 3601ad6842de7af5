"""Turns a query's tree into clauses of hashes, and fits those into a number of terms."""

from itertools import compress
from typing import TypeVar

from hushfind.analysis.terms import Term, hex_hash, is_unspaced
from hushfind.query.grammar import Node
from hushfind.wire.search import MAX_PHRASE_TERMS, MAX_TERMS, Choice, Clause, Near, Occur

SHORTEST_STEM = 4

_T = TypeVar("_T")


class ClauseWriter:
    """Writes one query's clauses, and keeps the words that it has hashed."""

    def __init__(self) -> None:
        self.words: dict[str, str] = {}
        self.truncated = False
        self.widened = False

    def clauses(self, root: Node, is_strict: bool) -> list[Clause]:
        """Return the clauses. Unless the query is strict, a plain word is not required."""
        return [clause for node in root.children for clause in self._top(node, is_strict)]

    def _top(self, node: Node, is_strict: bool) -> list[Clause]:
        token, is_word = node.token, node.kind == "word"
        if node.occur == "not":
            # One clause each, since to leave out an excluded alternative would widen the search.
            excluded = node.alternatives()
            return [Clause(any=[self._cut(each)], occur="not") for each in excluded]
        is_optional = not is_strict and node.occur == "should"
        if is_word and is_optional and not token.quoted:
            # `broker-dealer` on its own is two plain words.
            last = token.runs[-1]
            parts = [self._pieces(run, token.is_prefix and run is last) for run in token.runs]
        elif is_word:
            parts = [self._word(node, False)]
        else:
            choices = [self._choice(each, False) for each in node.alternatives()]
            self.truncated |= len(choices) > MAX_TERMS
            return [Clause(any=choices[:MAX_TERMS], occur=_occur(choices, is_optional))]
        # Only a required phrase can be checked in pieces.
        return [Clause(any=[c], occur=_occur([c], is_optional)) for part in parts for c in part]

    def _cut(self, node: Node) -> Choice:
        """Return what is excluded. The start of a long phrase excludes all that the whole would."""
        if node.kind != "word":
            return self._choice(node, True)
        first, *rest = self._word(node, True)
        self.truncated |= bool(rest)
        return first

    def _choice(self, node: Node, is_excluded: bool) -> Choice:
        if node.kind == "word":
            return self._capped(self._word(node, is_excluded), 1)[0]
        if node.kind == "near":
            operands = [
                [each.model_copy(update={"title": False}) for each in self._any(child, is_excluded)]
                for child in node.children
            ]
            return Choice(near=Near(operands=operands, distances=node.distances), title=node.title)
        group = [
            Clause(any=self._any(each, True), occur="not")
            if each.occur == "not"
            else Clause(any=self._any(each, is_excluded), occur="must")
            for each in node.children
        ]
        return Choice(group=self._capped(group, MAX_TERMS))

    def _any(self, node: Node, is_excluded: bool) -> list[Choice]:
        choices = [self._choice(each, is_excluded) for each in node.alternatives()]
        return self._capped(choices, MAX_TERMS)

    def _capped(self, items: list[_T], most: int) -> list[_T]:
        if len(items) > most:
            self.truncated = self.widened = True
        return items[:most]

    def _word(self, node: Node, is_excluded: bool) -> list[Choice]:
        token = node.token
        terms = [term for run in token.runs for term in run]
        pieces = self._pieces(terms, token.is_prefix, token.quoted)
        for piece in pieces:
            piece.title, piece.shorter = node.title, [] if is_excluded else piece.shorter
        return pieces

    def _pieces(self, terms: list[Term], is_prefix: bool, is_quoted: bool = False) -> list[Choice]:
        """Return a word or phrase. A phrase too long to check at once comes in pieces."""
        word = terms[0].text
        if len(terms) == 1 and is_prefix:
            # No document has the term with the star. It names the word that the forms make up.
            return [Choice(terms=[self._hash(f"{word}*")], exact=True, forms=[hex_hash(word)])]
        if len(terms) == 1 and not is_quoted and not is_unspaced(word):
            shorter = list(map(hex_hash, shorter_forms(word)))
            return [Choice(terms=[self._hash(word)], shorter=shorter)]
        pieces = [[terms[0]]]
        for term in terms[1:]:
            if term.position + term.width - pieces[-1][0].position > MAX_PHRASE_TERMS:
                pieces.append([pieces[-1][-1]])
            pieces[-1].append(term)
        return [Choice(terms=[self._hash(t.text) for t in piece], exact=True) for piece in pieces]

    def _hash(self, word: str) -> str:
        self.words[term := hex_hash(word)] = word
        return term


def fitted(clauses: list[Clause], room: int) -> tuple[list[Clause], bool, bool]:
    """Return as much of the clauses as has `room` terms, whether that is less, and if it is wider.

    Leaving out a plain word or an alternative adds no document to the results, so long as one
    stays. Exclusions and what is required would, so they get their room first. A group or a chain
    of near words is kept or left out whole.
    """
    first_plain = next((clause for clause in clauses if clause.occur == "should"), None)
    if any(clause.occur == "must" for clause in clauses):
        first_plain = None
    is_vital = [clause.occur != "should" or clause is first_plain for clause in clauses]
    spare = room - sum(_size(clause.any[0]) for clause in compress(clauses, is_vital))
    widened, truncated, kept = spare < 0, False, []
    for clause, vital in zip(clauses, is_vital, strict=True):
        choices = clause.any[:1] if vital and (room := room - _size(clause.any[0])) >= 0 else []
        choices += [each for each in clause.any[vital:] if (spare := spare - _size(each)) >= 0]
        truncated |= len(choices) < len(clause.any)
        kept += [clause.model_copy(update={"any": choices})] if choices else []
    return kept, truncated, widened


def shorter_forms(word: str) -> list[str]:
    """Return the word less one letter, two letters and so on, for an index that lacks it."""
    lengths = range(len(word) - 1, SHORTEST_STEM - 1, -1)[:4]
    return [word[:length] for length in lengths] if word.isalpha() else []


def _size(choice: Choice) -> int:
    return sum(len(leaf.terms) for leaf in choice.leaves())


def _occur(choices: list[Choice], is_optional: bool) -> Occur:
    has_phrase = any(choice.exact and not choice.forms for choice in choices)
    return "should" if is_optional and not has_phrase else "must"
