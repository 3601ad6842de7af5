"""Turns a fuzzer's bytes into text and choices, and makes inputs without a fuzzer."""

import io
import random

# What the bytes that are no UTF-8 stand for, since chance would seldom spell these.
PIECES = [
    *(" OR ", "site:", "type:", "lang:", "category:", "after:", "before:", "2024-02-29", "-\u00ad"),
    *("12(1)(a)", "c++", "c#", "https://www.", " word", " a.b", "w OR " * 64, "w " * 31),
    *"“”«»「」＂＋－：ＯＲ™²ßẞæǿİıςΣʼŉǅ‐–−‧ﬁﷺ㍿⑴½¨ªᴬ℃暗号ｶﾞーかกำ한ㄱéάй",
    *"\u0301\u0308\u0338\u0345\u034f\u093e\u1100\u1161\u11a8\u3099\u3164\u20dd\ufe0f\U0001d165",
    *"\u00ad\u200b\u200d\u202e\u00a0\u0085\u2028\u3000\ud800\udfff\U0001d400\U00020000",
]
_ESCAPES = {0xDC80 + byte: PIECES[byte % len(PIECES)] for byte in range(128)}


def text_of(data):
    return data.decode(errors="surrogateescape").translate(_ESCAPES)


class Choices:
    """Spends bytes on decisions. Once they run out, every decision is 0."""

    def __init__(self, data):
        self._file, self._size = io.BytesIO(data), len(data)

    def __bool__(self):
        return self._file.tell() < self._size

    def take(self, count):
        return self._file.read(count)

    def below(self, limit):
        return int.from_bytes(self.take(((limit - 1).bit_length() + 7) // 8), "little") % limit

    def pick(self, options):
        return options[self.below(len(options))]

    def number(self, bits):
        """Return a number at or beside a power of two, or any of at most so many bits."""
        power = 1 << self.below(bits + 1)
        near = self.pick([power - 1, power, power + 1, None])
        return self.below(power) if near is None else min(near, (1 << bits) - 1)

    def splice(self, data):
        """Return the data with a few bytes replaced, added or dropped, or with its end cut off."""
        at, size = self.below(len(data) + 1), 1 + self.below(4)
        dropped, added = self.pick([(size, size), (0, size), (size, 0), (len(data), 0)])
        return data[:at] + self.take(added) + data[at + dropped :]


def random_seeds(longest):
    rng = random.Random(0)
    return [rng.randbytes(rng.randrange(longest)) for _ in range(200)]


def variations(seeds, count):
    """Yield the same inputs every time: seeds, spliced a few times each."""
    rng = random.Random(1)
    for _ in range(count):
        data, choices = rng.choice(seeds), Choices(rng.randbytes(64))
        for _ in range(rng.randrange(6)):
            data = choices.splice(data)
        yield data
