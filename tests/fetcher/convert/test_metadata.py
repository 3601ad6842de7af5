import json
from datetime import date

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html
from tests.fetcher.convert.test_html import PROSE, URL, convert
from tests.support.needs import shared

OG_ARTICLE = "<meta property=og:type content=article>"
TEASER = f"<article><h2><a href=ruling>A ruling</a></h2>{PROSE}</article>"
YOUTUBE = "<iframe src=https://www.youtube-nocookie.com/embed/abc></iframe>"


def linked(thing):
    return f"<script type='application/ld+json'>{json.dumps(thing)}</script>"


@pytest.mark.parametrize(
    "html",
    [
        linked(
            {
                "@graph": [
                    {"@type": "WebPage", "datePublished": "2001-01-01"},
                    {
                        "@type": ["schema:BlogPosting"],
                        "author": {"@id": "#ann"},
                        "articleSection": ["Fees &amp; levies", "Other"],
                        "datePublished": "2024-03-25T23:00:00-05:00",
                    },
                    {"@type": "Person", "@id": "#ann", "name": "Ann Otter"},
                ]
            }
        ),
        """<script type="Application/LD+JSON">//<![CDATA[
        {"@type": "WebPage", "mainEntity": {"@type": "NewsArticle", "author": ["Ann Otter"],
        "articleSection": "Fees & levies", "datePublished": "2024-03-25"}}; //]]></script>""",
        f"""{OG_ARTICLE}<meta property=article:author content=https://social.test/ann>
        <meta property=article:author content="Ann Otter">
        <meta property=article:section content="Fees & levies">
        <meta property=article:published_time content=2024-03-25T10:00:00Z>""",
        """<div class=h-entry><h1>Fees</h1><div class="p-comment h-entry">
        <a class=p-author>Bob</a><time class=dt-published datetime=2025-01-01></time></div>
        <div class="p-author h-card">By <b class=p-name>Ann Otter</b></div>
        <time class=dt-published datetime=2024-03-25>Monday</time>
        <a class=p-category>Fees & levies</a></div>""",
        """<div class="post hentry"><span class="author vcard">By <a class=fn>Ann Otter</a></span>
        <abbr class=updated title=2025-01-01></abbr><abbr class=published title=2024-03-25></abbr>
        <a rel="category tag">Uncategorized</a><a rel="category tag">Fees & levies</a></div>""",
    ],
    ids=["graph", "main entity", "Open Graph", "h-entry", "hentry"],
)
def test_each_vocabulary_gives_a_posts_author_category_and_date(html):
    post = convert(html + PROSE).document

    assert (post.author, post.category) == ("Ann Otter", "Fees & levies")
    assert (post.published, post.article) == (date(2024, 3, 25), True)


@pytest.mark.parametrize(
    ("html", "is_article"),
    [
        (OG_ARTICLE, True),
        (linked({"@type": "Article"}), True),
        ("<div itemscope itemtype=https://schema.org/NewsArticle></div>", True),
        (OG_ARTICLE + linked({"@type": "WebPage", "datePublished": "2024-03-25"}), False),
        ("<meta property=og:type content=website>" + linked({"@type": "Article"}), False),
        (linked({"@type": "JobPosting"}), False),
        ("<div class=hentry>One</div><div class=hentry>Two</div>", False),
        ("<div class='type-page hentry'>About</div>", False),
        (OG_ARTICLE + "<p><a href=a>The title of a ruling</a></p>" * 100, False),
        (f"{OG_ARTICLE}<article>{TEASER * 10}</article>", False),
        (
            f"{OG_ARTICLE}<article><h1><a href=me>Story</a></h1>{PROSE * 5}</article>{TEASER * 3}",
            True,
        ),
        (OG_ARTICLE + f"<article><h3>A comment</h3>{PROSE}</article>" * 10, True),
        ("<meta name=generator content=DokuWiki>" + OG_ARTICLE, False),
        (
            linked([3, {"@type": {}, "@id": [], "author": {"@id": []}, "video": 1}, {"@graph": 1}]),
            False,
        ),
    ],
)
def test_only_a_single_post_or_story_is_an_article(html, is_article):
    assert convert(html + PROSE).document.article == is_article


@pytest.mark.parametrize(
    ("inside", "outside", "has_video"),
    [
        (YOUTUBE, "", True),
        ("<p><iframe data-src=//player.vimeo.com/video/1></iframe></p>", "", True),
        ("<video controls><source src=a.mp4></video>", "", True),
        ("", "<meta property=og:video:url content=https://site.test/a.mp4>", True),
        ("", linked({"@type": "Recipe", "video": {"@type": "VideoObject"}}), True),
        ("", YOUTUBE, False),
        (f"<nav>{YOUTUBE}</nav>", "", False),
        ("<video autoplay loop muted src=waves.mp4></video><video></video>", "", False),
        ("<iframe src=https://maps.test/embed/1></iframe>", "", False),
        ("<a href=https://www.youtube.com/embed/abc>Watch</a>", "", False),
    ],
)
def test_a_video_counts_where_it_is_part_of_the_content(inside, outside, has_video):
    assert convert(f"{outside}<main>{PROSE}{inside}</main>").document.video == has_video


def test_real_pages_are_sorted_into_news_and_video():
    pages = {
        file.stem: convert_html(SourceFile(URL, "text/html", file.read_bytes())).document
        for file in shared("pages").glob("*.html")
    }
    news = {name for name, page in pages.items() if page.article and page.published}

    # The other stories declare no date.
    assert news == {
        "ar-assabah",
        "de-iso-8859-1",
        "fr-radio-prague",
        "pl-windows-1250",
        "wikimedia-news",
    }
    assert pages["ar-assabah"].published == date(2019, 2, 8)
    assert {name for name, page in pages.items() if page.video} == {"de-bundesrat"}
    assert pages["pl-windows-1250"].category == "Polityka"
    assert pages["wikimedia-news"].author == "Wikimedia Foundation"
