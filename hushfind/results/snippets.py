"""Chooses the few lines of a passage that best show why it matched."""

from bisect import bisect_left
from typing import NamedTuple

import regex

from hushfind.analysis.terms import readable
from hushfind.index.cards import Card
from hushfind.results.highlighter import Span
from hushfind.wire.search import Mark

SNIPPET_LENGTH = 280
LEAD_LENGTH = 90  # The most that is shown before the rarest word.
DETAIL_CELLS = 24
_TRIES = 8
# A line's end that nothing else would show: it has no stop, and no long line runs on in lower case.
_BARE_END = regex.compile(r"\n(?<![.,;:!?…—。]\n)(?!(?<=[^\n]{40}\n)\(?\p{Ll})")


class Snippet(NamedTuple):
    """Text to show, with its matches and the heading that it stands under."""

    text: str
    marks: list[Mark]
    section: str
    anchor: str


def snippet(card: Card, spans: list[Span], weights: list[float]) -> Snippet:
    """Cut a snippet around the best of the spans, which are offsets into text and tail."""
    text = card.whole_text
    focus = _focus(spans, weights, len(card.text))
    start = _start(text, focus) or _past_title(card)
    end = start + SNIPPET_LENGTH
    if end > len(card.text) and card.text.endswith("."):
        end = len(card.text)  # The tail does not say where its lines end.
    elif end < len(text) and (space := text.rfind(" ", max(focus, end - 40), end)) > 0:
        end = space
    lead = "… " if start and text[start - 1] != "\n" and text[start - 2] != "." else ""
    shown, marks = lead, []
    for piece in _BARE_END.split(text[start:end]):
        shift, stop = len(shown) - start, start + len(piece)
        inside = spans[bisect_left(spans, (start,)) : bisect_left(spans, (stop,))]
        marks += [(a + shift, b + shift, word) for a, b, word in inside if b <= stop]
        shown, start = f"{shown}{piece} · ", stop + 1
    shown = shown.removesuffix(" · ").replace("\n", " ") + (" …" if end < len(text) else "")
    return Snippet(*marked(shown, marks), *section_at(card, focus))


def marked(text: str, spans: list[Span]) -> tuple[str, list[Mark]]:
    """Return some of a card's text as it is shown, and where its spans then are."""
    if (shown := readable(text)) != text:
        spans = [(len(readable(text[:a])), len(readable(text[:b])), word) for a, b, word in spans]
    return shown, merge_marks(spans)


def merge_marks(spans: list[Span]) -> list[Mark]:
    """Join spans that touch or overlap."""
    marks: list[Mark] = []
    for start, end, _ in spans:
        if marks and start <= marks[-1][1]:
            marks[-1] = (marks[-1][0], max(end, marks[-1][1]))
        else:
            marks.append((start, end))
    return marks


def detail_rows(card: Card, spans: list[Span], word_count: int) -> list[str]:
    """Map one passage finely: for each word, a hex digit for each slice of the text."""
    rows = [bytearray(DETAIL_CELLS) for _ in range(word_count)]
    length = len(card.text)
    for start, _, word in spans:
        if start < length and rows[word][cell := start * DETAIL_CELLS // length] < 15:
            rows[word][cell] += 1
    return [row.hex()[1::2] for row in rows]


def _focus(spans: list[Span], weights: list[float], length: int) -> int:
    """Return the occurrence of the rarest word that has the most query words near it."""
    own = spans[: bisect_left(spans, (length,))]
    if not own:
        return 0
    rarest = max(sorted({word for _, _, word in own}), key=weights.__getitem__)
    places = [start for start, _, word in own if word == rarest][:_TRIES]

    def proximity(place: int) -> float:
        first = bisect_left(spans, (place - LEAD_LENGTH,))
        last = bisect_left(spans, (place + SNIPPET_LENGTH - LEAD_LENGTH,))
        nearest: dict[int, float] = {}
        for start, _, word in spans[first:last]:
            if abs(start - place) < 32:
                nearest[word] = 2 * weights[word]
            elif word not in nearest:
                nearest[word] = weights[word]
        return sum(nearest.values())

    return max(places, key=proximity) if len(places) > 1 else places[0]


def _start(text: str, focus: int) -> int:
    """Begin at the start of the line or sentence if that is near, or else at a word."""
    earliest = max(0, focus - LEAD_LENGTH)
    if (line := text.rfind("\n", earliest, focus)) >= 0 or earliest == 0:
        return line + 1
    if (stop := text.find(". ", earliest, focus)) >= 0:
        return stop + 2
    return text.find(" ", earliest, focus) + 1 or earliest


def _past_title(card: Card) -> int:
    """Return the length of an opening heading that only repeats the title, shown above it."""
    line, _, rest = card.text.partition("\n")
    is_heading = any(number == 0 for number, _ in card.headings)
    return len(line) + 1 if rest and is_heading and line in card.title else 0


def section_at(card: Card, focus: int) -> tuple[str, str]:
    """Return the heading above an offset, and the nearest anchor at or above that."""
    section, anchor = card.section
    line = card.text.count("\n", 0, focus)
    above = [heading for heading in card.headings if heading[0] <= line]
    if above:
        section = card.text.split("\n")[above[-1][0]]
    return readable(section), next((own for _, own in reversed(above) if own), anchor)
