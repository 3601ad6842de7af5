"""Classifies a text's raw tokens as content words, numbers or neither.

Key phrases, SimHash and quality penalties all start from this. Each token
becomes one code: a word's hash shifted left over its flags, `NUMBER`, or 0.
"""

import re
from typing import NamedTuple

import numpy as np
import regex

from hushfind.analysis.raw_tokens import PUNCTUATION
from hushfind.analysis.stop_words import DOCUMENT_STOP_WORDS, MIN_CONTENT_LENGTH
from hushfind.analysis.terms import MAX_DICTIONARY_LENGTH, fold, is_dictionary_word, term_hash
from hushfind.hub.analysis.token_cache import TokenCache, Tokens
from hushfind.index.postings import Ints

WORD, NUMBER, OPENS, CLOSES = 1, 2, 4, 8  # Punctuation before or after a word ends a phrase.
FLAG_BITS = 4
MAX_CODES = 500_000
PART_CHARACTERS = 200_000  # A text is split a part at a time. Only the first gives pairs.

_NUMBER_WORDS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
thousand million billion half quarter first second third fourth fifth sixth seventh eighth ninth
tenth deux trois quatre cinq sept huit neuf dix onze douze treize quatorze quinze seize vingt
vingts trente quarante cinquante soixante cent cents mille milliard demi moitie tiers quart premier
deuxieme troisieme
"""
_SPELLED = frozenset(_NUMBER_WORDS.split())
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu)['’]", re.IGNORECASE)
_PART = re.compile(rf".{{1,{PART_CHARACTERS}}}\S{{0,100}}", re.DOTALL)
_LETTERS = regex.compile(r"\p{L}+")
_UNSPACED_PAIR = regex.compile(r"[\p{Han}\p{Katakana}\p{Thai}]{2}")
_LINE_END = " ; "
_NO_TOKEN = np.zeros((1, 2), np.int64)


class CodedText(NamedTuple):
    """A code for each token of a text. `tokens` covers only the text's first part."""

    tokens: Tokens
    codes: Ints

    @property
    def start(self) -> Ints:
        """The codes of `tokens`."""
        return self.codes[: len(self.tokens.bounds)]

    def words(self) -> Ints:
        """Return the hashes of its words, in order."""
        words: Ints = self.codes.compress(self.codes & WORD != 0) >> FLAG_BITS
        return words

    def after(self, title: "CodedText") -> "CodedText":
        """Return a title and this as one text."""
        text = f"{title.tokens.text} {self.tokens.text}"
        shift = len(title.tokens.text) + 1
        bounds = np.concatenate([title.tokens.bounds, _NO_TOKEN, self.tokens.bounds + shift])
        return CodedText(Tokens(text, bounds), np.concatenate([title.start, [0], self.codes]))


_codes = TokenCache()


def read(text: str) -> CodedText:
    """Return a text's codes, and the tokens of its start."""
    texts = (part[0] for part in _PART.finditer(text)) if len(text) > PART_CHARACTERS else [text]
    parts = map(_read_part, texts)
    first = next(parts)
    codes = [first.codes, *(part.codes for part in parts)]
    # Tokens of over 20 characters on average mean an unspaced script, whose words are pairs.
    if not text.isascii() and 20 * len(first.codes) < min(len(text), PART_CHARACTERS):
        pairs = _UNSPACED_PAIR.findall(text[:PART_CHARACTERS], overlapped=True)
        codes.append(np.fromiter((term_hash(p) << FLAG_BITS | WORD for p in pairs), np.int64))
    return CodedText(first.tokens, np.concatenate(codes))


def _read_part(text: str) -> CodedText:
    if len(_codes) > MAX_CODES:
        _codes.clear()
    return CodedText(*_codes.look_up(text.replace("\n", _LINE_END), code_of))


def word_of(token: str) -> str:
    """Return a token without its punctuation, or the `l'` of `l'émetteur`."""
    return _ELISION.sub("", token.strip(PUNCTUATION))


def _has_number(folded: str) -> bool:
    return any(map(str.isnumeric, folded)) or not _SPELLED.isdisjoint(_LETTERS.findall(folded))


def code_of(token: str) -> int:
    """Return one token's code."""
    word = word_of(token)
    folded, is_plain = fold(word), word.isascii() and word.isalpha()
    if folded in _SPELLED or (not is_plain and _has_number(folded)):
        return NUMBER
    is_word = len(word) <= MAX_DICTIONARY_LENGTH if is_plain else is_dictionary_word(word)
    if len(word) < MIN_CONTENT_LENGTH or folded in DOCUMENT_STOP_WORDS or not is_word:
        return 0
    flags = WORD | OPENS * (not token.startswith(word)) | CLOSES * (not token.endswith(word))
    return term_hash(folded.removesuffix("s")) << FLAG_BITS | flags
