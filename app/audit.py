"""Plays the curious operator: records what searches really send, and tries to read it.

The operator's tool is the collection itself. Hashing its words undoes a hashed request, and there
is nothing to try on a blind one but to compare it with others.
"""

import re
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from math import log2

from hushfind.analysis.terms import document_terms, fold, hex_hash
from hushfind.client import Client, Mode
from hushfind.errors import InputError
from hushfind.wire.snapshot import READS_PER_ROUND

Sent = tuple[str, bytes]  # A route and a body.
_COMPARED_BYTES = 32


class Audit:
    """`operator` is signed in. A second client plays the visitor."""

    def __init__(self, operator: Client) -> None:
        self._operator = operator

    def sample_query(self) -> str:
        """Return a few words that the collection holds."""
        for entry in islice(self._operator.documents(), 100):
            document = self._operator.document(entry.url).document
            if words := re.findall(r"[^\W\d_]{4,}", f"{document.title} {document.text[:2000]}"):
                return " ".join(list(dict.fromkeys(map(str.lower, words)))[:3])
        raise InputError("There is nothing to audit yet. Add a site, or name a query.")

    def hashed(self, query: str) -> Iterator[str]:
        """Report on a hashed search."""
        ((route, body),) = self._record("hashed", [query])[0]
        yield f"The server received {route} with {len(body):,} bytes:"
        yield f"  {body.decode()}"
        started = time.monotonic()
        hashes = list(dict.fromkeys(re.findall(r"\b[0-9a-f]{12}\b", body.decode())))
        words, read = self._reverse(query, set(hashes))
        seconds = time.monotonic() - started
        yield f"Hashing the words of {read:,} of its documents took {seconds:.2f} s and gave:"
        yield from (f"  {each}  {words[each]}" for each in hashes if each in words)
        if not words:
            yield "  nothing, as the collection lacks these words. A dictionary would do the same."

    def blind(self, query: str) -> Iterator[str]:
        """Report on blind searches for the query, for nothing, and for a common phrase."""
        queries = [query, f"zq{secrets.token_hex(6)}", '"of the"']
        recorded = self._record("blind", queries)
        for text, requests in zip(queries, recorded, strict=True):
            yield f"For {text} the server received:{'' if requests else ' nothing'}"
            yield from (f"  {_describe(route, body)}" for route, body in requests)
        rounds = [body for each in recorded for _, body in each if body]
        if _repeats(rounds):
            yield "Two reads begin with the same bytes, which must never happen. Report this."
        elif len({tuple((route, len(body)) for route, body in each) for each in recorded}) == 1:
            yield "All three have one shape, and no words were recovered."
        else:
            yield "The shapes differ, as they do when a new snapshot appears. Run this again."
        if rounds:
            yield (
                "Each read is encrypted under a fresh secret. Its largest modulus, 2^48, is inside "
                "the 128-bit row of the security guidelines, and not the 192-bit one. Its key "
                "encrypts a function of its own secret. The variant has had no outside audit."
            )
        yield "The server still sees the visitor's address, the time, and the number of rounds."

    def _record(self, mode: Mode, queries: list[str]) -> list[list[Sent]]:
        recorded: list[list[Sent]] = [[]]

        def note(route: str, body: bytes) -> None:
            recorded[-1].append((route, body))

        with self._operator.visitor(refresh_seconds=3600, on_request=note) as visitor:
            visitor.load(mode)  # A first visit signs in and downloads as every visitor does.
            for query in queries:
                recorded.append([])
                visitor.search(query, mode)
        return recorded[1:]

    def _reverse(self, query: str, hashes: set[str]) -> tuple[dict[str, str], int]:
        """Return the words found for the hashes, and how many documents that took."""
        result = self._operator.search(query, "hashed")  # The operator sees the answer too.
        sought = {word.term for word in result.words if word.documents and not word.shortened_by}
        urls = chain((hit.url for hit in result.hits), (e.url for e in self._operator.documents()))
        words: dict[str, str] = {}
        seen: set[str] = set()
        read = 0
        while not sought <= words.keys() and (url := next(urls, None)):
            document = self._operator.document(url).document
            chunks = set(f"{document.title} {document.text}".split()) - seen
            terms = {term[0] for chunk in chunks for term in document_terms(fold(chunk))}
            words |= {each: term for term in terms if (each := hex_hash(term)) in hashes}
            seen |= chunks
            read += 1
        return words, read


def _repeats(rounds: list[bytes]) -> bool:
    """Say whether two reads begin alike, as they would if their randomness were not fresh."""
    starts = [
        body[at : at + _COMPARED_BYTES]
        for body in rounds
        for at in range(0, len(body), len(body) // READS_PER_ROUND)
    ]
    return len(set(starts)) < len(starts)


def _describe(route: str, body: bytes) -> str:
    route = re.sub("([0-9a-f]{8})[0-9a-f]{56}", r"\1…", route)
    if not body:
        return route
    shares = (count / len(body) for count in Counter(body).values())
    entropy = -sum(share * log2(share) for share in shares)
    return f"{route}, {len(body):,} bytes, {entropy:.3f} bits of entropy a byte: {body[:8].hex()}…"
