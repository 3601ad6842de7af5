"""Reads the entries of a vocabulary file."""

from itertools import accumulate

from deflate import DeflateError, deflate_decompress
from pydantic import BaseModel, Field

from hushfind.errors import DamagedError
from hushfind.wire.snapshot import File

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
MAX_ENTRIES = 150_000
MAX_ENTRY_LENGTH = 48
MAX_PAIRS = 50_000
MAX_INFLATED_BYTES = 8_000_000

_VALUES = {digit: value for value, digit in enumerate(DIGITS)}


class Listing(BaseModel, strict=True):
    """What one file holds. `shared` and `levels` have one of `DIGITS` for each entry."""

    whole: bool
    shared: str = Field(max_length=MAX_ENTRIES)  # How much of the entry before it each one keeps.
    endings: str  # The rest of each, with a line feed after it.
    levels: str  # How many bits its count has.
    # Collocations, as places of entries: the step to each one's first, and then each one's second.
    pairs: list[int] = Field(default=[], max_length=2 * MAX_PAIRS)


def read_entries(
    file: File, content: bytes
) -> tuple[bool, list[str], list[int], list[tuple[int, int]]]:
    """Return whether no word was left out, the entries, their levels, and the pairs' places."""
    try:
        listing = Listing.model_validate_json(deflate_decompress(content, MAX_INFLATED_BYTES))
        endings, entries, entry = listing.endings.split("\n", MAX_ENTRIES), [], ""
        for shared, ending in zip(listing.shared, endings[:-1], strict=True):
            entries.append(entry := entry[: _VALUES[shared]] + ending)
        levels = [_VALUES[level] for level in listing.levels]
        if len(levels) != len(entries) or max(map(len, entries), default=0) > MAX_ENTRY_LENGTH:
            raise ValueError("its parts do not fit together")
        half = len(listing.pairs) // 2
        pairs = list(zip(accumulate(listing.pairs[:half]), listing.pairs[half:], strict=True))
        if not all(0 <= place < len(entries) for pair in pairs for place in pair):
            raise ValueError("a pair names no entry")
    except (DeflateError, ValueError, KeyError) as error:
        raise DamagedError(
            f"The snapshot's vocabulary {file.name} cannot be read. "
            "Upgrade this client, or ask the operator to run `hushfind reindex`."
        ) from error
    return listing.whole, entries, levels, pairs
