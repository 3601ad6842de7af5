"""Any difference of text or structure makes a version. Only what is searched is indexed again."""

import pytest

from hushfind.wire.documents import PushedDocument

URL = "https://laws.example/fees"
PLAIN = {"url": URL, "text": "Fees\nA permit costs $120."}


@pytest.mark.parametrize(
    ("edit", "versions", "is_indexed"),
    [
        ({"struck": [{"line": 1, "start": 0, "end": 8}]}, 2, False),
        ({"links": [{"line": 1, "text": "permit", "target": "https://laws.example/2"}]}, 2, False),
        ({"clutter": [{"lines": ["Closed today"]}]}, 2, False),
        ({"headings": [{"line": 0}]}, 2, True),
        ({"text": "Fees\nA permit costs $160."}, 2, True),
        ({"text": "Fees\nA  permit costs $120. "}, 1, True),
        ({}, 1, False),
    ],
)
async def test_what_an_edit_costs(web, edit, versions, is_indexed):
    hub = web.hub
    await hub.importer.store([PushedDocument(**PLAIN)])
    await hub.pipeline.flush()

    async with hub.indexer.turn:
        await hub.importer.store([PushedDocument(**PLAIN | edit)])
        row = await hub.doc_store.row(URL)

    assert (row.version_count, bool(row.unindexed)) == (versions, is_indexed)
    await hub.pipeline.flush()
    assert (await hub.checker.check()).faults == []
