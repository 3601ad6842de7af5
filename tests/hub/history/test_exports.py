import csv
import io
from xml.etree import ElementTree

import httpx2

from hushfind.hub.history import exports
from hushfind.wire.changes import Change
from tests.support.logs import ServedLog

TITLE = '=HYPERLINK("http://evil.example") <script>\x0b'


def test_the_feed_and_the_table_keep_crawled_text_as_text(up):
    for text in ("ten days", "45-106"):
        up.push({"url": f"https://{host}.example/a", "title": TITLE, "text": text} for host in "ab")
    site = up.client.sites()[0].id

    feed = ElementTree.fromstring(httpx2.get(f"{up.url}/api/v1/changes.atom?site={site}").content)
    table = httpx2.get(f"{up.url}/api/v1/changes.csv").content.decode("utf-8-sig")

    (entry,) = feed.findall("{*}entry")
    assert entry.findtext("{*}title") == f"Changed: {TITLE[:-1]} "
    assert entry.find("{*}link").get("href") == "https://a.example/a"
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [(row["title"][:3], row["excerpt"]) for row in rows] == [("'=H", "'45-106")] * 2
    first, second = up.client.changes()
    assert list(up.client.changes(after=first.id)) == [second]


def test_the_feed_and_the_table_tell_a_withdrawal_from_a_removal(site):
    (served := ServedLog(site)).publish([], [])
    changes = [
        Change.model_validate(change | {"kind": "removed", "withdrawn": withdrawn})
        for change, withdrawn in zip(served.changes[0], (True, False), strict=True)
    ]

    feed = ElementTree.fromstring(exports.atom("log", "Changes", changes, {}, "Board"))
    rows = csv.reader(io.StringIO(exports.csv_lines(changes, {})))

    titles = [title.text for title in feed.findall("{*}entry/{*}title")]
    assert titles == ["Withdrawn: Notice", "Removed: Notice"]
    assert [row[2] for row in rows] == ["withdrawn", "removed"]
