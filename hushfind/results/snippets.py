"""Chooses the few lines of a passage that best show why it matched."""

from bisect import bisect_left
from typing import NamedTuple

import regex

from hushfind.analysis.terms import readable
from hushfind.index.cards import Card
from hushfind.results.highlighter import Span
from hushfind.results.locations import Locator, heading_line
from hushfind.wire.results import Mark

SNIPPET_LENGTH = 280
LEAD_LENGTH = 90  # The most that is shown before the rarest word.
DETAIL_CELLS = 24
_TRIES = 8
# A line's end that nothing else would show: it has no stop, and no long line runs on in lower case.
_BARE_END = regex.compile(r"\n(?<![.,;:!?…—。]\n)(?!(?<=[^\n]{40}\n)\(?\p{Ll})")


class Snippet(NamedTuple):
    """Text to show, with its matches and the line that it was chosen for."""

    text: str
    marks: list[Mark]
    line: int


def snippet(
    locator: Locator,
    spans: list[Span],
    weights: list[float],
    line: int | None = None,
    focus: int | None = None,
) -> Snippet:
    """Cut a snippet from one section: from a `line` on, or else around `focus` or the best span.

    The spans are offsets into the card's text and tail.
    """
    card = locator.card
    text = card.whole_text
    line = _heading_asked_for(locator, spans) if line is None and focus is None else line
    if line is None:
        focus = _focus(spans, weights, len(card.text)) if focus is None else focus
        line, start = locator.line_at(focus), _start(text, focus) or _past_title(card)
    else:
        focus = start = locator.start_of(line)
    if (after := _end_of_section(locator, locator.line_at(start))) is not None:
        text = text[: locator.start_of(after) - 1]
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
    return Snippet(*marked(shown, marks), line)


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


def _heading_asked_for(locator: Locator, spans: list[Span]) -> int | None:
    """Return the line of the heading that is most nearly the query, if one is half of it or more.

    It must have every word that the passage has.
    """
    words, best, most = {word for _, _, word in spans}, None, 0.0
    for section in [each for each in locator.sections if each.heading] if spans else ():
        line = heading_line(locator.lines, section)
        if line is None or locator.is_title(section):
            continue
        start, end = locator.start_of(line), locator.start_of(line + 1)
        own = spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]
        if own and {word for _, _, word in own} == words:
            # The small words between the first match and the last count as matched.
            share = min(1, (own[-1][1] - own[0][0]) / len(section.heading))
            if share >= 0.5 and share > most:
                best, most = line, share
    return best


def _end_of_section(locator: Locator, line: int) -> int | None:
    """Return the next line that is in another section. A bare heading runs on into its first."""
    own = locator.section_of(line)
    for section in locator.main_sections:
        if section.first <= line:
            continue
        if own and own.end is not None and own.end <= section.first:
            break
        if not own or own.first < 0:
            return section.first
        if section.first > (heading_line(locator.lines, own) or own.first) + 1:
            return section.first
        own = section
    return own.end if own else None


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
