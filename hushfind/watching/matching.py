"""Decides whether a change matches a watch, and which of its hunks and lines do.

A change's text is its title and the hunks in the watch's scope: their removed and added lines,
labels and headings. Every clause must match somewhere in it, and no negated one. The page does the
same, and both pass `web/watch-vectors.json`.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate, chain
from operator import itemgetter
from typing import Literal, NamedTuple

from hushfind.analysis.raw_tokens import HashedTerm
from hushfind.analysis.terms import document_terms, fold, term_hash
from hushfind.query.parser import parse
from hushfind.results.highlighter import find, occurrences
from hushfind.search.proximity import Place, chains
from hushfind.watching.scope import Scope
from hushfind.wire.changes import Hunk, LoggedChange
from hushfind.wire.search import Choice, Clause

Side = Literal["title", "heading", "removed", "added"]
Forms = Mapping[int, set[int]]
_Found = dict[int, list[HashedTerm]]  # The wanted terms of each run that has any.

_TITLE = -1  # In place of a hunk's index.


class Line(NamedTuple):
    """A line of a hunk, and where in it the first match starts."""

    hunk: Hunk
    side: Side
    text: str
    column: int = 0


class Match(NamedTuple):
    """The queries that a change matches, and the hunks and changed lines that they match in."""

    queries: list[str]
    hunks: list[Hunk]
    """For a watch that matched by title or by filters, all that are in its scope."""
    lines: list[Line]


class _Run(NamedTuple):
    """Lines that a phrase may run through, with the unchanged words that it may run into."""

    hunk: int
    side: Side
    lines: list[str]
    before: str = ""
    after: str = ""
    is_part_of_line: bool = False  # `before` and `after` are the rest of it.

    def text(self) -> str:
        return (" " if self.is_part_of_line else "\n").join(
            [self.before, "\n".join(self.lines), self.after]
        )


class _Hit(NamedTuple):
    run: int
    line: int
    column: int


class _Watch:
    """A query whose words have been given their other forms."""

    def __init__(self, query: str, families: Forms) -> None:
        parsed = parse(query)
        self.scope, self._clauses = Scope(query), parsed.request.clauses
        self.prefixes = [parsed.words[choice.terms[0]] for choice in parsed.prefixes()]
        self._families = families
        leaves = parsed.request.leaves()
        self.terms = {
            t for each in leaves for forms in self._forms(each, {}).values() for t in forms
        }

    def hits(self, runs: list[_Run], found: _Found, starting: Forms) -> list[_Hit] | None:
        """Return where its words stand, or None if the clauses are not met."""

        def of_all(clauses: list[Clause]) -> list[_Hit] | None:
            hits = list[_Hit]()
            for clause in clauses:
                met = [own for own in map(of_choice, clause.any) if own is not None]
                if bool(met) == (clause.occur == "not"):
                    return None
                hits += chain.from_iterable(met)
            return hits

        def of_choice(choice: Choice) -> list[_Hit] | None:
            if choice.group:
                return of_all(choice.group)
            within = (at for at in found if at == 0 or not choice.title)
            return [
                hit
                for at in within
                for hit in _hits(at, runs[at], self._places(choice, runs[at], found[at], starting))
            ] or None

        return of_all(self._clauses)

    def _places(
        self, choice: Choice, run: _Run, terms: list[HashedTerm], starting: Forms
    ) -> list[Place]:
        """Return where a word, a phrase or the words of a whole chain stand in a run."""
        if choice.near:
            operands = [
                [place for each in operand for place in self._places(each, run, terms, starting)]
                for operand in choice.near.operands
            ]
            return list(chain.from_iterable(chains(run.text(), operands, choice.near.distances)))
        forms = self._forms(choice, starting)
        as_typed = [(typed, *t[1:]) for t in terms for typed in forms if t[0] in forms[typed]]
        return [
            Place(first[1], last[1] + last[2] - 1, first[3], last[4])
            for first, last in map(itemgetter(0, -1), occurrences(as_typed, [_terms(choice)]))
        ]

    def _forms(self, choice: Choice, starting: Forms) -> Forms:
        """Return what each term stands for. One word in quotes stands only for itself."""
        terms = _terms(choice)
        others = starting if choice.exact and len(terms) == 1 else self._families
        spellings = {int(form, 16) for form in choice.forms if not choice.exact}
        return {term: others.get(term, {term}) | spellings for term in terms}


class WatchMatcher:
    """Matches queries against the changes of one file of the log, reading each change once."""

    def __init__(
        self, queries: list[str], families: list[list[str]], labels: Mapping[int, str]
    ) -> None:
        forms: dict[int, set[int]] = {}
        for family in families:
            hashes = {int(w[1:], 16) if w.startswith("#") else term_hash(w) for w in family}
            for term in hashes:
                forms.setdefault(term, set()).update(hashes)
        self._watches = {query: _Watch(query, forms) for query in queries}
        self._labels = labels

    def match(self, change: LoggedChange, queries: list[str]) -> Match | None:
        """Try some of the queries on a change. Return None if none of them matches."""
        label = self._labels.get(change.site, "")
        scopes = {query: self._watches[query].scope.hunks(change, label) for query in queries}
        within = {query: {*hunks} for query, hunks in scopes.items() if hunks is not None}
        watches = [self._watches[query] for query in within]
        runs = list(_runs(change)) if watches else []
        starting = _starting(runs, {prefix for watch in watches for prefix in watch.prefixes})
        wanted = frozenset[int]().union(*(w.terms for w in watches), *starting.values())
        found = {
            at: terms
            for at, run in enumerate(runs if wanted else ())
            if (terms := find(run.text(), wanted))
        }
        matched, shown, edited = [], set[int](), list[_Hit]()
        for (query, hunks), watch in zip(within.items(), watches, strict=True):
            own = {at: found[at] for at in found if runs[at].hunk in hunks or at == 0}
            if (hits := watch.hits(runs, own, starting)) is None:
                continue
            in_lines = [hit for hit in hits if runs[hit.run].side in ("removed", "added")]
            if hits and not in_lines and _is_sitewide(change, hunks):
                continue
            matched.append(query)
            shown |= {runs[hit.run].hunk for hit in hits} - {_TITLE} or hunks
            edited += in_lines
        if not matched:
            return None
        lines: dict[tuple[int, int], Line] = {}
        for at, line, column in sorted(edited):
            hunk, side, texts, *_ = runs[at]
            lines.setdefault((at, line), Line(change.hunks[hunk], side, texts[line], column))
        return Match(matched, [change.hunks[at] for at in sorted(shown)], list(lines.values()))


def _terms(choice: Choice) -> tuple[int, ...]:
    return tuple(int(term, 16) for term in choice.terms)


def _is_sitewide(change: LoggedChange, hunks: set[int]) -> bool:
    return change.sitewide or (bool(hunks) and all(change.hunks[at].sitewide for at in hunks))


def _runs(change: LoggedChange) -> Iterator[_Run]:
    """Yield the title first."""
    yield _Run(_TITLE, "title", [change.title])
    for at, hunk in enumerate(change.hunks):
        names = (hunk.label, hunk.section, *hunk.headings, hunk.row, hunk.column)
        if is_part_of_line := bool(hunk.column) or hunk.kind not in ("text", "moved"):
            names += (hunk.before, hunk.after)  # The rest of the line that changed.
        yield from (_Run(at, "heading", [name]) for name in dict.fromkeys(names) if name)
        if hunk.removed:
            yield _Run(at, "removed", hunk.removed, hunk.before, hunk.after, is_part_of_line)
        if hunk.added:
            yield _Run(at, "added", hunk.added, hunk.before, hunk.after, is_part_of_line)


def _starting(runs: list[_Run], prefixes: set[str]) -> Forms:
    """Return, for each `prefix*`, the terms that start so."""
    lines = (fold(line) for run in runs if prefixes for line in run.lines)
    terms = {term[0] for line in lines for term in document_terms(line)}
    return {
        term_hash(prefix): {term_hash(term) for term in terms if term.startswith(prefix[:-1])}
        for prefix in prefixes
    }


def _hits(at: int, run: _Run, places: list[Place]) -> Iterator[_Hit]:
    """Yield where each place first touches the run's own lines, if it does."""
    if not places:
        return
    starts = list(accumulate(len(line) + 1 for line in [run.before, *run.lines]))
    for place in places:
        if place.end > starts[0] and place.start < starts[-1] - 1:
            start = max(place.start, starts[0])
            line = bisect_right(starts, start) - 1
            yield _Hit(at, line, start - starts[line])
