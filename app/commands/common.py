"""The options that commands share, and how a command finds its hub and signs in."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hushfind.client import Client
from hushfind.errors import AccessError, InputError
from hushfind.settings import Settings, load_settings
from hushfind.system.data_folder import DataFolder, Role
from hushfind.transport import Transport

Data = Annotated[
    Path | None, Option(help="The data folder.", metavar="DIR", show_default="the per-user one")
]
Url = Annotated[
    str | None,
    Option("--url", help="A hub elsewhere; its token goes in HUSHFIND_TOKEN.", metavar="URL"),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Page = Annotated[str, Argument(metavar="URL", help="Or the path of a folder's file.")]
Delay = Annotated[
    float | None,
    Option(
        help="The pause between requests.",
        metavar="SECONDS",
        min=0,
        max=3600,
        show_default="1, or 0 for loopback",
    ),
]


def hub_address(settings: Settings) -> str:
    """Return the hub that was named, or the one that runs on the data folder."""
    return settings.url or DataFolder(settings.data).read_address()


def hub_token(settings: Settings, role: Role) -> str | None:
    """Return the token to send. The folder's own never goes to a hub that was named by URL."""
    return settings.token or (None if settings.url else DataFolder(settings.data).read_token(role))


def reader_token(settings: Settings) -> str | None:
    """Return what to offer if a private site asks. Most never do, so none need be found."""
    with suppress(AccessError):
        return hub_token(settings, "admin") or settings.reader_key
    return settings.reader_key


def as_reader(settings: Settings) -> Transport:
    """Return a connection that signs in only where it must."""
    return Transport(hub_address(settings), reader_token(settings), shy=True)


def settings_for(data: Path | None, url: str | None) -> Settings:
    """Return the settings of a command that finds its hub by a data folder or by an address."""
    if data and url:
        raise InputError("Pass --data for a hub on this machine or --url for another, not both.")
    return load_settings(data=data, url=url)


def connect(data: Path | None, url: str | None) -> Client:
    """Return a client that is signed in as the operator."""
    return Client(*_as_operator(data, url))


def operator_transport(data: Path | None, url: str | None) -> Transport:
    """As `connect`, for a route that `Client` does not have."""
    return Transport(*_as_operator(data, url))


def _as_operator(data: Path | None, url: str | None) -> tuple[str, str | None]:
    settings = settings_for(data, url)
    return hub_address(settings), hub_token(settings, "admin") or settings.reader_key


def visit(data: Path | None, url: str | None) -> Client:
    """Return a client for searching, which needs no token unless the site is private."""
    settings = settings_for(data, url)
    return Client(hub_address(settings), reader_token(settings))


def source_of(typed: str) -> str:
    """Return a folder as its full path, which is how the hub tells it from an address."""
    path = Path(os.path.expanduser(typed))  # noqa: PTH111, as Path's raises for an unknown user.
    named = typed.startswith((".", "~")) or (typed.strip() and os.path.lexists(path))
    return str(path.resolve()) if named else typed
