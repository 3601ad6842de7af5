"""Blind reads: fetch one page of a table without the server learning which.

This is SimplePIR (Henzinger et al., USENIX Security 2023) with a ring-structured matrix, as in YPIR
(Menon and Wu, 2024), over Z[x]/(x^2048 + 1) modulo 2^32. Every parameter is a constant here: none
comes from the server. It has had no outside audit.

A table is in blocks of 2048 pages: `block[r, j]` is byte r of page j, read as -128..127.
"""

import hashlib
import secrets
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from numpy.typing import NDArray

DEGREE = 2048
COIN_PAIRS = 21
MAX_PAGES = 1 << 20
SEED = hashlib.sha256(b"Hushfind blind reads 1").digest()

Spectrum = NDArray[np.complex128]
_HALF = DEGREE // 2
_ROWS_AT_ONCE = 16  # They stay in the processor's cache.
_TWIST = np.exp(1j * np.pi * np.arange(_HALF) / DEGREE)


class Read:
    """One read, with its own secret and error. It can be aimed once, and decoded once."""

    def __init__(self, page_count: int) -> None:
        self._secret: NDArray[np.int64] | None = ternary(DEGREE)
        noiseless = coefficients(public_spectra(page_count // DEGREE) * spectrum(self._secret))
        self._query: NDArray[np.int64] | None = noiseless.ravel() + binomial(page_count)

    def aim(self, page: int) -> bytes:
        """Return the query for a page. Two from one secret would give both pages away."""
        query, self._query = self._query, None
        if query is None:
            raise RuntimeError("A blind read must never be sent twice.")
        query[page] += 1 << 24
        return query.astype("<u4").tobytes()

    def decode(self, answer: bytes, hint: NDArray[np.uint16]) -> bytes:
        """Return the page, and forget the secret."""
        secret, self._secret = self._secret, None
        if secret is None:
            raise RuntimeError("A blind read must never be decoded twice.")
        # Sums of 16-bit numbers wrap round, which is the modulus that is wanted.
        masking = np.einsum("rj,j->r", hint, secret.astype(np.uint16))
        return bytes(((np.frombuffer(answer, "<u2") - masking + 128) >> 8).astype(np.uint8))


def hint_rows(table: NDArray[np.int8]) -> Iterator[NDArray[np.uint16]]:
    """Yield the hint in pieces: the top 16 bits of each byte position times the public matrix."""
    adjoints = public_spectra(len(table)).conj()
    for start in range(0, table.shape[1], _ROWS_AT_ONCE):
        rows = table[:, start : start + _ROWS_AT_ONCE]
        totals = np.zeros((rows.shape[1], _HALF), complex)
        for block, adjoint in zip(rows, adjoints, strict=True):
            totals += spectrum(block) * adjoint
        yield top_bits(coefficients(totals))


def top_bits(numbers: NDArray[np.integer]) -> NDArray[np.uint16]:
    """Round numbers modulo 2^32 to their top 16 bits."""
    return ((numbers.astype(np.int64) + (1 << 15)) >> 16).astype(np.uint16)


def ternary(count: int) -> NDArray[np.int64]:
    """Draw a secret: uniform on -1, 0 and 1."""
    drawn = np.empty(0, np.uint8)
    while len(drawn) < count:
        fresh = np.frombuffer(secrets.token_bytes(count), np.uint8)
        drawn = np.append(drawn, fresh[fresh < 255])  # 255 values divide by three; 256 do not.
    return drawn[:count].astype(np.int64) % 3 - 1


def binomial(count: int) -> NDArray[np.int64]:
    """Draw errors: the heads of 21 coins, less the heads of 21 more."""
    coins = np.frombuffer(secrets.token_bytes(8 * count), np.uint32) & (1 << COIN_PAIRS) - 1
    heads = np.bitwise_count(coins).astype(np.int64)
    errors: NDArray[np.int64] = heads[:count] - heads[count:]
    return errors


def public_polynomials(block_count: int) -> NDArray[np.int32]:
    """Expand the seed with AES-256-CTR, from a zero counter, to a polynomial for each block."""
    stream = Cipher(algorithms.AES(SEED), modes.CTR(bytes(16))).encryptor()
    return np.frombuffer(stream.update(bytes(4 * DEGREE * block_count)), "<i4").reshape(-1, DEGREE)


@lru_cache(maxsize=4)
def public_spectra(block_count: int) -> Spectrum:
    """Return the public polynomials, transformed."""
    return spectrum(public_polynomials(block_count))


def spectrum(polynomials: NDArray[np.integer]) -> Spectrum:
    """Transform polynomials, so that their product is a product point by point."""
    folded = np.empty((*polynomials.shape[:-1], _HALF), complex)
    folded.real, folded.imag = polynomials[..., :_HALF], polynomials[..., _HALF:]
    folded *= _TWIST
    return np.fft.fft(folded, out=folded)


def coefficients(spectra: Spectrum) -> NDArray[np.int64]:
    """Undo `spectrum`."""
    folded = np.fft.ifft(spectra) * _TWIST.conj()
    whole: NDArray[np.int64] = np.rint(np.hstack([folded.real, folded.imag])).astype(np.int64)
    return whole
