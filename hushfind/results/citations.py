"""Writes a hit's title, section, address and day, as a footnote would give them."""

from typing import TYPE_CHECKING

import regex

from hushfind.urls import is_folder_url

if TYPE_CHECKING:  # The command line's start would wait for these.
    from hushfind.index.cards import Card
    from hushfind.results.locations import Location

_NAMED_LABEL = regex.compile(r"\p{L}{2,} |\p{L}+$|第")  # As `Schedule 2`, which needs no "section".


def citation(card: "Card", location: "Location", page: int) -> str:
    """Return the citation of a place in a card."""
    label, headings, _, link = location
    section = cited(label, card.cited_as) if label else f"“{headings[-1]}”" if headings else ""
    address = card.url if is_folder_url(card.url) else link.partition(":~:")[0].removesuffix("#")
    text = ", ".join(filter(None, (card.title, section, f"page {page}" if page else "", address)))
    return f"{text} (seen {card.seen})" if card.seen else text


def cited(label: str, word: str) -> str:
    """Return a label as it is said: `section 45(1)` or `§ 5`, but `Schedule 2`."""
    return label if _NAMED_LABEL.match(label) else f"{word} {label}".lstrip()
