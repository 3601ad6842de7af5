"""Blind search for `Client`. What it sends depends on the snapshot, never on the words."""

import math
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from hushfind.blind.listing import Listing
from hushfind.blind.query_session import QuerySession
from hushfind.blind.rounds import HITS_PER_ROUND, MAX_OPENING_WORK, Rounds
from hushfind.errors import InputError, NotFoundError
from hushfind.query.parser import Query, fit
from hushfind.snapshot.files import Files
from hushfind.snapshot.reader import Snapshot
from hushfind.spelling.amendment import amend
from hushfind.spelling.labels import Amended
from hushfind.spelling.vocabulary import Vocabulary
from hushfind.transport import Transport
from hushfind.wire.results import SearchResult
from hushfind.wire.search import SearchRequest

Outcome = TypeVar("Outcome")

MAX_ROUNDS_TO_SKIP = 9  # For checking the documents that come before a page.
MAX_TERMS_IN_A_TICK = 48  # More could not be ranked in time, and the round would leave late.


class _Progress(NamedTuple):
    """How far the search for one page of results has got."""

    page: tuple[Snapshot, SearchRequest, int | None]  # With the rounds that it began with.
    more: int
    session: Callable[[], QuerySession]


class BlindSearcher:
    """A result owes nothing to earlier searches. The last is kept only to go on with it."""

    def __init__(self, transport: Transport, cache: Path, refresh_seconds: float) -> None:
        self._transport, self._files = transport, Files(transport, cache)
        self._refresh_seconds = refresh_seconds
        self._snapshot: Snapshot | None = None
        self.vocabulary: Vocabulary | None = None  # The snapshot's.
        self._incomplete = False
        self._fresh_until = 0.0
        self._last: _Progress | None = None

    def search(self, query: Query, rounds: int | None = None, more: int = 0) -> SearchResult:
        """Return a page of results. `rounds` are of postings and of cards, where those are tables.

        By default there is one of postings, and one of cards for each ten results, skipped ones
        included. Each of `more` then adds the rounds of a first page.
        """
        result = self.on_current(lambda now, trip: self._search(now, trip, query, rounds, more))
        result.incomplete = self._incomplete
        return result

    def on_current(self, work: Callable[[Snapshot, Rounds], Outcome]) -> Outcome:
        """Make some rounds, and make them again if the snapshot was retired meanwhile.

        So `work` must raise no `NotFoundError` of its own: the second try would show it.
        """
        try:
            return work(self.snapshot(), Rounds(self._transport))
        except NotFoundError:
            self._fresh_until = 0
            return work(self.snapshot(), Rounds(self._transport))

    def listing(self, query: Query, finish: Callable[[SearchResult], SearchResult]) -> Listing:
        """Begin a whole list of results, from the query's offset on."""
        snapshot = self.snapshot()
        amended, incomplete = self._amending(snapshot, query), self._incomplete

        def label(result: SearchResult) -> SearchResult:
            result.incomplete = incomplete
            return finish(_unless_widened(amended()).label(result))

        rounds, offset = Rounds(self._transport), query.request.offset
        return Listing(snapshot, rounds, lambda: amended().query.request, label, offset)

    def snapshot(self) -> Snapshot:
        """Return the current snapshot. Where a search sends a round anyway, it always asks."""
        kept = self._snapshot if time.monotonic() < self._fresh_until else None
        if kept and not (kept.card_tables or kept.postings_tables):
            return kept
        manifest = self._files.manifest()
        if not self._snapshot or self._snapshot.described != manifest.segments:
            vocabulary = Vocabulary(manifest.segments, self._files.fetch)
            self._snapshot = Snapshot(manifest.segments, self._files.fetch)
            self.vocabulary = vocabulary
            self._files.keep_only(manifest.segments)
        self._incomplete = manifest.incomplete
        self._fresh_until = time.monotonic() + self._refresh_seconds
        return self._snapshot

    def _search(
        self, snapshot: Snapshot, trip: Rounds, query: Query, rounds: int | None, more: int
    ) -> SearchResult:
        offset, limit = query.request.offset, query.request.limit
        amended = self._amending(snapshot, query)
        session: Callable[[], QuerySession]
        session, done = cache(lambda: QuerySession(snapshot, amended().query.request)), 0
        page, last, self._last = (snapshot, query.request, rounds), self._last, None
        if last and last.page == page and last.more < more:
            session, done = last.session, 1 + last.more
        read = trip.read
        work = snapshot.work if done else min(snapshot.work, MAX_OPENING_WORK)
        for postings, cards in _schedule(offset, limit, rounds, more)[done:]:
            for _ in range(postings if snapshot.postings_tables else 0):
                pages = read(work, snapshot.postings_tables, lambda: session().postings_wanted())
                session().take_postings(pages)
                work = snapshot.work
            for _ in range(cards if snapshot.card_tables else 0):
                pages = read(
                    work, snapshot.card_tables, lambda: session().cards_wanted(offset, limit)
                )
                session().take_cards(pages)
        # Even if it is damaged, or the rounds for more would show that a spoiled page was read.
        self._last = _Progress(page, more, session)
        trip.raise_damage()
        return _unless_widened(amended()).label(session().result(offset, limit, more))

    def _amending(self, snapshot: Snapshot, query: Query) -> Callable[[], Amended]:
        """The time that spelling takes depends on the words, so it is left for the first tick."""
        has_rounds, vocabulary = snapshot.card_tables or snapshot.postings_tables, self.vocabulary
        return cache(lambda: amend(shortened(query) if has_rounds else query, vocabulary))


def _unless_widened(amended: Amended) -> Amended:
    if amended.query.widened:
        raise InputError(
            f"A blind search here takes up to {MAX_TERMS_IN_A_TICK} words that are quoted, "
            "required or excluded. Take some out."
        )
    return amended


def _schedule(offset: int, limit: int, rounds: int | None, more: int) -> list[tuple[int, int]]:
    """Return how many rounds of postings and of cards to make at first, and for each of `more`."""
    own = math.ceil(limit / HITS_PER_ROUND)
    skipped = min(math.ceil(offset / HITS_PER_ROUND), MAX_ROUNDS_TO_SKIP)
    return [(rounds or 1, rounds or own + skipped)] + [(1, own)] * more


def shortened(query: Query) -> Query:
    """Return the query without the words and phrases that are past the limit."""
    return fit(query, query.request.clauses, MAX_TERMS_IN_A_TICK)
