"""Prepares a table for packed reads: a matrix that stays on the hub, and a small hint.

SimplePIR's hint H is the table times the public matrix, and a client needs H·s for its secret s.
Take 2048 rows of H, and let s_g be s(x^g). H·s is then the sum of h_g·s_g over all odd g, for some
polynomials h_g. A read's key is beta ≈ alpha·s + s_5 / 2^23, which turns a term in s_5g into one in
s_g and one in beta. Doing so down the chains g = ±5^i leaves H·s ≈ h_1·s + h_-1·s_-1 + M·beta.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hushfind.blind import pir
from hushfind.blind.pir import DEGREE, DIGIT_BITS, HINT_BITS, KEY_BITS
from hushfind.hub.compilation.jit import njit

_ROWS_AT_ONCE = 16  # They stay in the processor's cache.

Square = NDArray[np.int32]  # As many polynomials as each has coefficients.


def prepare(table: NDArray[np.int8], place: int) -> Iterator[tuple[Square, bytes]]:
    """Yield M, by column, and the client's hint, for each 2048 byte positions of a table.

    `place` says which of a read's tables it is.
    """
    high, low = pir.key_polynomials().astype(np.int64)
    adjoints = pir.block_spectra(place, len(table) * DEGREE).conj() / DEGREE
    for start in range(0, table.shape[1], DEGREE):
        columns = _hint_columns(table[:, start : start + DEGREE], adjoints)
        ends = fold(columns, (high << 24) + low)
        yield columns, pir.packed(np.rint(ends * 2**HINT_BITS), HINT_BITS)


def warm_up() -> None:
    """Load the compiled code."""
    fold(np.zeros((4, 4), np.int32), np.zeros(4, np.int64))


def _hint_columns(table: NDArray[np.int8], adjoints: pir.Spectrum) -> Square:
    """Return H / 2048, rounded. The 21 bits that are left of it are more than an answer needs."""
    columns = np.zeros((DEGREE, DEGREE), np.int32)
    for start in range(0, table.shape[1], _ROWS_AT_ONCE):
        rows = table[:, start : start + _ROWS_AT_ONCE]
        totals = np.zeros((rows.shape[1], DEGREE // 2), complex)
        for block, adjoint in zip(rows, adjoints, strict=True):
            totals += pir.spectrum(block) * adjoint
        columns[:, start : start + len(totals)] = pir.coefficients(totals).astype(np.int32).T
    return columns


def fold(square: Square, alpha: pir.Numbers) -> NDArray[np.float64]:
    """Turn the columns of H / degree into those of M, in place. Return h_1 and h_-1, modulo 1."""
    degree = len(square)
    bits = degree.bit_length() - 1
    reversal = np.array([int(f"{each:0{bits}b}"[::-1], 2) for each in range(degree)])
    _transform(square, reversal, False)
    powers = np.array([pow(5, i, 2 * degree) for i in reversed(range(degree // 2))])
    places = reversal[np.column_stack([powers, 2 * degree - powers]) // 2]  # Of h_g and h_-g.
    # A spectrum holds the values at the powers 1 - 4k of a root of unity, so x -> x^g permutes it.
    points, alphas = 1 - 4 * np.arange(degree // 2), pir.spectrum(alpha / 2**KEY_BITS)
    terms: NDArray[np.float64] = square[places[0]] / 2**32
    square[places[0]] = 0
    for power, place in zip(powers[1:], places[1:], strict=True):
        digits = np.rint((terms - np.rint(terms)) * 2**DIGIT_BITS)
        spectra, mapped = pir.spectrum(digits), alphas[(1 - points * power) >> 2 & degree // 2 - 1]
        spectra[0] *= mapped
        spectra[1] *= mapped.conj()
        # The product is inexact, but by less than the digits are.
        terms = square[place] / 2**32 - pir.real_coefficients(spectra)
        square[place] = digits
    _transform(square, reversal, True)  # Each entry sums 2046 digits: 2^31 is 19 deviations out.
    return terms % 1


@njit(nogil=True)
def _transform(square: Any, reversal: Any, is_inverse: bool) -> None:
    """Turn polynomials p_j into the sums of p_j·x^(-jg) for odd g, in bit-reversed order.

    The inverse turns d_g into the sums of d_g·x^(jg). This is Nussbaumer's transform: an FFT whose
    root of unity is x, so that it only shifts and adds, and is exact modulo 2^32.
    """
    degree = len(square)
    spare = np.empty(degree, np.int32)
    span = 1 if is_inverse else degree // 2
    while 0 < span < degree:
        groups = degree // (2 * span)
        for group in range(groups):
            shift = reversal[groups + group]
            for at in range(2 * span * group, 2 * span * group + span):
                upper, lower = square[at], square[at + span]
                if is_inverse:
                    for i in range(degree):
                        upper[i], spare[i] = upper[i] + lower[i], upper[i] - lower[i]
                    _shift(spare, shift, lower)
                else:
                    _shift(lower, degree - shift, spare)  # x^-shift is the negative of this.
                    for i in range(degree):
                        upper[i], lower[i] = upper[i] - spare[i], upper[i] + spare[i]
        span = span * 2 if is_inverse else span // 2


@njit(nogil=True)
def _shift(polynomial: Any, power: int, product: Any) -> None:
    """Multiply by a power of x."""
    kept, wrapped = product[power:], polynomial[len(polynomial) - power :]
    for i in range(len(kept)):
        kept[i] = polynomial[i]
    for i in range(len(wrapped)):
        product[i] = -wrapped[i]
