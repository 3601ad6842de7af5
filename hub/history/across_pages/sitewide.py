"""Tells an edit that was made across much of a site, such as a banner, by the site's sample.

The pages that happen to have been fetched are no evidence: a sitemap leads to just those that
changed. So a notice is judged by a panel, the first few of the sample, fetched on demand.
"""

from sqlalchemy import Connection, delete, insert, select

from hushfind.hub.history.across_pages.samples import Sampled
from hushfind.hub.history.summary import signature
from hushfind.sql.tables import edits
from hushfind.wire.changes import Hunk, LoggedChange

LARGE_SITE = 20  # With this many other pages, any edit that half of them have is sitewide.
PANEL = 8  # A notice is sitewide if all but one of these have it.
SMALLEST_PANEL = 5  # In a panel that is not full, all must have it.
SMALLEST_BANNER_PANEL = 2  # For a notice on a web page that stands under no heading.
NOTICE_LINES = 5
MAX_HUNKS = 50  # A page with more news than this was rewritten.


def candidates(change: LoggedChange) -> list[Hunk]:
    """Return the hunks of a change that could be sitewide."""
    news = [hunk for hunk in change.hunks if not hunk.minor]
    return news if change.kind == "changed" and len(news) <= MAX_HUNKS else []


def mark(
    connection: Connection, edited: list[LoggedChange], samples: dict[int, list[Sampled]]
) -> None:
    """Set `sitewide` on changes that have candidates. Asking twice gives the same answer."""
    for change in edited:
        _mark(connection, change, samples[change.site])


def _mark(connection: Connection, change: LoggedChange, sample: list[Sampled]) -> None:
    hunks = candidates(change)
    since, others = _last_seen_without(change), _others(change, sample)
    # The sample may have moved on by the time that a site's slowest page is seen.
    noted = select(edits.c.sign).filter_by(site_id=change.site).where(edits.c.seen_at >= since)
    known = set(connection.scalars(noted.where(edits.c.sign.in_(map(signature, hunks)))))
    for hunk in hunks:
        sign = signature(hunk)
        shown = [each.changed_at >= since and sign in each.signatures for each in others]
        if sign not in known and _is_enough(shown, change, hunk):
            known.add(sign)
            edit = {"site_id": change.site, "sign": sign}
            connection.execute(delete(edits).filter_by(**edit))
            seen_at = change.seen.timestamp()
            connection.execute(insert(edits), edit | {"document_id": 0, "seen_at": seen_at})
        hunk.sitewide = sign in known
    change.sitewide = all(hunk.sitewide for hunk in hunks)


def worth_a_look(change: LoggedChange, sample: list[Sampled]) -> list[str]:
    """Return the pages that could show a marked change's notice to be sitewide after all."""
    panel = _others(change, sample)[:PANEL]
    if not any(_can_judge(len(panel), change, h) and not h.sitewide for h in candidates(change)):
        return []
    return [each.url for each in panel if each.last_seen_at < change.seen.timestamp()]


def _is_notice(hunk: Hunk) -> bool:
    """Say whether a few lines came or went outside the page's sections."""
    is_outside = not (hunk.label or hunk.row) and len(hunk.headings) <= 1  # One is its title.
    is_short = len(hunk.added or hunk.removed) <= NOTICE_LINES
    return is_outside and is_short and bool(hunk.added) != bool(hunk.removed)


def _can_judge(panel_size: int, change: LoggedChange, hunk: Hunk) -> bool:
    """Say whether a hunk is a notice, and a panel is large enough to show it to be sitewide."""
    is_banner = change.type == "html" and not hunk.headings
    return _is_notice(hunk) and panel_size >= (
        SMALLEST_BANNER_PANEL if is_banner else SMALLEST_PANEL
    )


def _is_enough(shown: list[bool], change: LoggedChange, hunk: Hunk) -> bool:
    if len(shown) >= LARGE_SITE and 2 * sum(shown) >= len(shown):
        return True
    panel = shown[:PANEL]
    return _can_judge(len(panel), change, hunk) and panel.count(False) <= len(panel) // PANEL


def _others(change: LoggedChange, sample: list[Sampled]) -> list[Sampled]:
    """A site's banner is not on its PDFs."""
    return [each for each in sample if each.url != change.url and each.type == change.type]


def _last_seen_without(change: LoggedChange) -> float:
    """An edit that others had before then is another one: a banner would have shown here too."""
    return change.previous_seen.timestamp() if change.previous_seen else 0
