"""The part of `Client` that searches and reads, as any visitor may."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Literal, get_args

from hushfind.errors import InputError, NotFoundError, UnavailableError
from hushfind.query.parser import Query, parse_search
from hushfind.transport import Transport
from hushfind.urls import is_folder_url
from hushfind.wire import checked
from hushfind.wire.reading import Reading
from hushfind.wire.results import Collection, Hit, SearchResult
from hushfind.wire.search import MAX_MORE, MAX_OFFSET, SearchRequest

if TYPE_CHECKING:
    from hushfind.blind.listing import Listing
    from hushfind.blind.searcher import BlindSearcher
    from hushfind.spelling.speller import Speller

Mode = Literal["blind", "hashed"]


class Searching:
    """Hashed searches may come from several threads. Blind calls must be made one at a time."""

    def __init__(self, public: Transport, cache: Path | str | None, refresh_seconds: float) -> None:
        self._public, self.url = public, public.url
        self._cache, self._refresh_seconds = cache, refresh_seconds
        self._spelling = Lock()

    @cached_property
    def _blind(self) -> "BlindSearcher":
        from hushfind.blind.searcher import BlindSearcher  # Most commands need no numpy.

        return BlindSearcher(self._public, self._cache_folder(), self._refresh_seconds)

    @cached_property
    def _speller(self) -> "Speller":
        from hushfind.spelling.speller import Speller

        return Speller(self._public, self._cache_folder())

    def _cache_folder(self) -> Path:
        from hushfind.settings import load_settings  # Slow to load, and only searches need it.

        return load_settings(cache=self._cache).cache

    def search(
        self,
        query: str,
        mode: Mode = "blind",
        limit: int = 10,
        offset: int = 0,
        rounds: int | None = None,
        more: int = 0,
    ) -> SearchResult:
        """Return a page of results for a query as a person would type it.

        In `hashed` mode the operator can work out the words. In `blind` mode a large collection is
        read in `rounds`, by default one for each ten results up to the page's end. While a result
        has `pending`, `unchecked` or `partial`, the same search with `more` one higher goes on.
        """
        if not 0 <= more <= (MAX_MORE if _is_blind(mode) else 0):
            raise InputError(f"Give `more` as 0 to {MAX_MORE}, and only for a blind search.")
        parsed, blind = _parsed(query, limit=limit, offset=offset), _is_blind(mode)
        result = self._blind.search(parsed, rounds, more) if blind else self._hashed(parsed)
        return self._with_links(result)

    def listing(self, query: str, offset: int = 0) -> "Listing":
        """Begin a blind read of a whole list of results, in steps whose size the caller chooses.

        Run through `read(size)`, which makes the same rounds for any query, and then `take()` the
        hits. Taking a further step only because the list goes on tells the server that it does.
        """
        return self._blind.listing(_parsed(query, offset=offset), self._with_links)

    def results(self, query: str, step: int = 100) -> Iterator[Hit]:
        """Yield all of a query's results, best first, from one snapshot.

        They are read blindly, `step` at a time, in the same rounds for any query. The server sees
        how many steps are taken, and so roughly how long a list of more than one step is.
        """
        if not 1 <= step <= MAX_OFFSET:
            raise InputError(f"Give `step` as 1 to {MAX_OFFSET:,}.")
        listing, count = self.listing(query), 0
        while True:
            try:
                for _ in listing.read(step):
                    pass
            except NotFoundError:
                raise UnavailableError(
                    "The index changed while the results were read. Ask for them again."
                ) from None
            result = listing.take()
            yield from result.hits
            count += len(result.hits)
            if count >= result.total and not result.partial:
                return

    def read(
        self,
        source: Hit | str,
        section: str | None = None,
        passage: int | None = None,
        most: int = 8,
    ) -> Reading:
        """Read a hit's section blindly, or its passage if it is in no section.

        Or read another `section`, such as `45(1)`, or a `passage`, counted from 0, of a hit's
        document or of a URL. A long section is given as far as `most` passages and one round
        allow. To the server, every call looks like a search.
        """
        from hushfind.client.reading import DocumentRead

        read = self._blind.on_current(DocumentRead(source, section, passage, most).make_rounds)
        reading = read()
        if is_folder_url(reading.url):
            reading.link = f"{self.url}/{reading.link}"
        return reading

    def _forget_snapshot(self) -> None:
        """Have the next search look for a new one."""
        for holder in ("_blind", "_speller"):
            vars(self).pop(holder, None)

    def _with_links(self, result: SearchResult) -> SearchResult:
        quotes = result.answer, *(result.definitions or ())
        for shown in (*quotes, *result.hits, *(c for h in result.hits for c in h.copies)):
            if shown and is_folder_url(shown.url or ""):
                shown.link = f"{self.url}/{shown.link}"
        for hit in result.hits:
            hit.preview = hit.preview and f"{self.url}/{hit.preview}"
            for section in hit.sections if is_folder_url(hit.url) else ():
                section.link = f"{self.url}/{section.link}"
        return result

    def _hashed(self, query: Query) -> SearchResult:
        from hushfind.spelling.amendment import amend

        with self._spelling:
            amended = amend(query, self._speller.at_hand(needed=bool(query.prefixes())))
        return amended.label(self._public.call(SearchResult, "POST search", amended.query.request))

    def load(self, mode: Mode = "blind") -> None:
        """Download now what the first search would: the snapshot, or only its vocabulary."""
        if _is_blind(mode):
            self._blind.snapshot()
        else:
            self._speller.load()

    def complete(self, text: str) -> list[str]:
        """Return up to eight whole queries that complete the last word or a key phrase.

        It makes no request, so it has none until `load` or a search has been called.
        """
        from hushfind.spelling.completion import complete

        holders = filter(None, map(vars(self).get, ("_blind", "_speller")))
        vocabulary = next((each.vocabulary for each in holders if each.vocabulary), None)
        return complete(text, vocabulary) if vocabulary else []

    def collection(self) -> Collection:
        """Say what there is to search."""
        return self._public.call(Collection, "GET collection")


def _parsed(query: str, **paging: int) -> Query:
    parsed = parse_search(query)
    parsed.request = checked(SearchRequest, dict(parsed.request) | paging)
    return parsed


def _is_blind(mode: Mode) -> bool:
    if mode not in get_args(Mode):
        raise InputError(f"There is no search mode {mode!r}. Use 'blind' or 'hashed'.")
    return mode == "blind"
