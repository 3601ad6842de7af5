"""Blind reads: fetch one page of each of some tables without the server learning which.

This is SimplePIR (Henzinger et al., USENIX Security 2023) over Z[x]/(x^2048 + 1), with InspiRING
packing (Mahdavi et al., IACR ePrint 2025/1352): a read carries a key, with which the hub applies
nearly all of SimplePIR's hint itself. Every parameter is a constant here: none comes from the
server. The variant is ours, and has had no outside audit. docs/blind-reads.md explains it.
"""

import hashlib
import secrets
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

DEGREE = 2048
COIN_PAIRS = 21
SEED = hashlib.sha256(b"Hushfind blind reads 2").digest()
KEY_BITS, DIGIT_BITS, ANSWER_BITS, HINT_BITS = 48, 23, 11, 20
# A query is rounded to 24 bits, and to one more for each of these that its table's pages pass.
QUERY_STEPS = (2560, 10_240, 40_960, 163_840)
KEY_BYTES = DEGREE * KEY_BITS // 8

Spectrum = NDArray[np.complex128]
Numbers = NDArray[np.int64]


class Read:
    """One read, with its own secret and errors. It can be aimed once, and decoded once.

    Its tables share the secret, so each has the public polynomials of its own place in the list.
    """

    def __init__(self, page_counts: Sequence[int]) -> None:
        secret = ternary(DEGREE)
        own = spectrum(secret)
        high, low = coefficients(spectrum(key_polynomials()) * own)
        key = (high << 24) + low + binomial(DEGREE)
        key += automorphism(secret, 5) << KEY_BITS - DIGIT_BITS
        self._key = packed(key, KEY_BITS)
        self._queries: list[Numbers] | None = [
            coefficients(block_spectra(place, count) * own).ravel()[:count] + binomial(count)
            for place, count in enumerate(page_counts)
        ]
        self._secret: Numbers | None = secret

    def aim(self, pages: Sequence[int]) -> bytes:
        """Return a query for a page of each table, and the key. Aimed twice, it would leak."""
        queries, self._queries = self._queries, None
        if queries is None:
            raise RuntimeError("A blind read must never be sent twice.")
        sent = b""
        for query, page in zip(queries, pages, strict=True):
            query[page] += 1 << 24
            bits = query_bits(len(query))
            # Halves go to the even number. A bias would add up over a table's pages.
            sent += packed(np.rint(query / (1 << 32 - bits)), bits)
        return sent + self._key

    def decode(self, answer: bytes, hint: Spectrum) -> bytes:
        """Return the pages end to end, and forget the secret."""
        return bytes(np.rint(self.unmask(answer, hint)).astype(np.int64).astype(np.uint8))

    def unmask(self, answer: bytes, hint: Spectrum) -> NDArray[np.float64]:
        """Return the pages' bytes with their noise, modulo 256, and forget the secret."""
        secret, self._secret = self._secret, None
        if secret is None:
            raise RuntimeError("A blind read must never be decoded twice.")
        own = spectrum(secret)  # Its conjugate is that of s(1/x).
        mask = coefficients(hint[:, 0] * own + hint[:, 1] * own.conj()).ravel()
        return 256 * (numbers(answer, ANSWER_BITS) / (1 << ANSWER_BITS) - mask / (1 << HINT_BITS))


def open_hint(data: bytes) -> Spectrum:
    """Open the tables' hints, given end to end: two polynomials for each 2048 bytes of a page."""
    return spectrum(numbers(data, HINT_BITS).reshape(-1, 2, DEGREE))


def query_bits(page_count: int) -> int:
    """Return how many of a query's 32 bits are sent. What rounding loses adds up over the pages."""
    return 24 + sum(page_count > step for step in QUERY_STEPS)


def query_bytes(page_count: int) -> int:
    """Return the size of the query for one table."""
    return -(-page_count * query_bits(page_count) // 8)


def read_bytes(page_counts: Sequence[int]) -> int:
    """Return the size of one read."""
    return sum(map(query_bytes, page_counts)) + KEY_BYTES


def answer_bytes(page_bytes: int) -> int:
    """Return the size of the answer to one read."""
    return page_bytes * ANSWER_BITS // 8


def ternary(count: int) -> Numbers:
    """Draw a secret: uniform on -1, 0 and 1."""
    drawn = np.empty(0, np.uint8)
    while len(drawn) < count:
        fresh = np.frombuffer(secrets.token_bytes(count), np.uint8)
        drawn = np.append(drawn, fresh[fresh < 255])  # 255 values divide by three; 256 do not.
    return drawn[:count].astype(np.int64) % 3 - 1


def binomial(count: int) -> Numbers:
    """Draw errors: the heads of 21 coins, less the heads of 21 more."""
    coins = np.frombuffer(secrets.token_bytes(8 * count), np.uint32) & (1 << COIN_PAIRS) - 1
    heads = np.bitwise_count(coins).astype(np.int64)
    errors: Numbers = heads[:count] - heads[count:]
    return errors


def key_polynomials() -> NDArray[np.int32]:
    """Return the high and the low 24 bits of the key's public polynomial."""
    return public_polynomials(0, 2) >> 8


@lru_cache(maxsize=8)
def block_spectra(place: int, page_count: int) -> Spectrum:
    """Return a table's public polynomials, transformed: one for each 2048 pages."""
    return spectrum(public_polynomials(1 + place, -(-page_count // DEGREE)))


def public_polynomials(stream: int, count: int) -> NDArray[np.int32]:
    """Expand the seed. A stream's number is the first byte of its counter, so no two meet."""
    cipher = Cipher(algorithms.AES(SEED), modes.CTR(bytes([stream]) + bytes(15))).encryptor()
    return np.frombuffer(cipher.update(bytes(4 * DEGREE * count)), "<i4").reshape(-1, DEGREE)


def automorphism(polynomial: Numbers, power: int) -> Numbers:
    """Return p(x^power), for an odd power."""
    wraps, places = np.divmod(np.arange(len(polynomial)) * power, len(polynomial))
    mapped = np.empty_like(polynomial)
    mapped[places] = np.where(wraps % 2, -polynomial, polynomial)
    return mapped


def spectrum(polynomials: NDArray[np.number]) -> Spectrum:
    """Transform polynomials, so that their product is a product point by point."""
    half = polynomials.shape[-1] // 2
    folded = np.empty((*polynomials.shape[:-1], half), complex)
    folded.real, folded.imag = polynomials[..., :half], polynomials[..., half:]
    folded *= _twist(half)
    return np.fft.fft(folded, out=folded)


def real_coefficients(spectra: Spectrum) -> NDArray[np.float64]:
    """Undo `spectrum`."""
    folded = np.fft.ifft(spectra) * _twist(spectra.shape[-1]).conj()
    return np.concatenate([folded.real, folded.imag], axis=-1)


def coefficients(spectra: Spectrum) -> Numbers:
    """Undo `spectrum`, for whole numbers."""
    return np.rint(real_coefficients(spectra)).astype(np.int64)


@cache
def _twist(half: int) -> Spectrum:
    return np.exp(0.5j * np.pi * np.arange(half) / half)


def packed(whole: NDArray[np.number], bits: int) -> bytes:
    """Lay the low bits of whole numbers end to end, lowest first. Zeros fill the last byte."""
    words = whole.astype("<i8").reshape(-1, 1).view(np.uint8)
    return np.packbits(np.unpackbits(words, 1, bits, "little"), bitorder="little").tobytes()


def numbers(data: bytes, bits: int) -> Numbers:
    """Undo `packed`."""
    starts = bits * np.arange(8 * len(data) // bits)
    words = sliding_window_view(np.frombuffer(data + bytes(8), np.uint8), 8).view("<i8")[:, 0]
    found: Numbers = words[starts >> 3] >> (starts & 7) & (1 << bits) - 1
    return found
