"""A segment's words, key phrases and collocations, read from its cards.

Numbers, citations and scripts without spaces are left out, as nothing corrects or completes them.
`hushfind/spelling/vocabulary.py` reads the file.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import regex
from deflate import deflate_compress
from rapidfuzz.distance import Prefix

from hushfind.analysis import terms
from hushfind.analysis.raw_tokens import TRAILING_PUNCTUATION
from hushfind.hub.analysis.token_cache import TokenCache
from hushfind.hub.snapshot.companions import companions
from hushfind.index.cards import Card
from hushfind.spelling.entries import (
    DIGITS,
    MAX_ENTRIES,
    MAX_ENTRY_LENGTH,
    MAX_INFLATED_BYTES,
    Listing,
)
from hushfind.spelling.vocabulary import is_narrow
from hushfind.wire.snapshot import MAX_VOCABULARY_BYTES

_PHRASE = regex.compile(r"\p{L}[\p{L}\p{N}\p{M}._'’-]*(?: \p{L}[\p{L}\p{N}\p{M}._'’-]*)+")


class Limits(NamedTuple):
    """What bounds the time, the memory and the size of the file."""

    passages_read: int = 60_000
    batch_passages: int = 500
    tokens_held: int = 400_000
    few_documents: int = 1000  # Up to this many, a phrase is kept though only one document has it.
    passages_paired: int = 12_000
    pairs: int = 3000  # Each adds about three bytes to the file.
    file_bytes: int = MAX_VOCABULARY_BYTES


_DEFAULTS = Limits()


def pack_vocabulary(card: Callable[[int], Card], total: int, limits: Limits = _DEFAULTS) -> bytes:
    """Return the file, given the cards of passages 1 to `total`."""
    read = min(total, limits.passages_read)
    found = _counted(_sample(card, total, read), limits)
    counts = {entry: count * total // read for entry, count in _commonest_forms(found)}
    ranked = sorted(counts, key=lambda entry: (-counts[entry], len(entry), entry))
    kept = min(len(ranked), MAX_ENTRIES)
    texts = (each.text for each in _sample(card, total, min(total, limits.passages_paired)))
    pairs = companions(texts, ranked[:kept], limits.pairs)
    while True:
        listing = _listing(ranked[:kept], counts, pairs, read == total and kept == len(ranked))
        content = bytes(deflate_compress(listing, 12))
        excess = max(len(content) / limits.file_bytes, len(listing) / MAX_INFLATED_BYTES)
        if excess <= 1:
            return content
        kept = int(0.97 * kept / excess)  # Aiming a little low saves further tries.


def _sample(card: Callable[[int], Card], total: int, count: int) -> Iterator[Card]:
    return (card(1 + step * total // count) for step in range(count))


def _counted(cards: Iterator[Card], limits: Limits) -> Counter[str]:
    """Count the uses of each word, and the documents of each key phrase."""
    words, phrases = Counter[str](), Counter[str]()
    url, documents = None, 0

    def text_of(card: Card) -> str:
        nonlocal url, documents
        if card.url == url:
            return card.text
        url, documents = card.url, documents + 1
        phrases.update(filter(_PHRASE.fullmatch, map(terms.normalise, card.keywords)))
        return " ".join([card.title, *card.about(), card.text])

    texts = map(text_of, cards)
    while tokens := _counted_tokens(texts, limits):
        words.update(_words(tokens))
    least = 1 if documents <= limits.few_documents else 2
    words.update({phrase: count for phrase, count in phrases.items() if count >= least})
    return words


def _counted_tokens(texts: Iterator[str], limits: Limits) -> list[tuple[str, int]]:
    """Count the tokens of as many texts as there is room for, much faster than `Counter` does."""
    cache, tokens, counts = TokenCache(TRAILING_PUNCTUATION), list[str](), np.zeros(0, np.int64)

    def number(token: str) -> int:
        tokens.append(token)
        return len(tokens) - 1

    while len(tokens) < limits.tokens_held and (some := [*islice(texts, limits.batch_passages)]):
        more = np.bincount(cache.look_up(" ".join(some), number)[1], minlength=len(tokens))
        counts = more + np.pad(counts, (0, len(more) - len(counts)))
    return list(zip(tokens, counts.tolist(), strict=True))


def _words(tokens: list[tuple[str, int]]) -> Counter[str]:
    """Count the words of counted tokens. Equally common tokens are analysed as one text."""
    by_count = defaultdict[int, list[str]](list)
    for token, count in tokens:
        by_count[count].append(token)
    words = Counter[str]()
    for count, alike in by_count.items():
        text = terms.spellings(alike).replace("ʼ", "'")
        for run, repeats in Counter(terms.DOTTED_NAME.findall(text)).items():
            for word in [run] if run.isascii() and run.isalpha() else _terms(run):
                words[word] += count * repeats
    return words


def _terms(run: str) -> Iterator[str]:
    """Yield the words of a name such as `os.path.join`, and its leading parts."""
    for text, position, width, _, _ in terms.document_terms(run) if not run.isdigit() else ():
        if (width == 1 or not position) and text[0].isalpha() and not terms.is_unspaced(text):
            yield text


def _commonest_forms(counts: Counter[str]) -> Iterable[tuple[str, int]]:
    """Those that differ only in accents are one term, so the commonest stands for them all."""
    forms: dict[str, tuple[str, int]] = {}
    for entry in sorted(counts, key=lambda entry: (-counts[entry], entry)):
        if len(entry) <= MAX_ENTRY_LENGTH and is_narrow(entry):
            form, count = forms.get(key := terms.fold(entry), (entry, 0))
            forms[key] = form, count + counts[entry]
    return forms.values()


def _listing(
    entries: list[str], counts: dict[str, int], pairs: list[tuple[str, str]], whole: bool
) -> bytes:
    entries, last = sorted(entries), len(DIGITS) - 1
    shared = [min(Prefix.similarity(*pair), last) for pair in pairwise(["", *entries])]
    listing = Listing(
        whole=whole,
        shared="".join(DIGITS[length] for length in shared),
        endings="".join(f"{entry[at:]}\n" for entry, at in zip(entries, shared, strict=True)),
        levels="".join(DIGITS[min(counts[entry].bit_length(), last)] for entry in entries),
        pairs=_steps(entries, pairs),
    )
    return listing.model_dump_json().encode()


def _steps(entries: list[str], pairs: list[tuple[str, str]]) -> list[int]:
    """Return the pairs whose words were both kept, as `Listing.pairs` describes them."""
    places = {entry: place for place, entry in enumerate(entries)}
    kept = sorted(sorted((places[a], places[b])) for a, b in pairs if a in places and b in places)
    firsts, seconds = np.array(kept, np.int64).reshape(-1, 2).T
    return [*np.diff(firsts, prepend=0).tolist(), *seconds.tolist()]
