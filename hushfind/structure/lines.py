"""A document's lines, and what each looks like: a title, a sentence or a note of its source."""

import re

from hushfind.wire.documents import MARGIN_SIGN, Document

TITLE_LENGTH = 160
RUN_IN_WORDS = 6  # The most in a heading that ends with a stop: `Sec. 2. Definitions.`
STOPS = tuple(".;:,—–。；：，")

_WORD = re.compile(r"[^\W\d]{5}")
_NUMBER = re.compile(r"\d\d")


class Lines:
    """The lines that are not blank, notes or margins, each with its list marker in front.

    The other modules count these lines. `numbers` turns such a count back into the document's.
    """

    def __init__(self, document: Document) -> None:
        every = document.text.split("\n")
        for each in document.lists:
            for line, marker in zip(each.items, each.markers, strict=False):
                if line < len(every) and marker:
                    every[line] = f"{marker} {every[line]}"
        for line in document.notes:
            every[line] = ""
        every = ["" if line.startswith(MARGIN_SIGN) else line.strip() for line in every]
        filled = [number for number, line in enumerate(every) if line]
        places = {number: place for place, number in enumerate(filled)}
        self.text = [every[number] for number in filled]
        self.numbers = [*filled, len(every)]
        self.levels = {places[h.line]: h.level for h in document.headings if h.line in places}
        named = [(each.line, each.name) for each in reversed(document.anchors)]
        named += [(each.line, each.anchor) for each in document.headings if each.anchor]
        self.anchors = {places[line]: name for line, name in named if line in places}
        self.rows: set[int] = set()
        end = 0
        for table in sorted(document.tables, key=lambda each: each.first):
            rows = range(max(end, table.first), min(table.end, len(every)))
            self.rows.update(places[row] for row in rows if row in places)
            end = max(end, table.end)

    def is_heading(self, line: int) -> bool:
        """Say whether a line is marked as a heading, and is no whole paragraph in that style."""
        if line not in self.levels:
            return False
        text = self.text[line]
        return text.count(" ") <= RUN_IN_WORDS or (
            len(text) <= TITLE_LENGTH and not text.endswith(STOPS)
        )

    def is_title(self, line: int) -> bool:
        """Say whether a line is a heading, or could be one."""
        if line in self.levels:
            return True
        if not 0 <= line < len(self.text) or line in self.rows:
            return False
        text = self.text[line]
        return is_title(text) and text[0].isalpha() and "\t" not in text


def is_title(text: str) -> bool:
    """Say whether some text is short, and neither a sentence nor part of one."""
    return (
        0 < len(text) <= TITLE_LENGTH
        and (not text.endswith(STOPS) or text.endswith("etc."))
        and not text[0].islower()
        and not text.endswith((".)", ".”", '."', "; and", "; or", ", and", ", or"))
        and not is_note(text)
    )


def is_note(text: str) -> bool:
    """Say whether some text is in brackets, or a citation such as `2006, c. 12, s. 8`."""
    if text.startswith(("[", "(")) and text.endswith(("]", ")")):
        return True
    return bool(_NUMBER.search(text, 0, 30)) and not _WORD.search(text, 0, 30)
