"""How often a typo's first suggestion is the word meant, and how long that takes.

Words of four letters or more are drawn from the laws in two ways: by occurrence, so that each place
in the text is equally likely, and by distinct word. Each gets one seeded edit, equally likely a
letter left out, added or replaced or two swapped, at any place and with any letter. A typo that is
itself a word of the laws counts like any other. Suggestions are those of real hashed searches. The
time is that of parsing and spelling alone, which is the same in both modes.
"""

import random
import re
import string
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from statistics import quantiles

from hushfind.analysis.terms import fold
from hushfind.query.parser import parse
from hushfind.spelling.amendment import amend
from hushfind.spelling.speller import Speller
from hushfind.transport import Transport
from scripts.benchmarks.browser import chromium_page
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import LAWS, Bench, read_laws

TYPOS = 1000
SHORTEST_WORD = 4
IN_CHROMIUM = """async (typos) => {
    const { Searcher } = await import(`${location.origin}/search.js`);
    const { Speller } = await import(`${location.origin}/engine/spelling/speller.js`);
    const searcher = new Searcher(location.origin, { mode: "hashed" });
    const speller = new Speller(`${location.origin}/api/v1/`), suggestions = [], times = [];
    await searcher.load();
    await speller.refresh();
    for (const typo of typos) {
        const started = performance.now();
        await speller.amend(typo);
        times.push(performance.now() - started);
    }
    for (const typo of typos) {
        suggestions.push((await searcher.search(typo, { limit: 1 })).result.suggestion);
    }
    return [suggestions, times];
}"""


def measure(bench: Bench) -> Iterator[Figure]:
    draws = draw_words(bench)
    with (
        bench.hushfind() as hushfind,
        hushfind.client() as client,
        closing(Transport(hushfind.url, None)) as transport,
        chromium_page() as page,
    ):
        hushfind.load(bench.sample(LAWS))
        client.load("hashed")
        (speller := Speller(transport, bench.folder())).load()
        assert speller.vocabulary
        size = sum(file.bytes for file in speller.vocabulary.files)
        yield Figure("Laws, vocabulary in kB", size / 1000, at_most=700)
        page.goto(f"{hushfind.url}/api/v1/collection")  # Any page of the origin will do.
        for name, words in draws.items():
            rng = random.Random(name)
            typos = [mistype(word, rng) for word in words]
            ours = [client.search(typo, "hashed", limit=1).suggestion for typo in typos]
            theirs, times = page.evaluate(IN_CHROMIUM, typos)
            yield from judge(f"{name}, Python", words, ours, [timed(t, speller) for t in typos])
            yield from judge(f"{name}, Chromium", words, theirs, times)
            same = sum(one == other for one, other in zip(ours, theirs, strict=True))
            yield Figure(f"{name}, same suggestion in both", same, at_least=TYPOS)


def draw_words(bench: Bench) -> dict[str, list[str]]:
    counts = Counter[str]()
    for law in read_laws(bench):
        counts.update(re.findall(r"\w+", law["text"]))
    folded = Counter[str]()
    for word, count in counts.items():
        if word.isalpha() and len(word) >= SHORTEST_WORD:
            folded[fold(word)] += count
    rng, words = random.Random(9), sorted(folded)
    return {
        "By occurrence": rng.choices(words, [folded[word] for word in words], k=TYPOS),
        "By distinct word": rng.sample(words, TYPOS),
    }


def mistype(word: str, rng: random.Random) -> str:
    typo = word
    while typo == word:
        at, letter = rng.randrange(len(word)), rng.choice(string.ascii_lowercase)
        head, tail, gap = word[:at], word[at + 1 :], rng.randint(0, len(word))
        swapped = head + tail[:1] + word[at] + tail[1:]
        typo = rng.choice(
            [head + tail, word[:gap] + letter + word[gap:], head + letter + tail, swapped]
        )
    return typo


def timed(typo: str, speller: Speller) -> float:
    started = time.perf_counter()
    amend(parse(typo), speller.vocabulary)
    return 1000 * (time.perf_counter() - started)


def judge(
    name: str, words: list[str], suggestions: list[str | None], times: list[float]
) -> Iterator[Figure]:
    right = sum(word == fold(own or "") for word, own in zip(words, suggestions, strict=True))
    yield Figure(f"{name}, right word first, %", 100 * right / TYPOS, decimals=1, at_least=85)
    slow = quantiles(times, n=100)[98]
    yield Figure(f"{name}, ms, 99th percentile", slow, decimals=1, at_most=30)
