"""Puts a section's text together from the cards that it runs through."""

from hushfind.analysis.terms import readable
from hushfind.index.card_sections import CardSection
from hushfind.index.cards import Card
from hushfind.index.catalogue import Catalogue
from hushfind.results.citations import citation
from hushfind.results.locations import Location, Locator
from hushfind.wire.reading import Reading


class DocumentText:
    """The cards at hand of a document with these `own` passages, which it counts from 0."""

    def __init__(self, catalogue: Catalogue, own: range, cards: dict[int, Card]) -> None:
        kind = catalogue.value("type", int(catalogue.document_of[own.start]))
        self._pages: list[int] = catalogue.pages[own.start : own.stop].tolist()
        self.locators = {
            at - own.start: Locator(card, self._pages[at - own.start], kind)
            for at, card in cards.items()
        }

    def passage(self, index: int) -> Reading:
        """Return one whole passage."""
        locator = self.locators[index]
        return self._reading({index: locator.lines}, locator.locate(0), True, True)

    def section(self, index: int, section: CardSection, most: int) -> Reading:
        """Return a section of a passage with the rest of it, in `most` passages at most."""
        parts, first, last = {index: section}, index, index
        before, after = section.first < 0, section.end is None
        for _ in range(most):
            if after and last + 1 in self.locators:
                found = (s for s in self._at_depth(last + 1, section) if s.first < 0 and s.end != 0)
                if not (part := next(found, None)):
                    after = False
                elif len(parts) < most:
                    last += 1
                    parts[last], after = part, part.end is None
            if before and first - 1 in self.locators:
                found = (s for s in self._at_depth(first - 1, section) if s.end is None)
                if (part := next(found, None)) and len(parts) < most:
                    first -= 1
                    parts[first], before = part, part.first < 0
        lines = {at: self.locators[at].lines[max(0, s.first) : s.end] for at, s in parts.items()}
        return self._reading(lines, self._location(first, parts[first]), before, after)

    def _at_depth(self, index: int, section: CardSection) -> list[CardSection]:
        return [each for each in self.locators[index].sections if each.depth == section.depth]

    def _location(self, index: int, section: CardSection) -> Location:
        """A section is not cited as the subsection that its first line may open as well."""
        locator, line = self.locators[index], max(0, section.first)
        around = [each for each in locator.around(line) if each.depth <= section.depth]
        return locator.locate(line)._replace(
            label=next((each.label for each in reversed(around) if each.label), ""),
            headings=[s.heading for s in around if s.heading and not locator.is_title(s)],
        )

    def _reading(
        self, lines: dict[int, list[str]], location: Location, before: bool, after: bool
    ) -> Reading:
        first, last, count = min(lines), max(lines), len(self._pages)
        card, page = self.locators[first].card, self._pages[first]
        return Reading(
            url=card.url,
            link=location.link,
            title=card.title,
            text="\n".join(readable(line) for at in sorted(lines) for line in lines[at]),
            label=location.label or None,
            headings=location.headings,
            citation=citation(card, location, page),
            page=page or None,
            first=first,
            last=last,
            count=count,
            previous=first - 1 if before and first else None,
            next=last + 1 if after and last + 1 < count else None,
        )
