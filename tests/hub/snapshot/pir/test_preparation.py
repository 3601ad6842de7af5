import numpy as np
import pytest

from hushfind.hub.snapshot.pir.preparation import fold
from tests.support.tables import schoolbook, substituted


def schoolbook_packing(columns, alpha):
    """Return the columns of M, h_1 and h_-1, with whole numbers modulo 2^48 of any size."""
    size = len(columns)
    x = np.eye(size, dtype=object)
    matrix, ends = np.zeros((size, size), object), []

    def term(g):
        return sum(schoolbook(columns[j], substituted(x[j], -g)) for j in range(size)) * 2**16

    for sign in (1, -1):
        *chain, last = [sign * 5**i for i in range(size // 2)]
        h = term(last)
        for g in reversed(chain):
            digits = ((h + 2**47) % 2**48 - 2**47 + 2**24) // 2**25
            matrix += [schoolbook(digits, substituted(x[j], g)) for j in range(size)]
            h = term(g) - schoolbook(digits, substituted(alpha, g))
        ends.append(h % 2**48)
    return matrix, np.array(ends)


@pytest.mark.parametrize("degree", [4, 8, 16])
def test_packing_equals_a_schoolbook_version_on_a_small_ring(degree):
    """No term is near halfway between two digits, where floats could round the other way."""
    rng = np.random.default_rng(degree)
    columns = rng.integers(-(2**22), 2**22, (degree, degree), np.int32) << 9
    columns[0] += rng.integers(-200, 200, degree, np.int32)
    alpha = rng.integers(-(2**22), 2**22, degree) << 25
    matrix, ends = schoolbook_packing(columns.astype(object), alpha.astype(object))

    folded = fold(columns, alpha)

    assert (columns == matrix).all()
    assert np.abs(folded - ends / 2**48).max() < 2**-27
