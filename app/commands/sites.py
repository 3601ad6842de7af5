"""`hushfind site`: what is crawled."""

import time
from typing import Annotated, Any

from typer import Argument, Option, Typer

from hushfind.app import output, reports
from hushfind.app.commands import AsJson, Data, Delay, Url, connect, source_of
from hushfind.client import Client
from hushfind.errors import InputError, NotFoundError, UnavailableError
from hushfind.query import filter_value
from hushfind.wire.sites import Site, SiteOptions, Sites
from hushfind.wire.work import Render

FIRST_ANSWER_SECONDS = 3

Name = Annotated[str, Argument(metavar="SOURCE", help="The site's address, label or id.")]
Label = Annotated[str | None, Option(help="What results and filters call it.")]

Languages = Annotated[str | None, Option(help="For OCR, such as en,fr.", metavar="TAGS")]
Rendering = Annotated[Render | None, Option(help="When to use a browser.", show_default="auto")]
Screenshots = Annotated[bool | None, Option(help="Take one of every page.", show_default=False)]

commands = Typer(name="site", help="Add, change and remove sites.", no_args_is_help=True)


@commands.command()
def add(
    source: Annotated[str, Argument(help="A start URL, such as example.org/rules/, or a folder.")],
    label: Label = None,
    delay: Delay = None,
    languages: Languages = None,
    render: Rendering = None,
    screenshots: Screenshots = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Start crawling a site."""
    with connect(data, url) as client:
        site = client.add_site(source_of(source), **_options(locals()))
        deadline = time.monotonic() + FIRST_ANSWER_SECONDS
        while not (site.problem or site.documents) and time.monotonic() < deadline:
            time.sleep(0.1)
            site = client.site(site.id)
    if site.problem and not site.documents and not site.urls.done:
        raise UnavailableError(
            f"{site.label}: {site.problem} If this is a mistake: hushfind site remove {site.id}"
        )
    if site.kind == "folder":
        output.say(f"Reading {site.label}: the files under {site.source}.")
    else:
        output.say(
            f"Crawling {site.label}: the pages under {site.scope} and the files they link to."
        )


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
    name: Name,
    label: Label = None,
    delay: Delay = None,
    languages: Languages = None,
    render: Rendering = None,
    screenshots: Screenshots = None,
    data: Data = None,
    url: Url = None,
) -> None:
    """Change a site's options."""
    with connect(data, url) as client:
        site = client.change_site(find_site(client, name).id, **_options(locals()))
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


def _options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Pick a command's arguments that are fields of `SiteOptions`."""
    options = {name: arguments.get(name) for name in SiteOptions.model_fields}
    if (tags := options["languages"]) is not None:
        options["languages"] = tags.replace(",", " ").replace("+", " ").split()
    return options | {"delay_seconds": arguments["delay"]}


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
