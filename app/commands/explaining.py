"""Commands that explain the crawl: `why` for one page, `report` for whole sites."""

from typing import Annotated

from typer import Option, Typer

from hushfind.app.commands.common import AsJson, Data, Page, Url, connect, source_of
from hushfind.app.commands.sites import AnyName, find_site
from hushfind.app.terminal import output, reports, site_reports
from hushfind.wire import Model
from hushfind.wire.sites import SiteReport

commands = Typer()


class Reports(Model):
    """What `report --json` prints, for one site or for all."""

    reports: list[SiteReport]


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
    data: Data = None,
    url: Url = None,
) -> None:
    """Show each site's health, caps, failures and broken links."""
    with connect(data, url) as client:
        sites = [find_site(client, name)] if name else client.sites()
        found = [client.report(site.id) for site in sites]
        for each in found if whole else ():
            for reason in each.reasons:
                reason.examples = list(client.urls(each.site.id, reason.reason))
    if as_json:
        output.say_json(Reports(reports=found))
        return
    if not found:
        output.say(reports.NO_SITES)
    for each in found:
        if each is not found[0]:
            output.say("")
        for line in site_reports.report(each, whole):
            output.say(*line)
