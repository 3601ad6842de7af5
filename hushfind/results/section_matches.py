"""Lists the sections of a passage that have words of the query."""

from bisect import bisect_left
from itertools import groupby

from hushfind.index.card_sections import CardSection
from hushfind.results.highlighter import Span
from hushfind.results.locations import Locator
from hushfind.wire.results import SectionMatch


def section_matches(
    locator: Locator, spans: list[Span], passage: int, without: int | None = None
) -> list[SectionMatch]:
    """Return them in order, but for the one around the line `without`.

    A subsection counts as its section. Text outside every section has no label and no heading.
    """
    found: dict[CardSection | None, tuple[int, list[Span]]] = {}
    own = spans[: bisect_left(spans, (len(locator.card.text),))]
    for line, some in groupby(own, lambda span: locator.line_at(span[0])):
        found.setdefault(locator.section_of(line), (line, []))[1].extend(some)
    if without is not None:
        found.pop(locator.section_of(without), None)
    matches = []
    for section, (line, inside) in found.items():
        around = locator.around(line)[: section.depth + 1] if section else []
        headings = [each.heading for each in around if each.heading and not locator.is_title(each)]
        matches.append(
            SectionMatch(
                label=next((each.label for each in reversed(around) if each.label), None),
                heading=headings[-1] if headings else None,
                link=locator.link_to(line),
                passage=passage,
                line=line,
                matches=len({start for start, _, _ in inside}),
                words=sorted({word for _, _, word in inside}),
                continued=bool(section and section.first < 0),
            )
        )
    return matches
