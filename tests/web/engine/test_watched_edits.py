"""Random edits fire a watch on their words and on their sections, in Python and in the browser."""

import pytest

from hushfind.hub.history.classification import classify
from hushfind.hub.history.comparison import compare
from hushfind.watching.matching import WatchMatcher
from hushfind.wire.changes import LoggedChange
from tests.support.edits import KINDS, Editor
from tests.support.logs import new_document

MATCHED = """async ([part, queries]) => {
  const { matchesIn } = await import("./engine/watching/alerts.js");
  return matchesIn(part, queries, []).map((matches) => matches.map(({ change }) => change.id));
}"""


def logged(number, edit):
    hunks = classify(compare(edit.old.document(), edit.new.document()), seen_at=1.8e9)
    fields = new_document(number, edit.new.title, []) | {"kind": "changed", "hunks": hunks}
    return LoggedChange(**fields)


@pytest.mark.parametrize("kind", KINDS)
async def test_a_watch_fires_for_just_the_pages_and_sections_that_were_edited(blank_page, kind):
    edits = [Editor(seed).edit(kind) for seed in range(20)] + Editor(20).shared_edit(4, kind)
    changes = [logged(number, edit) for number, edit in enumerate(edits)]
    expected = {}
    for change, edit in zip(changes, edits, strict=True):
        expected.setdefault(edit.word, []).append(change.id)
        for heading in (section.heading for section in edit.new.sections):
            fires = heading in edit.sections
            expected[f"site:{change.url} section:{heading}"] = [change.id] * fires
    queries = list(expected)
    part = [change.model_dump(mode="json", exclude_defaults=True) for change in changes]

    in_browser = await blank_page.evaluate(MATCHED, [{"changes": part, "families": []}, queries])
    matcher = WatchMatcher(queries, [], {})
    matches = [matcher.match(change, queries) for change in changes]

    assert dict(zip(queries, in_browser, strict=True)) == expected
    assert {q: [n for n, m in enumerate(matches) if q in m.queries] for q in queries} == expected
