"""Archives as their writers really leave them."""

import gzip
import io
import zipfile
from contextlib import closing

import brotli
import pytest

from hushfind.errors import InputError
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.warc.records import read_records
from hushfind.fetcher.warc.spool import Spool
from hushfind.fetcher.warc.tally import Tally
from tests.support.warc import answer, html, record, response, revisit

URL, DAY, PAGE = "https://laws.example/fees", "2020-01-01", html("A permit costs $30.")
CHUNKED, GZIP = {"Transfer-Encoding": "Chunked"}, {"Content-Encoding": "gzip"}
THREE = [response(f"{URL}/{n}", DAY, html(f"Part {n}")) for n in range(3)]


def chunked(body):
    return b"%x;a=b\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (5, body[:5], len(body) - 5, body[5:])


def wacz(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as package:
        package.writestr("datapackage.json", "{}")
        package.writestr("archive/data.warc.gz", content)
    return packed.getvalue()


def read(tmp_path, content):
    (path := tmp_path / "a.warc").write_bytes(content)
    tally, captures = Tally(), []
    with closing(Spool(tmp_path, tally)) as spool:
        try:
            for each in read_records(path):
                spool.add(each)
        except InputError as error:
            tally.faults.append(str(error))
        for capture in spool.by_date():
            spool.read(capture, body := Body())
            captures.append((capture.url, body.data()))
    assert tally.records == len(captures) + tally.left_out.total()
    return captures, tally


SAME = {
    "plain": response(URL, DAY, PAGE),
    "brackets": response(f"<{URL}>", DAY, PAGE),
    "microseconds": response(URL, f"{DAY}T01:02:03.456789Z", PAGE),
    "chunked": response(URL, DAY, chunked(PAGE), headers=CHUNKED),
    "chunked gzip": response(URL, DAY, chunked(gzip.compress(PAGE)), headers=CHUNKED | GZIP),
    "brotli": response(URL, DAY, brotli.compress(PAGE), headers={"Content-Encoding": "br"}),
    "already decoded": response(URL, DAY, PAGE, headers=CHUNKED | GZIP),
    "resource": record("resource", URL, DAY, PAGE, Content_Type="text/html"),
    "arc": b"filedesc://a.arc 0.0.0.0 20200101000000 text/plain 10\n1 0 A\nURL\n\n"
    + b"%s 0.0.0.0 20200101000000 text/html %d\n%s\n"
    % (URL.encode(), len(answer(PAGE)), answer(PAGE)),
}


@pytest.mark.parametrize("case", SAME)
def test_every_way_of_storing_a_page_gives_its_bytes(tmp_path, case):
    captures, tally = read(tmp_path, SAME[case])
    assert (captures, tally.faults) == ([(URL, PAGE)], [])


@pytest.mark.parametrize(
    "pack",
    [
        lambda records: b"".join(map(gzip.compress, records)),
        lambda records: gzip.compress(b"".join(records)),
        lambda records: wacz(b"".join(map(gzip.compress, records))),
    ],
)
def test_a_file_may_be_gzipped_by_record_or_whole_or_be_in_a_wacz(tmp_path, pack):
    captures, tally = read(tmp_path, pack(THREE))
    assert (len(captures), tally.faults) == (3, [])


@pytest.mark.parametrize(
    ("reason", "content"),
    [
        ("truncated", response(URL, DAY, PAGE, WARC_Truncated="length")),
        ("truncated", response(URL, DAY, PAGE, headers={"Content-Length": 999})),
        ("truncated", response(URL, DAY, chunked(PAGE)[:-9], headers=CHUNKED)),
        ("truncated", response(URL, DAY, PAGE, 206, {"Content-Range": "bytes 0-9/99"})),
        ("bad-response", response(URL, DAY, gzip.compress(PAGE)[:-9], headers=GZIP)),
        ("bad-response", record("response", URL, DAY, b"")),
        ("bad-date", response(URL, "yesterday", PAGE)),
        ("not-http", record("response", "dns:laws.example", DAY, b"127.0.0.1")),
        ("http-503", response(URL, DAY, PAGE, 503)),
        ("redirect", response(URL, DAY, b"", 302, {"Location": "/login"})),
        ("no-original", revisit(URL, DAY, PAGE)),
        (
            "not-get",
            response(URL, DAY, PAGE, WARC_Record_ID="<a>")
            + record("request", URL, DAY, b"POST /fees HTTP/1.1", WARC_Concurrent_To="<a>"),
        ),
    ],
)
def test_what_is_left_out_has_a_reason(tmp_path, reason, content):
    captures, tally = read(tmp_path, content + THREE[0])
    assert (captures, tally.left_out[reason]) == ([(f"{URL}/0", html("Part 0"))], 1)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kept", [20, 100, -20])
def test_a_file_that_is_cut_short_says_so_and_gives_what_came_before(tmp_path, pack, kept):
    *whole, last = map(pack, THREE)
    captures, tally = read(tmp_path, b"".join(whole) + last[:kept])
    assert len(captures) == 2 and "cut short or damaged after 2 records" in tally.faults[0]


def test_another_kind_of_file_is_refused(tmp_path):
    assert "is no WARC file" in read(tmp_path, b"<html>Not found</html>")[1].faults[0]
