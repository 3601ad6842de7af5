"""The terminal. Whatever is printed through here stays text: no markup, no control codes."""

import logging
import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel
from rich.console import Console
from rich.table import Table
from rich.text import Text

console = Console(highlight=False)
errors = Console(stderr=True, highlight=False)

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def text(content: object, style: str = "") -> Text:
    """Return anything as harmless text of the same length."""
    return Text(_CONTROLS.sub(" ", str(content)), style)


def say(message: object, style: str = "") -> None:
    """Print one line."""
    console.print(text(message, style), soft_wrap=True)


def complain(message: object) -> None:
    """Print one line on standard error."""
    errors.print(text(message, "red"), soft_wrap=True)


def say_json(model: BaseModel) -> None:
    """Print a model for programs."""
    print(model.model_dump_json(indent=2, ensure_ascii=True))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Lay out rows, with whole numbers to the right."""
    laid_out, rows = Table(box=None, pad_edge=False, header_style="dim"), list(rows)
    for column, header in enumerate(headers):
        numeric = any(isinstance(row[column], int) for row in rows)
        laid_out.add_column(header, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        laid_out.add_row(*(text(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    return laid_out


def counted(number: int, noun: str) -> str:
    """Return `1 page` or `2,000 pages`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Through the console that draws the progress, where there is one, so as not to tear it.
        target = console if console.is_terminal else errors
        target.print(text(self.format(record), "yellow"), soft_wrap=True)


def start_logging() -> None:
    """Print warnings and errors."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%F %T", handlers=[_Handler()])
