"""A web archive becomes history."""

import io
import shutil
import subprocess
import zipfile
from datetime import UTC, datetime

import pytest

from hushfind.app.assistant.changes import Page, recent_changes
from hushfind.fetcher.warc.reading import import_archives
from hushfind.transport import Transport
from hushfind.watching.alerts import find_alerts
from hushfind.watching.log import LogReader
from hushfind.watching.progress import Progress
from tests.support.warc import html, response, revisit

URL = "https://laws.example/fees"
LOW, MIDDLE, HIGH = (
    html(f"A permit costs {price} dollars.") for price in ("ten", "forty", "ninety")
)


@pytest.fixture
def hub(up):
    transport = Transport(up.url, (up.data / "admin.token").read_text().strip())
    yield transport
    transport.close()


@pytest.fixture
def load(up, hub, tmp_path):
    def load(*files):
        paths = [tmp_path / f"{number}.warc" for number in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_bytes(content)
        tally = import_archives(paths, hub, lambda _: None)
        up.client.flush()
        assert tally.records == tally.stored.total() + tally.left_out.total()
        return tally.stored + tally.left_out

    return load


def years(up, url=URL):
    return [
        (v.first_seen.year, v.last_seen.year, v.removed) for v in up.client.history(url).versions
    ]


def logged(hub):
    return [change for _, part in LogReader(hub).parts([Progress(0)]) for change in part.changes]


def alerts(hub):
    return find_alerts(LogReader(hub), {"permit": Progress(0)}).alerts


def test_captures_in_any_order_become_versions_and_only_later_ones_are_news(up, hub, load):
    first = revisit(URL, "2021-01-01", LOW) + response(URL, "2023-01-01", HIGH)
    second = response(URL, "2019-01-01", LOW)
    assert load(first, second) == {"new": 1, "changed": 1, "unchanged": 1}
    assert years(up) == [(2019, 2021, False), (2023, 2023, False)]

    third = response(URL, "2020-01-01", MIDDLE) + response(URL, "2010-01-01", HIGH)
    third += response(URL, "2012-01-01", status=404)
    assert load(third) == {"changed": 2, "removed": 1}
    history = years(up)
    assert [year for year, _, _ in history] == [2010, 2012, 2019, 2020, 2021, 2023]
    assert load(first, second, third) == {"unchanged": 5, "http-404": 1}
    assert years(up) == history
    assert (up.found("ninety"), up.found("forty")) == ([URL], [])
    told = {c.seen.year: c.excerpt for c in logged(hub)}
    assert "forty" in told[2020] and "ten" in told[2021] and "ninety" in told[2023]
    assert alerts(hub) == []

    load(response(URL, datetime.now(UTC).isoformat(), MIDDLE))
    assert [alert.edits[0].new for alert in alerts(hub)] == ["forty"]
    assert up.found("forty") == [URL]


def test_an_archive_gives_a_crawled_page_its_past_and_leaves_its_present(up, hub, load, site):
    site.serve("/", HIGH.decode())
    up.crawl(url := site.url())
    newer = response(url, datetime.now(UTC).isoformat(), MIDDLE)

    assert load(response(url, "2015-01-01", LOW) + newer) == {"changed": 1, "crawled": 1}

    old, new = up.client.history(url).versions
    assert (up.found("ninety"), up.found("ten"), alerts(hub)) == ([url], [], [])
    assert [(c.previous, c.version, c.backdated) for c in logged(hub)] == [(old.id, new.id, True)]
    assert hub.send("GET version/original", params={"id": old.id}) == LOW
    told = recent_changes(lambda: Transport(hub.url, None), "", 1, Page(None, 10, 0))
    assert "Not looked at: 1 change from the past" in told


def test_pages_and_inner_files_go_when_the_archive_says_so(up, hub, load):
    def zipped(day, *names):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name in names:
                archive.writestr(f"{name}.txt", f"A permit for {name}.")
        kind = {"Content-Type": "application/zip"}
        return response(f"{URL}.zip", day, packed.getvalue(), headers=kind)

    records = [response(f"{URL}/{name}", "2019-01-01", html(f"A permit {name}")) for name in "abc"]
    records += [
        response(f"{URL}/a", "2020-01-01", status=301, headers={"Location": "/elsewhere"}),
        response(f"{URL}/b", "2020-01-01", LOW, headers={"X-Robots-Tag": "noindex"}),
        response(f"{URL}/c", "2020-01-01", status=301, headers={"Location": "c?utm_source=x"}),
        response(f"{URL}/c", "2999-01-01", LOW),
        zipped("2019-01-01", "otters", "voles"),
        zipped("2020-01-01", "otters"),
    ]
    assert load(b"".join(records)) == {
        "new": 4,
        "changed": 1,
        "removed": 2,
        "redirect": 1,
        "future": 1,
    }
    load(zipped("2015-01-01", "newts"))

    assert sorted(up.found("permit")) == [f"{URL}.zip#file=otters.txt", f"{URL}/c"]
    assert years(up, f"{URL}.zip#file=newts.txt") == [(2015, 2015, False), (2019, 2019, True)]
    assert alerts(hub) == []


@pytest.mark.skipif(not shutil.which("wget"), reason="wget is not installed")
def test_the_command_reads_what_wget_writes_and_fetches_nothing(up, site, tmp_path):
    site.serve(
        "/", '<title>Fees</title><p>Otters need a <a href="/a">permit</a>.<img src="/b.png">'
    )
    options = ["--no-config", "--no-proxy", "-q", "--warc-file=site", site.url()]
    subprocess.run(["wget", *options], cwd=tmp_path, check=True)

    result = up.run("import", str(tmp_path / "site.warc.gz"))

    assert result.returncode == 0 and "1 new" in result.stdout, result.stderr
    up.client.wait()
    assert (up.found("otters"), site.requested_paths) == ([site.url()], ["/"])
