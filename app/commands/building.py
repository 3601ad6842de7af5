"""The command that builds a search for a static site."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import unquote

from rich.filesize import decimal
from typer import Argument, Option, Typer

from hushfind.app.commands.common import Delay
from hushfind.app.terminal import output

if TYPE_CHECKING:
    from hushfind.app.static.build import Built

SUITABLE_BYTES = 15_000_000
SLOW_BYTES_PER_SECOND = 1_250_000  # 10 Mbit/s.
PATHS_SHOWN = 3

commands = Typer()


@commands.command()
def build(
    source: Annotated[str, Argument(help="A folder of built pages, or a start URL.")],
    out: Annotated[
        Path, Option(help="Where to write, such as SOURCE/search. Other files stay.", metavar="DIR")
    ],
    base_url: Annotated[
        str | None,
        Option(
            help="Where SOURCE is published: an address or a path.",
            metavar="URL",
            show_default="links are relative to --out",
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(
            help="A page or folder to leave out, such as tags. `*` is any text.", metavar="PATH"
        ),
    ] = None,
    delay: Delay = None,
    verbose: Annotated[bool, Option("--verbose", help="Name all that is left out.")] = False,
) -> None:
    """Write a search page and a search box for a static site. They need no server."""
    from hushfind.app.static import build as building

    with output.errors.status("Building"):
        built = building.build(building.Options(source, out, base_url, exclude or [], delay))
    count = output.counted(sum(bool(page.document) for page in built.pages), "page")
    output.say(f"Wrote a search of {count} to {out}.", "bold")
    _print_left_out(built, verbose)
    _print_cost(built)
    if built.is_root_guessed:
        output.say(
            f"Links will work if you publish {out} as a folder at the top of the site. "
            "For any other place, pass --base-url.",
            "yellow",
        )
    elif not built.root.startswith("."):
        output.say(f"Links lead to {built.root}")
    output.say("It has a search page. For a box in your own pages, add these two lines:")
    output.say("  <hushfind-search></hushfind-search>")
    output.say(f'  <script type="module" src="{built.address}hushfind.js"></script>')


def _print_left_out(built: "Built", verbose: bool) -> None:
    paths = defaultdict(list)
    for page in built.pages:
        if not page.document:
            paths[page.reason].append(unquote(page.path) or "index.html")
    for reason, own in paths.items():
        shown = own if verbose else own[:PATHS_SHOWN]
        more = f" and {len(own) - len(shown):,} more (see --verbose)" * (shown != own)
        output.say(f"Left out {', '.join(shown)}{more}: {reason}", "dim")
    for pattern in built.unused_patterns:
        output.complain(f"--exclude {pattern} names no page. Give a path from the top of the site.")


def _print_cost(built: "Built") -> None:
    first, whole = built.first_bytes, built.all_bytes
    output.say(f"A visitor downloads {decimal(first)} for first results, {decimal(whole)} in all.")
    if whole > SUITABLE_BYTES:
        output.say(
            f"That is a lot: at 10 Mbit/s, {first / SLOW_BYTES_PER_SECOND:.0f} s for first results "
            f"and {whole / SLOW_BYTES_PER_SECOND:.0f} s for their text. Leave some out with "
            "--exclude, or run a hub with `hushfind up`, whose visitors download only a part.",
            "yellow",
        )
