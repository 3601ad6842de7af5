"""What the index notes of a document as a whole, apart from its terms."""

from typing import NamedTuple

import numpy as np

from hushfind.catalogue import KINDS
from hushfind.hub import content_words, copies, signatures
from hushfind.hub.keywords import keywords
from hushfind.postings import Floats
from hushfind.standing import STUFFED, THIN
from hushfind.wire.documents import Document

THIN_WORDS = 8  # A text with fewer, small ones and its title's aside, says next to nothing.
STUFFED_WORDS = 40  # From this many chunks,
STUFFED_SHARE = 0.5  # a text is stuffed if this share of them
STUFFING_WORDS = 12  # are the same few words, and it has hardly any small ones.
STUFFED_SMALL_SHARE = 0.1


class Traits(NamedTuple):
    """All but the keywords are columns of the catalogue or the ledger."""

    keywords: list[str]
    signature: list[int]
    numbers: int
    flaw: int
    kinds: int


def traits(document: Document) -> Traits:
    """Read a document once for all of them."""
    title, text = content_words.read(document.title), content_words.read(document.text)
    both = content_words.Reading(
        [*title.chunks, "", *text.chunks],
        np.concatenate([title.codes[: len(title.chunks)], [0], text.codes]),
    )
    words, counts = signatures.vector(both)
    numbers = copies.numbers(document, title, text, len(words))
    if document.picture:
        return Traits([], signatures.of_picture(document.picture.hash), numbers, 0, KINDS["images"])
    kinds = KINDS["news"] * bool(document.article and document.published)
    kinds += KINDS["video"] * document.video
    flaw = _flaw(document, title, text, counts)
    return Traits(keywords(both), signatures.of_words(words, counts), numbers, flaw, kinds)


def _flaw(
    document: Document, title: content_words.Reading, text: content_words.Reading, counts: Floats
) -> int:
    length = len(text.codes) - document.text.count("\n")
    content = int(np.count_nonzero(text.codes))
    if content - np.count_nonzero(title.codes) < THIN_WORDS and length < STUFFED_WORDS:
        return THIN
    is_stuffed = (
        length >= STUFFED_WORDS
        and np.sort(counts)[-STUFFING_WORDS:].sum() >= STUFFED_SHARE * length
        and length - content <= STUFFED_SMALL_SHARE * length
    )
    return STUFFED * bool(is_stuffed)
