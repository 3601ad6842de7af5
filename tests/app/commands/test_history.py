"""`hushfind changes` and `hushfind show`."""

import csv
import hashlib
import json
import subprocess
import time
from datetime import datetime

import httpx2
import pytest

from hushfind.app.inputs.dates import read_moment
from hushfind.errors import InputError
from tests.support.running import COMMAND, environment

URL = "https://docs.example/a"
TEXTS = ["\n  The fee is 10.\r\n\tDécret\x1b[0m \n\n", "The fee is 20."]


def piped(up, *arguments):
    command = [*COMMAND, *arguments]
    return subprocess.run(command, env=environment(data=up.data), capture_output=True, timeout=60)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2024-03-05", "2024-03-05 23:59:59.999999"),
        ("25/3/2024", "2024-03-25 23:59:59.999999"),
        ("2023-02", "2023-02-28 23:59:59.999999"),
        ("5 March 2024 2pm", "2024-03-05 14:00:00.999999"),
        ("2024-03-05T14:30:05.25Z", "2024-03-05 14:30:05.25Z"),
        ("2024-03-05 14:30 UTC+2", "2024-03-05 12:30:59.999999Z"),
    ],
)
def test_a_date_means_the_end_of_its_day_unless_it_has_a_time(typed, meant):
    assert read_moment(typed) == datetime.fromisoformat(meant).astimezone()


@pytest.mark.parametrize("typed", ["03/05/2024", "March 5", "soon", "", "2024-03-05 10:00 XYZT"])
def test_a_date_without_one_meaning_is_refused(typed):
    with pytest.raises(InputError, match="Write it"):
        read_moment(typed)


def test_each_imported_text_reads_back_byte_for_byte_even_after_removal(up):
    for text in TEXTS:
        up.run("import", "-", input=json.dumps({"url": URL, "text": text}))
        time.sleep(1)  # Times are shown to the second.
    first = up.client.history(URL).versions[0].first_seen
    up.client.delete(URL)

    old, last = piped(up, "show", URL, "--at", first.isoformat()), piped(up, "show", URL)

    assert [old.stdout, last.stdout] == [text.encode() for text in TEXTS]
    assert b"Replaced: " in old.stderr and b"Removed: " in last.stderr
    assert "No version" in up.run("show", URL, "--at", "2001-01-01").stderr
    assert "had been removed" in up.run("show", URL, "--at", "2999-01-01").stderr


def test_a_crawled_version_comes_with_its_original_and_headers(up, site, tmp_path):
    html = "<title>Fees</title><p>The fee is 10.</p>"
    site.serve("/", html, headers={"ETag": '"v1"'})
    up.crawl(site.url())

    result = up.run("show", site.url(), "--original", tmp_path / "saved")

    assert (tmp_path / "saved").read_text() == html
    assert hashlib.sha256(html.encode()).hexdigest() in result.stderr and '"v1"' in result.stderr
    assert json.loads(up.run("show", site.url(), "--json").stdout)["document"]["title"] == "Fees"


def test_a_version_is_not_given_as_that_of_another_document(up):
    up.push({"url": f"https://docs.example/{name}", "text": name} for name in "ab")
    (own,) = up.client.history("https://docs.example/a").versions

    def status(name):
        named = {"id": own.id, "url": f"https://docs.example/{name}"}
        return httpx2.get(f"{up.url}/api/v1/version", params=named).status_code

    assert (status("a"), status("b")) == (200, 404)


def test_changes_are_listed_from_a_cursor_and_by_site(up):
    other = "https://other.example/b"
    for text in TEXTS:
        up.push([{"url": url, "title": "=1+1", "text": text} for url in (URL, other)])

    first, second = json.loads(up.run("changes", "--json").stdout)
    later = up.run("changes", "--csv", "--after", first["id"]).stdout
    listed = up.run("changes", "--site", "docs.example").stdout

    assert [(c["url"], c["kind"]) for c in (first, second)] == [
        (URL, "changed"),
        (other, "changed"),
    ]
    (row,) = csv.DictReader(later.splitlines())
    assert row["url"] == other and not row["title"].startswith("=")
    assert URL in listed and other not in listed


def test_minor_changes_are_listed_only_when_asked_for(up):
    for day, fee in ((1, 10), (2, 10), (2, 20)):
        up.push([{"url": URL, "text": f"The fee is {fee}.\nLast updated: 2026-03-0{day}"}])

    (news,) = json.loads(up.run("changes", "--json").stdout)
    stamp, same = json.loads(up.run("changes", "--all", "--json").stdout)

    assert (news, news["minor"], news["group"], news["sections"]) == (same, None, None, [])
    assert f"Minor: {stamp['minor']}" in up.run("changes", "--all").stdout
    assert len(up.run("changes", "--all", "--csv").stdout.splitlines()) == 3
    assert [len(list(up.client.changes(all=asked))) for asked in (False, True)] == [1, 2]


def test_a_version_is_shown_at_its_minute_and_an_import_from_its_own_date(up):
    for year in (2019, 2021):
        up.push([{"url": URL, "text": f"Edition of {year}", "published": f"{year}-05-01"}])
    minute = f"{up.client.history(URL).versions[-1].first_seen:%Y-%m-%d %H:%M}Z"

    for at, year in ((minute, 2021), ("2019-05-01", 2019), ("2020", 2019), ("2022-01-01", 2021)):
        assert f"Edition of {year}" in up.run("show", URL, "--at", at).stdout
    assert "No version" in up.run("show", URL, "--at", "2019-04-30").stderr
