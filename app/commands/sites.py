"""`hushfind site`: what is crawled."""

import time
from typing import Annotated

from typer import Argument, Option, Typer

from hushfind.app import output, reports
from hushfind.app.commands import AsJson, Data, Delay, Url, connect
from hushfind.client import Client
from hushfind.errors import InputError, NotFoundError, UnavailableError
from hushfind.query import filter_value
from hushfind.wire.sites import Site, Sites

FIRST_ANSWER_SECONDS = 3

Name = Annotated[str, Argument(metavar="SOURCE", help="The site's address, label or id.")]
Label = Annotated[str | None, Option(help="What results and filters call it.")]

commands = Typer(name="site", help="Add, change and remove sites.", no_args_is_help=True)


@commands.command()
def add(
    source: Annotated[str, Argument(help="A start URL, such as example.org/rules/.")],
    label: Label = None,
    delay: Delay = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Start crawling a site."""
    with connect(data, url) as client:
        site = client.add_site(source, label=label, delay_seconds=delay)
        deadline = time.monotonic() + FIRST_ANSWER_SECONDS
        while not (site.problem or site.documents) and time.monotonic() < deadline:
            time.sleep(0.1)
            site = client.site(site.id)
    if site.problem and not site.documents and not site.urls.done:
        raise UnavailableError(
            f"{site.label}: {site.problem} If this is a mistake: hushfind site remove {site.id}"
        )
    output.say(f"Crawling {site.label}: the pages under {site.scope} and the files they link to.")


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


@commands.command("set")
def change(
    name: Name, label: Label = None, delay: Delay = None, data: Data = None, url: Url = None
) -> None:
    """Change a site's options."""
    with connect(data, url) as client:
        site = client.change_site(find_site(client, name).id, label=label, delay_seconds=delay)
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
def remove(name: Name, data: Data = None, url: Url = None) -> None:
    """Delete a site and its documents."""
    with connect(data, url) as client:
        site = find_site(client, name)
        client.remove_site(site.id)
    output.say(f"Removed {site.label} and its {output.counted(site.documents, 'document')}.")


@commands.command()
def recrawl(
    name: Annotated[str | None, Argument(metavar="[SOURCE]", help="All sites by default.")] = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Fetch every page again now."""
    with connect(data, url) as client:
        for site in [find_site(client, name)] if name else client.sites():
            if site.kind != "import":
                output.say(f"Recrawling {client.recrawl_site(site.id).label}.")


def find_site(client: Client, name: str) -> Site:
    """Return the one site that has this id, address or label."""
    wanted = filter_value("site", name)
    found = [
        site
        for site in client.sites()
        if wanted
        in (filter_value("site", str(n)) for n in (site.id, site.source, site.scope, site.label))
    ]
    if not found:
        raise NotFoundError(f"No site is called {name!r}. See `hushfind site list`.")
    if len(found) > 1:
        ids = ", ".join(str(site.id) for site in found)
        raise InputError(f"Several sites are called {name!r}. Name one by its id: {ids}.")
    return found[0]
