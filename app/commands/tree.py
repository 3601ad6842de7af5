"""All commands under one name."""

from typing import Annotated

from typer import Exit, Option, Typer

from hushfind import __version__
from hushfind.app.commands import (
    assistant,
    building,
    explaining,
    history,
    importing,
    maintenance,
    running,
    searching,
    sites,
    watching,
    workers,
)


def command_tree() -> Typer:
    """Return the `hushfind` command."""
    # Rich tracebacks can print local variables, and a query is one.
    tree = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    tree.callback()(_hushfind)
    groups = running, searching, importing, explaining, history, maintenance, sites, workers
    for group in (*groups, watching, building, assistant):
        tree.add_typer(group.commands)
    return tree


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise Exit


def _hushfind(
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Crawl the sites you choose, and search them without telling the server your words."""
