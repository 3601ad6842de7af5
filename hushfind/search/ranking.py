"""Ranking: puts documents in order, given the weighed words of a query.

A score is BM25 over the whole document, plus rewards for headings, expansion fields, covering the title and
words that share a passage, times the document's standing. `web/engine/search/ranking.js` is the same in
JavaScript; keep the arithmetic in the same order.
"""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import COUNT, HEADING, Field, Flags, Floats, Ints
from hushfind.search import expansion_fields
from hushfind.search.static_rank import standing
from hushfind.search.term_reader import FIELD_WEIGHTS, TYPED, UNIT, Entry, TermReader

K1 = 2.0  # BM25's k1.
B = 0.75  # BM25's b.
HEADING_REWARD = 1.5
TITLE_COVERAGE = 1.0
EXACT_TITLE = 3.0
SHARED_PASSAGE = 0.25
UNREAD_SHARE = 0.8  # Of its most: what a word is taken to give a document that surely has it.
RERANKED = 30  # How many of the best documents are looked at passage by passage.
SCORE_SCALE = 10_000
FIRST_PAGE = 10
MOST_OF_A_SITE = 7  # On the first page, as long as other sites have good answers:
GOOD_SHARE = 0.75  # those with this share of the tenth score.

_IN_A_TITLE = FIELD_WEIGHTS[Field.TITLE] * TYPED / UNIT
# What a word gives a passage: mostly for being there, then for a heading, then for repeats.
_COUNTS = np.arange(2 * HEADING) & COUNT
_CELL_WORTH: Floats = (
    (_COUNTS > 0) + _COUNTS / (_COUNTS + 3) + 0.5 * (np.arange(2 * HEADING) >= HEADING)
)


@dataclass
class QueryTerm:
    """A word that counts towards the score."""

    term: int
    entry: Entry
    shortened_by: int
    alone: bool  # False if it stands only in phrases.
    repeats: int = 1
    corrected: bool = False
    quoted: bool = False

    @cached_property
    def worth(self) -> Floats:
        """What it gives a passage, for each value of a cell."""
        return _CELL_WORTH * self.entry.idf


def damping(relative_lengths: Floats) -> Floats:
    """Return the frequency at which a word gives documents of these lengths half its most."""
    return K1 * (1 - B + B * relative_lengths)


def document_scores(catalogue: Catalogue, words: list[QueryTerm], documents: Ints) -> Ints:
    """Return the documents' scores, but for the reward for a shared passage."""
    own = word_scores(catalogue, words, documents) + title_rewards(catalogue, words, documents)
    return rounded(own * standing(catalogue, documents))


def word_scores(catalogue: Catalogue, words: list[QueryTerm], documents: Ints) -> Floats:
    """Return the sum of what each word gives the documents by itself."""
    scores, halfway = np.zeros(len(documents)), damping(catalogue.relative_length[documents])
    for word in words:
        entry = word.entry
        frequency, marks = entry.tally.frequency[documents] / UNIT, entry.tally.marks[documents]
        worth = frequency * (K1 + 1) / (frequency + halfway)
        if entry.partial:
            is_unread = frequency <= _IN_A_TITLE * (marks & COUNT)  # Titles may come by themselves.
            worth += is_unread * (K1 + 1 - worth) * _unread_share(catalogue, entry, documents)
        worth += HEADING_REWARD * (marks >= HEADING)
        for field in entry.heard:
            worth += expansion_fields.worth(entry.heard, field, documents)
        scores += entry.idf * worth
    return scores


def _unread_share(catalogue: Catalogue, entry: Entry, documents: Ints) -> Floats:
    """Return the share that a word's unread postings may give. A long text more likely has it."""
    chance = (entry.documents - entry.tally.seen) / max(1, catalogue.live_count - entry.tally.seen)
    odds = 2 * chance * (catalogue.relative_length[documents] + 1)
    return UNREAD_SHARE * odds / (1 - chance + odds)


def title_rewards(catalogue: Catalogue, words: list[QueryTerm], documents: Ints) -> Floats:
    """Return what the documents get for how much of their titles the words cover."""
    (title_idf, title_words), whole_idf = np.zeros((2, len(documents))), 0.0
    for word in words:
        counts = word.entry.tally.marks[documents] & COUNT
        title_idf += word.entry.idf * (counts > 0)
        title_words += np.minimum(counts, min(word.repeats, COUNT))
        whole_idf += word.entry.idf
    coverage = np.minimum(title_words / np.maximum(catalogue["title_length"][documents], 1), 1)
    exact = (coverage == 1) & (title_idf == whole_idf)
    rewards: Floats = title_idf * (TITLE_COVERAGE * coverage + EXACT_TITLE * exact)
    return rewards


def passage_scores(words: list[QueryTerm], passages: Ints | slice) -> Floats:
    """Say how well each passage answers the query."""
    worths = (word.worth.take(word.entry.tally.cells[passages]) for word in words)
    return reduce(np.add, worths, np.zeros(1))


def rounded(scores: Floats) -> Ints:
    """Return scores as the whole numbers that are compared and shown."""
    return np.floor(scores * SCORE_SCALE + 0.5).astype(np.int64)


class Ranking:
    """Orders only as many results as are asked for, and scores no class that they do not reach.

    Those of the `ranked` documents that are marked `first` come before the others. Within a class
    the highest `precedence` leads, if one is given, and then the highest score.
    """

    def __init__(
        self,
        term_reader: TermReader,
        words: list[QueryTerm],
        ranked: Flags,
        first: Flags,
        precedence: Ints | None = None,
    ) -> None:
        self._term_reader, self._catalogue = term_reader, term_reader.catalogue
        self._words, self._ranked, self._first = words, ranked, first
        self._precedence = precedence
        self._order = self._scores = np.empty(0, np.int64)
        self._depth = 0

    def best(self, among: Flags, count: int, collapse: bool = True) -> Ints:
        """Return the best of the ranked documents that are marked, and of near copies only one."""
        while True:
            found = marked = self._order[among[self._order]]
            if collapse and len(self._catalogue.copies):
                firsts = np.unique(self._catalogue.originals(marked), return_index=True)[1]
                found = marked[np.sort(firsts)]
            if len(found) >= count or not self._has_more(among, len(marked)):
                return found[:count]
            self._deepen(max(8 * self._depth, count + RERANKED))

    def score(self, document: int) -> int:
        """Return the score of a document that `best` has given."""
        return int(self._scores[(self._order == document).argmax()])

    def _has_more(self, among: Flags, found: int) -> bool:
        if len(self._order) < self._depth:
            return False
        return not self._depth or int(np.count_nonzero(among & self._ranked)) > found

    def _deepen(self, depth: int) -> None:
        rows, self._depth = np.empty((3, 0), np.int64), depth  # Document, score and class.
        for number in range(2):
            if (room := depth - rows.shape[1]) > 0:
                rows = np.hstack([rows, self._leaders(self._class(number), number, room)])
        top = rows[:, :RERANKED]
        if top.size and len(self._words) > 1:
            # The reward is never negative, so these stay ahead of all the rest.
            lengths = self._catalogue["passages"][top[0]]
            worth = passage_scores(self._words, self._catalogue.passages_of(top[0]))
            best = np.maximum.reduceat(worth, np.cumsum(lengths) - lengths)
            top[1] += rounded(SHARED_PASSAGE * best)
            top[:] = self._sorted(top)
        if self._words and self._precedence is None and rows.shape[1] > FIRST_PAGE:
            rows = self._diversified(rows)
        self._order, self._scores, _ = rows

    def _class(self, number: int) -> Flags:
        return self._ranked & ~self._first if number else self._first

    def _leaders(self, among: Flags, number: int, count: int) -> Ints:
        """Return the rows of the best marked documents, which are of this class."""
        if self._precedence is None:
            documents = self._term_reader.contenders(self._words, among, count)
        else:
            documents = np.flatnonzero(among)
            documents = documents[_highest(self._precedence[documents], count)]
        scores = document_scores(self._catalogue, self._words, documents)
        rows = np.array([documents, scores, np.full(len(scores), number)])
        return self._sorted(rows[:, _highest(scores, count)] if self._precedence is None else rows)[
            :, :count
        ]

    def _sorted(self, rows: Ints) -> Ints:
        documents, scores, classes = rows
        leading = () if self._precedence is None else (-self._precedence[documents],)
        keys = (documents, self._catalogue["tie"][documents], -scores, *leading, classes)
        return rows[:, np.lexsort(keys)]

    def _diversified(self, rows: Ints) -> Ints:
        """Give the last places of a site that crowds the first page to good answers of others."""
        sites, (_, tenth, number) = self._catalogue["site"], rows[:, FIRST_PAGE - 1].tolist()
        crowding = int(np.bincount(sites[rows[0, :FIRST_PAGE]]).argmax())
        places = np.flatnonzero(sites[rows[0, :FIRST_PAGE]] == crowding)[MOST_OF_A_SITE:]
        places = places[rows[2, places] == number]
        if not len(places) or len(self._catalogue.values["site"]) <= 2:
            return rows
        guests = rows[:, FIRST_PAGE:]
        guests = guests[:, (sites[guests[0]] != crowding) & (guests[2] == number)]
        if guests.shape[1] < len(places) and rows[1, -1] >= GOOD_SHARE * tenth:
            others = self._class(number) & (sites != crowding)
            others[rows[0]] = False
            guests = np.hstack([guests, self._leaders(others, number, len(places))])
        guests = guests[:, guests[1] >= GOOD_SHARE * tenth][:, : len(places)]
        if not guests.size:
            return rows
        displaced = places[len(places) - guests.shape[1] :]
        rest = FIRST_PAGE + np.flatnonzero(~np.isin(rows[0, FIRST_PAGE:], guests[0]))
        staying = np.delete(rows[:, :FIRST_PAGE], displaced, axis=1)
        return np.hstack([staying, guests, rows[:, displaced], rows[:, rest]])


def _highest(numbers: Ints, count: int) -> Ints | slice:
    """Say where the highest numbers are, with all that tie with the last."""
    if len(numbers) <= count:
        return slice(None)
    return np.flatnonzero(numbers >= np.partition(numbers, -count)[-count])
