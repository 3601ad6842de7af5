import csv
import io
from xml.etree import ElementTree

import httpx2

from hushfind.hub.history.listing import exports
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

    items = [exports.Item(change, []) for change in changes]
    feed = ElementTree.fromstring(exports.atom("log", "Changes", items, {}, "Board"))
    rows = csv.reader(io.StringIO(exports.csv_lines(changes, {})))

    titles = [title.text for title in feed.findall("{*}entry/{*}title")]
    assert titles == ["Withdrawn: Notice", "Removed: Notice"]
    assert [row[2] for row in rows] == ["withdrawn", "removed"]


def test_an_alert_names_its_section_and_amounts_and_a_group_is_one_item(up):
    for amount in ("$25,000", "$250,000"):
        text = f"Fines\n77.4 (1) An <b>offender</b> pays at most {amount} a day."
        text += "\n(2) A court may lower it.\n77.5 It is paid in full.\n77.6 It is a debt."
        law = {"text": text, "headings": [{"line": 0, "anchor": "s-77.4"}]}
        up.push(law | {"url": f"https://a.example/{n}", "title": f"<i>Act {n}"} for n in (1, 2, 3))

    feed = ElementTree.fromstring(httpx2.get(f"{up.url}/api/v1/changes.atom").content)
    table = httpx2.get(f"{up.url}/api/v1/changes.csv").content.decode("utf-8-sig")

    alert = "Section 77.4(1), Fines: $25,000 → $250,000"
    links = [f"https://a.example/{n}#s-77.4" for n in (1, 2, 3)]
    (entry,) = feed.findall("{*}entry")
    assert entry.findtext("{*}title") == "Changed: <i>Act 3 and 2 other pages"
    assert (entry.findtext("{*}summary"), entry.find("{*}link").get("href")) == (alert, links[2])
    content = ElementTree.fromstring(f"<div>{entry.findtext('{*}content')}</div>")
    assert [(a.get("href"), a.text) for a in content.findall("ul/li/a")] == [
        (link, f"<i>Act {n}") for n, link in enumerate(links, 1)
    ]
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [(r["edits"], r["link"]) for r in rows] == [(alert, link) for link in links]
    assert {row["group"] for row in rows} == {rows[0]["id"]}
    assert all(row["previous_seen"] <= row["seen"] for row in rows)
    assert alert in up.run("changes").stdout


def test_no_part_of_an_address_is_a_formula_where_semicolons_separate_cells(up):
    for text in ("ten days", "nine days"):
        up.push([{"url": "https://a.example/a;v=2?b;=1+1;", "text": text}])

    table = httpx2.get(f"{up.url}/api/v1/changes.csv").content.decode("utf-8-sig")

    (row,) = csv.DictReader(io.StringIO(table))
    assert row["url"] == row["link"] == "https://a.example/a;v=2?b%3B=1+1;"
