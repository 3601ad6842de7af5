"""`hushfind watch`: queries that stay on this machine, and digests of the changes they match."""

import re
import time
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from hushfind.app.commands.common import AsJson, Data, Url, as_reader
from hushfind.app.terminal import output
from hushfind.errors import InputError, NotFoundError, UnavailableError
from hushfind.settings import Settings, load_settings
from hushfind.watching.file import Watch, WatchFile

if TYPE_CHECKING:
    from hushfind.app.digests.targets import Target

HELP = "Be told of changes, without telling the hub your words."
commands = Typer(name="watch", help=HELP, no_args_is_help=True)

File = Annotated[
    Path | None,
    Option(
        "--file",
        help="A watch file, such as one exported from the page.",
        metavar="FILE",
        show_default="your own for this hub",
    ),
]

NO_WATCHES = "There are no watches. Add one with `hushfind watch add QUERY`."
TEST_NOTICE = "This is a test. Digests of the changes that you watch will arrive like this."

_DASHED_WORDS = {"ignore_unknown_options": True}  # So that `-word` is part of the query.
_UNQUOTED = re.compile(r'^(-?(?:site|section):)([^" ]+ [^":]+)$', re.IGNORECASE)
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}


@commands.command(context_settings=_DASHED_WORDS)
def add(
    query: Annotated[list[str], Argument(help="As for search, but every word is required.")],
    file: File = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Watch for changes that match a query, from now on, and show what it caught of late.

    site:ADDRESS watches a page, section:9.6 one section of it, and with:minor minor changes too.
    """
    # Matching loads numpy, which most commands do without.
    from hushfind.app.digests.preview import Preview
    from hushfind.watching.rules import require_covered, require_watchable

    settings = load_settings(data=data, url=url)
    added, preview = Watch(query=require_watchable(_typed(query))), None
    try:
        with closing(as_reader(settings)) as transport:
            preview = Preview(transport, added.query)
    except UnavailableError as error:
        output.complain(f"{error} The watch starts at the first run that reaches the hub.")
    else:
        require_covered(added.query, preview.log.sites)
        added.follow(preview.log)
    with (watch_file := _watch_file(file, settings)).locked():
        content = watch_file.read()
        known = any(each.query == added.query for each in content.watches)
        if not known:
            if preview:
                preview.note_as_past(watch_file, content.watches)
            content.watches.append(added)
            watch_file.write(content)
    output.say(f"{'Already watching' if known else 'Watching'}: {added.query}")
    for line in preview.text().splitlines() if preview else ():
        output.say(line)


@commands.command("list")
def list_watches(
    as_json: AsJson = False, file: File = None, data: Data = None, url: Url = None
) -> None:
    """List the watches. With --json, as a file that the page can import."""
    watch_file = _watch_file(file, load_settings(data=data, url=url))
    content = watch_file.read()
    if as_json:
        output.say_json(content)
    elif content.watches:
        rows = [
            (number, each.query, len(each.matches), sum(match.unread for match in each.matches))
            for number, each in enumerate(content.watches, start=1)
        ]
        output.console.print(output.table(("#", "Watch", "Matches", "Unread"), rows))
        output.say(f"Kept in {watch_file.path}", "dim")
    else:
        output.say(NO_WATCHES)


@commands.command(context_settings=_DASHED_WORDS)
def remove(
    query: Annotated[list[str], Argument(help="The query, or its number in the list.")],
    file: File = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Stop watching."""
    typed = _typed(query)
    with (watch_file := _watch_file(file, load_settings(data=data, url=url))).locked():
        content = watch_file.read()
        names = {str(number): each.query for number, each in enumerate(content.watches, start=1)}
        names |= {each.query.strip(): each.query for each in content.watches}
        if typed not in names:
            raise NotFoundError("There is no such watch. See `hushfind watch list`.")
        content.watches = [each for each in content.watches if each.query != names[typed]]
        watch_file.write(content)
    output.say(f"No longer watching: {names[typed]}")


@commands.command()
def run(
    notify: Annotated[
        list[str] | None,
        Option(
            help="Send the digest to this Apprise URL; may be repeated. "
            "HUSHFIND_NOTIFY does the same, and keeps passwords out of the process list.",
            metavar="URL",
        ),
    ] = None,
    every: Annotated[
        str | None, Option(help="Keep running, with a pause such as 30m or 6h.", metavar="TIME")
    ] = None,
    stale: Annotated[
        str, Option(help="Say when a site has not been checked for this long.", metavar="TIME")
    ] = "3d",
    test: Annotated[bool, Option("--test", help="Only send a test message.")] = False,
    as_json: AsJson = False,
    file: File = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Print or send one digest of the changes that match, or nothing if there is no news.

    The hub never sees your watches, but a digest tells the mail or chat service what matched.

    The exit status is 1 if the hub could not be read or a delivery failed.
    """
    from hushfind.app.digests.digest import Digest
    from hushfind.app.digests.rounds import run_round
    from hushfind.app.digests.targets import Printer, services

    settings = load_settings(data=data, url=url)
    watch_file, printer = _watch_file(file, settings), Printer(as_json)
    pause, stale_after = _duration(every) if every else None, _duration(stale)
    targets = services(notify or ([settings.notify] if settings.notify else []), watch_file)
    targets += [printer] if as_json or not targets else []
    if test:
        raise Exit(_test(targets))
    if not watch_file.read().watches:
        raise InputError(NO_WATCHES)
    while True:
        outcome = run_round(watch_file, partial(as_reader, settings), targets, stale_after)
        for failure in outcome.failures:
            output.complain(failure)
        if pause is None:
            break
        time.sleep(pause.total_seconds())
    if as_json and printer not in outcome.told:
        printer.send(Digest())
    raise Exit(bool(outcome.failures) or not outcome.read_everything)


def _test(targets: "list[Target]") -> bool:
    """Send each target a test message, and return whether any failed."""
    from hushfind.app.digests.digest import Digest

    failed = False
    for target in targets:
        try:
            target.send(Digest(notices=[TEST_NOTICE]))
        except UnavailableError as error:
            output.complain(error)
            failed = True
    return failed


def _typed(arguments: list[str]) -> str:
    """Return the query, with the quotes that a shell took from `section:"Schedule 2"`."""
    if len(arguments) > 1:
        arguments = [_UNQUOTED.sub(r'\1"\2"', each) for each in arguments]
    return " ".join(arguments).strip()


def _watch_file(path: Path | None, settings: Settings) -> WatchFile:
    return WatchFile(path) if path else WatchFile.of_hub(settings)


def _duration(typed: str) -> timedelta:
    match = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?) ?([smhd]?)", typed.strip().lower())
    if not match or not float(match[1]):
        raise InputError(f"{typed[:40]!r} is not a length of time. Write it like 90s, 30m, 6h, 2d.")
    return timedelta(seconds=float(match[1]) * _UNIT_SECONDS[match[2]])
