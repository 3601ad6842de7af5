"""A body is taken whole and decoded, or the download fails."""

import gzip
import zlib

import brotli
import pytest
import zstandard

from tests.support.fetching import outcome

PAGE = b"".join(b"<p>Otter %d eats urchins.</p>" % n + b" " * 3000 for n in range(200))
RULES = b"User-agent: *\n" + b"".join(b"Disallow: /%d/\n" % n for n in range(200))
CODINGS = [
    ("gzip", gzip.compress),
    ("X-Gzip", gzip.compress),
    ("gzip", lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:])),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", lambda data: zstandard.compress(data[:99]) + zstandard.compress(data[99:])),
    ("deflate, identity, gzip", lambda data: gzip.compress(zlib.compress(data))),
]


def serve_until_closed(site, path, body, headers):
    """Serve a body that has no length, so that only hanging up ends it."""

    def answer(request):
        request.send_response(200)
        for name, value in ({"Content-Type": "text/html", "Connection": "close"} | headers).items():
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(body)

    site.routes[path] = answer


async def test_each_coding_is_decoded_and_fails_when_cut_short(site, fetch):
    for coding, encode in CODINGS:
        for path, kind, content in (("/", "page", PAGE), ("/robots.txt", "robots", RULES)):
            whole = encode(content)
            for body in (whole[: len(whole) * 2 // 3], whole[:-1], b""):
                serve_until_closed(site, path, body, {"Content-Encoding": coding})
                assert outcome(await fetch(site.url(path), kind)) == ("bad-response", True), coding
            serve_until_closed(site, path, whole, {"Content-Encoding": coding})
            report = await fetch(site.url(path), kind)
            assert (fetch.original or report.robots.encode()) == content, coding


async def test_what_follows_a_whole_gzip_stream_is_passed_over(site, fetch):
    site.serve("/", body=gzip.compress(PAGE) + b"\n\0", headers={"Content-Encoding": "gzip"})

    assert (await fetch(site.url())).document and fetch.original == PAGE


async def test_chunks_without_their_end_fail(site, fetch):
    serve_until_closed(site, "/", b"9\r\n<p>Otters\r\n", {"Transfer-Encoding": "chunked"})

    assert outcome(await fetch(site.url())) == ("bad-response", True)


async def test_a_gzip_sitemap_that_is_cut_short_lists_nothing(site, fetch):
    whole = gzip.compress("".join(f"{site.url(f'/{n}')}\n" for n in range(5000)).encode())
    serve_until_closed(site, "/sitemap.txt.gz", whole[:-999], {"Content-Type": "application/gzip"})

    report = await fetch(site.url("/sitemap.txt.gz"))

    assert report.failure and not report.entries


async def test_an_unknown_coding_fails(site, fetch):
    for coding in ("compress", "gzip, sdch", "gzip," * 5):
        site.serve("/", "<p>Otters", headers={"Content-Encoding": coding})

        assert outcome(await fetch(site.url())) == ("unknown-coding", False)


@pytest.mark.parametrize("kind", ["page", "robots"])
async def test_a_part_that_was_not_asked_for_fails(site, fetch, kind):
    for status, headers in ((206, {}), (200, {"Content-Range": "bytes 0-8/900"})):
        site.serve("/", "<p>Otters", status=status, headers=headers)

        assert outcome(await fetch(site.url(), kind)) == ("bad-response", True)


async def test_an_answer_without_content_is_neither_an_empty_page_nor_leave_to_crawl(site, fetch):
    site.serve("/", status=204)
    site.serve("/robots.txt", status=304)

    assert outcome(await fetch(site.url())) == ("http-204", True)
    report = await fetch(site.url("/robots.txt"), "robots")
    assert report.robots is None and report.failure
