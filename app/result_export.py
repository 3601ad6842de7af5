"""A whole list of results as CSV, a hundred at a time. `web/page/results/csv.js` is its twin."""

from collections.abc import Iterator
from typing import NamedTuple

from hushfind.client import Client, Mode
from hushfind.spreadsheet import address, cell, header, lines
from hushfind.wire.search import MAX_LIMIT, MAX_MORE, Hit, SearchResult

# Each blind page checks the phrases of those before it again, so the later ones grow slow.
MAX_ROWS: dict[Mode, int] = {"blind": 2000, "hashed": 10_000}
HEADER = header(
    (
        *("rank", "title", "label", "headings", "page", "snippet", "link", "url", "citation"),
        *("site", "type", "language", "category", "author", "published", "seen", "copies"),
    )
)


class Batch(NamedTuple):
    """Some more of the list."""

    lines: str
    done: int  # How many rows there are so far.
    result: SearchResult


class ResultExport:
    """Pages through one search. Afterwards `shortfall` says what the rows lack, if anything."""

    def __init__(self, client: Client, query: str, mode: Mode, most: int | None = None) -> None:
        self._client, self._query, self._mode = client, query, mode
        self._most = most or MAX_ROWS[mode]
        self.shortfall = ""

    def batches(self, offset: int = 0) -> Iterator[Batch]:
        """Yield the rows from an offset on."""
        start, urls, totals = offset, set[str](), set[int]()
        while True:
            result = self._page(offset, limit := min(MAX_LIMIT, start + self._most - offset))
            rows = (_row(rank, hit) for rank, hit in enumerate(result.hits, offset + 1))
            offset += len(result.hits)
            yield Batch(lines(rows), offset - start, result)
            urls.update(hit.url for hit in result.hits)
            totals |= set() if result.unchecked else {result.total}
            if result.pending or result.partial:
                self.shortfall = "Not every document could be checked. Narrow the search."
            elif len(urls) < offset - start or len(totals) > 1:
                self.shortfall = "The index changed meanwhile. Export again."
            elif len(result.hits) == limit and offset < result.total:
                if offset - start < self._most:
                    continue
                self.shortfall = (
                    f"A {self._mode} export takes {self._most:,} results. "
                    f"Pass --offset {offset} for the next."
                )
            return

    def _page(self, offset: int, limit: int) -> SearchResult:
        for more in range(MAX_MORE + 1 if self._mode == "blind" else 1):
            result = self._client.search(self._query, self._mode, limit, offset, more=more)
            if not (result.pending or result.partial):
                break
        return result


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
