"""Commands that keep running. Each imports its part late, so that the others start quickly."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hushfind.app.commands.common import Data, Delay, Url, hub_address
from hushfind.app.commands.sites import named_sites
from hushfind.errors import InputError
from hushfind.settings import Settings, load_settings
from hushfind.system.garbage import loading_libraries

Host = Annotated[str | None, Option(help="The address to listen on.", show_default="127.0.0.1")]
SitePort = Annotated[int | None, Option(help="The port to listen on.", show_default="8000")]
Cert = Annotated[Path | None, Option(help="A certificate chain in PEM, to serve HTTPS.")]
Key = Annotated[Path | None, Option(help="The certificate's private key.")]

Public = Annotated[
    bool, Option("--public", help="Let anyone read folders and private sites, with no reader key.")
]
Processes = Annotated[
    int | None, Option(help="How many processes answer searches.", metavar="N", show_default="1")
]

commands = Typer()


@commands.command()
def up(
    sources: Annotated[
        list[str] | None, Argument(metavar="SOURCE", help="Sites, folders or lists to add.")
    ] = None,
    port: SitePort = None,
    delay: Delay = None,
    host: Host = None,
    cert: Cert = None,
    key: Key = None,
    public: Public = False,
    processes: Processes = None,
    data: Data = None,
) -> None:
    """Run the hub, one worker and the public site."""
    with loading_libraries():
        from hushfind.app import services
        from hushfind.app.server import listener

    settings = _hub_settings(
        public, data=data, host=host, port=port, cert=cert, key=key, processes=processes
    )
    listener.run(services.up(settings, named_sites(sources or [], delay)))


@commands.command()
def hub(
    port: Annotated[int | None, Option(help="The port to listen on.", show_default="8100")] = None,
    host: Host = None,
    cert: Cert = None,
    key: Key = None,
    public: Public = False,
    processes: Processes = None,
    data: Data = None,
) -> None:
    """Run the hub alone."""
    with loading_libraries():
        from hushfind.app import services
        from hushfind.app.server import listener

    settings = _hub_settings(
        public, data=data, host=host, port=port, cert=cert, key=key, processes=processes
    )
    listener.run(services.hub_alone(settings))


@commands.command()
def serve(
    port: SitePort = None,
    host: Host = None,
    cert: Cert = None,
    key: Key = None,
    data: Data = None,
    url: Url = None,
    collection: Annotated[
        list[str] | None,
        Option(metavar="NAME=URL", help="A hub to serve under /NAME/. Give it once for each."),
    ] = None,
) -> None:
    """Run the public site alone, in front of a hub or several."""
    with loading_libraries():
        from hushfind.app import services
        from hushfind.app.server import listener

    settings = load_settings(
        data=data, url=url, host=host, port=port, cert=cert, key=key, collections=collection or None
    )
    if sum(map(bool, (data, url, collection))) > 1:
        raise InputError("Pass --data or --url for one hub, or --collection for several: not both.")
    named = {} if url or data else settings.collections
    listener.run(services.serve(settings, named or {"": hub_address(settings)}))


def _hub_settings(public: bool, **options: object) -> Settings:
    settings = load_settings(public=public or None, **options)
    if public and settings.reader_key:
        raise InputError(
            "--public lets anyone read, and HUSHFIND_READER_KEY only those who have the key. "
            "Leave one of them out."
        )
    return settings
