"""Other spellings of one word: `U.S.C.` and `USC`, `250 000` and `250000`, `Gebühr` and `Gebuehr`.

A document gives these terms beside those that it has as written. The JavaScript twin does the same.
"""

import re
import unicodedata

import regex

_CHARACTER = r"[\p{L}\p{N}\p{M}]"
_NUMBER = (
    r"(?:(?<![0-9][.,'’])[1-9][0-9]{0,2}(?:,[0-9]{2}(?=,)){0,2}([.,'’])[0-9]{3}"
    r"(?:\1[0-9]{3}){0,4}(?!\1[0-9]{3})|(?<![0-9][.,])[1-9][0-9]{0,2}(?:[ \n][0-9]{3}){1,4})"
    r"(?:[.,][0-9]{1,2})?"
)
_ABBREVIATION = (
    r"(?<!(?<!\p{L})\p{L}\.)(?:\p{Ll}{1,2}(?:\.\p{Ll}){1,7}|\p{Ll}(?:\.[ \n]\p{Ll}){1,4})"
)
_SPLIT = regex.compile(f"(?:{_NUMBER}|{_ABBREVIATION})(?!{_CHARACTER})")
_PIECE = re.compile(r"\w+")
# What may follow a whole one: decimals, or a space, which may be that between two cells of a table.
_REST = re.compile(r"$|[.,][0-9]{1,2}$|\.?\s[^0]")
_SEPARATOR = re.compile(r"\W(?![0-9]{1,2}$)")

_OPTIONAL_MARKS = regex.compile(
    r"(?<=[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}е])\p{Mn}+|ـ\p{Mn}*"
    r"|(?<=[аиоуыэюяіє]\u0308?)[\u0300\u0301]"
)
_SPELLED_OUT = {"a\u0308": "ae", "o\u0308": "oe", "u\u0308": "ue", "a\u030a": "aa", "ø": "oe"}
_SPELLED_OUT |= dict(zip("ٱىیکة", "اييكه", strict=True))
_LETTERS = re.compile("|".join(_SPELLED_OUT))


def joined(folded: str, start: int) -> list[tuple[str, int, int]]:
    """Return the numbers and abbreviations that start here, each unbroken, with its width and end.

    Two letters are often a word, as `us` is, so they come with their dot as well, and that last.
    """
    if not (match := _SPLIT.match(folded, start)):
        return []
    whole, found = match[0], []
    for width, piece in enumerate(_PIECE.finditer(whole), start=1):
        if width > 1 and _REST.match(whole, end := piece.end()):
            text = _SEPARATOR.sub("", whole[:end])
            texts = [text, ".".join(text)] if len(text) == 2 else [text]
            found += [(each, width, start + end) for each in texts]
    return found


def respelled(word: str) -> str:
    """Return a lower-case word as those write it who leave marks out, or spell umlauts out."""
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", _LETTERS.sub(lambda match: _SPELLED_OUT[match[0]], bare))
