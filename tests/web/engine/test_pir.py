"""The browser's blind reads: the hub's answers decode, and each read hides what it must."""

import base64
import json
import math

import numpy as np
import pytest

from hushfind.blind import pir
from hushfind.hub.snapshot.pir import kernel
from hushfind.wire.snapshot import MAX_PAGES, READS_PER_ROUND
from tests.support.tables import NOISIEST, Prepared, assert_shares_no_polynomial

ERROR_ODDS = np.array([math.comb(42, heads) / 2**42 for heads in range(43)])


async def prepare_reads(page, hint, page_counts, wanted):
    """Return a round's request. The reads stay in the page."""
    bodies = await page.evaluate(
        """async ([file, pages, wanted]) => {
          const { Read, openHint, publicSpectra } = await import("./engine/blind/pir.js");
          const publics = await publicSpectra(pages);
          const hint = openHint(Uint8Array.fromBase64(file));
          window.reads = wanted.map(() => new Read(publics, hint));
          return reads.map((read, index) => read.aim(wanted[index]).toBase64()).join();
        }""",
        [base64.b64encode(hint).decode(), page_counts, wanted],
    )
    return b"".join(map(base64.b64decode, bodies.split(",")))


async def open_answers(page, method, answers):
    """Return what `decode` or `unmask` makes of each read's answer."""
    opened = await page.evaluate(
        """([method, text]) => {
          const all = Uint8Array.fromBase64(text);
          const size = all.length / reads.length;
          const own = (index) => all.subarray(index * size, (index + 1) * size);
          return JSON.stringify(reads.map((read, index) => [...read[method](own(index))]));
        }""",
        [method, base64.b64encode(answers).decode()],
    )
    return np.array(json.loads(opened))


async def transparent_reads(page, count, alpha, blocks, apart=False):
    """Return the queries and keys of reads whose public polynomials are small constants.

    Those hide nothing, so that the secret and the errors can be told from what is sent.
    `apart` makes each block a table. A query is given in 32 bits, without its aim.
    """
    bodies = await page.evaluate(
        """async ([count, alpha, blocks, apart]) => {
          const { Read, spectrum } = await import("./engine/blind/pir.js");
          const constant = (number) => spectrum(new Int32Array(2048).fill(number, 0, 1));
          const tables = blocks.map((each) => ({ pages: 2048, blocks: [constant(each)] }));
          const whole = { pages: 2048 * blocks.length, blocks: blocks.map(constant) };
          const publics = { alpha: [0, alpha].map(constant), tables: apart ? tables : [whole] };
          const sent = () => new Read(publics, []).aim(tables.map(() => 0)).toBase64();
          return Array.from({ length: count }, sent);
        }""",
        [count, alpha, blocks, apart],
    )
    sent = np.array([np.frombuffer(base64.b64decode(body), np.uint8) for body in bodies])
    bits = pir.query_bits(pir.DEGREE * (1 if apart else len(blocks)))
    queries = signed(sent[:, : -pir.KEY_BYTES], bits).reshape(count, len(blocks), -1) << 32 - bits
    queries[:, : None if apart else 1, 0] -= 2**24
    return queries, signed(sent[:, -pir.KEY_BYTES :], 48)


def signed(rows, bits):
    digits = np.unpackbits(rows, bitorder="little").reshape(len(rows), -1, bits)
    return digits @ np.append(2 ** np.arange(bits - 1), -(2 ** (bits - 1)))


def split(numbers, bits):
    """Return the nearest multiples of 2^bits, as their factors, and what is left."""
    high = (numbers + 2 ** (bits - 1)) >> bits
    return high, numbers - (high << bits)


def assert_independent(rows):
    assert np.corrcoef(rows) == pytest.approx(np.eye(len(rows)), abs=0.15)


async def test_fft_products_equal_schoolbook_ones(blank_page):
    rng = np.random.default_rng(1)
    cases = [
        (rng.integers(-(2**31), 2**31, pir.DEGREE), rng.integers(-1, 2, pir.DEGREE)),
        (np.full(pir.DEGREE, -(2**31)), np.ones(pir.DEGREE, np.int64)),
    ]
    for public, secret in cases:
        full = np.append(np.convolve(public, secret), 0)
        product = await blank_page.evaluate(
            """async (factors) => {
              const { product, spectrum } = await import("./engine/blind/pir.js");
              return [...product(...factors.map((each) => spectrum(new Int32Array(each))))];
            }""",
            [public.tolist(), secret.tolist()],
        )

        assert product == (full[: pir.DEGREE] - full[pir.DEGREE :]).tolist()


async def read_from_hub(page, hubs, method):
    """Return what twelve reads give, and the page of each table that they asked for."""
    counts = [hub.table.pages for hub in hubs]
    wanted = np.random.default_rng(3).integers(counts, size=(READS_PER_ROUND, len(hubs)))
    wanted[:2] = np.zeros(len(hubs)), np.subtract(counts, 1)
    request = await prepare_reads(page, b"".join(h.hint for h in hubs), counts, wanted.tolist())
    answers = kernel.answer([hub.table for hub in hubs], request)
    return await open_answers(page, method, answers), wanted.T


@pytest.mark.parametrize("shapes", [[(1, 2048)], [(2563, 4096), (9, 2048)]], ids=str)
async def test_the_hubs_answers_decode_to_the_pages_asked_for(blank_page, shapes):
    tables = [np.random.default_rng(2).integers(256, size=s, dtype=np.uint8) for s in shapes]
    hubs = [Prepared(table, place) for place, table in enumerate(tables)]

    decoded, wanted = await read_from_hub(blank_page, hubs, "decode")

    assert (decoded == np.hstack([t[own] for t, own in zip(tables, wanted, strict=True)])).all()


@pytest.mark.parametrize(("count", "values"), NOISIEST, ids=str)
async def test_the_longest_tables_leave_nine_standard_deviations(blank_page, count, values):
    rows = 32 if count == MAX_PAGES else 256
    table = np.random.default_rng(2).choice(np.array(values, np.int8), (count, rows))
    hub, noise = Prepared(table), []
    # Equal rows share much of their noise, so such a table needs more reads to measure it.
    for _ in range(2 if len(values) > 1 else 5):
        noisy, (wanted,) = await read_from_hub(blank_page, [hub], "unmask")
        noise.append((noisy[:, :rows] / 2**24 - table[wanted] + 128) % 256 - 128)

    assert np.abs(noise).max() < 0.5
    assert 0.5 / np.sqrt(np.mean(np.square(noise))) >= 9


async def test_no_two_polynomials_that_one_secret_meets_are_the_same(blank_page):
    assert_shares_no_polynomial(await prepare_reads(blank_page, b"", [MAX_PAGES] * 2, [[0, 0]]))


async def test_secrets_and_errors_have_their_distributions(blank_page):
    draws = await blank_page.evaluate(
        """import("./engine/blind/pir.js").then(({ ternary, binomial }) => [ternary, binomial].map(
          (draw) => JSON.stringify(Array.from({ length: 100 }, () => [...draw(2048)]))))"""
    )
    secrets, errors = (np.array(json.loads(draw)).ravel() for draw in draws)

    assert np.bincount(secrets + 1) / len(secrets) == pytest.approx([1 / 3] * 3, abs=0.008)
    assert np.bincount(errors + 21, minlength=43) / len(errors) == pytest.approx(
        ERROR_ODDS, abs=0.006
    )
    assert errors.var() == pytest.approx(10.5, abs=0.25)


async def test_every_key_has_its_reads_fresh_secret_and_a_fresh_error(blank_page):
    queries, keys = await transparent_reads(blank_page, 24, alpha=2**12, blocks=[2**16])
    messages, rest = split(keys, 25)
    secrets, errors = split(rest, 12)

    assert (secrets == split(queries[:, 0], 16)[0]).all()
    powers = 5 * np.arange(pir.DEGREE)
    assert (messages[:, powers % pir.DEGREE] == secrets * (-1) ** (powers // pir.DEGREE)).all()
    assert np.bincount(secrets.ravel() + 1) / secrets.size == pytest.approx([1 / 3] * 3, abs=0.015)
    odds = np.bincount(errors.ravel() + 21, minlength=43) / errors.size
    assert odds == pytest.approx(ERROR_ODDS, abs=0.01)
    assert_independent([*secrets, *errors])


@pytest.mark.parametrize(("apart", "step"), [(False, 128), (True, 256)])
async def test_every_block_of_every_query_has_a_fresh_error(blank_page, apart, step):
    # Wherever the secret is not 0, a number lies on a tie, and the error decides how it rounds.
    queries, keys = await transparent_reads(blank_page, 4, 0, [2**16 + step // 2] * 3, apart)
    secrets, rest = split(queries, 16)
    rounded_up = (rest / step - secrets / 2).reshape(-1, pir.DEGREE)

    assert_independent([*rounded_up, *split(keys, 25)[1]])


@pytest.mark.parametrize("offset", [60, 64, 68, 192])
async def test_a_querys_error_has_its_full_width_and_is_rounded_without_bias(blank_page, offset):
    queries, _ = await transparent_reads(blank_page, 12, alpha=0, blocks=[2**16 + offset] * 4)
    secrets, rest = split(queries, 16)

    rounded = np.rint((offset + np.arange(-21, 22)) / 128)
    for secret in (1, -1):
        assert secret * rest[secrets == secret].mean() / 128 == pytest.approx(
            rounded @ ERROR_ODDS, abs=0.016
        )


async def test_all_of_a_reads_randomness_is_from_the_secure_generator(blank_page):
    await blank_page.evaluate("() => { crypto.getRandomValues = (array) => array.fill(1); }")

    request = await prepare_reads(blank_page, b"", [100], [[7]])

    assert request == await prepare_reads(blank_page, b"", [100], [[7]])


@pytest.mark.parametrize("use", ["aim([1])", "decode(new Uint8Array(11))"])
async def test_a_read_cannot_be_used_twice(blank_page, use):
    await prepare_reads(blank_page, b"", [1], [[0]])
    await blank_page.evaluate("reads[0].decode(new Uint8Array(11))")

    with pytest.raises(Exception, match="twice"):
        await blank_page.evaluate(f"reads[0].{use}")
