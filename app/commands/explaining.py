"""Commands that explain the crawl: `why` for one page, `report` for whole sites."""

import sys
from typing import Annotated

from typer import Option, Typer

from hushfind.app.commands.common import AsJson, Data, Page, Url, connect, source_of
from hushfind.app.commands.sites import AnyName, find_site
from hushfind.app.terminal import output, reports, site_reports
from hushfind.errors import InputError
from hushfind.wire import Model
from hushfind.wire.coverage import FoundUrl
from hushfind.wire.sites import SiteReport

commands = Typer()


class Reports(Model):
    """What `report --json` prints, for one site or for all."""

    reports: list[SiteReport]
    urls: list[FoundUrl] | None = None
    """With `--all`, everything that was found, read or not."""


@commands.command()
def why(page: Page, as_json: AsJson = False, data: Data = None, url: Url = None) -> None:
    """Say why a page is or is not in the index."""
    with connect(data, url) as client:
        answer = client.why(source_of(page))
    if as_json:
        output.say_json(answer)
        return
    for line in site_reports.explanation(answer):
        output.say(*line)


@commands.command()
def report(
    name: AnyName = None,
    whole: Annotated[bool, Option("--all", help="List every URL, not a few of each.")] = False,
    as_json: AsJson = False,
    as_csv: Annotated[
        bool, Option("--csv", help="Print every URL with what became of it, for a spreadsheet.")
    ] = False,
    data: Data = None,
    url: Url = None,
) -> None:
    """Show what each site holds, what was not read and why, and its broken links."""
    if as_csv and as_json:
        raise InputError("Give --csv or --json, not both.")
    with connect(data, url) as client:
        if as_csv:
            sys.stdout.buffer.writelines(
                client.coverage_csv(find_site(client, name).id if name else 0)
            )
            return
        sites = [find_site(client, name)] if name else client.sites()
        found = [client.report(site.id) for site in sites]
        urls = [each for site in sites for each in client.urls(site.id)] if whole else None
    for each in found if urls else ():
        own = [one for one in urls or () if one.reason and one.site == each.site.id]
        for reason in each.reasons:
            reason.examples = [one for one in own if one.reason == reason.reason]
    if as_json:
        output.say_json(Reports(reports=found, urls=urls))
        return
    if not found:
        output.say(reports.NO_SITES)
    for each in found:
        if each is not found[0]:
            output.say("")
        for line in site_reports.report(each, whole):
            output.say(*line)
