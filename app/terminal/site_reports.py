"""How one site's settings and report, and one page's explanation, look in a terminal."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from rich.console import RenderableType
from rich.table import Table

from hushfind.app.terminal.output import counted, text
from hushfind.app.terminal.reports import held_back, state
from hushfind.wire.sites import Reason, Site, SiteReport, Why

EXAMPLES_SHOWN = 3
LINKS_SHOWN = 20
OUTCOMES = {
    "read": "read",
    "partial": "read in part",
    "pending": "to fetch",
    "skipped": "skipped",
    "failed": "failed",
    "unfollowed": "not followed",
}

Line = tuple[str, str]
"""Text and its style. It is left to the terminal to wrap, so that a URL can be copied whole."""


def coverage(site: Site) -> str:
    """Say what a site takes in."""
    but = f", except {' and '.join(site.exclude)}" if site.exclude else ""
    if site.kind == "folder":
        only = f" that match {' or '.join(site.include)}" if site.include else ""
        verb = "Paused" if site.paused else "Reading"
        return f"{verb} {site.label}: the files under {site.source}{only}{but}."
    pages = f"that match {' or '.join(site.include)}" if site.include else f"under {site.scope}"
    verb = "Paused" if site.paused else "Crawling"
    return f"{verb} {site.label}: the pages {pages} and the files they link to{but}."


def settings(site: Site) -> RenderableType:
    """Lay out a site's settings under the names of their options."""
    facts: dict[str, object] = {
        "id": site.id,
        "source": site.source,
        "state": state(site),
        "label": site.label,
        "languages": ",".join(site.languages) or "none",
    }
    facts["ignore"] = "\n".join(site.ignore) or "none"
    if site.kind != "import":
        facts["ignore-selector"] = "\n".join(site.ignore_selectors) or "none"
        facts["include"] = "\n".join(site.include) or "none"
        facts["exclude"] = "\n".join(site.exclude) or "none"
    if site.kind == "folder":
        facts["public-history"] = "yes" if site.public_history else "no"
    if site.kind == "crawl":
        facts |= {
            "scope": site.scope,
            "file-host": "\n".join(site.file_hosts) or "none",
            "max-depth": f"{site.max_depth:,}",
            "max-pages": f"{site.max_pages:,}",
            "trap-limit": f"{site.trap_limit:,}",
            "delay": f"{site.delay_seconds:g} s",
            "min-recrawl": _duration(site.min_recrawl_hours),
            "max-recrawl": _duration(site.max_recrawl_hours),
            "render": site.render,
            "screenshots": "yes" if site.screenshots else "no",
            "images": f"yes, {site.images_found:,} found" if site.images else "no",
        }
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim")
    grid.add_column(overflow="fold")
    for name, value in facts.items():
        grid.add_row(name, text(value))
    return grid


def explanation(why: Why) -> Iterator[Line]:
    """Yield what is known of a page."""
    yield why.url, "cyan"
    yield why.explanation, "bold"
    if why.depth is not None:
        yield f"Depth: {why.depth}", ""
    times = {"Last fetched": why.fetched, "Withdrawn": why.withdrawn, "Next fetch": why.next_fetch}
    yield from ((f"{name}: {_time(moment)}", "") for name, moment in times.items() if moment)
    yield from _some("Also at: ", [each for each in why.aliases if each != why.url])


def report(found: SiteReport, whole: bool = False) -> Iterator[Line]:
    """Yield a site's health, what was not read and why, and its broken links."""
    site = found.site
    yield f"{site.label} (site {site.id}): {state(site)}", "bold"
    verb = "read" if site.kind == "folder" else "answered"
    checked = f"Last {verb} {_time(site.checked)}." if site.checked else f"Not {verb} yet."
    yield f"{counted(site.documents, 'document')}. {'' if site.kind == 'import' else checked}", ""
    if site.kind != "import":
        counts = _outcomes((name, n) for name, n in found.coverage if name != "found")
        yield f"Found {found.coverage.found:,}{counts and ': '}{counts}.", ""
    if site.problem:
        yield site.problem, "red"
    yield from _section("Held back", ((f"  {line}", "yellow") for line in held_back(site)))
    yield from _section("Left out by a limit", ((f"  {hint}", "yellow") for hint in site.hints))
    for title in ("Read in part", "Not read", "Links not followed"):
        reasons = [each for each in found.reasons if _heading(each) == title]
        yield from _section(title, _reasons(reasons, None if whole else EXAMPLES_SHOWN))
    yield from _section("Broken links", _broken_links(found, whole))


def _section(title: str, content: Iterable[Line]) -> list[Line]:
    lines = list(content)
    return [("", ""), (title, "dim"), *lines] if lines else []


def _outcomes(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {OUTCOMES[name]}" for name, count in counts if count)


def _heading(reason: Reason) -> str:
    if "unfollowed" in reason.outcomes:
        return "Links not followed"
    return "Read in part" if reason.outcomes.keys() - {"pending"} == {"partial"} else "Not read"


def _reasons(reasons: list[Reason], most: int | None) -> Iterator[Line]:
    for reason in reasons:
        yield f"  {reason.reason}: {_outcomes(reason.outcomes.items())}", ""
        detail, shown = None, sorted(reason.examples, key=lambda e: (e.detail, e.url))[:most]
        for example in shown:
            if example.detail != detail:
                yield f"    {(detail := example.detail)}", "dim"
            yield f"      {example.path or example.url}", "cyan"
        if most and reason.count > len(shown):
            yield f"      and {reason.count - len(shown):,} more, which --all lists", "dim"


def _broken_links(found: SiteReport, whole: bool) -> Iterator[Line]:
    shown = found.broken_links if whole else found.broken_links[:LINKS_SHOWN]
    for link in shown:
        end = f"redirects to {link.leads_to}: " if link.leads_to else ""
        yield f"  {link.url} ({end}{link.reason})", ""
        yield from _some("    on ", link.pages, len(link.pages) if whole else EXAMPLES_SHOWN)
    if rest := len(found.broken_links) - len(shown):
        yield f"  and {rest:,} more, which --all lists", "dim"


def _some(lead: str, urls: list[str], most: int = EXAMPLES_SHOWN) -> Iterator[Line]:
    yield from ((lead + url, "") for url in urls[:most])
    if rest := urls[most:]:
        yield f"{lead}{len(rest):,} more, which --json lists", "dim"


def _time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"


def _duration(hours: float) -> str:
    return f"{hours / 24:g}d" if hours % 24 == 0 else f"{hours:g}h"
