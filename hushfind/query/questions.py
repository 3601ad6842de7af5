"""Recognises a question, or a request for a definition, in English or French."""

import re
from itertools import takewhile

from hushfind.analysis.terms import hex_hash
from hushfind.query.answer_kinds import expected_answer
from hushfind.query.tokens import Token
from hushfind.wire.search import MAX_SUBJECT_TERMS, SearchRequest

_ARTICLE = "(?:(?:an?|the|une?|les?|la) )?"
_DEFINE = re.compile(f"(?:define|definir|definition (?:of|de|du)) {_ARTICLE}")
_WHAT_IS = re.compile(f"(?:what (?:is|are|s)|qu est ce (?:que|qu une?)|que signifie) {_ARTICLE}")
_QUESTION = re.compile(
    "(?:what|when|where|which|who|whom|why|how(?: (?:long|many|much|often|old))?"
    "|quand|comment|pourquoi|combien(?: de(?: temps)?)?|quel(?:le)?s?|qui|ou) "
    "(?P<verb>(?:is|are|was|were|do|does|did|can|could|may|must|should|has|have|est|sont) )?"
)


def without_lead(tokens: list[Token], request: SearchRequest, has_mark: bool) -> list[Token]:
    """Take off a `define` or the first words of a question, and note what answer is wanted."""
    words = [" ".join(_terms(token)) for token in takewhile(_may_lead, tokens[:-1])]
    count, wants_definition, is_question = _question_prefix(words, has_mark)
    if count and (tokens[count].kind not in ("word", "(") or tokens[count].occur == "not"):
        return tokens  # As in `define OR declare`, they are words to search for.
    request.question = is_question
    request.expects = expected_answer(words) if is_question else None
    asked = takewhile(lambda token: token.kind in ("word", "OR"), tokens[count:])
    subject = [t for each in asked if each.occur != "not" and not each.name for t in _terms(each)]
    if wants_definition and len(subject) <= MAX_SUBJECT_TERMS:
        request.subject = list(map(hex_hash, subject))
    return tokens[count:]


def _may_lead(token: Token) -> bool:
    return token.kind == "word" and token.occur == "should" and not (token.quoted or token.name)


def _terms(token: Token) -> list[str]:
    return [term.text for run in token.runs for term in run]


def _question_prefix(words: list[str], has_mark: bool) -> tuple[int, bool, bool]:
    """Return how many words only introduce a question, and whether a definition and a sentence
    are wanted. `words` are folded, with a space between terms, and lack the query's last.
    """
    text = "".join(f"{word} " for word in words)
    define, what_is, question = (each.match(text) for each in (_DEFINE, _WHAT_IS, _QUESTION))
    # `WHO guidelines` and `comment letters` are no questions.
    if question and not (has_mark or question["verb"]):
        question = None
    match = define or what_is or question
    length, count = match.end() if match else 0, 0
    while count < len(words) and (length := length - len(words[count]) - 1) >= 0:
        count += 1
    return count, bool(define or what_is), bool(what_is or question or (has_mark and words))
