"""`hushfind worker`: run one, or issue and revoke their tokens."""

from typing import Annotated

from typer import Argument, Context, Option, Typer

from hushfind.app.commands.common import (
    AsJson,
    Data,
    Url,
    connect,
    hub_address,
    hub_token,
    settings_for,
)
from hushfind.app.inputs.dates import written
from hushfind.app.terminal import output
from hushfind.errors import AccessError, InputError, NotFoundError
from hushfind.settings import load_settings
from hushfind.wire.operating import Workers

Name = Annotated[str, Argument(help="Letters, digits, dots and dashes.")]

commands = Typer(name="worker")


@commands.callback(invoke_without_command=True)
def worker(
    context: Context,
    concurrency: Annotated[
        int | None,
        Option(help="URLs to work on at once.", min=1, max=128, show_default="what memory allows"),
    ] = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Fetch and convert pages for a hub."""
    if named := context.invoked_subcommand:
        if data or url or concurrency:
            raise InputError(f"Put the options after `worker {named}`.")
        return
    from hushfind.fetcher.worker import Options, run

    settings = settings_for(data, url)
    local = not (settings.url or settings.token)  # Found by its folder, so on the hub's machine.
    address, token = hub_address(settings), hub_token(settings, "local")
    if token is None:
        raise AccessError("Set HUSHFIND_TOKEN to a token from `hushfind worker add` on the hub.")
    output.say(f"Working for {address}")
    found_in = None if settings.url else settings.data
    run(address, token, Options(concurrency, local, settings.chromium, settings.proxy, found_in))


@commands.command()
def add(
    name: Name,
    address: Annotated[
        str | None, Option(help="Where the new machine reaches the hub.", metavar="URL")
    ] = None,
    as_json: AsJson = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Issue a token, and print the lines to paste on the worker's machine."""
    with connect(data, url) as client:
        issued = client.add_worker(name, address)
    if as_json:
        output.say_json(issued)
        return
    notes = [f"Paste this on {name}. Its token cannot be shown again."]
    if not (address or load_settings(url=url).url):
        notes.append("Change HUSHFIND_URL to the address at which that machine reaches the hub.")
    output.errors.print(output.text(" ".join(notes), "dim"), soft_wrap=True)
    print(issued.setup, end="")


@commands.command("list")
def list_workers(as_json: AsJson = False, data: Data = None, url: Url = None) -> None:
    """List the workers, and say whether more would help."""
    with connect(data, url) as client:
        overview = client.overview()
    if as_json:
        output.say_json(Workers(workers=overview.workers))
        return
    rows = [
        (w.name, written(w.seen) if w.seen else "never", w.release or "", w.leases, w.reports)
        for w in overview.workers
    ]
    if rows:
        headers = ("Worker", "Last seen", "Release", "Leases", "Reports")
        output.console.print(output.table(headers, rows), "")
    output.say(overview.advice)


@commands.command()
def revoke(name: Name, data: Data = None, url: Url = None) -> None:
    """End a worker's token. What it holds goes back to the queue."""
    with connect(data, url) as client:
        found = [each for each in client.workers() if each.name.lower() == name.lower()]
        if not found:
            raise NotFoundError(f"No worker is called {name!r}. See `hushfind worker list`.")
        client.revoke_worker(found[0].id)
    output.say(f"Revoked {found[0].name}.")
