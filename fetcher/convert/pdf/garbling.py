"""Whether a text layer is false: the page looks right, but its font names the wrong characters.

No dictionary is used. The signs are those of no language: codes that are no letters, words that
cannot be pronounced, and letters that no writing system puts together.
"""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

SAMPLE_LENGTH = 2000
WINDOW_WORDS = 14
STRETCH_LETTERS = 64
MIN_LETTERS = 12
MIN_FOREIGN_LETTERS = 20
MIN_SCRIPTS = 5

# A font that does not say which letters it draws yields its own codes instead.
_CODE = "[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]"
_UNMAPPED = re.compile(_CODE)
_UNMAPPED_WORDS = re.compile(f"(?:{_CODE}{{3,20}}+ ){{2}}{_CODE}{{3}}|{_CODE}{{20}}")
# Words of nothing but arrows, shapes and dingbats, or of one sign that stands for every letter.
_PICTURED_WORDS = re.compile("[\u2190-\u27bf](?:[\u2190-\u27bf]{1,20}+ ){6}")
_MASKED_WORDS = re.compile(r"([?□■])\1{1,20}+(?:[.,]? \1{1,20}+){7}")
_SYMBOLS = re.compile(r"""[!"#$%&'()*+]""")
_LOWER_CASE = re.compile("[a-z]")
_FOREIGN = re.compile("[\xc0-\u1fff\u2c00-\u2fff\u3040-\ud7ff]")
# Words of nothing but accented or phonetic letters. Cyrillic and Greek often come out so.
_ACCENTED_WORD = re.compile("[\xc0-\xd6\xd8-\xf6\xf8-\u02ff]{5,}")
_HAN, _HANGUL = re.compile("[\u3400-\u9fff]"), re.compile("[\uac00-\ud7a3]")
_EAST_ASIAN = frozenset({"CJK", "HIRAGANA", "KATAKANA", "HANGUL"})
_RARITY = bytes.maketrans(b"cvCVQ", b"\0\0\1\1\1")
_CODE_SIGN = ord("0")  # A word that holds one is a code or an address.
_UNPRONOUNCEABLE = re.compile(rb"^[cC]{3,}$|[cC]{5}|Q|[vV]{4}")


class _Alphabet(NamedTuple):
    """Translates text, in a code page, to `v` for a vowel and `c` for a consonant."""

    codec: str
    table: bytes
    """Capitals stand for the letters that are rare in most languages, and `Q` for q and x."""

    @classmethod
    def of(cls, codec: str, script: str, vowels: str, common: str) -> "_Alphabet":
        ranked = bytearray(b" " * 256)
        for code, character in enumerate(bytes(range(256)).decode(codec, "replace")):
            if character.isalpha() and unicodedata.name(character).startswith(script):
                letter = unicodedata.normalize("NFD", character.lower())[0]
                sound = "v" if letter in vowels else "q" if letter in "qx" else "c"
                ranked[code] = ord(sound if letter in common else sound.upper())
            elif character.isdigit() or character in "/_@":
                ranked[code] = _CODE_SIGN
            elif character == "?":  # A letter that the code page lacks.
                ranked[code] = ord("v")
        return cls(codec, bytes(ranked))


_LATIN = _Alphabet.of("cp1252", "LATIN", "aeiouyæøœ", "aeinorstl")
_OTHER_ALPHABETS = {
    "CYRILLIC": _Alphabet.of("cp1251", "CYRILLIC", "аеиоуыэюяієъ", "оеаинтсрвлі"),
    "GREEK": _Alphabet.of("cp1253", "GREEK", "αεηιουω", "αοιετνσςηρ"),
}


def is_garbled(text: str) -> bool:
    """Say whether a text layer is mostly a font's codes, and so is worth nothing."""
    sample = text[:SAMPLE_LENGTH]
    if len(_UNMAPPED.findall(sample)) > max(3, len(sample) / 8):
        return True
    # Subset fonts number their letters from "!" up, and seldom get as far as "a".
    symbols = _SYMBOLS.findall(sample)
    crowded = len(symbols) > len(sample) / 3 and len(set(symbols)) > 7
    return crowded and len(_LOWER_CASE.findall(sample)) < len(sample) / 20


def seems_false(text: str) -> bool:
    """Say whether some of a text layer looks like no language. OCR will tell."""
    if _is_unpronounceable(text, _LATIN):
        return True
    if _UNMAPPED.search(text) and any(len(set(run)) > 4 for run in _UNMAPPED_WORDS.findall(text)):
        return True
    if _has_words_of_signs(text):
        return True
    if text.isascii() or len(foreign := _FOREIGN.findall(text)) < MIN_FOREIGN_LETTERS:
        return False
    if sum(len(word) for word in _ACCENTED_WORD.findall(text) if len(set(word)) > 3) >= 20:
        return True
    scripts = Counter[str]()
    for character, count in Counter(foreign).items():
        script = unicodedata.name(character, "UNASSIGNED").split()[0].partition("-")[0]
        scripts["CJK" if script in _EAST_ASIAN else script] += count
    script, count = scripts.most_common(1)[0]
    if len(scripts) >= MIN_SCRIPTS and count < len(foreign) / 2:
        return True
    if script in _OTHER_ALPHABETS:
        return _is_unpronounceable(text, _OTHER_ALPHABETS[script])
    return _are_rare(_HAN.findall(text), "gb2312", "big5", "shift_jis") or _are_rare(
        _HANGUL.findall(text), "iso2022_kr"
    )


def _has_words_of_signs(text: str) -> bool:
    """Words differ in length, unlike the boxes of a form."""
    if text.isascii() and "??" not in text:
        return False
    runs = (run[0] for each in (_PICTURED_WORDS, _MASKED_WORDS) for run in each.finditer(text))
    return any(len(set(map(len, run.split()))) > 2 for run in runs)


def _is_unpronounceable(text: str, alphabet: _Alphabet) -> bool:
    encoded = text.encode(alphabet.codec, "replace").lower().replace(b"qu", b"ku")
    ranked = encoded.translate(alphabet.table)
    if not _has_rare_stretch(ranked.translate(_RARITY, b" 0")):  # Most pages end here.
        return False
    words = [word for word in ranked.split() if len(word) > 2 and _CODE_SIGN not in word]
    # The whole page needs weaker signs than a few words of it.
    if _is_cipher(words, odd_share=0.2, common_share=0.54):
        return True
    if len(words) >= WINDOW_WORDS and _is_cipher(words, odd_share=0, common_share=0.36):
        return True
    windows = range(0, len(words) - WINDOW_WORDS // 2, WINDOW_WORDS // 2)
    return any(_is_cipher(words[at : at + WINDOW_WORDS], 0.4, 0.42) for at in windows)


def _has_rare_stretch(rarities: bytes) -> bool:
    length = min(STRETCH_LETTERS, len(rarities))
    starts = range(0, len(rarities) - length + 1, STRETCH_LETTERS // 2)
    most = max(rarities.count(1, start, start + length) for start in starts)
    return most > length * 0.55 or rarities.count(1) > len(rarities) * 0.45


def _is_cipher(words: list[bytes], odd_share: float, common_share: float) -> bool:
    letters = b"".join(words)
    common = letters.count(b"v") + letters.count(b"c")
    if len(letters) < MIN_LETTERS or common >= common_share * len(letters):
        return False
    odd = sum(bool(_UNPRONOUNCEABLE.search(word)) for word in words)
    # Abbreviations cannot be pronounced either, but they are short.
    return odd >= odd_share * len(words) and sum(len(word) > 5 for word in words) >= len(words) / 6


def _are_rare(characters: list[str], *codecs: str) -> bool:
    """Say whether characters lie outside every national set of those in everyday use."""
    if len(characters) < MIN_FOREIGN_LETTERS:
        return False
    text = "".join(characters)
    return min(text.encode(codec, "replace").count(b"?") for codec in codecs) > len(text) / 5
