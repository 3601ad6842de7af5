"""Eight real editions of a site of laws through a crawl: what is news, and which sections it names.

Each edition is served on loopback and recrawled once. The news is scored against the changes that
the laws' XML shows. The site's list page is not scored, nor are sections outside a law's body.
One act has a watch on each of its sections, which `hushfind watch run` reads at the end.
"""

import json
import lzma
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from urllib.parse import unquote

from hushfind.hub.history.comparison import compare
from hushfind.watching.file import WatchFile
from hushfind.wire.changes import Change
from hushfind.wire.documents import Document
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.harness import Bench, BenchError, Hushfind, read_laws
from tests.support.site import Site

LIST_PAGE = "/eng/index.html"
WATCHED_PAGE = "/eng/acts/P-24.501/FullText.html"
EDIT_EVERY = 100  # Lines, in the law whose comparison is timed.
TIMINGS = 3

Event = tuple[int, str]  # An edition and a path.
Edition = dict[str, str]  # Each path's HTML.


def measure(bench: Bench) -> Iterator[Figure]:
    yield from time_comparisons(bench)
    expected = json.loads(bench.sample("amendments/expected.json").read_text())["changes"]
    real = {(each["edition"], each["path"]): each for each in expected}
    editions = read_editions(bench)
    labels = {label for each in editions for label in published_labels(each[WATCHED_PAGE])}
    with closing(Site()) as site, bench.hushfind() as hushfind:
        queries = {f"site:{site.url(WATCHED_PAGE)} section:{label}": label for label in labels}
        news, fired = replay(hushfind, site, editions, list(queries))
    kinds = {(event, change.kind) for event, change in news}
    right = sum((event, each["kind"]) in kinds for event, each in real.items())
    yield Figure("Real changes that are news, of the right kind", right, at_least=len(real))
    yield share("News that is real, %", len({e for e, _ in news} & set(real)), len(news), 95)
    scored = {
        e for e, each in real.items() if each["kind"] == "changed" and each["sections"] is not None
    }
    changed = {(e, label.lstrip("*")) for e in scored for label in real[e]["sections"]}
    named = {
        (event, label)
        for event, change in news
        for label in change.sections
        if (event in scored or event not in real) and label[0].isdigit()
    }
    yield share("Changed sections that are named, %", len(changed & named), len(changed), 95)
    yield share("Named sections that changed, %", len(changed & named), len(named), 90)
    due = {label for (_, path), label in changed if path == WATCHED_PAGE}
    yield Figure("Watches on one act's sections", len(queries))
    yield Figure("Of those, on a section that changed", len(due))
    wrong = due ^ {queries[query] for query in fired}
    yield Figure("Of those, fired or silent wrongly", len(wrong), at_most=2)


def read_editions(bench: Bench) -> list[Edition]:
    editions = defaultdict[int, Edition](dict)
    with lzma.open(bench.sample("amendments/site.jsonl.xz")) as lines:
        for page in map(json.loads, lines):
            editions[page["edition"]][page["path"]] = page["html"]
    return [editions[number] for number in sorted(editions)]


def published_labels(html: str) -> list[str]:
    """Return the sections by the publisher's markup, which Hushfind knows nothing of."""
    return re.findall(r'<span class="sectionLabel">([\d.]+)</span>', html)


def replay(
    hushfind: Hushfind, site: Site, editions: list[Edition], queries: list[str]
) -> tuple[list[tuple[Event, Change]], set[str]]:
    """Return the news after the first edition, and the watches that it fired."""
    news, file = [], hushfind.data / "bench-watches.json"
    with hushfind.operator() as operator:
        serve(site, editions[0])
        site_id = operator.add_site(site.url(LIST_PAGE)).id
        operator.wait()
        last = max((change.id for change in operator.changes()), default=0)
        # The command starts one watch at the log's end, and the others are copies of it.
        hushfind.run("watch", "add", "--file", file, queries[0])
        watches = WatchFile(file).read()
        watches.watches = [watches.watches[0].model_copy(update={"query": q}) for q in queries]
        WatchFile(file).write(watches)
        for number, edition in enumerate(editions[1:], start=1):
            serve(site, edition)
            operator.recrawl_site(site_id)
            operator.wait()
            for change in operator.changes(after=last):
                last, path = change.id, unquote(change.url.removeprefix(site.origin))
                if path != LIST_PAGE:
                    news.append(((number, path), change))
    digest = json.loads(hushfind.run("watch", "run", "--json", "--file", file) or "{}")
    return news, {query for alert in digest.get("changes", []) for query in alert["watches"]}


def serve(site: Site, edition: Edition) -> None:
    site.routes.clear()
    for path, html in edition.items():
        site.serve(path, html)


def time_comparisons(bench: Bench) -> Iterator[Figure]:
    """Time the longest law with a line in every hundred edited, and a law of ten times its size."""
    lines = max((law["text"] for law in read_laws(bench)), key=len).split("\n")
    once = seconds_to_compare(lines)
    yield Figure("Comparing the longest law, seconds", once, decimals=2, at_most=1)
    tenfold = seconds_to_compare(repeated(lines, 10)) / once
    yield Figure("Ten times its size, times as long", tenfold, decimals=1, at_most=12)


def repeated(lines: list[str], times: int) -> list[str]:
    """Return copies of a law as one body, with its sections numbered on."""
    copies = []
    for copy in range(times):
        for line in lines:
            number = re.match(r"\d{1,4}(?=[. ])", line)
            renumbered = f"{int(number[0]) + 2000 * copy}{line[number.end() :]}" if number else line
            copies.append(renumbered.lstrip("— ").removeprefix("SCHEDULE"))
    return copies


def seconds_to_compare(lines: list[str]) -> float:
    edited = (line if at % EDIT_EVERY else f"{line} Amended." for at, line in enumerate(lines))
    old, new, seconds = as_document(lines), as_document(edited), []
    for _ in range(TIMINGS):
        started = time.process_time()
        hunks = compare(old, new)
        seconds.append(time.process_time() - started)
        if not hunks:
            raise BenchError("the comparison found none of the edits")
    return min(seconds)


def as_document(lines: Iterable[str]) -> Document:
    return Document(text="\n".join(lines), structured=True)


def share(measure: str, count: int, total: int, at_least: float) -> Figure:
    return Figure(measure, 100 * count / max(1, total), decimals=1, at_least=at_least)
