"""`hushfind site`: what is crawled."""

import os
import sys
import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from hushfind.app.commands.common import AsJson, Data, Url, connect, source_of
from hushfind.app.commands.site_options import with_flag, with_site_options
from hushfind.app.inputs.site_list import SiteList, read_site_list
from hushfind.app.terminal import output, reports, site_reports
from hushfind.client import Client
from hushfind.errors import InputError, NotFoundError, UnavailableError
from hushfind.query.parser import filter_value
from hushfind.wire import checked
from hushfind.wire.operating import Holdings
from hushfind.wire.site_options import LISTS, NARROWING, NewSite, Preview, SiteOptions
from hushfind.wire.sites import Site, Sites

FIRST_ANSWER_SECONDS = 3

Name = Annotated[str, Argument(metavar="SOURCE", help="The site's address, label or id.")]
AnyName = Annotated[str | None, Argument(metavar="SOURCE", help="All sites by default.")]
Yes = Annotated[bool, Option("--yes", help="Remove documents without asking.")]
DryRun = Annotated[
    bool, Option("--dry-run", help="Say how many documents it would remove, and change nothing.")
]

commands = Typer(name="site", help="Add, change and remove sites.", no_args_is_help=True)


class Clearable(StrEnum):
    """What `--clear` empties: each is named as its field and spelled as its option."""

    include = "include"
    exclude = "exclude"
    file_hosts = "file-host"
    ignore = "ignore"
    ignore_selectors = "ignore-selector"
    ca_certificate = "ca-certificate"


@commands.command()
@with_site_options
def add(
    source: Annotated[
        str,
        Argument(help="A start URL such as example.org/rules/, a folder, or a text or CSV list."),
    ],
    options: SiteOptions,
    yes: Yes = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Start crawling a site, or each site of a list."""
    with connect(data, url) as client:
        if file := _list_file(source):
            _add_list(client, file, options, yes)
        else:
            _add_one(client, source_of(source), options, yes)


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
        Option(help=f"Empty one of these first: {', '.join(Clearable)}.", metavar="OPTION"),
    ] = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Change a site's options. Patterns, file hosts and ignore rules are added to its own."""
    cleared = {c.name: "" if c is Clearable.ca_certificate else [] for c in clear or []}
    if not (changes := cleared | _given(options)):
        raise InputError("Name an option to change. See `hushfind site set --help`.")
    with connect(data, url) as client:
        site = find_site(client, name)
        for field in changes.keys() & set(LISTS) - cleared.keys():
            changes[field] = list(dict.fromkeys([*getattr(site, field), *changes[field]]))
        if dry_run:
            removed = output.counted(client.preview_change(site.id, **changes).removed, "document")
            output.say(f"This would take {removed} out of search. Nothing was changed.")
            return
        if changes.keys() & NARROWING:
            _confirm(site.label, client.preview_change(site.id, **changes), yes)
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
        fetched = (site for site in client.sites() if site.kind != "import")
        for site in [find_site(client, name)] if name else fetched:
            client.recrawl_site(site.id)
            later = f"{site.label} is paused, and will be recrawled once you resume it."
            output.say(later if site.paused else f"Recrawling {site.label}.")


def named_sites(sources: list[str], delay_seconds: float | None) -> list[NewSite]:
    """Return the sites that sources name or list. The delay is for the web sites among them."""
    named = [site for typed in sources for site in _named(typed)]
    on_web = [site for site in named if not _is_folder(site.source)]
    if delay_seconds is not None and not on_web:
        raise InputError(
            "--delay is for the web sites that are named with it, and none is. "
            "For a site that was added before: hushfind site set SITE --delay SECONDS"
        )
    for site in on_web:
        if site.delay_seconds is None:
            site.delay_seconds = delay_seconds
    return named


def _named(typed: str) -> list[NewSite]:
    if not (file := _list_file(typed)):
        return [checked(NewSite, {"source": source_of(typed)})]
    listed = read_site_list(file)
    _name_faults(file, listed)
    return [site for _, site in listed.sites]


def _is_folder(source: str) -> bool:
    return Path(source).is_absolute() or source.lower().startswith("file:")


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
    if not _answers_yes():
        raise InputError(
            f"Nothing was removed. Pass --yes, or keep the history: hushfind site pause {site.id}"
        )


def _confirm(name: str, preview: Preview, yes: bool) -> None:
    """Say what is about to be removed. Only a person at a terminal is asked."""
    if not preview.removed:
        return
    output.say(f"{name}: this takes {output.counted(preview.removed, 'document')} out of search.")
    if not yes and sys.stdin.isatty() and sys.stdout.isatty():
        output.say("Go on? [y/N]")
        if not _answers_yes():
            raise InputError("Nothing was changed.")


def _answers_yes() -> bool:
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _add(client: Client, fields: dict[str, Any], yes: bool) -> Site:
    if fields.keys() & NARROWING:
        _confirm(fields["source"], client.preview_add(**fields), yes)
    return client.add_site(**fields)


def _add_one(client: Client, source: str, options: SiteOptions, yes: bool) -> None:
    site = _add(client, _given(options) | {"source": source}, yes)
    deadline = time.monotonic() + FIRST_ANSWER_SECONDS
    while not (site.problem or site.documents or site.paused) and time.monotonic() < deadline:
        time.sleep(0.1)
        site = client.site(site.id)
    if site.problem and not site.documents and not site.urls.done:
        raise UnavailableError(
            f"{site.label}: {site.problem} If this is a mistake: hushfind site remove {site.id}"
        )
    output.say(site_reports.coverage(site))


def _add_list(client: Client, file: Path, options: SiteOptions, yes: bool) -> None:
    listed = read_site_list(file)
    if options.label:
        raise InputError("--label names one site. Give the list a column headed label.")
    added, faults = set[int](), listed.faults
    for line, new in listed.sites:
        shared, own = _given(options), _given(new)
        both = {name: shared[name] + own[name] for name in LISTS if name in shared and name in own}
        try:
            site = _add(client, shared | own | both, yes)
        except InputError as error:
            faults.append((line, with_flag(error)))
            continue
        if site.id not in added:
            added.add(site.id)
            output.say(site_reports.coverage(site))
    _name_faults(file, listed)
    left_out = f", and left out {output.counted(len(faults), 'line')}" if faults else ""
    output.say(f"Took {output.counted(len(added), 'site')} from {file.name}{left_out}.")
    if faults:
        raise Exit(1)


def _list_file(typed: str) -> Path | None:
    path = Path(source_of(typed))
    return path if path.is_absolute() and os.path.isfile(path) else None  # noqa: PTH113, as Path's can raise.


def _name_faults(file: Path, listed: SiteList) -> None:
    if listed.unused:
        output.complain(
            f"{file.name}: these columns are not used: {', '.join(map(repr, listed.unused))}. A "
            "list may have url, label, delay, exclude, include, file-host, max-depth and max-pages."
        )
    for line, fault in sorted(listed.faults):
        output.complain(f"{file.name}, line {line}: {fault}")


def _given(options: SiteOptions) -> dict[str, Any]:
    return options.model_dump(exclude_none=True)
