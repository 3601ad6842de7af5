import numpy as np
import pytest

from hushfind.blind import pir
from hushfind.blind.pir import DEGREE, Read
from hushfind.hub.snapshot import pir_kernel
from hushfind.wire.snapshot import READS_PER_ROUND
from tests.support.tables import hint_of


def schoolbook(left, right):
    """Multiply exactly, modulo x^2048 + 1."""
    full = np.append(np.convolve(left.astype(np.int64), right.astype(np.int64)), 0)
    return full[:DEGREE] - full[DEGREE:]


def words(query):
    return np.frombuffer(query, "<u4").astype(np.int64)


@pytest.mark.parametrize(
    "secret", [pir.ternary(DEGREE), np.ones(DEGREE, int)], ids=["random", "ones"]
)
def test_the_transform_multiplies_as_schoolbooks_do(secret):
    for public in (pir.public_polynomials(2)[1], np.full(DEGREE, -(2**31))):
        product = pir.coefficients(pir.spectrum(public) * pir.spectrum(secret))
        assert (product == schoolbook(public, secret)).all()


def test_the_hint_is_the_table_times_the_adjoint():
    table = np.random.default_rng(1).integers(-128, 128, (2, 2, DEGREE), dtype=np.int8)
    adjoints = [np.append(a[0], -a[:0:-1].astype(np.int64)) for a in pir.public_polynomials(2)]
    exact = [sum(map(schoolbook, table[:, row], adjoints)) for row in range(2)]
    assert (hint_of(table) == pir.top_bits(np.array(exact))).all()


@pytest.mark.parametrize("block_count", [1, 3, 512])
@pytest.mark.parametrize("values", [range(-128, 128), [-128], [127], [-128, 127]], ids=str)
def test_a_client_decodes_the_kernels_answers(block_count, values):
    rng = np.random.default_rng(2)
    table = rng.choice(np.array(values, np.int8), (block_count, 8, DEGREE))
    count = block_count * DEGREE
    pages = [0, count - 1, *rng.integers(count, size=READS_PER_ROUND - 2)]
    reads, hint = [Read(count) for _ in pages], hint_of(table)

    answers = pir_kernel.answer(table, b"".join(map(Read.aim, reads, pages)))

    for index, (read, page) in enumerate(zip(reads, pages, strict=True)):
        expected = table[page // DEGREE, :, page % DEGREE].tobytes()
        assert read.decode(answers[16 * index : 16 * index + 16], hint) == expected


def test_a_query_is_a_fresh_ternary_secret_times_the_matrix_plus_fresh_binomial_error():
    """No noise, or the same every time, would decode just as well, so look at what is sent."""
    publics = pir.public_polynomials(8)
    secrets, errors = [], []
    for _ in range(24):
        read = Read(8 * DEGREE)
        secrets.append(read._secret)
        product = pir.coefficients(pir.spectrum(publics) * pir.spectrum(read._secret)).ravel()
        errors.append((words(read.aim(5)) - product).astype(np.int32))
        errors[-1][5] -= 1 << 24

    # Every bound is over six standard deviations out.
    values, counts = np.unique(secrets, return_counts=True)
    assert list(values) == [-1, 0, 1] and abs(counts / counts.sum() - 1 / 3).max() < 0.014
    assert abs(np.mean(errors)) < 0.035 and abs(np.var(errors) - 10.5) < 0.16
    assert abs(np.mean(np.array(errors) == 0) - 0.1224) < 0.004 and np.abs(errors).max() <= 21
    for drawn in (secrets, errors):
        assert np.abs(np.corrcoef(drawn) - np.eye(24)).max() < 0.16


def test_secret_and_error_come_from_the_systems_generator(monkeypatch):
    monkeypatch.setattr(pir.secrets, "token_bytes", lambda count: b"\1" * count)
    assert list(np.flatnonzero(words(Read(DEGREE).aim(7)))) == [7]


def test_a_read_can_be_aimed_once_and_decoded_once():
    read, hint = Read(DEGREE), np.zeros((1, DEGREE), np.uint16)
    read.aim(1)
    read.decode(b"\0\0", hint)
    with pytest.raises(RuntimeError):
        read.aim(2)
    with pytest.raises(RuntimeError):
        read.decode(b"\0\0", hint)
