"""The definition of a word: how text becomes the terms that are indexed and searched.

A term covers one word, or several for a citation (`12(1)(a)`), a dotted name or a CJK pair.
A document gives every term it holds, overlapping ones too; a query uses the widest.
The JavaScript twin gives the same terms: both pass `web/term-vectors.json`.
"""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import NamedTuple

import regex

from hushfind.analysis.spellings import joined, respelled

# A converter writes this for a hyphen that ended a line, which may or may not belong to the word.
LINE_END_HYPHEN = "-\u00ad"
KEPT_HYPHEN = LINE_END_HYPHEN + "\u00ad"  # In a card, one that is judged to belong.
MAX_JOINED_WORDS = 8
MAX_DICTIONARY_LENGTH = 30  # A longer run of letters is indexed, but is no word of a language.

# A word is a run of letters and numbers, with their combining marks.
_LETTER, _CHARACTER = r"[\p{L}\p{M}]", r"[\p{L}\p{N}\p{M}]"
# Stemming and spelling apply only to words without numbers, and to names such as `os.path`.
ALPHABETIC_WORD = regex.compile(rf"\p{{L}}{_LETTER}*")
DOTTED_NAME = regex.compile(rf"{_CHARACTER}+(?:[._]{_CHARACTER}+)*")

_BREAK = "\u2027"
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# NFKC would glue these to the word before them.
_SIGNS = regex.compile(r"[™℠]|(?<=\p{L}{3})[¹²³⁰⁴-⁹]+")
# A footnote mark gives no term. What is raised in `m²`, `1ᵉʳ` and `²³⁵U` is part of a word.
_RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
_RAISED = f"¹²³⁰⁴-⁹⁻⁽⁾{_RAISED_LETTERS}"
_NOTE_MARK = regex.compile(
    rf"[{_RAISED}](?<![\p{{L}}\p{{M}}{_RAISED}].|[0-9][{_RAISED_LETTERS}])"
    rf"[{_RAISED}]*(?![\p{{L}}{_RAISED}])"
)
_ACCENTS = regex.compile(r"(?<=[\p{Script=Latin}\p{Script=Greek}])\p{Mn}+")
_PLAIN = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ς": "σ", "ʼ": "'"}
    | dict.fromkeys("‐‒–−", "-")
)
_UNSPACED = (
    r"\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}ー"
    r"\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}"
)
_UNSPACED_LETTER = regex.compile(rf"(?V1)[[{_UNSPACED}]&&\p{{L}}]")
_WORD = regex.compile(
    rf"(?V1)([[{_UNSPACED}]&&\p{{L}}]\p{{M}}*"
    rf"|[[\p{{L}}\p{{N}}]--[[{_UNSPACED}]&&\p{{L}}]]"
    rf"[{_CHARACTER}--[[{_UNSPACED}]&&\p{{L}}]]*)"
)
_ASCII_WORD = re.compile("([a-z0-9]+)")  # Equal to `_WORD` on ASCII text, and much faster.
_DICTIONARY_WORD = regex.compile("{0}(?:-{0})?".format(f"{_LETTER}{{2,{MAX_DICTIONARY_LENGTH}}}"))
_JOINERS = "._-/:,(+#" + _BREAK
_SYMBOLS = regex.compile(r"(?<=[a-z])\+\+|(?<=(?<![a-z0-9])[a-z])#(?![a-z0-9])")
_DIGITS = frozenset("0123456789")
_CLUSTER = regex.compile(r"(?s).\p{M}*")


class Term(NamedTuple):
    """A term and where it stands in the folded text."""

    text: str
    position: int  # Which word it starts at.
    width: int  # How many words it covers.
    start: int
    end: int


Located = tuple[str, int, int, int, int]  # A `Term` as a bare tuple, which is quicker to make.


def normalise(text: str) -> str:
    """Return the text with compatibility forms replaced and invisible characters removed."""
    text = _SIGNS.sub(" ", text.replace(LINE_END_HYPHEN, _BREAK))
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


def without_note_marks(text: str) -> str:
    """Return the text normalised, with a space for each character of a footnote mark."""
    return normalise(_NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text))


def fold(text: str) -> str:
    """Return the text as it is compared: normalised, lower case, no Latin or Greek accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFD", without_note_marks(text).lower())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed)).translate(_PLAIN)


def other_spelling(word: str) -> str:
    """Return a word folded without its optional marks and umlauts, or "" if that is no other."""
    if word.isascii():
        return ""
    other = fold(respelled(normalise(word).lower()))
    return other if other != fold(word) else ""


def readable(text: str) -> str:
    """Return a card's text as it is shown, with the words that a line's end broke made whole."""
    return text.replace(KEPT_HYPHEN, "-").replace(LINE_END_HYPHEN, "")


def spellings(raw_tokens: Collection[str]) -> str:
    """Return tokens in lower case with their accents. One broken at a line end comes both ways."""
    whole = [each.replace(LINE_END_HYPHEN, "") for each in raw_tokens if LINE_END_HYPHEN in each]
    return normalise(" ".join([*raw_tokens, *whole])).lower()


def term_hash(term: str) -> int:
    """Return the first 48 bits of a folded term's SHA-1."""
    digest = hashlib.sha1(term.encode(errors="replace"), usedforsecurity=False).digest()
    return int.from_bytes(digest[:6])


def hex_hash(term: str) -> str:
    """Return a term hash as it travels: 12 hex digits."""
    return f"{term_hash(term):012x}"


def document_terms(folded: str) -> list[Located]:
    """Return every term of folded text, by position and then by width."""
    parts = (_ASCII_WORD if folded.isascii() else _WORD).split(folded)  # Gap, word, gap, ... gap.
    terms: list[Located] = []
    start = len(parts[0])
    for at in range(1, len(parts), 2):
        word, gap = parts[at], parts[at + 1]
        end = start + len(word)
        first = len(terms)
        terms.append((word, at // 2, 1, start, end))
        if not gap:
            terms += _pair(parts, at, start)
        elif gap[0] in _JOINERS:
            terms += _wider(parts, at, start)
        if len(word) <= 3 and at + 2 < len(parts) and (found := joined(folded, start)):
            more = [(text, at // 2, width, start, stop) for text, width, stop in found]
            others = [term for term in terms[first:] if term not in more]
            terms[first:] = sorted(others + more, key=itemgetter(2))
        start = end + len(gap)
    return terms


def query_terms(folded: str) -> list[list[Term]]:
    """Return the widest terms of folded text. Those of one CJK run share a list."""
    # Letters with spaces stay apart here, as `U. S. v. Smith` must find `U.S. v. Smith`.
    text = folded.replace(_BREAK, "-").replace(". ", "  ")
    widest = {term[1]: Term(*term) for term in document_terms(text)}
    runs: list[list[Term]] = []
    position = 0
    while term := widest.get(position):
        before = runs[-1][-1] if runs else None
        if before and before.end == term.start and all(is_unspaced(t.text) for t in (before, term)):
            runs[-1].append(term)
        else:
            runs.append([term])
        position += term.width
    return runs


def query_words(text: str) -> list[str]:
    """Return the widest terms of a text as it is written."""
    if text.isascii() and text.replace(" ", "").isalpha():  # Most are, and this is much quicker.
        return text.lower().split()
    return [term.text for run in query_terms(fold(text)) for term in run]


def is_unspaced(term: str) -> bool:
    """Say whether a term is in a script that is written without spaces."""
    return bool(_UNSPACED_LETTER.match(term))


def is_dictionary_word(word: str) -> bool:
    """Say whether text is one alphabetic word of a spaced script, or two with a hyphen."""
    return not is_unspaced(word) and bool(_DICTIONARY_WORD.fullmatch(word))


def original_offsets(text: str, folded: str) -> list[int] | range:
    """Map each offset in `folded`, and its end, to the offset in the text it was folded from."""
    if text.isascii():
        return range(len(text) + 1)
    offsets = [c.start() for c in _CLUSTER.finditer(text) for _ in fold(c[0])][: len(folded)]
    return offsets + [len(text)] * (len(folded) + 1 - len(offsets))


def _pair(parts: list[str], at: int, start: int) -> Iterator[Located]:
    if at + 2 < len(parts) and is_unspaced(parts[at]) and is_unspaced(parts[at + 2]):
        pair = parts[at] + parts[at + 2]
        yield pair, at // 2, 2, start, start + len(pair)


def _wider(parts: list[str], at: int, start: int) -> Iterator[Located]:
    """Yield the terms that start with the word `parts[at]` and go beyond it, the widest last."""
    text, position = parts[at], at // 2
    if not text.isascii() and is_unspaced(text):
        return
    if parts[at + 1][0] in "+#":
        if symbols := _SYMBOLS.match("".join(parts[at : at + 3]), len(text)):
            yield text + symbols[0], position, 1, start, start + len(text) + len(symbols[0])
        return
    numbered, closed = not _DIGITS.isdisjoint(text), False
    for step in range(at + 2, min(len(parts), at + 2 * MAX_JOINED_WORDS), 2):
        gap, word = parts[step - 1][closed:], parts[step]
        if not word.isascii() and is_unspaced(word):
            return
        if gap == _BREAK:
            if step == at + 2:
                yield text + word, position, 2, start, start + len(text) + 1 + len(word)
            gap = "-"
        digits = not _DIGITS.isdisjoint(word)
        closed = gap == "(" and numbered and len(word) <= 5 and parts[step + 1].startswith(")")
        if not (closed or _joins(gap, numbered, digits, word)):
            return
        text += gap + word + ")" * closed
        numbered = numbered or digits
        yield text, position, (step - at) // 2 + 1, start, start + len(text)


def _joins(gap: str, numbered: bool, digits: bool, word: str) -> bool:
    """Join `os.path`, `sor/2002-184`, `10-k` and `1,000`, but not `broker-dealer` or `30-day`."""
    if gap in (".", "_"):
        return True
    if gap in ("-", "/"):
        return digits or (numbered and len(word) <= 2)
    return gap in (":", ",") and numbered and digits
