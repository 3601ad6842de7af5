import gzip
import json

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html
from hushfind.fetcher.convert.sitemaps import MAX_BYTES, read_list
from hushfind.fetcher.failures import FetchError
from tests.support.needs import shared

HOME = "https://site.test"
SITEMAP = f"<urlset><url><loc>{HOME}/a</loc><lastmod> 2024-05 </lastmod></url></urlset>"


def read(data, path="/list"):
    return read_list(SourceFile(HOME + path, "", data.encode() if isinstance(data, str) else data))


def paths(data, path="/list"):
    return [entry.url.removeprefix(HOME) for entry in read(data, path).entries]


async def test_a_sitemap_is_told_by_its_content_however_it_is_packed(site, fetch):
    once = gzip.compress(SITEMAP.encode())
    for body, headers in [
        (SITEMAP.encode(), {"Content-Type": "text/html"}),
        (SITEMAP.encode(), {"Content-Type": "text/plain"}),
        (once, {"Content-Type": "application/x-tar"}),
        (gzip.compress(once), {"Content-Encoding": "gzip"}),
        (gzip.compress(once), {}),
    ]:
        site.serve("/map.xml.gz", body=body, headers=headers)

        report = await fetch(site.url("/map.xml.gz"))

        assert [(each.url, each.modified) for each in report.entries] == [(HOME + "/a", "2024-05")]
        assert not (report.document or report.is_feed or fetch.offers)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_careless_sitemap_gives_its_pages_and_translations_but_no_pictures(encoding):
    markup = f"""\n <?xml version="1.0"?><!-- <feed> --><s:urlset xmlns:s="urn:any">
        <s:url><s:loc>{HOME}/a?x=1&y=2&copy=3</s:loc><x:link hreflang="fr" href="/fr"/>
          <image:image><image:loc>{HOME}/a.png</image:loc></image:image></s:url>
        <s:url><s:loc> <![CDATA[{HOME}/b?x=1&y=2]]> </s:loc></s:url>
        <s:url><s:loc>{HOME}/é?x=1&amp;y=2</s:loc></s:url><s:url><s:loc/></s:url>"""

    found = paths(markup.encode(encoding))

    assert found == ["/a?x=1&y=2&copy=3", "/b?x=1&y=2", "/%C3%A9?x=1&y=2", "/fr"]


def test_the_declared_encoding_is_applied_once():
    markup = '<?xml version="1.0" encoding="ISO-8859-1"?>' + SITEMAP.replace("/a<", "/é<")

    assert paths(markup.encode("latin-1")) == ["/%C3%A9"]


def test_entities_are_not_expanded():
    assert paths('<!DOCTYPE u [<!ENTITY e "x">]>' + SITEMAP.replace("/a<", "/&e;<")) == ["/&e;"]


def test_a_sitemap_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(FetchError, match="too-large"):
        read(gzip.compress(b"<urlset>" + b" " * MAX_BYTES, 1))


def test_text_is_a_sitemap_only_by_that_name_and_with_nothing_but_urls():
    text = f"\ufeff{HOME}/a\r\n\r\n{HOME}/b\n"

    assert paths(text, "/sitemap.txt") == ["/a", "/b"]
    assert read(text, "/links.txt") is None
    assert read(text + "and more", "/sitemap.txt") is None


@pytest.mark.parametrize(
    "markup",
    [
        """<rss><channel><link>/home</link><item><link>/n/a</link><pubDate>May</pubDate>
        <enclosure url="/n/a.pdf"/><enclosure url="/a.mp3" type="audio/mpeg"/></item></channel>""",
        f"""<rdf:RDF xmlns:rdf="urn:r"><item><link>n/a</link><dc:date>May</dc:date></item>
        <item><guid>{HOME}/n/a.pdf</guid></item></rdf:RDF>""",
        """<feed xml:base="/n/"><entry><link href="a"/><link rel="edit" href="b"/>
        <link rel="enclosure" href="a.pdf"/><updated>May</updated></entry></feed>""",
    ],
)
def test_a_feed_gives_its_links_and_documents(markup):
    assert paths(markup) == ["/n/a", "/n/a.pdf"]
    assert read(markup).is_feed and read(markup).entries[0].modified == "May"


def test_real_sitemaps_and_feeds_give_every_entry():
    folder = shared("sitemaps-robots")
    labels = json.loads((folder / "expected.json").read_text())
    expected = {name: (it["root"], it["entries"]) for name, it in labels.items() if "root" in it}

    for name, (root, count) in expected.items():
        found = read((folder / name).read_bytes())
        assert (len(found.entries), found.is_feed) == (count, root in ("rss", "feed")), name
        assert {entry.is_sitemap for entry in found.entries} == {root == "sitemapindex"}


def test_a_page_names_its_feeds_translations_and_next_page():
    markup = b"""<link rel=alternate type=application/rss+xml href=/feed title="Public comments">
        <link rel=alternate type=application/rss+xml href=/a/feed title="A Comments Feed">
        <link rel=alternate type=application/atom+xml href=/comments/feed/>
        <link rel=alternate hreflang=fr href=/fr><link rel=next href=/2>
        <link rel="alternate stylesheet" href=/dark.css><a href=/2>Next</a>"""

    page = convert_html(SourceFile(HOME + "/", "text/html", markup))

    assert (page.feeds, page.links) == ([HOME + "/feed"], [HOME + "/2", HOME + "/fr"])
