"""`hushfind site`: what is crawled."""

import os
import sys
import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from hushfind.app import output, reports, site_reports
from hushfind.app.commands import AsJson, Data, Url, connect, source_of
from hushfind.app.commands.site_options import with_site_options
from hushfind.app.site_list import read_site_list
from hushfind.client import Client
from hushfind.errors import InputError, NotFoundError, UnavailableError
from hushfind.query import filter_value
from hushfind.wire import checked
from hushfind.wire.operating import Holdings
from hushfind.wire.sites import NewSite, Site, SiteOptions, Sites

FIRST_ANSWER_SECONDS = 3

Name = Annotated[str, Argument(metavar="SOURCE", help="The site's address, label or id.")]
AnyName = Annotated[str | None, Argument(metavar="[SOURCE]", help="All sites by default.")]

commands = Typer(name="site", help="Add, change and remove sites.", no_args_is_help=True)


class Clearable(StrEnum):
    """What `--clear` empties: each is named as its field and spelled as its option."""

    include = "include"
    exclude = "exclude"
    file_hosts = "file-host"
    ca_certificate = "ca-certificate"


@commands.command()
@with_site_options
def add(
    source: Annotated[
        str,
        Argument(help="A start URL such as example.org/rules/, a folder, or a text or CSV list."),
    ],
    options: SiteOptions,
    data: Data = None,
    url: Url = None,
) -> None:
    """Start crawling a site, or each site of a list."""
    with connect(data, url) as client:
        if file := _list_file(source):
            _add_list(client, file, options)
        else:
            _add_one(client, source_of(source), options)


@commands.command("list")
def list_sites(as_json: AsJson = False, data: Data = None, url: Url = None) -> None:
    """List the sites."""
    with connect(data, url) as client:
        sites = client.sites()
    if as_json:
        output.say_json(Sites(sites=sites))
    elif sites:
        rows = [(s.id, s.label, s.scope, f"{s.delay_seconds:g} s", s.documents) for s in sites]
        output.console.print(output.table(("Id", "Site", "Scope", "Pause", "Documents"), rows))
    else:
        output.say(reports.NO_SITES)


@commands.command()
def show(name: Name, as_json: AsJson = False, data: Data = None, url: Url = None) -> None:
    """Show a site's settings."""
    with connect(data, url) as client:
        site = find_site(client, name)
    if as_json:
        output.say_json(site)
    else:
        output.console.print(site_reports.settings(site))


@commands.command("set")
@with_site_options
def change(
    name: Name,
    options: SiteOptions,
    clear: Annotated[
        list[Clearable] | None,
        Option(help="Empty include, exclude, file-host or ca-certificate first.", metavar="OPTION"),
    ] = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Change a site's options. Patterns and file hosts are added to those that it has."""
    cleared = {c.name: "" if c is Clearable.ca_certificate else [] for c in clear or []}
    if not (changes := cleared | _given(options)):
        raise InputError("Name an option to change. See `hushfind site set --help`.")
    with connect(data, url) as client:
        site = find_site(client, name)
        for field in changes.keys() & {"include", "exclude", "file_hosts"} - cleared.keys():
            changes[field] = list(dict.fromkeys([*getattr(site, field), *changes[field]]))
        site = client.change_site(site.id, **changes)
    output.say(f"Changed {site.label}.")


@commands.command()
def pause(name: Name, data: Data = None, url: Url = None) -> None:
    """Stop fetching from a site. Its documents stay searchable."""
    with connect(data, url) as client:
        site = client.change_site(find_site(client, name).id, paused=True)
    output.say(f"Paused {site.label}. To go on: hushfind site resume {site.id}")


@commands.command()
def resume(name: Name, data: Data = None, url: Url = None) -> None:
    """Go on fetching from a paused site."""
    with connect(data, url) as client:
        site = client.change_site(find_site(client, name).id, paused=False)
    output.say(f"Resumed {site.label}.")


@commands.command()
def remove(
    name: Name,
    yes: Annotated[bool, Option("--yes", help="Destroy its history without asking.")] = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Delete a site with its documents and their history."""
    with connect(data, url) as client:
        site = find_site(client, name)
        if not yes:
            _ask_about_history(site, client.holdings(site.id))
        client.remove_site(site.id)
    output.say(f"Removed {site.label} and its {output.counted(site.documents, 'document')}.")


@commands.command()
def recrawl(name: AnyName = None, data: Data = None, url: Url = None) -> None:
    """Fetch every page again now."""
    with connect(data, url) as client:
        for site in [find_site(client, name)] if name else client.sites():
            if site.kind != "import":
                output.say(f"Recrawling {client.recrawl_site(site.id).label}.")


def named_sites(typed: str, delay_seconds: float | None) -> list[NewSite]:
    """Return the site that a source names, or those that it lists. Bad lines are printed."""
    defaults = {"delay_seconds": delay_seconds}
    if not (file := _list_file(typed)):
        return [checked(NewSite, defaults | {"source": source_of(typed)})]
    listed = read_site_list(file)
    _name_faults(file, listed.faults)
    return [checked(NewSite, defaults | _given(site)) for _, site in listed.sites]


def find_site(client: Client, name: str) -> Site:
    """Return the one site that has this id, address or label."""
    wanted = {filter_value("site", each) for each in (name, source_of(name))}
    found = [
        site
        for site in client.sites()
        if wanted.intersection(
            filter_value("site", str(n)) for n in (site.id, site.source, site.scope, site.label)
        )
    ]
    if not found:
        raise NotFoundError(f"No site is called {name!r}. See `hushfind site list`.")
    if len(found) > 1:
        ids = ", ".join(str(site.id) for site in found)
        raise InputError(f"Several sites are called {name!r}. Name one by its id: {ids}.")
    return found[0]


def _ask_about_history(site: Site, held: Holdings) -> None:
    if not (held.older_versions or held.changes):
        return
    output.complain(
        f"{site.label} has {output.counted(held.older_versions, 'older version')} and "
        f"{output.counted(held.changes, 'logged change')}, which cannot be fetched again. "
        "Destroy them? [y/N]"
    )
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError(
            f"Nothing was removed. Pass --yes, or keep the history: hushfind site pause {site.id}"
        )


def _add_one(client: Client, source: str, options: SiteOptions) -> None:
    site = client.add_site(source, **_given(options))
    deadline = time.monotonic() + FIRST_ANSWER_SECONDS
    while not (site.problem or site.documents or site.paused) and time.monotonic() < deadline:
        time.sleep(0.1)
        site = client.site(site.id)
    if site.problem and not site.documents and not site.urls.done:
        raise UnavailableError(
            f"{site.label}: {site.problem} If this is a mistake: hushfind site remove {site.id}"
        )
    output.say(site_reports.coverage(site))


def _add_list(client: Client, file: Path, options: SiteOptions) -> None:
    listed = read_site_list(file)
    if options.label:
        raise InputError("--label names one site. Give the list a column headed label.")
    added, faults = set[int](), listed.faults
    for line, new in listed.sites:
        try:
            site = client.add_site(**_given(options) | _given(new))
        except InputError as error:
            faults.append((line, str(error)))
            continue
        if site.id not in added:
            added.add(site.id)
            output.say(site_reports.coverage(site))
    _name_faults(file, faults)
    left_out = f", and left out {output.counted(len(faults), 'line')}" if faults else ""
    output.say(f"Took {output.counted(len(added), 'site')} from {file.name}{left_out}.")
    if faults:
        raise Exit(1)


def _list_file(typed: str) -> Path | None:
    path = Path(source_of(typed))
    return path if path.is_absolute() and os.path.isfile(path) else None  # noqa: PTH113, as Path's can raise.


def _name_faults(file: Path, faults: list[tuple[int, str]]) -> None:
    for line, fault in sorted(faults):
        output.complain(f"{file.name}, line {line}: {fault}")


def _given(options: SiteOptions) -> dict[str, Any]:
    return options.model_dump(exclude_none=True)
