"""A digest, and its layout as plain text. It names no watch."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from pydantic import Field

from hushfind.app.digests.items import Item, items, plain
from hushfind.app.terminal import output
from hushfind.change_kinds import shown_kind
from hushfind.watching.alerts import Alert
from hushfind.wire import Model

MAX_DETAILED = 50
MAX_PAGES = 50
SIGNS = {"removed": "-", "added": "+"}


class Layout(NamedTuple):
    """Makes a paragraph of a notice, and of an item with or without its quoted lines."""

    notice: Callable[[str], str]
    item: Callable[[Item, bool], str]


def _text(item: Item, detailed: bool) -> str:
    lines = [item.link, item.dates]
    for part in item.parts:
        lines += part.headlines
        lines += [f"{SIGNS[side]} {text}" for side, text in part.lines if detailed]
        lines.append(part.link)
    lines += item.notes + [f"* {page.title}: {page.link}" for page in item.pages]
    return "\n  ".join([f"{item.kind}: {item.title}", *filter(None, lines)])


TEXT = Layout("! {}".format, _text)


class Digest(Model):
    """The notices and changes of one round. `watch run --json` prints it."""

    notices: list[str] = []
    changes: list[Alert] = []
    hub: str = Field(default="", exclude=True)
    """Its address, at which a folder's files are."""

    def __bool__(self) -> bool:
        return bool(self.notices or self.changes)

    def subject(self) -> str:
        """Return a line of counts, with no crawled text."""
        kinds = Counter(map(shown_kind, self.changes))
        counts = [f"{count:,} {kind}" for kind, count in kinds.items()]
        counts += [output.counted(len(self.notices), "notice")] * bool(self.notices)
        return f"Hushfind: {', '.join(counts)}"

    def text(self, detailed: int = MAX_DETAILED) -> str:
        """Return every notice and item. The first `detailed` show their lines."""
        return "\n\n".join(self._paragraphs(items(self.changes, self.hub), detailed, TEXT))

    def whole_text(self) -> str:
        """Return all of it with all its lines."""
        return self.text(len(self.changes))

    def within(self, length: int, layout: Layout = TEXT) -> tuple[list[str], int]:
        """Return the paragraphs that fit, and how many items and pages are left out.

        Lines are given up first, then the ends of long lists of pages, then items.
        """
        shown = items(self.changes, self.hub)
        for detailed in (MAX_DETAILED, 10, 3):
            paragraphs = self._paragraphs(shown, detailed, layout)
            if sum(len(each) + 2 for each in paragraphs) <= length:
                return paragraphs, 0
        left_out = sum(len(item.pages[MAX_PAGES:]) for item in shown)
        shown = [item._replace(pages=item.pages[:MAX_PAGES]) for item in shown]
        kept = []
        for paragraph in self._paragraphs(shown, 0, layout):
            if len(paragraph) + 2 > length:
                left_out += 1
            else:
                kept.append(paragraph)
                length -= len(paragraph) + 2
        return kept, left_out

    def _paragraphs(self, shown: list[Item], detailed: int, layout: Layout) -> list[str]:
        changes = [layout.item(item, index < detailed) for index, item in enumerate(shown)]
        return [layout.notice(plain(notice)) for notice in self.notices] + changes
