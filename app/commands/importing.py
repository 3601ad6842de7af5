"""The command that gives a running hub documents or web archives."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Typer

from hushfind.app.commands.common import Data, Url, connect, operator_transport
from hushfind.app.inputs.records import read_records
from hushfind.app.terminal import output
from hushfind.errors import InputError
from hushfind.wire.documents import PushResult

if TYPE_CHECKING:
    from hushfind.fetcher.warc.tally import Tally

commands = Typer()

_REASONS = {
    "request": "requests",
    "metadata": "notes of the archiving program",
    "not-http": "not from the web",
    "not-get": "answers to forms or scripts",
    "redirect": "redirects",
    "robots-txt": "robots.txt",
    "list": "sitemaps and feeds",
    "image": "images",
    "unsupported": "styles, scripts, media and the like",
    "noindex": "asked not to be indexed",
    "truncated": "only partly in the archive",
    "no-original": "revisits: give their originals' files too",
    "crawled": "unlike the crawl's text: recrawl, then import again",
    "same-time": "another text has the same time",
    "future": "dated in the future",
    "purged": "purged URLs",
    "needs-ocr": "scans that are not read",
    "needs-browser": "pages that scripts would fill",
}


@commands.command("import")
def import_files(
    files: Annotated[
        list[Path],
        Argument(
            help="JSON Lines: plain, .gz or .xz; - is standard input. "
            "Or web archives: .warc, .warc.gz, .arc.gz or .wacz."
        ),
    ],
    data: Data = None,
    url: Url = None,
) -> None:
    """Add documents or web archives from files. Their URLs are never fetched."""
    from hushfind.fetcher.warc.records import is_web_archive  # Other commands need no warcio.

    kinds = set(map(is_web_archive, files))
    if len(kinds) > 1:
        raise InputError("Some of these are web archives and some are not. Import each kind apart.")
    is_whole = (_import_archives if True in kinds else _import_lines)(files, data, url)
    if not is_whole:
        raise Exit(1)


def _import_lines(files: list[Path], data: Path | None, url: str | None) -> bool:
    rejected, result = 0, PushResult()

    def reject(message: str) -> None:
        nonlocal rejected
        rejected += 1
        output.complain(message)

    def warn(message: str) -> None:
        output.errors.print(output.text(message, "yellow"), soft_wrap=True)

    with connect(data, url) as client, output.errors.status("Importing"):
        for file in files:
            result += client.push(read_records(file, reject, warn))
        client.flush()
    output.say(
        f"Imported {result.new:,} new, {result.changed:,} changed, {result.unchanged:,} unchanged."
    )
    if result.purged:
        output.say(f"Left out {output.counted(result.purged, 'purged URL')}.")
    return not rejected


def _import_archives(files: list[Path], data: Path | None, url: str | None) -> bool:
    from hushfind.fetcher.warc.reading import STORED, import_archives  # It loads the converters.

    with (
        connect(data, url) as client,
        closing(operator_transport(data, url)) as hub,
        output.errors.status("Importing") as spinner,
    ):
        client.sites()  # A hub that is down or refuses should say so before the long read.
        tally = import_archives(files, hub, lambda step: spinner.update(output.text(step)))
        spinner.update("Indexing")
        client.flush()
    stored = ", ".join(f"{tally.stored[outcome]:,} {outcome}" for outcome in STORED)
    output.say(f"Read {output.counted(tally.records, 'record')}: {stored}.")
    _print_reasons("Left out", tally.left_out, tally)
    _print_reasons("Stored in part", tally.notes, tally)
    for fault in tally.faults:
        output.complain(fault)
    return not tally.faults


def _print_reasons(heading: str, counts: Counter[str], tally: "Tally") -> None:
    if counts:
        rows = [
            (count, _REASONS.get(reason, reason), tally.examples[reason][:200])
            for reason, count in counts.most_common()
        ]
        output.console.print("", output.table([heading, "Reason", "For example"], rows))
