"""A seeded collection of any size that reads, to an index, like the laws that it is made from.

A page is short runs of words from one stretch of the laws, with a few from anywhere, so words keep
their company. Rare words are given variants, so that the vocabulary goes on growing by the laws'
own exponent of Heaps' law. A page depends only on its number and edition.
"""

import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from hushfind.hub.analysis.passages import PASSAGE_LENGTH

SITES = 50
MEAN_WORDS = 1000
LENGTH_SPREAD = 1.1  # Of the logarithm: one page in a thousand has over 16,000 words.
# These three were chosen so that `likeness` gives about the same for the pages as for the laws.
RUN_WORDS = 20
REACH = 2  # The stretch that a page takes its runs from, in its own lengths.
STRAY_RUNS = 0.01
RARE_COUNT = 3

_WORD = re.compile(r"[^\W_]+")
_SITE_SHARES = np.cumsum(1 / np.arange(3, SITES + 3))


class MoreLikeThis(NamedTuple):
    """What decides the size of an index."""

    vocabulary: int
    words_a_passage: float  # Distinct ones.
    deflated_share: float  # Of a passage.


class Corpus:
    def __init__(self, texts: Iterable[str]) -> None:
        numbers: dict[str, int] = {}
        chunks = (re.findall(r"\S+\s", f"{text}\n") for text in texts)
        parts = [np.array([numbers.setdefault(c, len(numbers)) for c in own]) for own in chunks]
        self._chunks, self._stream = list(numbers), np.concatenate(parts).astype(np.int32)
        words = [_WORD.findall(chunk.lower()) for chunk in self._chunks]
        counts = Counter[str]()
        for own, count in zip(words, np.bincount(self._stream).tolist(), strict=True):
            counts.update(dict.fromkeys(own, count))
        self._is_rare = np.array([bool(own) and counts[own[0]] <= RARE_COUNT for own in words])
        tenth = np.concatenate(parts[::10]).astype(np.int32)
        growth = len(counts) / len({word for each in np.unique(tenth) for word in words[each]})
        self.exponent = math.log(growth) / math.log(len(self._stream) / len(tenth))

    def page(self, number: int, edition: int = 0) -> dict[str, Any]:
        """Return a record to import. A later edition has the same address and other text."""
        rng = np.random.default_rng([number, 0])
        site = int(_SITE_SHARES.searchsorted(rng.uniform(0, _SITE_SHARES[-1])))
        day = date(2000, 1, 1) + timedelta(int(rng.integers(9000)))
        url = f"https://regulator{site}.example/part{rng.integers(20)}/{number}"
        kind = "pdf" if rng.random() < 0.2 else "html"
        chunks = self._words(np.random.default_rng([number, 1 + edition]))
        start = rng.integers(len(chunks) - 10)
        title = " ".join("".join(chunks[start : start + rng.integers(3, 11)]).split())
        described = {"url": url, "type": kind, "language": "en", "published": day.isoformat()}
        return described | {"title": title, "text": "".join(chunks)}

    def queries(self, count: int, pages: int, seed: int = 0) -> list[str]:
        """Return different runs of two to four words from the first so many pages."""
        rng, found = np.random.default_rng([seed, 2, 2]), dict[str, None]()
        while len(found) < count:
            words = _WORD.findall(self.page(int(rng.integers(pages)))["text"].lower())
            start = rng.integers(max(1, len(words) - 4))
            found[" ".join(words[start : start + rng.integers(2, 5)])] = None
        return list(found)

    def _words(self, rng: np.random.Generator) -> list[str]:
        middle = math.log(MEAN_WORDS) - LENGTH_SPREAD**2 / 2
        length, total = max(20, int(rng.lognormal(middle, LENGTH_SPREAD))), len(self._stream)
        count = 1 + length // RUN_WORDS
        offsets = np.sort(rng.integers(int(REACH * length), size=count))
        strays = rng.integers(total, size=count) * (rng.random(count) < STRAY_RUNS)
        starts = rng.integers(total) + offsets + strays
        places = np.add.outer(starts, np.arange(RUN_WORDS)).ravel()[:length] % total
        chunks = list(map(self._chunks.__getitem__, self._stream[places].tolist()))
        rare = np.flatnonzero(self._is_rare[self._stream[places]])
        variants = rng.pareto(1 / self.exponent - 1, len(rare))
        for place, variant in zip(rare.tolist(), variants.tolist(), strict=True):
            chunks[place] = _prefix(int(min(variant, 1e9)), chunks[place]) + chunks[place]
        return chunks


def _prefix(variant: int, chunk: str) -> str:
    digits = str(variant or "")
    return "".join(ascii_lowercase[int(d)] for d in digits) if chunk[0].isalpha() else digits


def likeness(texts: Iterable[str], words: int) -> MoreLikeThis:
    """Measure the first so many words of some texts."""
    vocabulary, totals = set[str](), Counter[str]()
    for passage in _passages(texts):
        own = _WORD.findall(passage.lower())
        vocabulary.update(own)
        totals["words"] += len(own)
        if len(passage) == PASSAGE_LENGTH:
            sizes = {
                "plain": len(passage.encode()),
                "deflated": len(zlib.compress(passage.encode())),
            }
            totals.update(sizes, passages=1, distinct=len(set(own)))
        if totals["words"] >= words:
            break
    shares = (totals["distinct"] / totals["passages"], totals["deflated"] / totals["plain"])
    return MoreLikeThis(len(vocabulary), *shares)


def _passages(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        yield from (text[at : at + PASSAGE_LENGTH] for at in range(0, len(text), PASSAGE_LENGTH))
