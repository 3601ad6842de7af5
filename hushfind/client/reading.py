"""Reads a section or a passage blindly, in the two rounds of a search, whatever is asked for.

The round of postings finds the document and the label, and the round of cards reads around the
place. Nothing is reported missing until both have left. The browser does the same in
`web/engine/runtime/reading_session.js`.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest

from hushfind.analysis.labels import covered_labels, label_term, label_terms
from hushfind.analysis.terms import term_hash
from hushfind.blind.query_session import PASSAGES_IN_A_ROUND, QuerySession
from hushfind.blind.rounds import MAX_OPENING_WORK, Rounds
from hushfind.client.sections import DocumentText
from hushfind.errors import InputError, NotFoundError
from hushfind.index.postings import COUNT, Field
from hushfind.query.text import filter_value, section_name
from hushfind.snapshot.reader import Snapshot
from hushfind.wire.reading import Reading
from hushfind.wire.results import Hit
from hushfind.wire.search import MAX_LABEL_TERMS, SearchRequest
from hushfind.wire.snapshot import READS_PER_ROUND

OWN_ADDRESS = 2  # The count in `Field.PLACE`. A folder or a host above a document has 1.
MAX_NAMESAKES = 4  # Addresses that differ only in case, scheme, `www.` or a last slash.
MAX_LABEL_LENGTH = 200
MAX_URL_LENGTH = 10_000


class DocumentRead:
    """One call of `Client.read`."""

    def __init__(
        self, source: Hit | str, section: str | None, passage: int | None, most: int
    ) -> None:
        if section is not None and passage is not None:
            raise InputError("Give `section` or `passage`, not both.")
        if section is not None and not 0 < len(section.strip()) <= MAX_LABEL_LENGTH:
            raise InputError("Give `section` as a section's number, such as 45(1) or Schedule 2.")
        if (passage or 0) < 0 or not 1 <= most <= PASSAGES_IN_A_ROUND:
            raise InputError(f"Give `passage` from 0, and `most` as 1 to {PASSAGES_IN_A_ROUND}.")
        # A link has a fragment after the address, but some addresses have one of their own.
        urls = [source, source.partition("#")[0]] if isinstance(source, str) else [source.url]
        self._urls = list(dict.fromkeys(urls))
        if len(urls[0]) > MAX_URL_LENGTH:
            raise InputError("That is too long for a document's address. Give a hit's `url`.")
        is_own = isinstance(source, Hit) and section is None and passage is None
        self._hit = source if isinstance(source, Hit) and is_own else None
        self._passage = self._hit.map.shown if self._hit else passage or 0
        self._section, self._most = section, most

    def make_rounds(self, snapshot: Snapshot, rounds: Rounds) -> Callable[[], Reading]:
        """Make the rounds, and return what makes the text of them or says what is missing."""
        self._snapshot, self._session = snapshot, QuerySession(snapshot, SearchRequest())
        if tables := snapshot.postings_tables:
            work = min(snapshot.work, MAX_OPENING_WORK)
            self._session.take_postings(rounds.read(work, tables, self._postings_wanted))
        if tables := snapshot.card_tables:
            self._session.take_cards(rounds.read(snapshot.work, tables, self._cards_wanted))
        rounds.raise_damage()
        return self._reading

    def _addresses(self) -> list[int]:
        """Return the terms to find the document by, unless a search has come across it."""
        return [_address(url) for url in self._urls if url not in self._snapshot.passages_by_url]

    def _labels(self) -> list[str]:
        """Return the terms that the section may have, the narrowest first."""
        typed = (self._section or "").strip()
        forms = dict.fromkeys(filter(None, (section_name(typed), typed)))
        return [term for form in forms for term in label_terms(form)[-MAX_LABEL_TERMS:]]

    def _postings_wanted(self) -> list[list[int]]:
        terms, wanted = [*self._addresses(), *map(term_hash, self._labels())], []
        for records in self._session.known.records:
            each = (islice(records.lacking([term], False), READS_PER_ROUND) for term in terms)
            in_turns = (page for page in chain(*zip_longest(*each)) if page is not None)
            wanted.append(list(dict.fromkeys(in_turns))[:READS_PER_ROUND])
        return wanted

    def _cards_wanted(self) -> list[list[int]]:
        windows = [self._window(own, target or 0) for own, target in self._places()]
        in_turns = (each for each in chain(*zip_longest(*windows)) if each is not None)
        return self._session.pages_for(list(in_turns))

    def _places(self) -> Iterator[tuple[range, int | None]]:
        """Yield the passages of each document that may be meant, and which of them to read."""
        reader, catalogue = self._session.term_reader(), self._snapshot.catalogue
        found: list[int] = []
        for url in self._urls:
            if (passage := self._snapshot.passages_by_url.get(url)) is not None:
                found.append(passage)
            else:
                passages, values, _ = reader.postings(_address(url), Field.PLACE)
                found += passages[values & COUNT == OWN_ADDRESS][:MAX_NAMESAKES].tolist()
        labelled = [reader.postings(term_hash(t), Field.LABEL).passages for t in self._labels()]
        for document in dict.fromkeys(filter(None, catalogue.document_of[found].tolist())):
            bounds = catalogue.bounds(document)
            own = range(bounds.start, bounds.stop)
            openings = chain(*(each[(own.start <= each) & (each < own.stop)] for each in labelled))
            if self._section:
                yield own, next((int(each) - own.start for each in openings), None)
            else:
                yield own, self._passage if self._passage < len(own) else None

    def _window(self, own: range, target: int) -> list[int]:
        """Return the passages that the text may be in, the nearest first."""
        start = max(0, target - self._most + 1) if self._hit else target
        return sorted(own[start : target + self._most], key=lambda at: abs(at - own[target]))

    def _reading(self) -> Reading:
        for own, target in list(self._places()):
            cards = self._session.at_hand(self._window(own, target or 0))
            if (card := cards.get(own[target or 0])) and card.url in self._urls:
                text = DocumentText(self._snapshot.catalogue, own, cards)
                if self._hit:
                    return self._of_hit(text, self._hit)
                if self._section:
                    return self._labelled(text, target)
                if target is None:
                    raise NotFoundError(f"There is no such passage. Ask for 0 to {len(own) - 1}.")
                return text.passage(target)
        if self._session.known.unread(self._addresses()):
            raise NotFoundError(
                "This address is also that of a very large site or folder, so its page cannot be "
                "found by it. Search for it, and read its hit."
            )
        raise NotFoundError(
            "No document has exactly this address. It may have been removed or moved: "
            "search for it."
        )

    def _of_hit(self, text: DocumentText, hit: Hit) -> Reading:
        locator = text.locators.get(self._passage)
        if locator and not (hit.label or hit.section):
            return text.passage(self._passage)
        if locator and hit.line < len(locator.lines):
            now = locator.locate(hit.line)
            if (now.label, now.section) == (hit.label or "", hit.section or ""):
                section = locator.section_of(hit.line)
                if section and not locator.is_title(section):
                    return text.section(self._passage, section, self._most)
                return text.passage(self._passage)
        raise NotFoundError("The document has changed since this hit was found. Search again.")

    def _labelled(self, text: DocumentText, target: int | None) -> Reading:
        for term in self._labels() if target is not None else ():
            for index, locator in sorted(text.locators.items()):
                for section in locator.sections:
                    if section.first >= 0 and term in map(
                        label_term, covered_labels(section.label)
                    ):
                        return text.section(index, section, self._most)
        if target is not None:  # A card lists only so many sections.
            return text.passage(target)
        if self._session.known.unread(list(map(term_hash, self._labels()))):
            raise NotFoundError(
                "Too many documents have a section of that number to find this one in a round. "
                "Search for the document's title with the number, and read the hit."
            )
        raise NotFoundError(
            "The document has no section of that number. Search for its words, or read a passage."
        )


def _address(url: str) -> int:
    return term_hash(filter_value("site", url.partition("://")[2] or url))
