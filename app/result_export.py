"""A whole list of results as CSV, in steps. `web/page/results/csv.js` is its twin."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, NamedTuple

from hushfind.client import Client, Mode
from hushfind.errors import NotFoundError
from hushfind.spreadsheet import address, cell, header, lines
from hushfind.wire.results import Hit, SearchResult
from hushfind.wire.search import MAX_LIMIT

if TYPE_CHECKING:
    from hushfind.blind.listing import Listing

STEP_ROWS: dict[Mode, int] = {"blind": 500, "hashed": 10_000}  # Unless the user says otherwise.
HEADER = header(
    (
        *("rank", "title", "label", "headings", "page", "snippet", "link", "url", "citation"),
        *("site", "type", "language", "category", "author", "published", "seen", "copies"),
    )
)
CHANGED = "The index changed meanwhile. Export again."
UNCHECKED = "Not every document could be checked. Narrow the search."


class Progress(NamedTuple):
    """What a step is at, and the rows that it has added, if any."""

    status: str
    lines: str = ""


class ResultExport:
    """One search. It never takes a further step by itself: that would show that the list is long.

    After a step, `shortfall` says what the rows lack, if anything.
    """

    def __init__(self, client: Client, query: str, mode: Mode, offset: int = 0) -> None:
        self._client, self._query = client, query
        self._listing = client.listing(query, offset) if mode == "blind" else None
        self._urls, self._totals = set[str](), set[int]()
        self.count, self.offset = 0, offset  # `offset` is that of the next row.
        self.result: SearchResult | None = None  # The latest.
        self.shortfall = ""
        self.can_go_on = False
        self.is_stopped = False  # Setting it ends the step early, with the rows that are ready.

    def step(self, size: int) -> Iterator[Progress]:
        """Add up to so many rows."""
        fault = yield from self._blind(self._listing, size) if self._listing else self._hashed(size)
        rest = self._rest()
        self.shortfall, self.can_go_on = fault or rest, bool(rest and not fault)

    def _blind(self, listing: "Listing", size: int) -> Generator[Progress, None, str]:
        fault = ""
        try:
            for made, rounds in listing.read(size):
                yield Progress(f"Round {made + 1:,} of {rounds:,}.")
                if self.is_stopped:
                    break
        except NotFoundError:  # The snapshot was retired.
            fault = CHANGED
        yield self._add(listing.take())
        return fault

    def _hashed(self, size: int) -> Generator[Progress, None, str]:
        end = self.offset + size
        while True:
            limit = min(MAX_LIMIT, end - self.offset)
            result = self._client.search(self._query, "hashed", limit, self.offset)
            yield self._add(result)
            self._urls.update(hit.url for hit in result.hits)
            self._totals |= set() if result.unchecked else {result.total}
            if result.pending:
                return UNCHECKED
            if len(self._urls) < self.count or len(self._totals) > 1:
                return CHANGED
            is_last = len(result.hits) < limit or self.offset >= min(end, result.total)
            if is_last or self.is_stopped:
                return ""

    def _add(self, result: SearchResult) -> Progress:
        rows = lines(_row(rank, hit) for rank, hit in enumerate(result.hits, self.offset + 1))
        self.result = result
        self.count += len(result.hits)
        self.offset += len(result.hits)
        total = f"{'up to ' if result.unchecked else ''}{result.total:,}"
        return Progress(f"Exported {self.offset:,} of {total}.", rows)

    def _rest(self) -> str:
        if not self.result or self.result.partial:
            return "The lists of its words have not all been read."
        if (left := self.result.total - self.offset) <= 0:
            return ""
        return f"{'Up to ' if self.result.unchecked else ''}{left:,} more would follow."


def _row(rank: int, hit: Hit) -> tuple[object, ...]:
    facts = (hit.citation, hit.site, hit.type, hit.language, hit.category, hit.author)
    return (
        rank,
        *(cell(text or "") for text in (hit.title, hit.label, " › ".join(hit.headings))),
        hit.page or "",
        cell(hit.snippet),
        address(hit.link),
        address(hit.url),
        *(cell(text or "") for text in facts),
        hit.published or "",
        hit.seen or "",
        cell(" ".join(copy.url or copy.site for copy in hit.copies)),
    )
