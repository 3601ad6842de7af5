"""Commands that look back: `changes` for what happened, `show` for what a page said."""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from hushfind.app.commands.common import AsJson, Data, Url, as_reader, connect
from hushfind.app.commands.sites import find_site
from hushfind.app.inputs.dates import read_moment, written
from hushfind.app.terminal import output
from hushfind.change_kinds import shown_kind
from hushfind.client import Client
from hushfind.errors import DamagedError, InputError, NotFoundError
from hushfind.query.parser import filter_value
from hushfind.settings import load_settings
from hushfind.transport import Transport
from hushfind.watching.log import LogReader
from hushfind.watching.wording import change_lines
from hushfind.wire import Model
from hushfind.wire.changes import Change, History, Version
from hushfind.wire.documents import Document

commands = Typer()


class Shown(Model):
    """What `show --json` prints."""

    url: str
    version: Version
    later: Version | None
    """What took its place."""
    document: Document


@commands.command()
def changes(
    after: Annotated[
        int, Option(help="Only those after the change with this id.", metavar="CURSOR", min=0)
    ] = 0,
    site: Annotated[
        str | None, Option(help="Only this site's: its address, label or id.", metavar="SOURCE")
    ] = None,
    with_minor: Annotated[
        bool, Option("--all", help="Also list minor changes, such as a new date stamp.")
    ] = False,
    as_json: AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV for a spreadsheet.")] = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """List what was new, changed or removed, oldest first."""
    if as_json and as_csv:
        raise InputError("--json and --csv cannot both be printed. Choose one.")
    settings = load_settings(data=data, url=url)
    with connect(data, url) as client, closing(as_reader(settings)) as public:
        site_id = _site_id(client, public, site) if site else 0
        found = client.changes(after, site_id, with_minor)
        if as_csv:
            query = {"site": site_id, "after": after, "all": with_minor}
            _write(public.send("GET changes.csv", params=query))
        elif as_json:
            rows = (each.model_dump_json(ensure_ascii=True) for each in found)
            print("[" + ",\n ".join(rows) + "]")
        else:
            _list(found, with_minor)


@commands.command()
def show(
    page: Annotated[str, Argument(metavar="URL")],
    at: Annotated[
        str | None,
        Option(
            help="A date means the end of that day, in this machine's zone; a time may follow.",
            metavar="DATE",
            show_default="the last that it said",
        ),
    ] = None,
    original: Annotated[
        Path | None, Option(help="Save the bytes that were downloaded.", metavar="FILE")
    ] = None,
    as_json: AsJson = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Show what a page said, even if it has since been removed.

    The text goes to standard output, exactly as stored if that is no terminal, and the facts to
    standard error. This tells the hub which page you asked for.
    """
    with connect(data, url) as client:
        history = client.history(page)
        version = _version_at(history, at)
        later = next(iter(history.versions[history.versions.index(version) + 1 :]), None)
        document = client.version(version.id)
        if original:
            _save_original(client, version, original)
    shown = Shown(url=history.url, version=version, later=later, document=document)
    if as_json:
        output.say_json(shown)
        return
    for fact in _facts(shown):
        output.errors.print(output.text(fact, "dim"), soft_wrap=True)
    _write(document.text.encode())


def _site_id(client: Client, public: Transport, name: str) -> int:
    """Find a site. Labels and ids are public, so only another name needs the admin token."""
    wanted, sites = filter_value("site", name), LogReader(public).log.sites
    found = [
        site.id for site in sites if wanted in (str(site.id), filter_value("site", site.label))
    ]
    return found[0] if len(found) == 1 else find_site(client, name).id


def _list(found: Iterable[Change], with_minor: bool) -> None:
    change = None
    for change in found:
        lines = f"+{change.added_lines:,} -{change.removed_lines:,}"
        row = f"{change.id:>6}  {written(change.seen)}  {shown_kind(change):<7}  {change.url}"
        print(output.text(f"{row}  {lines}  {' '.join(change.title.split())}").plain)
        for detail in _details(change):
            print(output.text(f"{'':8}{' '.join(detail.split())}").plain)
    if change is None:
        hint = "" if with_minor else " --all also lists minor ones."
        output.say(f"No changes. A site's first crawl or import is not counted as one.{hint}")


def _details(change: Change) -> Iterator[str]:
    if change.edits:
        yield from change_lines(change)
    if change.minor:
        yield f"Minor: {change.minor}"
    if change.group and change.group != change.id:
        yield f"The same edit as in change {change.group}"


def _version_at(history: History, at: str | None) -> Version:
    if at is None:
        earlier = [version for version in history.versions if not version.removed]
    else:
        moment = read_moment(at)
        earlier = [version for version in history.versions if version.first_seen <= moment]
        earlier = earlier or _imported_by(history, moment)
    if not earlier:
        since = "".join(f" before {written(each.first_seen)}" for each in history.versions[:1])
        raise NotFoundError(f"No version of {history.url} is kept{since}. Try a later --at.")
    if earlier[-1].removed:
        raise NotFoundError(
            f"{history.url} had been removed by then, at {written(earlier[-1].first_seen)}. "
            "Give an earlier --at, or none for the last that it said."
        )
    return earlier[-1]


def _imported_by(history: History, moment: datetime) -> list[Version]:
    """Return the imported versions whose own dates had come, the latest last."""
    dated = [(each.published, each) for each in history.versions if not each.original]
    by_then = {(day, each.id): each for day, each in dated if day and day <= moment.date()}
    return [by_then[key] for key in sorted(by_then)]


def _save_original(client: Client, version: Version, path: Path) -> None:
    if not version.original:
        raise NotFoundError("This version has no original, as with an import. Drop --original.")
    content = client.original(version.id)
    if hashlib.sha256(content).hexdigest() != version.original:
        raise DamagedError("The original does not match its SHA-256. Tell the hub's operator.")
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another file.") from None


def _facts(shown: Shown) -> Iterator[str]:
    version, later = shown.version, shown.later
    yield f"Title: {' '.join(shown.document.title.split())}"
    yield f"Address: {shown.url}"
    yield f"First seen: {written(version.first_seen)}"
    yield f"Last seen: {written(version.last_seen)}"
    if later:
        yield f"{'Removed' if later.removed else 'Replaced'}: {written(later.first_seen)}"
    if version.original:
        yield f"SHA-256 of the original: {version.original}"
    yield from (f"  {name}: {value}" for name, value in version.headers.items())
    yield ""


def _write(content: bytes) -> None:
    """Give a pipe the very bytes, and a terminal text that cannot control it."""
    if sys.stdout.isatty():
        print(output.text(content.decode()).plain)
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
