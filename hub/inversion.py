"""Turns texts into postings and families.

Each distinct chunk is read once. Everything that happens once a word is done on arrays.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray

from hushfind.chunks import HashedTerm, read_chunk, word_count
from hushfind.postings import COUNT, HEADING, LAST, MASK_BITS, Field, Ints, Postings, runs
from hushfind.terms import LINE_END_HYPHEN, fold, normalise, term_hash

_GAP = 0  # A chunk of one word and no term, which keeps a phrase from running on.


class Lists(NamedTuple):
    """Many lists end to end: `keys[i]` owns `postings[starts[i] : starts[i + 1]]`."""

    keys: Ints
    starts: Ints
    postings: Postings


class _Chunks(dict[str, int]):
    """Numbers the distinct chunks, and keeps their terms."""

    def __init__(self) -> None:
        self.texts = [""]
        self.words = [1]
        self.bounds = [0, 0]
        self.terms: list[HashedTerm] = []

    def __missing__(self, chunk: str) -> int:
        self[chunk] = self.add(chunk, read_chunk(chunk))
        return self[chunk]

    def add(self, chunk: str, terms: list[HashedTerm]) -> int:
        self.texts.append(chunk)
        self.words.append(word_count(terms))
        self.terms += terms
        self.bounds.append(len(self.terms))
        return len(self.texts) - 1


class Inverter:
    """Collects the texts of one batch. Within a field, passages must come in order."""

    def __init__(self) -> None:
        self._chunks = _Chunks()
        self._stream: list[int] = []
        self._pieces: list[tuple[int, int, int, bool]] = []  # Chunks, passage, field, heading.
        self._languages: defaultdict[str, set[int]] = defaultdict(set)

    def add(self, text: str, passage: int, field: Field, language: str, heading: bool) -> int:
        """Add text that runs on from the last, and return how many words it has."""
        numbers = list(map(self._chunks.__getitem__, text.split()))
        self._append(numbers, passage, field, heading)
        self._languages[language].update(numbers)
        return sum(map(self._chunks.words.__getitem__, numbers))

    def add_name(self, name: str, passage: int, field: Field) -> None:
        """Add a name as one term, whatever it holds."""
        number = self._chunks.add("", [HashedTerm(term_hash(name), 0, 1, 0, 0)])
        self._append([number, _GAP], passage, field, False)

    def end_run(self) -> None:
        """Say that the next text does not follow the last."""
        self._append([_GAP], 0, Field.TEXT, False)

    def lists(self) -> Lists:
        """Return the postings of all that was added."""
        self.end_run()
        stream, bounds = np.array(self._stream), np.array(self._chunks.bounds)
        terms = np.array(self._chunks.terms, np.int64).reshape(-1, len(HashedTerm._fields))
        lengths, passages, fields, headings = np.array(self._pieces).T
        words, term_counts = np.array(self._chunks.words)[stream], np.diff(bounds)[stream]
        piece_of_chunk = np.repeat(np.arange(len(lengths)), lengths)

        # From here on, one entry for each occurrence of a term.
        term = runs(bounds[stream], term_counts)
        piece = np.repeat(piece_of_chunk, term_counts)
        position = np.repeat(np.cumsum(words) - words, term_counts) + terms[term, 1]
        following = position + terms[term, 2]
        bits = np.zeros(words.sum(), np.uint16)
        np.bitwise_or.at(bits, position, (1 << terms[:, 0] % MASK_BITS).astype(np.uint16)[term])
        passage, masks = passages[piece], bits[following]
        passage_of_word = np.repeat(passages[piece_of_chunk], words)
        last = (masks > 0) & (passage_of_word[following] != passage)
        flags = (headings[piece] * HEADING | last * LAST).astype(np.uint8)
        hashes, hash_numbers = np.unique(terms[:, 0], return_inverse=True)
        lists = _group(hash_numbers[term] << 4 | fields[piece], passage, flags, masks)
        return lists._replace(keys=hashes[lists.keys >> 4] << 4 | lists.keys & 15)

    def families(self) -> Ints:
        """Return the (word, stem) pairs of hashes, by the language of each text."""
        chunks, pairs = self._chunks, set[tuple[int, int]]()
        for language, numbers in self._languages.items():
            if not (stemmer := _stemmer(language)):
                continue
            written = {
                (term.hash, chunks.texts[number][term.start : term.end].lower())
                for number in numbers
                for term in chunks.terms[chunks.bounds[number] : chunks.bounds[number + 1]]
            }
            for term, word in written:
                # Stemmers need the accents that folding takes off.
                word = word if word.isascii() else normalise(word.replace(LINE_END_HYPHEN, ""))
                if (stem := stemmer.stemWord(word)) != word and _is_plain_word(word):
                    pairs.add((term, term_hash(fold(stem))))
        return np.array([pair for pair in pairs if pair[0] != pair[1]], np.int64).reshape(-1, 2)

    def _append(self, numbers: list[int], passage: int, field: Field, heading: bool) -> None:
        self._stream += numbers
        self._pieces.append((len(numbers), passage, field, heading))


def _group(
    keys: Ints, passages: Ints, flags: NDArray[np.uint8], masks: NDArray[np.uint16]
) -> Lists:
    """Merge the occurrences of each key in each passage into one posting."""
    packed = keys << 32 | passages
    order = np.argsort(packed)
    packed = packed[order]
    firsts = np.flatnonzero(np.diff(packed, prepend=-1))
    counts = np.minimum(np.diff(firsts, append=len(packed)), COUNT).astype(np.uint8)
    values = counts | np.bitwise_or.reduceat(flags[order], firsts)
    packed = packed[firsts]
    postings = Postings(packed & 0xFFFFFFFF, values, np.bitwise_or.reduceat(masks[order], firsts))
    starts = np.flatnonzero(np.diff(packed >> 32, prepend=-1))
    return Lists(packed[starts] >> 32, np.append(starts, len(packed)), postings)


def _is_plain_word(word: str) -> bool:
    """Citations and names such as `os.paths` have no family."""
    return not any(character.isdigit() or character in "._-/+#" for character in word)


@cache
def _stemmer(language: str) -> "Stemmer.Stemmer | None":
    try:
        return Stemmer.Stemmer({"": "en", "nb": "no", "nn": "no"}.get(language, language), 0)
    except KeyError:
        return None
