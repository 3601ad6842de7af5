"""Puts a rare OCR misreading in the family of the common word that it was meant to be.

`govemment` is then found, and marked, by a search for `government`. The text stays as it was read,
and a quoted word still matches only itself.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from hushfind.analysis.terms import MAX_DICTIONARY_LENGTH, fold, term_hash
from hushfind.hub.analysis.stemming import stem
from hushfind.hub.postings.codec import Lists
from hushfind.index.postings import COUNT, Field, Ints, Postings, list_key

SHORTEST_WORD = 5  # Shorter words are too often one letter from another.
RARE = 2  # Occurrences, at most.
TIMES_COMMONER = 3
KEYS_AT_ONCE = 2000

_BOTH_WAYS = re.findall(r"(\w+)=(\w+)", "rn=m cl=d li=h l=i c=e u=n h=b f=t in=m ri=n")
_ONE_WAY = re.findall(r"(\w+)>(\w+)", "0>o 1>l 1>i 5>s 8>b vv>w ii>u l>t v>y")
CONFUSIONS = [*_BOTH_WAYS, *((b, a) for a, b in _BOTH_WAYS), *_ONE_WAY]  # As read, as printed.


class Suspect(NamedTuple):
    """Hashes: a word as it was read, a word that it may stand for, and that word's stem."""

    read: int
    meant: int
    stem: int


def suspects(scanned: Counter[tuple[str, str]]) -> list[Suspect]:
    """Return what the rare ones among these tokens, each with its language, may stand for."""
    found = set()
    for (token, language), count in scanned.items():
        word = token.strip(".,;:!?()[]\"'“”‘’").lower()
        if count <= RARE and SHORTEST_WORD <= len(word) <= MAX_DICTIONARY_LENGTH and word.isalnum():
            for meant in filter(str.isalpha, _corrections(word)):
                forms = word, meant, stem(meant, language)
                found.add(Suspect(*(term_hash(fold(each)) for each in forms)))
    return list(found)


def misreadings(
    candidates: list[Suspect], batch: Lists, read_lists: Callable[[list[int]], dict[int, Postings]]
) -> Ints:
    """Return (word, stem) pairs for the suspects that are rare beside what they may stand for."""
    if not candidates:
        return np.empty((0, 2), np.int64)
    counts = np.add.reduceat(batch.postings.values & COUNT, batch.starts[:-1], dtype=np.int64)
    seen = Counter(dict(zip(batch.keys.tolist(), counts.tolist(), strict=True)))
    keys = list({_key(term) for suspect in candidates for term in suspect[:2]})
    for start in range(0, len(keys), KEYS_AT_ONCE):
        for key, postings in read_lists(keys[start : start + KEYS_AT_ONCE]).items():
            seen[key] += int((postings.values & COUNT).sum())
    pairs = [
        (read, family)
        for read, meant, family in candidates
        if seen[_key(read)] <= RARE and seen[_key(meant)] >= TIMES_COMMONER * seen[_key(read)] > 0
    ]
    return np.array(pairs, np.int64).reshape(-1, 2)


def _key(term: int) -> int:
    return list_key(term, Field.TEXT)


def _corrections(word: str) -> Iterator[str]:
    for read, printed in CONFUSIONS:
        at = word.find(read)
        while at >= 0:
            yield word[:at] + printed + word[at + len(read) :]
            at = word.find(read, at + 1)
