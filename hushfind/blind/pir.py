"""Blind reads: fetch one page of a table without the server learning which.

This is SimplePIR (Henzinger et al., USENIX Security 2023) over Z[x]/(x^2048 + 1), with InspiRING
packing (Mahdavi et al., IACR ePrint 2025/1352): a read carries a key, with which the hub applies
nearly all of SimplePIR's hint itself. Every parameter is a constant here: none comes from the
server. The variant is ours, and has had no outside audit. docs/blind-reads.md explains it.
"""

import hashlib
import secrets
from functools import cache, lru_cache

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from numpy.typing import NDArray

DEGREE = 2048
COIN_PAIRS = 21
SEED = hashlib.sha256(b"Hushfind blind reads 2").digest()
# How many bits each kind of number has. A query is made modulo 2^32, and then rounded.
QUERY_BITS, KEY_BITS, DIGIT_BITS, ANSWER_BITS, HINT_BITS = 28, 48, 23, 12, 20
KEY_BYTES = DEGREE * KEY_BITS // 8

Spectrum = NDArray[np.complex128]
Numbers = NDArray[np.int64]


class Read:
    """One read, with its own secret and errors. It can be aimed once, and decoded once."""

    def __init__(self, page_count: int) -> None:
        secret = ternary(DEGREE)
        products = coefficients(public_spectra(-(-page_count // DEGREE)) * spectrum(secret))
        high, low = products[:2]
        key = (high << 24) + low + binomial(DEGREE)
        key += automorphism(secret, 5) << KEY_BITS - DIGIT_BITS
        self._key = packed(key, KEY_BITS)
        self._query: Numbers | None = products[2:].ravel()[:page_count] + binomial(page_count)
        self._secret: Numbers | None = secret

    def aim(self, page: int) -> bytes:
        """Return the query for a page, and the key. Two from one secret would give both away."""
        query, self._query = self._query, None
        if query is None:
            raise RuntimeError("A blind read must never be sent twice.")
        query[page] += 1 << 24
        # Halves go to the even number. A bias would add up over a table's pages.
        return packed(np.rint(query / (1 << 32 - QUERY_BITS)), QUERY_BITS) + self._key

    def decode(self, answer: bytes, hint: Spectrum) -> bytes:
        """Return the page, and forget the secret."""
        return bytes(np.rint(self.unmask(answer, hint)).astype(np.int64).astype(np.uint8))

    def unmask(self, answer: bytes, hint: Spectrum) -> NDArray[np.float64]:
        """Return the page's bytes with their noise, modulo 256, and forget the secret."""
        secret, self._secret = self._secret, None
        if secret is None:
            raise RuntimeError("A blind read must never be decoded twice.")
        own = spectrum(secret)  # Its conjugate is that of s(1/x).
        mask = coefficients(hint[:, 0] * own + hint[:, 1] * own.conj()).ravel()
        return 256 * (numbers(answer, ANSWER_BITS) / (1 << ANSWER_BITS) - mask / (1 << HINT_BITS))


def open_hint(data: bytes) -> Spectrum:
    """Return a table's hint: two polynomials for each 2048 bytes of a page."""
    return spectrum(numbers(data, HINT_BITS).reshape(-1, 2, DEGREE))


def read_bytes(page_count: int) -> int:
    """Return the size of one read."""
    return -(-page_count // 2) * QUERY_BITS // 4 + KEY_BYTES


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


def public_polynomials(block_count: int) -> NDArray[np.int32]:
    """Expand the seed: the high and low 24 bits of the key's polynomial, then one a block."""
    stream = Cipher(algorithms.AES(SEED), modes.CTR(bytes(16))).encryptor()
    drawn = np.frombuffer(stream.update(bytes(4 * DEGREE * (2 + block_count))), "<i4")
    return np.append(drawn[: 2 * DEGREE] >> 8, drawn[2 * DEGREE :]).reshape(-1, DEGREE)


@lru_cache(maxsize=4)
def public_spectra(block_count: int) -> Spectrum:
    """Return the public polynomials, transformed."""
    return spectrum(public_polynomials(block_count))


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
    """Lay the low bits of whole numbers end to end, little-endian. An odd count gains a zero."""
    words = np.append(whole.astype(np.int64), np.zeros(whole.size % 2, np.int64)) & (1 << bits) - 1
    if bits % 8:  # Two fill whole bytes.
        words, bits = words[::2] | words[1::2] << bits, 2 * bits
    return words.astype("<i8").view(np.uint8).reshape(-1, 8)[:, : bits // 8].tobytes()


def numbers(data: bytes, bits: int) -> Numbers:
    """Undo `packed`."""
    size = bits // 4 if bits % 8 else bits // 8
    padded = np.zeros((len(data) // size, 8), np.uint8)
    padded[:, :size] = np.frombuffer(data, np.uint8).reshape(-1, size)
    words = padded.view("<i8")
    return (np.hstack([words & (1 << bits) - 1, words >> bits]) if bits % 8 else words).ravel()
