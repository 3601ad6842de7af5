"""What the index notes of a document as a whole, apart from its terms."""

from typing import NamedTuple

import numpy as np

from hushfind.hub.analysis import content_words, simhash
from hushfind.hub.analysis.key_phrases import keywords
from hushfind.hub.index import near_duplicates
from hushfind.index.catalogue import KINDS
from hushfind.index.postings import Floats
from hushfind.search.static_rank import STUFFED, THIN
from hushfind.wire.documents import Document

THIN_WORDS = 8  # A short text with fewer, beyond as many as its title has, says next to nothing.
SHORT_CHUNKS = 40
# A stuffed text is mostly a few words, in long lines with hardly a small word or a number.
STUFFING_WORDS = 12
STUFFING_SHARE = 0.5
PLAIN_SHARE = 0.85
LINE_CHUNKS = 15

_CONTENT = content_words.WORD | content_words.NUMBER


class Features(NamedTuple):
    """All but the keywords are columns of the catalogue or the commit log."""

    keywords: list[str]
    signature: list[int]
    numbers: int
    flaw: int
    kinds: int


def features(document: Document) -> Features:
    """Read a document once for all of them."""
    title, text = content_words.read(document.title), content_words.read(document.text)
    both = text.after(title)
    words, counts = simhash.vector(both)
    numbers = near_duplicates.numbers(document, title, text, len(words))
    if document.picture:
        return Features([], simhash.of_picture(document.picture.hash), numbers, 0, KINDS["images"])
    kinds = KINDS["news"] * bool(document.article and document.published)
    kinds += KINDS["video"] * document.video
    flaw = _flaw(document, title, text, counts)
    phrases = [] if flaw else keywords(both)  # Or spam would choose what completion offers.
    return Features(phrases, simhash.of_words(words, counts), numbers, flaw, kinds)


def _flaw(
    document: Document, title: content_words.Reading, text: content_words.Reading, counts: Floats
) -> int:
    lines = 1 + document.text.count("\n")
    length = len(text.codes) + 1 - lines  # The end of a line is a chunk too.
    if length < SHORT_CHUNKS:
        said, titled = (np.count_nonzero(each.codes & _CONTENT) for each in (text, title))
        return THIN * bool(said < THIN_WORDS + titled)
    is_stuffed = (
        np.sort(counts)[-STUFFING_WORDS:].sum() >= STUFFING_SHARE * length
        and np.count_nonzero(text.codes & content_words.WORD) >= PLAIN_SHARE * length
        and length >= LINE_CHUNKS * lines
    )
    return STUFFED * bool(is_stuffed)
