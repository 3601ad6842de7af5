"""A segment's words and key phrases, read from its cards."""

from collections.abc import Callable

from hushfind.cards import Card


def pack_vocabulary(card: Callable[[int], Card], passage_count: int) -> bytes:
    """Return the file. Passages are numbered from 1."""
    return b"{}"
