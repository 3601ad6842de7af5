"""A digest as plain text. It names no watch, and crawled text cannot start a line of its own."""

from collections import Counter

from hushfind.app.inputs.dates import written
from hushfind.app.terminal import output
from hushfind.change_kinds import shown_kind
from hushfind.watching.alerts import Alert
from hushfind.wire import Model

MAX_DETAILED = 50
MAX_TITLE_LENGTH = 200

_SIGNS = {"removed": "-", "added": "+"}


class Digest(Model):
    """The notices and changes of one round. `watch run --json` prints it."""

    notices: list[str] = []
    changes: list[Alert] = []

    def __bool__(self) -> bool:
        return bool(self.notices or self.changes)

    def subject(self) -> str:
        """Return a line of counts, with no crawled text."""
        kinds = Counter(map(shown_kind, self.changes))
        counts = [f"{count:,} {kind}" for kind, count in kinds.items()]
        counts += [output.counted(len(self.notices), "notice")] * bool(self.notices)
        return f"Hushfind: {', '.join(counts)}"

    def paragraphs(self, detailed: int = MAX_DETAILED) -> list[str]:
        """Return a paragraph for each notice and change. The first `detailed` show their lines."""
        changes = [_entry(change, index < detailed) for index, change in enumerate(self.changes)]
        return [f"! {_plain(notice)}" for notice in self.notices] + changes

    def text(self, detailed: int = MAX_DETAILED) -> str:
        """Return all the paragraphs."""
        return "\n\n".join(self.paragraphs(detailed))

    def within(self, length: int) -> tuple[str, int]:
        """Return as much as fits, giving up lines before changes, and how much is left out."""
        for detailed in (MAX_DETAILED, 10, 3):
            if len(text := self.text(detailed)) <= length:
                return text, 0
        kept, paragraphs = [], self.paragraphs(0)
        for paragraph in paragraphs:
            if (length := length - len(paragraph) - 2) < 0:
                break
            kept.append(paragraph)
        return "\n\n".join(kept), len(paragraphs) - len(kept)


def _entry(change: Alert, detailed: bool) -> str:
    title = _plain(change.title[:MAX_TITLE_LENGTH]) or "Untitled"
    lines = [
        f"{shown_kind(change).capitalize()}: {title}",
        f"  {_plain(change.url)}",
        f"  Seen {written(change.seen)}" + f", dated {change.published}" * bool(change.published),
    ]
    if detailed:
        lines += [f"  {_SIGNS[line.side]} {_plain(line.text)}" for line in change.lines]
        if change.more_lines:
            lines.append(f"  and {output.counted(change.more_lines, 'more matching line')}")
    return "\n".join(lines)


def _plain(text: str) -> str:
    return " ".join(output.text(text).plain.split())
