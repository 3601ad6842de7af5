"""A document's features: key phrases, SimHash, commonest words, flaw and result kinds."""

from typing import NamedTuple

import numpy as np

from hushfind.hub.analysis import common_words, simhash
from hushfind.hub.analysis.content_words import NUMBER, WORD, CodedText, read
from hushfind.hub.analysis.key_phrases import keywords
from hushfind.hub.analysis.wording import skeleton
from hushfind.index.catalogue import KINDS
from hushfind.index.postings import Floats
from hushfind.search.static_rank import STUFFED, THIN
from hushfind.wire.documents import Document

THIN_WORDS = 8  # A short text with fewer, beyond as many as its title has, says next to nothing.
SHORT_TOKENS = 40
# A stuffed text is mostly a few words, in long lines with hardly a stop word or a number.
STUFFING_WORDS = 12
STUFFING_SHARE = 0.5
PLAIN_SHARE = 0.85
LINE_TOKENS = 15
MIN_DUPLICATE_WORDS = 25  # Distinct ones. Shorter texts are often alike by chance.


class Features(NamedTuple):
    """The last four are columns of the catalogue or the commit log."""

    keywords: list[str]
    buckets: dict[int, int]  # Those of its commonest words, with their weights.
    signature: list[int]
    numbers: int
    flaw: int
    kinds: int


def features(document: Document) -> Features:
    """Return all of a document's features, from one pass over its text."""
    title, text = read(document.title), read(document.text)
    both = text.after(title)
    words, counts = simhash.vector(both)
    numbers = _copies_hash(document, len(words))
    if document.picture:
        signature = simhash.of_picture(document.picture.hash)
        return Features([], {}, signature, numbers, 0, KINDS["images"])
    kinds = KINDS["news"] * bool(document.article and document.published)
    kinds += KINDS["video"] * document.video
    flaw = _flaw(document, title, text, counts)
    phrases = [] if flaw else keywords(both)  # Or spam would choose what completion offers.
    buckets = common_words.buckets(words, counts)
    return Features(phrases, buckets, simhash.of_words(words, counts), numbers, flaw, kinds)


def _flaw(document: Document, title: CodedText, text: CodedText, counts: Floats) -> int:
    lines = 1 + document.text.count("\n")
    length = len(text.codes) + 1 - lines  # The end of a line is a token too.
    if length < SHORT_TOKENS:
        in_text, titled = (np.count_nonzero(each.codes & (WORD | NUMBER)) for each in (text, title))
        return THIN * bool(in_text < THIN_WORDS + titled)
    is_stuffed = (
        np.sort(counts)[-STUFFING_WORDS:].sum() >= STUFFING_SHARE * length
        and np.count_nonzero(text.codes & WORD) >= PLAIN_SHARE * length
        and length >= LINE_TOKENS * lines
    )
    return STUFFED * bool(is_stuffed)


def _copies_hash(document: Document, word_count: int) -> int:
    """Return a hash that near duplicates must share, or 0 for a document that can have none."""
    if picture := document.picture:
        return 1 + round(4 * picture.width / picture.height)
    return skeleton(document.text, document.pages) if word_count >= MIN_DUPLICATE_WORDS else 0
