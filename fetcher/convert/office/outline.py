"""The lines, headings and pages of an Office file, gathered in reading order."""

from dataclasses import dataclass, field

from hushfind.fetcher.convert.conversion import MAX_HEADING_LENGTH, join_lines
from hushfind.fetcher.convert.titles import is_junk
from hushfind.wire.documents import MAX_TEXT_LENGTH, Heading

_INVISIBLE = dict.fromkeys(map(ord, "\0\xad\ufeff"))


@dataclass
class Outline:
    """No line is empty, and the text is refused as soon as it is too long."""

    lines: list[str] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    pages: list[int] = field(default_factory=list)
    _length: int = 0

    def add(self, text: str, heading: bool = False) -> None:
        if not (line := " ".join(text.translate(_INVISIBLE).split())):
            return
        if heading and len(line) <= MAX_HEADING_LENGTH:
            self.headings.append(Heading(line=len(self.lines)))
        self.lines.append(line)
        self._length += len(line)
        if self._length > MAX_TEXT_LENGTH:
            join_lines(self.lines)  # Raises, before a repeated string can fill the memory.

    def start_page(self) -> None:
        self.pages.append(len(self.lines))

    @property
    def first_heading(self) -> str | None:
        """The first heading, unless it is a placeholder, such as "Sheet1"."""
        first = self.lines[self.headings[0].line] if self.headings else ""
        return None if is_junk(first) else first
