"""Ranking: scores the matching documents and puts the best in order.

A score is BM25, plus boosts for headings, expansion fields, covering the title and naming a
section, times the static rank. The best few are then reranked by how many of the words share a
passage.
"""

from functools import reduce

import numpy as np

from hushfind.index.catalogue import LAST_DAY, Catalogue
from hushfind.index.postings import COUNT, HEADING, Field, Flags, Floats, Ints
from hushfind.search import bm25, expansion_fields
from hushfind.search.static_rank import static_rank
from hushfind.search.term_frequencies import FIELD_WEIGHTS, TYPED, UNIT
from hushfind.search.term_reader import QueryTerm, TermReader, TermStats

HEADING_REWARD = 1.5
SECTION_REWARD = 2.0  # For a heading that is the whole query.
NAMING_LINKS = 4  # The count of a word in link texts, from which it is a name of their target.
TITLE_COVERAGE = 1.0
EXACT_TITLE = 3.0
SHARED_PASSAGE = 0.25
SECTION_PASSAGE = 1.0  # More than repeats and other headings can give a passage.
# Laws that amend an act have its title as a heading. So an exact title gets all that they do.
TITLE_OVER_SECTION = SECTION_REWARD + SHARED_PASSAGE * SECTION_PASSAGE
UNREAD_SHARE = 0.45  # The share of its top score assumed for an unread posting.
RERANKED = 30  # How many of the best documents are looked at passage by passage.
SCORE_SCALE = 10_000
FIRST_PAGE = 10
MAX_PER_SITE = 7  # On the first page, if other sites have good results.
GOOD_SHARE = 0.75  # A good result has at least this share of the tenth score.

_IN_A_TITLE = FIELD_WEIGHTS[Field.TITLE] * TYPED / UNIT


def document_scores(catalogue: Catalogue, words: list[QueryTerm], documents: Ints) -> Ints:
    """Return the documents' scores, but for the reward for a shared passage."""
    own = word_scores(catalogue, words, documents) + title_rewards(catalogue, words, documents)
    own += section_rewards(catalogue, words, documents)
    return rounded(own * static_rank(catalogue, documents))


def word_scores(catalogue: Catalogue, words: list[QueryTerm], documents: Ints) -> Floats:
    """Return the sum of what each word gives the documents by itself."""
    scores, norms = np.zeros(len(documents)), bm25.length_norm(catalogue.relative_length[documents])
    for word in words:
        stats = word.stats
        frequency, marks = (
            stats.frequencies.frequency[documents] / UNIT,
            stats.frequencies.marks[documents],
        )
        worth = bm25.saturation(frequency, norms)
        if stats.partial and not stats.common:
            # The title's list may have been read without the others.
            is_unread = frequency <= _IN_A_TITLE * (marks & COUNT)
            worth += is_unread * (bm25.K1 + 1 - worth) * _unread_share(catalogue, stats, documents)
        worth += HEADING_REWARD * (marks >= HEADING)
        for field in stats.expansions:
            worth += expansion_fields.expansion_score(stats.expansions, field, documents)
        scores += word.weight * worth
    return scores


def _unread_share(catalogue: Catalogue, stats: TermStats, documents: Ints) -> Floats:
    """Estimate the share of a word's top score in unread postings. Long texts get more."""
    chance = (stats.documents - stats.frequencies.seen) / max(
        1, catalogue.live_count - stats.frequencies.seen
    )
    odds = 2 * chance * (catalogue.relative_length[documents] + 1)
    return UNREAD_SHARE * odds / (1 - chance + odds)


def title_rewards(catalogue: Catalogue, words: list[QueryTerm], documents: Ints) -> Floats:
    """Return what the documents get for how much of their titles the words cover."""
    (title_idf, title_words), whole_idf = np.zeros((2, len(documents))), 0.0
    for word in words:
        counts = word.stats.frequencies.marks[documents] & COUNT
        title_idf += word.stats.idf * (counts > 0)
        title_words += np.minimum(counts, min(word.repeats, COUNT))
        whole_idf += word.stats.idf
    coverage = np.minimum(title_words / np.maximum(catalogue["title_length"][documents], 1), 1)
    exact = (coverage == 1) & (title_idf == whole_idf)
    has_rival = bool(words) and words[0].headings is not None
    for_exact = EXACT_TITLE + TITLE_OVER_SECTION * has_rival
    rewards: Floats = title_idf * (TITLE_COVERAGE * coverage + for_exact * exact)
    return rewards


def section_rewards(catalogue: Catalogue, words: list[QueryTerm], documents: Ints) -> Floats:
    """Return what the documents get for a section whose heading is the query.

    Those that links call by its words get as much, or any section would lead the page on its topic.
    """
    if not words or words[0].headings is None:
        return np.zeros(len(documents))
    has_section = _is_among(documents, np.sort(catalogue.document_of[words[0].headings]))
    anchors = [word.stats.expansions.get(Field.ANCHOR) for word in words]
    counts = (each.counts_of(documents) if each else 0 for each in anchors)
    is_named = reduce(np.minimum, counts) >= NAMING_LINKS
    return np.where(has_section | is_named, SECTION_REWARD * _whole_idf(words), 0.0)


def _is_among(numbers: Ints, ordered: Ints) -> Flags:
    """As `np.isin`, which takes ten times as long on so few."""
    found: Flags = ordered.take(ordered.searchsorted(numbers), mode="clip") == numbers
    return found


def _whole_idf(words: list[QueryTerm]) -> float:
    return sum(word.stats.idf for word in words)


def passage_scores(words: list[QueryTerm], passages: Ints | slice) -> Floats:
    """Say how well each passage answers the query."""
    worths = (word.cell_scores.take(word.stats.frequencies.cells[passages]) for word in words)
    scores: Floats = reduce(np.add, worths, np.zeros(1))
    if words and words[0].headings is not None:
        own = np.arange(passages.start, passages.stop) if isinstance(passages, slice) else passages
        scores += SECTION_PASSAGE * _whole_idf(words) * _is_among(own, words[0].headings)
    return scores


def rounded(scores: Floats) -> Ints:
    """Return scores as the whole numbers that are compared and shown."""
    return np.floor(scores * SCORE_SCALE + 0.5).astype(np.int64)


class Ranking:
    """Lazy top-k: it sorts only as deep as asked, and scores a class only when that is reached.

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
                rows = np.hstack([rows, self._top_k(self._class(number), number, room)])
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

    def _top_k(self, among: Flags, number: int, count: int) -> Ints:
        """Return the rows of the best marked documents, which are of this class."""
        if self._precedence is None:
            documents = self._term_reader.contenders(self._words, among, count)
        else:
            documents = np.flatnonzero(among)
            documents = documents[_highest(self._precedence[documents], count)]
        scores = document_scores(self._catalogue, self._words, documents)
        rows = np.array([documents, scores, np.full(len(scores), number)])
        if self._precedence is None:
            days = self._catalogue["published"][documents]  # They settle most ties without a sort.
            rows = rows[:, _highest(scores * (LAST_DAY + 1) + days, count)]
        return self._sorted(rows)[:, :count]

    def _sorted(self, rows: Ints) -> Ints:
        documents, scores, classes = rows
        leading = () if self._precedence is None else (-self._precedence[documents],)
        keys = (*self._catalogue.tie_keys(documents), -scores, *leading, classes)
        return rows[:, np.lexsort(keys)]

    def _diversified(self, rows: Ints) -> Ints:
        """Give the last places of a site that dominates the first page to other sites' results."""
        sites, (_, tenth, number) = self._catalogue["site"], rows[:, FIRST_PAGE - 1].tolist()
        dominant = int(np.bincount(sites[rows[0, :FIRST_PAGE]]).argmax())
        places = np.flatnonzero(sites[rows[0, :FIRST_PAGE]] == dominant)[MAX_PER_SITE:]
        places = places[rows[2, places] == number]
        if not len(places) or len(self._catalogue.values["site"]) <= 2:
            return rows
        promoted = rows[:, FIRST_PAGE:]
        promoted = promoted[:, (sites[promoted[0]] != dominant) & (promoted[2] == number)]
        if promoted.shape[1] < len(places) and rows[1, -1] >= GOOD_SHARE * tenth:
            others = self._class(number) & (sites != dominant)
            others[rows[0]] = False
            promoted = np.hstack([promoted, self._top_k(others, number, len(places))])
        promoted = promoted[:, promoted[1] >= GOOD_SHARE * tenth][:, : len(places)]
        if not promoted.size:
            return rows
        displaced = places[len(places) - promoted.shape[1] :]
        rest = FIRST_PAGE + np.flatnonzero(~np.isin(rows[0, FIRST_PAGE:], promoted[0]))
        staying = np.delete(rows[:, :FIRST_PAGE], displaced, axis=1)
        return np.hstack([staying, promoted, rows[:, displaced], rows[:, rest]])


def _highest(numbers: Ints, count: int) -> Ints | slice:
    """Say where the highest numbers are, with all that tie with the last."""
    if len(numbers) <= count:
        return slice(None)
    return np.flatnonzero(numbers >= np.partition(numbers, -count)[-count])
