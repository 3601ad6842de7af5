"""Terms: how text becomes the words that are indexed and searched, and their hashes.

Text is a row of words. A term covers one word, or several for a citation (`12(1)(a)`), a dotted
name or a CJK pair. A document gives every term it holds, overlapping ones too; a query uses the
widest. `web/terms.js` is the same in JavaScript, and both pass `web/term-vectors.json`.
"""

import hashlib
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

# A converter writes this for a hyphen that ended a line, which may or may not belong to the word.
LINE_END_HYPHEN = "-\u00ad"
MAX_JOINED_WORDS = 8

_BREAK = "\u2027"
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# NFKC would glue these to the word before them.
_SIGNS = regex.compile(r"[™℠]|(?<=\p{L}{3})[¹²³⁰⁴-⁹]+")
_ACCENTS = regex.compile(r"(?<=[\p{Script=Latin}\p{Script=Greek}])\p{Mn}+")
_PLAIN = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ", "ʼ": "'"}
    | dict.fromkeys("‐‒–−", "-")
)
_UNSPACED = (
    r"\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}ー"
    r"\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}"
)
_WORD = regex.compile(
    rf"(?V1)([[{_UNSPACED}]&&\p{{L}}]\p{{M}}*)"
    rf"|[[\p{{L}}\p{{N}}]--[[{_UNSPACED}]&&\p{{L}}]]"
    rf"[[\p{{L}}\p{{N}}\p{{M}}]--[[{_UNSPACED}]&&\p{{L}}]]*"
)
_SYMBOLS = regex.compile(r"(?<=[a-z])\+\+|(?<=(?<![a-z0-9])[a-z])#(?![a-z0-9])")
_DIGIT = regex.compile(r"[0-9]")
_CLUSTER = regex.compile(r"(?s).\p{M}*")


class Term(NamedTuple):
    """A term and where it stands in the folded text."""

    text: str
    position: int  # Which word it starts at.
    width: int  # How many words it covers.
    start: int
    end: int


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    unspaced: bool


def normalise(text: str) -> str:
    """Return the text with compatibility forms replaced and invisible characters removed."""
    text = _SIGNS.sub(" ", text.replace(LINE_END_HYPHEN, _BREAK))
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


def fold(text: str) -> str:
    """Return the text as it is compared: normalised, lower case, no Latin or Greek accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFD", normalise(text).lower())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed)).translate(_PLAIN)


def term_hash(term: str) -> int:
    """Return the first 48 bits of a folded term's SHA-1."""
    digest = hashlib.sha1(term.encode(errors="replace"), usedforsecurity=False).digest()
    return int.from_bytes(digest[:6])


def hex_hash(term: str) -> str:
    """Return a term hash as it travels: 12 hex digits."""
    return f"{term_hash(term):012x}"


def document_terms(folded: str) -> list[Term]:
    """Return every term of folded text, by position and then by width."""
    words = _words(folded)
    terms: list[Term] = []
    for position, word in enumerate(words):
        terms.extend(_terms_at(folded, words, position))
        after = words[position + 1] if position + 1 < len(words) else None
        if after and folded[word.end : after.start] == _BREAK:
            terms.append(Term(word.text + after.text, position, 2, word.start, after.end))
    return terms


def query_terms(folded: str) -> list[list[Term]]:
    """Return the widest terms of folded text. Those of one CJK run share a list."""
    words = _words(folded)
    runs: list[list[Term]] = []
    position = 0
    while position < len(words):
        *_, term = _terms_at(folded, words, position)
        if position and _is_pair(words[position - 1], words[position]):
            runs[-1].append(term)
        else:
            runs.append([term])
        position += term.width
    return runs


def is_unspaced(term: str) -> bool:
    """Say whether a term is in a script that is written without spaces."""
    match = _WORD.match(term)
    return bool(match and match[1])


def original_offsets(text: str, folded: str) -> list[int] | range:
    """Map each offset in `folded`, and its end, to the offset in the text it was folded from."""
    if text.isascii():
        return range(len(text) + 1)
    offsets = [c.start() for c in _CLUSTER.finditer(text) for _ in fold(c[0])][: len(folded)]
    return offsets + [len(text)] * (len(folded) + 1 - len(offsets))


def _words(folded: str) -> list[_Word]:
    return [_Word(m[0], m.start(), m.end(), bool(m[1])) for m in _WORD.finditer(folded)]


def _is_pair(left: _Word, right: _Word) -> bool:
    return left.unspaced and right.unspaced and left.end == right.start


def _terms_at(folded: str, words: list[_Word], position: int) -> Iterator[Term]:
    """Yield the terms that start at one word, the widest last."""
    first = words[position]
    yield Term(first.text, position, 1, first.start, first.end)
    if symbols := _SYMBOLS.match(folded, first.end):
        yield Term(first.text + symbols[0], position, 1, first.start, symbols.end())
    end, numbered = first.end, bool(_DIGIT.search(first.text))
    for width, word in enumerate(words[position + 1 : position + MAX_JOINED_WORDS], start=2):
        if word.unspaced or first.unspaced:
            if width == 2 and _is_pair(first, word):
                yield Term(first.text + word.text, position, 2, first.start, word.end)
            return
        gap = folded[end : word.start].replace(_BREAK, "-")
        digits = bool(_DIGIT.search(word.text))
        if gap == "(" and numbered and len(word.text) <= 5 and folded.startswith(")", word.end):
            end = word.end + 1
        elif _joins(gap, numbered, digits, word.text):
            end = word.end
        else:
            return
        numbered = numbered or digits
        text = folded[first.start : end].replace(_BREAK, "-")
        yield Term(text, position, width, first.start, end)


def _joins(gap: str, numbered: bool, digits: bool, word: str) -> bool:
    """Join `os.path`, `sor/2002-184`, `10-k` and `1,000`, but not `broker-dealer` or `30-day`."""
    if gap in (".", "_"):
        return True
    if gap in ("-", "/"):
        return digits or (numbered and len(word) <= 2)
    return gap in (":", ",") and numbered and digits
