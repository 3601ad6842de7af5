"""How status and results look in a terminal."""

import math
import re
from urllib.parse import unquote

from rich.console import Group, RenderableType
from rich.text import Text

from hushfind.analysis.stop_words import UNMARKED_TERMS
from hushfind.app.terminal.output import counted, table, text
from hushfind.results.citations import cited
from hushfind.wire.results import Answer, Hit, Mark, SearchResult
from hushfind.wire.sites import Site, Status, Trouble

NO_SITES = "There is nothing to search yet. Add a site: hushfind site add https://example.org/"
LACKING = {
    "ocr": "Scans are waiting for OCR. Install tesseract where a worker runs: "
    "`sudo apt install tesseract-ocr`, or `brew install tesseract`.",
    "browser": "Some pages need a browser; `hushfind status` lists them. Install Chromium where a "
    "worker runs: `sudo apt install chromium`, or set HUSHFIND_CHROMIUM.",
    "folder": "Only a worker on the hub's machine reads folders. "
    "Run `hushfind worker --data DIR` there.",
}
TROUBLES_SHOWN = 20
HINTS_SHOWN = 6
DOUBTS_SHOWN = 5


def summary(status: Status, seconds_left: float | None = None) -> str:
    """Say in one line how far the hub is."""
    if not status.sites:
        return NO_SITES
    left = sum(s.urls.queued + s.urls.leased for s in status.sites if not s.paused)
    parts = [f"{counted(status.documents, 'document')} searchable"]
    estimate = _time_left(None if status.problem else seconds_left)
    parts += [f"{counted(left, 'URL')} to fetch{estimate}"] if left else []
    parts += [f"{status.unindexed:,} to index"] if status.unindexed else []
    parts += [f"{status.outdated:,} to convert again"] if status.outdated else []
    if status.ocr.pages and "ocr" not in status.lacking:
        estimate = _time_left(status.ocr.seconds_left)
        parts.append(f"{counted(status.ocr.pages, 'page')} to read by OCR{estimate}")
    parts += ["rebuilding the index"] if status.rebuilding else []
    return ", ".join(parts) + "."


def _time_left(seconds: float | None) -> str:
    if not seconds:
        return ""
    number, unit = (seconds, "second") if seconds < 90 else (seconds / 60, "minute")
    return f" (about {counted(math.ceil(number), unit)} left)"


def problems(status: Status) -> list[str]:
    """Return what the operator should know is wrong or left out."""
    found = [f"{site.label}: {site.problem}" for site in status.sites if site.problem]
    found += [f"{s.label}: {line}" for s in status.sites for line in held_back(s, DOUBTS_SHOWN)]
    found += [LACKING[ability] for ability in status.lacking]
    found += sorted({each.detail for each in status.troubles if each.reason == "language-pack"})
    hints = [f"{site.label}: {hint}" for site in status.sites for hint in site.hints]
    found += hints[:HINTS_SHOWN]
    found += ["More was left out. See `hushfind report`."] if hints[HINTS_SHOWN:] else []
    if status.damaged:
        found.append(
            f"A file is damaged in {counted(status.damaged, 'document')}. Run `hushfind check`."
        )
    return found + ([status.problem] if status.problem else [])


def held_back(site: Site, most: int | None = None) -> list[str]:
    """Return a line for each answer of a site that is not believed yet."""
    lines = [
        f"{doubt.url} is held back since {doubt.since.astimezone():%Y-%m-%d %H:%M}. {doubt.reason}"
        for doubt in site.doubts[:most]
    ]
    rest = site.doubted - len(lines)
    return lines + ([f"{rest:,} more held back."] if rest > 0 else [])


def problem_key(problem: str) -> str:
    """Return a problem without its count and example, which change as the crawl goes on."""
    return re.sub(r"(?<=: )[\d,]+ |such as \S+", "", problem)


def sites_table(sites: list[Site]) -> RenderableType:
    """Lay out each site's counts."""
    rows = []
    for site in sites:
        urls = site.urls
        to_fetch = urls.queued + urls.leased + urls.waiting + urls.ocr + urls.browser
        counts = site.documents, to_fetch, urls.skipped + urls.capped, urls.failed
        rows.append((site.id, site.label, *counts, state(site)))
    return table(("Id", "Site", "Documents", "To fetch", "Skipped", "Failed", "State"), rows)


def troubles_table(troubles: list[Trouble]) -> RenderableType:
    """Lay out what failed or is waiting."""
    rows = [(each.reason, unquote(each.url), each.detail) for each in troubles[:TROUBLES_SHOWN]]
    listed = table(("Reason", "URL", "Detail"), rows)
    more = text("There are more. `hushfind report --all` lists them.", "dim")
    return Group(listed, more) if troubles[TROUBLES_SHOWN:] else listed


def caveats(result: SearchResult) -> list[str]:
    """Return each way in which the results differ from what was asked for."""
    notes = [f"Read as: {result.understood}"] if result.understood else []
    notes += [notice.message for notice in result.notices]
    notes += [
        f"No document has “{word.text}”, so “{word.text[: -word.shortened_by]}” was searched."
        for word in result.words
        if word.shortened_by and word.text
    ]
    notes += [
        f"No document has “{word.typed}”, so “{word.text}” was searched."
        for word in result.words
        if word.typed
    ]
    notes += [f"Did you mean: {result.suggestion}"] if result.suggestion else []
    if result.truncated:
        notes.append("Some words were left out: the query is too long, or a prefix* too broad.")
    notes += [
        f"Most documents have “{word.text}”, so it counts only in titles. Try +{word.text}."
        for word in result.words
        if word.common and int(word.term, 16) not in UNMARKED_TERMS
    ]
    notes += ["The index is being rebuilt: results may be missing."] if result.incomplete else []
    return notes


def results(result: SearchResult) -> RenderableType:
    """Lay out a page of results. Print it with `crop=False`, as links may be wider than a line."""
    notes = caveats(result)
    if result.pending:
        waiting = counted(result.pending, "more result")
        notes.append(f"This page may have {waiting}: pass more --rounds.")
    if result.partial:
        notes.append("Not all postings fitted, so results may be missing: pass more --rounds.")
    count = counted(result.total, "document")
    notes.append(
        f"Up to {count}; {result.unchecked:,} not checked: pass more --rounds."
        if result.unchecked
        else f"{count}."
    )
    items = _answers(result)
    items += [_hit(hit, result) for hit in result.hits]
    spaced = (Group(item, Text()) for item in items)
    return Group(*spaced, *(text(note, "dim") for note in notes))


def state(site: Site) -> str:
    """Say in a word how a site is."""
    if site.kind == "import":
        return "imported"
    if site.paused:
        return "paused"
    if site.health != "ok":
        return site.health
    if site.urls.queued + site.urls.leased:
        return "crawling"
    return "waiting" if site.urls.waiting + site.urls.ocr + site.urls.browser else "crawled"


def _answers(result: SearchResult) -> list[RenderableType]:
    """Return each definition or the answering sentence, and say what is not shown."""
    items = list(map(_answer, result.definitions or filter(None, [result.answer])))
    if pending := result.definitions_pending:
        items.append(text(f"Defined in {counted(pending, 'more source')}: pass more --rounds."))
    if later := result.definitions_later:
        items.append(text(f"Defined in {counted(later, 'more source')}: pass a higher --limit."))
    return items or [text("No definition was found.")] * (result.definitions is not None)


def _answer(answer: Answer) -> RenderableType:
    kind = "Definition, quoted" if answer.kind == "definition" else "Quoted"
    source = " · ".join(dict.fromkeys(filter(None, (answer.title, answer.label, answer.section))))
    lines = filter(None, (f"{kind} from {answer.link}", source))
    return Group(_marked(answer.text, answer.marks, ""), *map(_unbroken, lines))


def _hit(hit: Hit, result: SearchResult) -> RenderableType:
    lacking, related = (
        ", ".join(str(result.words[index].text) for index in indexes)
        for indexes in ([each for each in hit.missing if each not in hit.related], hit.related)
    )
    facts = [hit.author, hit.published, hit.type, hit.page and f"page {hit.page}"]
    facts += [hit.label and cited(hit.label, hit.cited_as), " › ".join(hit.headings)]
    facts += [related and f"related to: {related}", lacking and f"lacks: {lacking}"]
    others = "; ".join(" ".join(filter(None, (s.label, s.heading))) for s in hit.sections)
    return Group(
        _marked(hit.title or hit.url, hit.title_marks, "bold"),
        _unbroken(hit.link, "cyan"),
        text(" · ".join(str(fact) for fact in facts if fact), "dim"),
        _marked(hit.snippet, hit.marks, ""),
        *([text(f"Also in: {others}", "dim")] if others else []),
        *(_unbroken(f"Also at {copy.link or copy.site}") for copy in hit.copies),
        *([_unbroken(f"Cite as: {hit.citation}")] if hit.label or hit.headings else []),
    )


def _unbroken(line: str, style: str = "dim") -> Text:
    """Return a line that is never wrapped, so that its link can be clicked or copied whole."""
    whole = text(line, style)
    whole.no_wrap, whole.overflow = True, "ignore"
    return whole


def _marked(content: str, marks: list[Mark], style: str) -> Text:
    marked = text(content, style)
    for start, end in marks:
        marked.stylize("bold yellow", start, end)
    return marked
