"""Results and sections as an assistant reads them: short, and each with its citation."""

from hushfind.app.assistant.quoting import MAX_ANSWER_LENGTH, answer, fitting, quoted
from hushfind.app.terminal.output import counted
from hushfind.app.terminal.reports import caveats
from hushfind.wire.reading import Reading
from hushfind.wire.results import Answer, Hit, SearchResult

MAX_DEFINITIONS = 5


def results_text(result: SearchResult, numbers: list[int], offset: int, more: int) -> str:
    """Return a page of results, whose hits have these numbers."""
    sources = result.definitions or list(filter(None, [result.answer]))
    answers = list(map(_answer, sources[:MAX_DEFINITIONS]))
    hits = (_hit(hit, n, result) for hit, n in zip(result.hits, numbers, strict=True))
    shown = fitting(hits, MAX_ANSWER_LENGTH - sum(map(len, answers)))
    total = f"{'Up to ' * bool(result.unchecked)}{counted(result.total, 'document')}"
    notes = [f"{total} found, each shown once, at its best place."]
    if not (result.total or result.partial):
        notes = ["Nothing was found. Try fewer or other words."]
    if others := len(sources[len(answers) :]) + result.definitions_later:
        notes.append(f"It is defined in {counted(others, 'more source')}.")
    if result.pending or result.partial or result.unchecked or result.definitions_pending:
        notes.append(f"Some results may be missing. To look further, repeat with more={more + 1}.")
    if shown and offset + len(shown) < result.total:
        notes.append(f"The next results are at offset={offset + len(shown)}.")
    caveat = quoted(*caveats(result))  # A correction is a word from the documents.
    return answer(caveat and f"About the query:\n{caveat}", *answers, *shown, " ".join(notes))


def reading_text(reading: Reading) -> str:
    """Return a section or a passage, and how to read on."""
    first, last = reading.first, reading.last
    span = f"passage {first}" if first == last else f"passages {first} to {last}"
    notes = [f"From {span} of the document's 0 to {reading.count - 1}."]
    notes += [
        f"{side} passage={passage}."
        for side, passage in (
            ("For what precedes, read", reading.previous),
            ("It goes on at", reading.next),
        )
        if passage is not None
    ]
    return answer(
        "Source:\n" + quoted(reading.citation, " › ".join(reading.headings)),
        "Text:\n" + quoted(reading.text, most=MAX_ANSWER_LENGTH),
        " ".join(notes),
    )


def _answer(found: Answer) -> str:
    source = ", ".join(filter(None, (found.title, found.label or found.section, found.link)))
    kind = "Definition" if found.kind == "definition" else "Possible answer"
    return f"{kind}:\n{quoted(source, found.text)}"


def _hit(hit: Hit, number: int, result: SearchResult) -> str:
    lacking = ", ".join(str(result.words[each].text) for each in hit.missing)
    others = "; ".join(" ".join(filter(None, (s.label, s.heading))) for s in hit.sections)
    facts = [hit.published and f"Dated {hit.published}", lacking and f"Lacks: {lacking}"]
    heading = hit.section if hit.label and not hit.snippet.startswith(hit.section or "") else None
    about = ". ".join(map(str, filter(None, [heading, *facts])))
    lines = quoted(hit.citation, about, hit.snippet, others and f"Also in: {others}")
    return f"Result {number}\n{lines}"
