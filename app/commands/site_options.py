"""The options that `site add` and `site set` share: one for each field of `SiteOptions`."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from hushfind.app.commands.common import Delay
from hushfind.errors import InputError
from hushfind.wire import checked
from hushfind.wire.site_options import SiteOptions
from hushfind.wire.work import Render

MAX_CERTIFICATE_BYTES = 1 << 20

_DURATION = re.compile(
    r"(\d*\.?\d+) *(?:(m)(?:in(?:ute)?s?)?|h(?:ours?)?|(d)(?:ays?)?|(w)(?:eeks?)?)?"
)
_FLAGS = {
    "delay_seconds": "delay",
    "file_hosts": "file-host",
    "ignore_selectors": "ignore-selector",
    "min_recrawl_hours": "min-recrawl",
    "max_recrawl_hours": "max-recrawl",
}
_HOURS = {"m": 1 / 60, "d": 24, "w": 7 * 24}


def _hours(typed: str) -> float:
    if not (match := _DURATION.fullmatch(typed.strip().lower())):
        raise BadParameter(f"{typed!r} is not a time. Write it like 30m, 12h, 2d or 1w.")
    return float(match[1]) * _HOURS.get(match[2] or match[3] or match[4], 1)


def _scope(help: str, metavar: str, **more: Any) -> Any:
    return Option(help=help, metavar=metavar, rich_help_panel="Scope", **more)


def _time(help: str) -> Any:
    return Option(help=f"{help}: hours, or like 30m, 2d, 1w.", metavar="TIME", parser=_hours)


def _site_options(
    label: Annotated[str | None, Option(help="What results and filters call it.")] = None,
    delay: Delay = None,
    paused: Annotated[bool | None, Option("--paused", help="Fetch nothing until resumed.")] = None,
    languages: Annotated[str | None, Option(help="For OCR, such as en,fr.", metavar="TAGS")] = None,
    render: Annotated[
        Render | None, Option(help="When to use a browser.", show_default="auto")
    ] = None,
    screenshots: Annotated[
        bool | None, Option(help="Take one of every page.", show_default=False)
    ] = None,
    images: Annotated[
        bool | None, Option(help="Fetch the images that its pages show.", show_default="images")
    ] = None,
    include: Annotated[
        list[str] | None,
        _scope(
            "Take only the host's pages, or a folder's files, that match. Repeatable.", "PATTERN"
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        _scope("Leave out URLs that match, such as /news/ or '*.csv$'. Repeatable.", "PATTERN"),
    ] = None,
    file_host: Annotated[
        list[str] | None, _scope("Fetch linked documents from there too. Repeatable.", "HOST")
    ] = None,
    ignore: Annotated[
        list[str] | None,
        Option(help="Changes to lines that hold this text are minor. Repeatable.", metavar="TEXT"),
    ] = None,
    ignore_selector: Annotated[
        list[str] | None,
        Option(help="Changes within such elements are minor. Repeatable.", metavar="CSS"),
    ] = None,
    max_depth: Annotated[int | None, _scope("Links from the start URL.", "N", min=0)] = None,
    max_pages: Annotated[int | None, _scope("Pages in all.", "N", min=1)] = None,
    trap_limit: Annotated[
        int | None, _scope("Pages with nothing new to follow, as in a calendar.", "N", min=1)
    ] = None,
    min_recrawl: Annotated[float | None, _time("The least between visits to a page")] = None,
    max_recrawl: Annotated[float | None, _time("The most between visits to a page")] = None,
    ca_certificate: Annotated[
        Path | None,
        Option(
            help="One more to trust, in PEM or DER.", metavar="FILE", exists=True, dir_okay=False
        ),
    ] = None,
    public_history: Annotated[
        bool | None,
        Option(
            help="Give visitors of a public hub a folder's earlier versions.", show_default=False
        ),
    ] = None,
) -> None:
    """Declare the options. Only the signature is used."""


def _take_options(arguments: dict[str, Any]) -> SiteOptions:
    """Take the shared options out of a command's arguments."""
    fields = {f: arguments.pop(_flag(f).replace("-", "_")) for f in SiteOptions.model_fields}
    if fields["languages"] is not None:
        fields["languages"] = re.findall(r"[^\s,+]+", fields["languages"])
    if fields["ca_certificate"]:
        fields["ca_certificate"] = _pem(fields["ca_certificate"])
    return checked(SiteOptions, fields)


def with_site_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the shared options in the place of a command's parameter `options`."""
    shared = signature(_site_options).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            options = _take_options(arguments)
            command(options=options, **arguments)
        except InputError as error:
            raise InputError(with_flag(error)) from None

    parameters: list[Parameter] = []
    for name, parameter in signature(command).parameters.items():
        parameters += shared.values() if name == "options" else [parameter]
    vars(run)["__signature__"] = Signature(parameters)
    return run


def with_flag(refusal: InputError) -> str:
    """Return an error's message with the command's option in place of the API's field."""
    place, _, fault = str(refusal).partition(": ")
    if (field := place.partition(".")[0]) not in SiteOptions.model_fields:
        return str(refusal).removeprefix("source: ")
    return f"--{_flag(field)}: {fault}"


def _flag(field: str) -> str:
    return _FLAGS.get(field, field.replace("_", "-"))


def _pem(file: Path) -> str:
    """Return a file's certificates alone, so that a private key beside them is never sent."""
    from cryptography import x509  # Slow to load, and seldom needed.
    from cryptography.hazmat.primitives.serialization import Encoding

    with file.open("rb") as opened:
        data = opened.read(MAX_CERTIFICATE_BYTES)
    try:
        if b"-----BEGIN" in data:
            certificates = x509.load_pem_x509_certificates(data)
        else:
            certificates = [x509.load_der_x509_certificate(data)]
    except (ValueError, x509.InvalidVersion):
        raise InputError(f"{file} holds no certificate. Give the CA's, in PEM or DER.") from None
    return "".join(each.public_bytes(Encoding.PEM).decode() for each in certificates)
