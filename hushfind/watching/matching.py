"""Decides whether a change matches a watch, and which of its lines do.

A change's text is its title and all its removed and added lines. Every clause must match somewhere
in it, and no negated one. The page does the same, and both pass `web/watch-vectors.json`.
"""

from bisect import bisect_right
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping
from itertools import accumulate
from typing import Literal, NamedTuple

from hushfind.analysis.terms import document_terms, fold, term_hash
from hushfind.query.parser import Query, parse
from hushfind.results.highlighter import find, occurrences
from hushfind.search.filters import url_places, value_hashes
from hushfind.search.phrases import Phrase
from hushfind.wire.changes import Change, LoggedChange
from hushfind.wire.search import Choice, Facet, SearchRequest

Side = Literal["title", "removed", "added"]


class Line(NamedTuple):
    """A line of a change's text, and where in it the first match starts."""

    side: Side
    text: str
    column: int = 0


class Match(NamedTuple):
    """The queries that a change matches, and the lines that they match in."""

    queries: list[str]
    lines: list[Line]


class _Run(NamedTuple):
    """Lines that a phrase may run through, with the unchanged words that it may run into."""

    side: Side
    lines: list[str]
    before: str = ""
    after: str = ""


class _Place(NamedTuple):
    run: int
    line: int
    column: int


class _Watch:
    """A query whose plain words have been given their other forms."""

    def __init__(self, query: str, parsed: Query, families: MutableMapping[int, set[int]]) -> None:
        self.query, self.request, self._parsed = query, parsed.request, parsed
        self._families = families
        self.prefixes = [parsed.words[choice.terms[0]] for choice in parsed.prefixes()]
        self.required, self.forbidden = list[set[Phrase]](), set[Phrase]()
        for clause in self.request.clauses:
            phrases = {phrase for choice in clause.any for phrase in _forms(choice, families)}
            if clause.occur == "not":
                self.forbidden |= phrases
            else:
                self.required.append(phrases)
        self.marked = set[Phrase]().union(*self.required)

    def among(self, terms: set[str]) -> "_Watch":
        """Return it with each `prefix*` standing for those of a change's terms that start so."""
        starting = {
            term_hash(prefix): {term_hash(term) for term in terms if term.startswith(prefix[:-1])}
            for prefix in self.prefixes
        }
        return _Watch(self.query, self._parsed, ChainMap(starting, self._families))

    def accepts(self, present: set[Phrase]) -> bool:
        return not present & self.forbidden and all(present & each for each in self.required)


class WatchMatcher:
    """Matches queries against the changes of one file of the log, reading each change once."""

    def __init__(
        self, queries: list[str], families: list[list[str]], labels: Mapping[int, str]
    ) -> None:
        forms: dict[int, set[int]] = {}
        for family in families:
            hashes = set(map(term_hash, family))
            for term in hashes:
                forms.setdefault(term, set()).update(hashes)
        self._watches = {query: _Watch(query, parse(query), forms) for query in queries}
        self._labels = labels

    def match(self, change: LoggedChange, queries: list[str]) -> Match | None:
        """Try some of the queries on a change. Return None if none of them matches."""
        values = _filter_hashes(change, self._labels.get(change.site, ""))
        watches = [self._watches[query] for query in queries]
        watches = [watch for watch in watches if _passes(watch.request, change, values)]
        runs = list(_runs(change))
        if any(watch.prefixes for watch in watches):
            lines_changed = (fold(line) for run in runs for line in run.lines)
            terms = {term[0] for line in lines_changed for term in document_terms(line)}
            watches = [watch.among(terms) if watch.prefixes else watch for watch in watches]
        places = _places(runs, {p for watch in watches for p in watch.marked | watch.forbidden})
        if not (watches := [watch for watch in watches if watch.accepts(set(places))]):
            return None
        marked = {place for w in watches for phrase in w.marked for place in places.get(phrase, ())}
        lines: dict[tuple[int, int], Line] = {}
        for run, line, column in sorted(marked):
            lines.setdefault((run, line), Line(runs[run].side, runs[run].lines[line], column))
        return Match([watch.query for watch in watches], list(lines.values()))


def _forms(choice: Choice, families: Mapping[int, set[int]]) -> list[Phrase]:
    terms = tuple(int(term, 16) for term in choice.terms)
    if choice.exact and not choice.forms:
        return [terms]
    return [(form,) for form in families.get(terms[0], terms)]


def _runs(change: LoggedChange) -> Iterator[_Run]:
    yield _Run("title", [change.title])
    for hunk in change.hunks:
        if hunk.removed:
            yield _Run("removed", hunk.removed, hunk.before, hunk.after)
        if hunk.added:
            yield _Run("added", hunk.added, hunk.before, hunk.after)


def _places(runs: list[_Run], phrases: set[Phrase]) -> dict[Phrase, list[_Place]]:
    """Return where each phrase that is present first touches a changed line, each time it does."""
    places: dict[Phrase, list[_Place]] = {}
    wanted = frozenset[int]().union(*phrases)
    for index, run in enumerate(runs if phrases else ()):
        found = find("\n".join([run.before, *run.lines, run.after]), wanted)
        starts = list(accumulate(len(line) + 1 for line in [run.before, *run.lines]))
        for terms in occurrences(found, list(phrases)) if found else ():
            if changed := [term[3] for term in terms if starts[0] <= term[3] < starts[-1]]:
                line = bisect_right(starts, changed[0]) - 1
                place = _Place(index, line, changed[0] - starts[line])
                places.setdefault(tuple(term[0] for term in terms), []).append(place)
    return places


def _filter_hashes(change: Change, label: str) -> dict[Facet, frozenset[int]]:
    sites = (value_hashes("site", name) for name in (label, *url_places(change.url)))
    return {
        "site": frozenset[int]().union(*sites),
        "type": value_hashes("type", change.type),
        "lang": value_hashes("lang", change.language or ""),
        "category": value_hashes("category", change.category or ""),
    }


def _passes(request: SearchRequest, change: Change, values: dict[Facet, frozenset[int]]) -> bool:
    day = change.published
    if request.after and not (day and day >= request.after):
        return False
    if request.before and not (day and day < request.before):
        return False
    held = [each for each in request.filters if int(each.value, 16) in values[each.facet]]
    asked = {each.facet for each in request.filters if not each.exclude}
    return not any(each.exclude for each in held) and asked <= {each.facet for each in held}
