"""Tells a question, or a request for a definition, by its first words in English or French."""

import re

_ARTICLE = "(?:(?:an?|the|une?|les?|la) )?"
_DEFINE = re.compile(f"(?:define|definir|definition (?:of|de|du)) {_ARTICLE}")
_WHAT_IS = re.compile(f"(?:what (?:is|are|s)|qu est ce (?:que|qu une?)|que signifie) {_ARTICLE}")
_QUESTION = re.compile(
    "(?:what|when|where|which|who|whom|why|how(?: (?:long|many|much|often))?"
    "|quand|comment|pourquoi|combien(?: de)?|quel(?:le)?s?|qui|ou) "
    "(?P<verb>(?:is|are|was|were|do|does|did|can|could|may|must|should|has|have|est|sont) )?"
)


def lead(words: list[str], has_mark: bool) -> tuple[int, bool, bool]:
    """Return how many words only lead up to the matter, and whether a definition and a sentence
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
