"""Diffs and originals, as the API gives them."""

import httpx2
import pytest
from starlette.requests import Request

from hushfind.hub.api import versions as api
from hushfind.hub.history.classification import STAMP
from hushfind.wire.documents import DocumentQuery, PushedDocument
from hushfind.wire.versions import Diff

VISITOR = Request({"type": "http", "headers": []})
LAW = "Text\nCurrent to {}\nFines\n1 Act {} applies.\n2 The fine is ${}.\n3 It ends."


async def publish(hub, day, fine):
    headings = [{"line": 0}, {"line": 2}]
    laws = [
        PushedDocument(
            url=f"https://laws.example/{n}", text=LAW.format(day, n, fine), headings=headings
        )
        for n in range(6)
    ]
    await hub.importer.store(laws)
    await hub.importer.end_imports()
    await hub.change_detector.catch_up()


async def test_a_diff_dates_its_versions_and_remembers_what_was_a_stamp(hub, clock):
    for day, fine in (("2020-01-01", 5), ("2020-02-01", 6), ("2020-03-01", 7), ("2020-04-01", 8)):
        await publish(hub, day, fine)
        clock.now += 86_400
    history = await api.history(hub, DocumentQuery(url="https://laws.example/0"), VISITOR)
    old, new = history.versions[:2]

    answer = await api.compare(hub, api.DiffQuery(old=old.id, new=new.id), VISITOR)

    diff = Diff.model_validate_json(b"".join([piece async for piece in answer.body_iterator]))
    assert (diff.old.first_seen, diff.new.first_seen) == (old.first_seen, new.first_seen)
    assert [(each.section, each.minor) for each in diff.sections] == [("Text", STAMP), ("2", None)]
    assert diff.pieces[diff.sections[1].piece].text == "$5"


@pytest.mark.parametrize(
    ("path", "name"),
    [("/acts/P-24.501/text.html", "acts-P-24.501-text"), ("/r%C3%A8gles%22.html", "r%C3%A8gles")],
)
def test_an_original_is_named_by_its_page_and_date(up, site, path, name):
    site.serve(path, "<title>Fees</title><p>The fee is 10.</p>")
    up.crawl(site.url(path))
    (version,) = up.client.history(site.url(path)).versions

    answer = httpx2.get(f"{up.url}/api/v1/version/original", params={"id": version.id})

    named = answer.headers["content-disposition"].rstrip('"')
    assert named.endswith(f"-{name}-{version.first_seen:%Y-%m-%d}.html")
