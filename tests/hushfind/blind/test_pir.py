import numpy as np
import pytest

from hushfind.blind import pir
from hushfind.blind.pir import DEGREE, KEY_BYTES, Read
from hushfind.hub.snapshot.pir import kernel
from hushfind.wire.snapshot import MAX_PAGE_BYTES, MAX_PAGES, READS_PER_ROUND
from tests.support.tables import (
    NOISIEST,
    Prepared,
    assert_shares_no_polynomial,
    schoolbook,
    substituted,
)


def centred(numbers, bits):
    return (numbers + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


@pytest.mark.parametrize(
    "secret", [pir.ternary(DEGREE), np.ones(DEGREE, int)], ids=["random", "ones"]
)
def test_the_transform_multiplies_as_schoolbooks_do(secret):
    for public in (pir.public_polynomials(1, 2)[1], np.full(DEGREE, -(2**31))):
        product = pir.coefficients(pir.spectrum(public) * pir.spectrum(secret))
        assert (product == schoolbook(public.astype(np.int64), secret)).all()


@pytest.mark.parametrize("bits", [11, 20, 24, 25, 26, 27, 28, 48])
def test_numbers_are_laid_end_to_end_with_the_lowest_bits_first(bits):
    given = [-1, 5, 2**bits + 3, 2 ** (bits - 1), 77]
    kept = [each % 2**bits for each in given]
    data = pir.packed(np.array(given), bits)
    whole = sum(each << bits * place for place, each in enumerate(kept))
    assert data == whole.to_bytes(-(-5 * bits // 8), "little")
    assert pir.numbers(data, bits).tolist() == kept


@pytest.mark.parametrize(("count", "values"), NOISIEST, ids=str)
def test_the_largest_tables_are_decoded_with_nine_standard_deviations_to_spare(count, values):
    """Noise grows with the number of pages and not with their size, so these are short."""
    assert MAX_PAGES * MAX_PAGE_BYTES > 2.5e9
    rng, rows = np.random.default_rng(2), 32 if count == MAX_PAGES else 256
    pages = rng.choice(np.array(values, np.int8), (count, rows))
    table, noise = Prepared(pages), []
    hint = pir.open_hint(table.hint)
    # Equal rows share much of their noise, so such a table needs more reads to measure it.
    for _ in range(2 if len(values) > 1 else 5):
        aims = [[0], [count - 1], *rng.integers(count, size=(READS_PER_ROUND - 2, 1))]
        reads = [Read([count]) for _ in aims]
        answers = np.frombuffer(table.answer(b"".join(map(Read.aim, reads, aims))), np.uint8)
        for read, aim, answer in zip(reads, aims, np.split(answers, len(reads)), strict=True):
            noise.append(centred(read.unmask(answer.tobytes(), hint)[:rows] - pages[aim[0]], 8))

    assert np.abs(noise).max() < 0.5
    assert 0.5 / np.sqrt(np.mean(np.square(noise))) >= 9


def test_one_read_gives_a_page_of_each_of_two_tables():
    rng = np.random.default_rng(4)
    contents = [
        rng.integers(256, size=shape, dtype=np.uint8) for shape in [(2563, 4096), (9, 2048)]
    ]
    tables = [Prepared(pages, place) for place, pages in enumerate(contents)]
    aims = [(2562, 8), *rng.integers((2563, 9), size=(READS_PER_ROUND - 1, 2))]
    reads = [Read([2563, 9]) for _ in aims]

    answers = kernel.answer([t.table for t in tables], b"".join(map(Read.aim, reads, aims)))

    hint, size = pir.open_hint(b"".join(t.hint for t in tables)), len(answers) // len(reads)
    for index, (read, (base, recent)) in enumerate(zip(reads, aims, strict=True)):
        expected = contents[0][base].tobytes() + contents[1][recent].tobytes()
        assert read.decode(answers[index * size :][:size], hint) == expected


def test_no_two_polynomials_that_one_secret_meets_are_the_same():
    """The difference of two such queries would be only their errors and their aims."""
    assert_shares_no_polynomial(Read([MAX_PAGES, MAX_PAGES]).aim([0, 0]))


@pytest.mark.parametrize("count", [*pir.QUERY_STEPS, MAX_PAGES])
def test_what_is_sent_is_the_query_with_its_error_rounded_to_even(count):
    read, bits = Read([count]), pir.query_bits(count)
    (query,) = (each.tolist() for each in read._queries)
    query[5] += 1 << 24
    expected = [round(each / 2 ** (32 - bits)) % 2**bits for each in query]
    assert pir.numbers(read.aim([5])[:-KEY_BYTES], bits).tolist() == expected


@pytest.fixture(scope="module")
def drawn():
    """No noise, or the same every time, would decode just as well, so look at what is made."""
    high, low = pir.key_polynomials().astype(np.int64)
    blocks = np.vstack([pir.public_polynomials(1, 5), pir.public_polynomials(2, 3)])
    secrets, query_errors, key_errors = [], [], []
    for _ in range(24):
        read = Read([5 * DEGREE, 3 * DEGREE])
        secret, queries = read._secret, np.concatenate(read._queries)
        exact = pir.coefficients(pir.spectrum(blocks) * pir.spectrum(secret)).ravel()
        query_errors.append(queries - exact)
        key = schoolbook((high << 24) + low, secret) + (substituted(secret, 5) << 25)
        key_errors.append(centred(pir.numbers(read.aim([5, 0])[-KEY_BYTES:], 48) - key, 48))
        secrets.append(secret)
    return np.array(secrets), np.array(query_errors), np.array(key_errors)


# Every bound in the next three tests is over six standard deviations out.
def test_a_secret_is_uniform_on_three_values(drawn):
    values, counts = np.unique(drawn[0], return_counts=True)
    assert list(values) == [-1, 0, 1] and abs(counts / counts.sum() - 1 / 3).max() < 0.014


@pytest.mark.parametrize("part", [1, 2], ids=["query", "key"])
def test_an_error_is_binomial(drawn, part):
    errors = drawn[part]
    assert abs(errors.mean()) < 0.1 and abs(errors.var() - 10.5) < 0.45
    assert abs(np.mean(errors == 0) - 0.1224) < 0.01 and np.abs(errors).max() <= 21


def test_every_secret_and_error_is_fresh(drawn):
    secrets, query_errors, key_errors = drawn
    rows = np.vstack([secrets, key_errors, query_errors.reshape(-1, DEGREE)])
    assert np.abs(np.corrcoef(rows) - np.eye(len(rows))).max() < 0.16


def test_secret_and_errors_come_from_the_systems_generator(monkeypatch):
    monkeypatch.setattr(pir.secrets, "token_bytes", lambda count: b"\1" * count)
    sent = Read([DEGREE]).aim([7])
    assert list(np.flatnonzero(pir.numbers(sent[:-KEY_BYTES], 24))) == [7]
    assert sent[-KEY_BYTES:] == bytes(KEY_BYTES)


def test_a_read_can_be_aimed_once_and_decoded_once():
    read, hint = Read([1]), pir.open_hint(bytes(5 * DEGREE))
    answer = bytes(pir.answer_bytes(DEGREE))
    read.aim([0])
    with pytest.raises(RuntimeError):
        read.aim([0])
    read.decode(answer, hint)
    with pytest.raises(RuntimeError):
        read.decode(answer, hint)
