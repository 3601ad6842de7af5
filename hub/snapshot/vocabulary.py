"""A segment's words and key phrases, read from its cards.

Numbers, citations and scripts without spaces are left out, as nothing corrects or completes them.
`hushfind/spelling/vocabulary.py` reads the file.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise

import numpy as np
import regex
from deflate import deflate_compress
from rapidfuzz.distance import Prefix

from hushfind.analysis.raw_tokens import STOPS
from hushfind.analysis.terms import LINE_END_HYPHEN, document_terms, fold, is_unspaced, normalise
from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.index.cards import Card
from hushfind.spelling.vocabulary import (
    DIGITS,
    MAX_ENTRIES,
    MAX_ENTRY_LENGTH,
    MAX_INFLATED_BYTES,
    Listing,
    is_narrow,
)
from hushfind.wire.snapshot import MAX_VOCABULARY_BYTES

MAX_PASSAGES_READ = 60_000
BATCH_PASSAGES = 500
MAX_CHUNKS_HELD = 400_000
FEW_DOCUMENTS = 1000  # Up to so many, a phrase is kept though only one document has it.

_RUN = regex.compile(r"[\p{L}\p{N}\p{M}]+(?:[._][\p{L}\p{N}\p{M}]+)*")
_PHRASE = regex.compile(r"\p{L}[\p{L}\p{N}\p{M}._'’-]*(?: \p{L}[\p{L}\p{N}\p{M}._'’-]*)+")


def pack_vocabulary(card: Callable[[int], Card], passage_count: int) -> bytes:
    """Return the file. Passages are numbered from 1."""
    read = min(passage_count, MAX_PASSAGES_READ)
    found = _counted(card(1 + step * passage_count // read) for step in range(read))
    counts = {entry: count * passage_count // read for entry, count in _commonest_forms(found)}
    ranked = sorted(counts, key=lambda entry: (-counts[entry], len(entry), entry))
    kept = min(len(ranked), MAX_ENTRIES)
    while True:
        listing = _listing(ranked[:kept], counts, read == passage_count and kept == len(ranked))
        content = bytes(deflate_compress(listing, 9))
        excess = max(len(content) / MAX_VOCABULARY_BYTES, len(listing) / MAX_INFLATED_BYTES)
        if excess <= 1:
            return content
        kept = int(0.97 * kept / excess)


def _counted(cards: Iterator[Card]) -> Counter[str]:
    """Count the uses of each word, and the documents of each key phrase."""
    words, phrases = Counter[str](), Counter[str]()
    url, documents = None, 0

    def text_of(card: Card) -> str:
        nonlocal url, documents
        if card.url == url:
            return card.text
        url, documents = card.url, documents + 1
        phrases.update(filter(_PHRASE.fullmatch, map(normalise, card.keywords)))
        return " ".join([card.title, *card.about(), card.text])

    texts = map(text_of, cards)
    while chunks := _counted_chunks(texts):
        words.update(_words(chunks))
    least = 1 if documents <= FEW_DOCUMENTS else 2
    words.update({phrase: count for phrase, count in phrases.items() if count >= least})
    return words


def _counted_chunks(texts: Iterator[str]) -> list[tuple[str, int]]:
    """Count the chunks of as many texts as there is room for, much faster than `Counter` does."""
    memory, chunks, counts = TokenCache(STOPS), list[str](), np.zeros(0, np.int64)

    def number(chunk: str) -> int:
        chunks.append(chunk)
        return len(chunks) - 1

    while len(chunks) < MAX_CHUNKS_HELD and (some := list(islice(texts, BATCH_PASSAGES))):
        more = np.bincount(memory.look_up(" ".join(some), number)[1], minlength=len(chunks))
        counts = more + np.pad(counts, (0, len(more) - len(counts)))
    return list(zip(chunks, counts.tolist(), strict=True))


def _words(chunks: list[tuple[str, int]]) -> Counter[str]:
    """Text repeats its chunks endlessly, so all that are equally common are read as one text."""
    by_count = defaultdict[int, list[str]](list)
    for chunk, count in chunks:
        by_count[count].append(chunk)
        if LINE_END_HYPHEN in chunk:
            by_count[count].append(chunk.replace(LINE_END_HYPHEN, ""))
    words = Counter[str]()
    for count, own in by_count.items():
        text = normalise(" ".join(own)).lower().replace("ʼ", "'")
        for run, repeats in Counter(_RUN.findall(text)).items():
            for word in [run] if run.isascii() and run.isalpha() else _terms(run):
                words[word] += count * repeats
    return words


def _terms(run: str) -> Iterator[str]:
    """Yield the words of a name such as `os.path.join`, and its leading parts."""
    for text, position, width, _, _ in document_terms(run) if not run.isdigit() else ():
        if (width == 1 or not position) and text[0].isalpha() and not is_unspaced(text):
            yield text


def _commonest_forms(counts: Counter[str]) -> Iterable[tuple[str, int]]:
    """Those that differ only in accents are one term, so the commonest stands for them all."""
    forms: dict[str, tuple[str, int]] = {}
    for entry in sorted(counts, key=lambda entry: (-counts[entry], entry)):
        if len(entry) <= MAX_ENTRY_LENGTH and is_narrow(entry):
            form, count = forms.get(key := fold(entry), (entry, 0))
            forms[key] = form, count + counts[entry]
    return forms.values()


def _listing(entries: list[str], counts: dict[str, int], whole: bool) -> bytes:
    entries, last = sorted(entries), len(DIGITS) - 1
    shared = [min(Prefix.similarity(*pair), last) for pair in pairwise(["", *entries])]
    listing = Listing(
        whole=whole,
        shared="".join(DIGITS[length] for length in shared),
        endings="".join(f"{entry[at:]}\n" for entry, at in zip(entries, shared, strict=True)),
        levels="".join(DIGITS[min(counts[entry].bit_length(), last)] for entry in entries),
    )
    return listing.model_dump_json().encode()
