import numpy as np
import pytest

from hushfind.blind import pir
from hushfind.blind.pir import DEGREE, KEY_BYTES, Read
from hushfind.wire.snapshot import MAX_PAGE_BYTES, MAX_PAGES, READS_PER_ROUND
from tests.support.tables import Prepared, schoolbook, substituted


def centred(numbers, bits):
    return (numbers + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


@pytest.mark.parametrize(
    "secret", [pir.ternary(DEGREE), np.ones(DEGREE, int)], ids=["random", "ones"]
)
def test_the_transform_multiplies_as_schoolbooks_do(secret):
    for public in (pir.public_polynomials(2)[3], np.full(DEGREE, -(2**31))):
        product = pir.coefficients(pir.spectrum(public) * pir.spectrum(secret))
        assert (product == schoolbook(public.astype(np.int64), secret)).all()


@pytest.mark.parametrize("bits", [12, 20, 28, 48])
def test_numbers_are_laid_end_to_end_with_the_lowest_bits_first(bits):
    given = [-1, 5, 2**bits + 3, 2 ** (bits - 1), 77]
    kept = [*(each % 2**bits for each in given), 0]
    data = pir.packed(np.array(given), bits)
    whole = sum(each << bits * place for place, each in enumerate(kept))
    assert data == whole.to_bytes(6 * bits // 8, "little")
    assert pir.numbers(data, bits).tolist() == kept


@pytest.mark.parametrize("values", [range(-128, 128), [-128], [127], [-128, 127]], ids=str)
def test_the_largest_table_is_decoded_with_nine_standard_deviations_to_spare(values):
    """Noise grows with the number of pages and not with their size, so these are short."""
    assert MAX_PAGES * MAX_PAGE_BYTES > 2.5e9
    rng, rows = np.random.default_rng(2), 16
    pages = rng.choice(np.array(values, np.int8), (MAX_PAGES, rows))
    table, noise = Prepared(pages), []
    hint = pir.open_hint(table.hint)
    # Equal rows share most of their noise, so such a table needs more reads to measure it.
    for _ in range(1 if len(values) > 1 else 4):
        aims = [0, MAX_PAGES - 1, *rng.integers(MAX_PAGES, size=READS_PER_ROUND - 2)]
        reads = [Read(MAX_PAGES) for _ in aims]
        answers = np.frombuffer(table.answer(b"".join(map(Read.aim, reads, aims))), np.uint8)
        for read, aim, answer in zip(reads, aims, np.split(answers, len(reads)), strict=True):
            noise.append(centred(read.unmask(answer.tobytes(), hint)[:rows] - pages[aim], 8))

    assert np.abs(noise).max() < 0.5
    assert 0.5 / np.sqrt(np.mean(np.square(noise))) >= 9


@pytest.fixture(scope="module")
def drawn():
    """No noise, or the same every time, would decode just as well, so look at what is sent."""
    high, low, *blocks = pir.public_polynomials(8).astype(np.int64)
    secrets, query_errors, key_errors = [], [], []
    for _ in range(24):
        read = Read(8 * DEGREE)
        secret, sent = read._secret, read.aim(5)
        exact = pir.coefficients(pir.spectrum(np.array(blocks)) * pir.spectrum(secret)).ravel()
        exact[5] += 1 << 24
        query_errors.append(centred(16 * pir.numbers(sent[:-KEY_BYTES], 28) - exact, 32))
        key = schoolbook((high << 24) + low, secret) + (substituted(secret, 5) << 25)
        key_errors.append(centred(pir.numbers(sent[-KEY_BYTES:], 48) - key, 48))
        secrets.append(secret)
    return np.array(secrets), np.array(query_errors), np.array(key_errors)


# Every bound in the next four tests is over six standard deviations out.
def test_a_secret_is_uniform_on_three_values(drawn):
    values, counts = np.unique(drawn[0], return_counts=True)
    assert list(values) == [-1, 0, 1] and abs(counts / counts.sum() - 1 / 3).max() < 0.014


def test_a_query_has_a_binomial_error_and_is_rounded_without_bias(drawn):
    """Rounding to a multiple of 16 adds a variance of 21.5 to the error's 10.5."""
    errors = drawn[1]
    assert abs(errors.mean()) < 0.06 and abs(errors.var() - 32) < 0.45
    assert np.abs(errors).max() <= 21 + 8


def test_a_key_has_a_binomial_error(drawn):
    errors = drawn[2]
    assert abs(errors.mean()) < 0.1 and abs(errors.var() - 10.5) < 0.45
    assert abs(np.mean(errors == 0) - 0.1224) < 0.01 and np.abs(errors).max() <= 21


def test_every_secret_and_error_is_fresh(drawn):
    secrets, query_errors, key_errors = drawn
    rows = np.vstack([secrets, key_errors, query_errors.reshape(-1, DEGREE)])
    assert np.abs(np.corrcoef(rows) - np.eye(len(rows))).max() < 0.16


def test_secret_and_errors_come_from_the_systems_generator(monkeypatch):
    monkeypatch.setattr(pir.secrets, "token_bytes", lambda count: b"\1" * count)
    sent = Read(DEGREE).aim(7)
    assert list(np.flatnonzero(pir.numbers(sent[:-KEY_BYTES], 28))) == [7]
    assert sent[-KEY_BYTES:] == bytes(KEY_BYTES)


def test_a_read_can_be_aimed_once_and_decoded_once():
    read, hint = Read(1), pir.open_hint(bytes(5 * DEGREE))
    answer = bytes(pir.answer_bytes(DEGREE))
    read.aim(0)
    with pytest.raises(RuntimeError):
        read.aim(0)
    read.decode(answer, hint)
    with pytest.raises(RuntimeError):
        read.decode(answer, hint)
