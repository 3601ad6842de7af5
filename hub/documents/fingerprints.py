"""The short hash by which texts are compared."""

from xxhash import xxh3_64_intdigest


def fingerprint(text: str) -> int:
    """Return 63 bits that are the same for the same text."""
    return xxh3_64_intdigest(text.encode()) >> 1
