"""Notices of what could hide changes from a watch: outages, and answers that are held back."""

from datetime import datetime
from typing import NamedTuple

from hushfind.app.digests.items import moment
from hushfind.app.terminal import output
from hushfind.errors import HushfindError
from hushfind.urls import url_hash
from hushfind.watching.log import Failure
from hushfind.wire.changes import Log, WatchedSite

HUB = "hub"
LOG = "log"
FILES_NAMED = 3
DOUBTS_NAMED = 10
LAPSE = (
    "The hub deleted some changes before your watches had read them, so matches may be missing. "
    "If this comes again, run them more often."
)

_FAULTS = {
    "unreachable": "is unreachable",
    "blocked": "is blocking the crawler",
    "unhealthy": "gives errors or empty pages",
    "paused": "is paused",
    "stale": "has not been checked for too long",
}
_PAST_FAULTS = {"blocked": "blocked the crawler", "unhealthy": "gave errors or empty pages"}


class Condition(NamedTuple):
    """How the hub or a site is doing, with the notice for when that is news."""

    fault: str | None
    notice: str


def hub_failure(error: HushfindError) -> dict[str, Condition]:
    """Return what is known when the log cannot be read: nothing about any site."""
    notice = f"Watches are not being checked, and will catch up later. {error}"
    return {HUB: Condition(type(error).__name__, notice)}


def conditions(log: Log, stale_before: datetime) -> dict[str, Condition]:
    """Return the condition of a hub that answers, and of each site that it crawls."""
    sites = {str(site.id): _condition(site, stale_before) for site in log.sites if site.crawled}
    return {HUB: Condition(None, "The hub answers again, and watches have caught up.")} | sites


def log_condition(failures: list[Failure]) -> dict[str, Condition]:
    """Return whether every file of the log that was needed could be read."""
    if not failures:
        return {LOG: Condition(None, "The change log is whole again, and watches have caught up.")}
    named = [
        f"Changes {file.first:,} to {file.last:,} are in the file {file.name}. {reason}"
        for file, reason in failures[:FILES_NAMED]
    ]
    count = output.counted(len(failures), "file")
    summary = f"{count} of the change log could not be read, and will be tried again."
    fault = " ".join(str(file.first) for file, _ in failures)
    return {LOG: Condition(fault, " ".join([summary, *named]))}


def removal(label: str) -> str:
    """Return the notice for a site that the hub had, and has no more."""
    return f"{label} was removed from the hub, so changes there go unseen."


def outages(sites: list[WatchedSite], told: datetime | None) -> tuple[list[str], datetime | None]:
    """Return notices of the outages that have ended since `told`, and when the last one ended."""
    ended = [
        (until, site.label, outage)
        for site in sites
        for outage in site.outages
        if (until := outage.until) and (told is None or until > told)
    ]
    notices = [
        f"{label} {_PAST_FAULTS.get(outage.health, 'was unreachable')} from "
        f"{moment(outage.since)} to {moment(until)}. A change undone in that time went unseen."
        for until, label, outage in ended
    ]
    return notices, max((until for until, _, _ in ended), default=told)


def doubts(sites: list[WatchedSite], told: list[str]) -> tuple[list[str], list[str]]:
    """Return notices of what is newly held back, and names for all that is, to pass next time."""
    notices, names, known = list[str](), list[str](), set(told)
    for site in sites:
        held = {f"{url_hash(each.url):x} {each.since}": each for each in site.doubts}
        names += held
        named = [each for name, each in held.items() if name not in known][:DOUBTS_NAMED]
        notices += [
            f"Held back as doubtful on {site.label} since {moment(each.since)}: {each.url} "
            f"({each.reason.rstrip('.')}). It becomes a change if it is confirmed."
            for each in named
        ]
        if named and site.doubted > len(named):
            notices.append(f"In all, {site.doubted:,} pages of {site.label} are held back.")
    return notices, names


def news(current: dict[str, Condition], told: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """Return the notices for someone who was told of these faults, and what they then know."""
    notices = [each.notice for key, each in current.items() if each.fault != told.get(key)]
    faults = {key: each.fault for key, each in current.items() if each.fault}
    return notices, told | faults if HUB in faults else faults


def _condition(site: WatchedSite, stale_before: datetime) -> Condition:
    if site.paused or site.health != "ok":
        fault: str = "paused" if site.paused else site.health
    elif site.checked and site.checked < stale_before:
        fault = "stale"
    else:
        return Condition(None, f"{site.label} is being checked again.")
    since = f"It last answered {moment(site.checked)}" if site.checked else "It has never answered"
    return Condition(fault, f"{site.label} {_FAULTS[fault]}, so changes there go unseen. {since}.")
