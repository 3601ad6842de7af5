"""Commands that look after what is stored. `check` and `backup` also work on a stopped hub."""

from pathlib import Path
from typing import Annotated

from rich import filesize
from typer import Argument, Exit, Option, Typer

from hushfind.app.commands.common import AsJson, Data, Page, Url, connect, source_of
from hushfind.app.terminal import output
from hushfind.settings import Settings, load_settings
from hushfind.system.archives import damage_in
from hushfind.system.data_folder import DataFolder
from hushfind.wire.operating import Check

commands = Typer()


@commands.command()
def check(as_json: AsJson = False, data: Data = None, url: Url = None) -> None:
    """Compare tables, documents and index, and repair what can be rebuilt."""
    with output.errors.status("Checking"):
        if _is_stopped(settings := load_settings(data=data, url=url)):
            from hushfind.app import offline_hub

            outcome = offline_hub.check(settings)
        else:
            with connect(data, url) as client:
                outcome = client.check()
    _print_check(outcome, as_json)


@commands.command()
def backup(
    file: Annotated[Path, Argument(help="The tar file to write.")],
    data: Data = None,
    url: Url = None,
) -> None:
    """Save all that cannot be rebuilt. The crawl and searches go on meanwhile."""
    with output.errors.status("Backing up"):
        if _is_stopped(settings := load_settings(data=data, url=url)):
            from hushfind.app import offline_hub

            offline_hub.back_up(settings, file)
        else:
            with connect(data, url) as client:
                client.backup(file)
    output.say(f"Wrote {file}, {filesize.decimal(file.stat().st_size)}.")
    for damage in damage_in(file):
        output.complain(f"The backup holds damage. {damage}")


@commands.command()
def restore(
    file: Annotated[Path, Argument(help="What `hushfind backup` wrote.")], data: Data = None
) -> None:
    """Fill a new data folder from a backup, on SQLite or on MySQL and Redis."""
    from hushfind.app import offline_hub

    settings = load_settings(data=data)
    with output.errors.status("Restoring"):
        outcome = offline_hub.restore(settings, file)
    output.say(f"Restored to {settings.data}. It has a new admin.token; workers keep theirs.")
    _print_check(outcome, as_json=False)


@commands.command()
def purge(
    page: Page,
    undo: Annotated[
        bool, Option("--undo", help="Let it in again. What was erased stays erased.")
    ] = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Erase a document with its history, and keep it out."""
    with connect(data, url) as client:
        if undo:
            client.unpurge(source_of(page))
            output.say(f"{page} may be fetched or imported again.")
            return
        with output.errors.status("Erasing it"):
            erased = client.purge(source_of(page))
    output.say(
        f"Erased {erased.url}, with {output.counted(erased.versions, 'version')} and "
        f"{output.counted(erased.changes, 'change')}. It stays out. Earlier backups still hold it."
    )
    for copy in erased.copies:
        output.complain(f"{copy} says or said the same, and was left. Purge it too if need be.")
    for file in erased.titled:
        output.say(f"{file} had a link text of that page as its title, which was erased too.")


def _is_stopped(settings: Settings) -> bool:
    return not (settings.url or DataFolder(settings.data).is_in_use())


def _print_check(outcome: Check, as_json: bool) -> None:
    left = sum(not fault.repaired for fault in outcome.faults)
    if as_json:
        output.say_json(outcome)
    else:
        for fault in outcome.faults:
            output.say(fault.detail, "yellow" if fault.repaired else "red")
        verdict = f"{output.counted(left, 'fault')} left" if left else "all is sound"
        documents = output.counted(outcome.documents, "document")
        output.say(f"Checked {documents} and {output.counted(outcome.files, 'file')}: {verdict}.")
    if left:
        raise Exit(1)
