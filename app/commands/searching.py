"""Commands that ask a running hub something."""

from typing import Annotated

from typer import Argument, Exit, Option, Typer

from hushfind.app.audit import Audit
from hushfind.app.commands.common import AsJson, Data, Url, connect, visit
from hushfind.app.result_export import STEP_ROWS, ResultExport
from hushfind.app.terminal import output, reports
from hushfind.app.terminal.exporting import print_csv
from hushfind.app.terminal.progress import WaitNotices
from hushfind.client import Mode
from hushfind.errors import InputError
from hushfind.wire.search import MAX_LIMIT, MAX_OFFSET

commands = Typer()


# So that `-word` is part of the query and not an option.
@commands.command(context_settings={"ignore_unknown_options": True})
def search(
    query: Annotated[
        list[str], Argument(help='Words, "a phrase", +must, -not, prefix*, a OR b, site:…')
    ],
    mode: Annotated[
        Mode, Option(help="Hashed is lighter, but the operator can work out the words.")
    ] = "blind",
    limit: Annotated[
        int | None,
        Option(
            help=f"How many results: up to {MAX_LIMIT}, or {MAX_OFFSET:,} with --csv.",
            min=1,
            show_default="10",
        ),
    ] = None,
    offset: Annotated[int, Option(help="How many results to skip.", min=0)] = 0,
    rounds: Annotated[
        int | None,
        Option(help="Blind rounds to read.", min=1, max=1000, show_default="one for ten results"),
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[
        bool,
        Option(
            "--csv",
            help=f"Print the list as CSV, --limit results at a step: by default "
            f"{STEP_ROWS['blind']:,}, or hashed {STEP_ROWS['hashed']:,}.",
        ),
    ] = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Search."""
    if as_csv and (as_json or rounds):
        raise InputError("--csv goes with neither --json nor --rounds. Leave out one of them.")
    if limit and limit > (MAX_OFFSET if as_csv else MAX_LIMIT):
        raise InputError(f"Give a --limit of up to {MAX_LIMIT}, or {MAX_OFFSET:,} with --csv.")
    if rounds and mode == "hashed":
        raise InputError("--rounds is only for blind search. Leave it out with --mode hashed.")
    with visit(data, url) as client:
        if as_csv:
            export = ResultExport(client, " ".join(query), mode, offset)
            is_whole = print_csv(export, limit or STEP_ROWS[mode])
            raise Exit(0 if is_whole else 1)
        result = client.search(" ".join(query), mode, limit or 10, offset, rounds)
    if as_json:
        output.say_json(result)
    else:
        output.console.print(reports.results(result), crop=False)


@commands.command()
def audit(
    query: Annotated[
        str | None,
        Argument(help="It is sent as hashes too, so use no secret.", show_default="from a title"),
    ] = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Play the curious operator on your own hub, and see what each mode gives away."""
    with connect(data, url) as client:
        auditor = Audit(client)
        query = query or auditor.sample_query()
        for title, report in (("Hashed", auditor.hashed), ("Blind", auditor.blind)):
            output.say(f"{title} search for: {query}", "bold")
            for line in (*report(query), ""):
                output.say(line)


@commands.command()
def wait(data: Data = None, url: Url = None) -> None:
    """Wait until nothing is due or leased, and all that was fetched can be found."""
    with connect(data, url) as client:
        with output.errors.status("Waiting for the crawl") as spinner:
            client.wait(WaitNotices(client, spinner).update)
        current = client.status()
    output.say(reports.summary(current))
    for problem in reports.problems(current):
        output.complain(problem)


@commands.command()
def status(as_json: AsJson = False, data: Data = None, url: Url = None) -> None:
    """Show what the hub holds and is doing."""
    with connect(data, url) as client:
        current, overview = client.status(), client.overview()
    if as_json:
        output.say_json(current)
        return
    if current.sites:
        output.console.print(reports.sites_table(current.sites), "")
    if current.troubles:
        output.console.print(reports.troubles_table(current.troubles), "")
    output.say(reports.summary(current, overview.seconds_left))
    if overview.bottleneck == "no-worker":
        output.say(overview.advice, "red")
    for problem in reports.problems(current):
        output.say(problem, "red")


@commands.command()
def reindex(data: Data = None, url: Url = None) -> None:
    """Build the index again from the stored documents. Searches go on meanwhile."""
    with connect(data, url) as client:
        with output.errors.status("Rebuilding the index"):
            client.reindex()
        output.say(reports.summary(client.status()))
