"""Writes the manual's command reference from what `--help` prints. `scripts/docs` runs this."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from hushfind.app.commands.tree import command_tree

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
WIDTH = 100
INTRODUCTION = """# Commands

This is what `--help` prints for each command. `scripts/docs` writes this page, so do not edit it.

A command finds the hub that runs on the [data folder](storage.md#the-data-folder), and signs in to
it. To reach another hub, give `--url` and set `HUSHFIND_TOKEN`. Many options also have an
[environment variable](settings.md).
"""


def contexts() -> Iterator[Any]:
    """Yield Typer's context for `hushfind` and for every command under it."""

    def walk(command: Any, name: str, parent: Any) -> Iterator[Any]:
        context = command.context_class(command, parent, name, terminal_width=WIDTH)
        yield context
        for word, inner in getattr(command, "commands", {}).items():
            yield from walk(inner, word, context)

    return walk(get_command(command_tree()), "hushfind", None)


def reference() -> str:
    """Return the page, with a section for each command."""
    sections = [INTRODUCTION]
    for context in contexts():
        context.command.rich_markup_mode = None  # Plain text, without boxes or colours.
        sections.append(f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
