import json
from datetime import date

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.page import convert_html, convert_xhtml
from hushfind.wire.documents import MAX_LABEL_LENGTH
from tests.support.needs import shared

URL = "https://site.test/rules/page"
PROSE = "<p>" + "Otters eat sea urchins. " * 40 + "</p>"


def convert(html, converter=convert_html):
    return converter(SourceFile(URL, "text/html; charset=utf-8", html.encode()))


def test_real_pages_keep_their_content_and_lose_most_clutter():
    folder = shared("pages")
    clutter = []
    for name, page in json.loads((folder / "expected.json").read_bytes()).items():
        document = convert_html(SourceFile(URL, "text/html", (folder / name).read_bytes())).document
        text = " ".join(document.text.split())

        assert document.title == page["title"]
        assert [phrase for phrase in page["main"] if phrase not in text] == []
        clutter += [phrase in text for phrase in page["clutter"]]

    assert sum(clutter) <= len(clutter) / 5


@pytest.mark.parametrize("content_type", ["text/html", "text/html; charset=windows-1252"])
def test_a_declared_encoding_is_obeyed(content_type):
    source = SourceFile(URL, content_type, b"<meta charset=windows-1252><p>d\xe9cret")

    assert convert_html(source).document.text == "décret"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>un<b>believ</b>able <i>but</i>\n true&nbsp;too", "unbelievable but true too"),
        ("one<div>two</div>three<br>four<ul><li>five<li>six", "one\ntwo\nthree\nfour\nfive\nsix"),
        ("<table><tr><th>a<td><p>b</p><tr><td>c<td>d</table>", "a\tb\nc\td"),
        ("<table><tr><td><p>a<p>b</table>", "a\nb"),
        ("<p>暗号\n  資産 and\n more", "暗号資産 and more"),
        ("<p>암호\n자산", "암호 자산"),
        ("<p><ruby>漢<rp>(<rt>かん<rp>)</ruby>字", "漢字"),
        ("<pre>if <b>x</b>:\n\n    y<br>z</pre>after", "if x:\ny\nz\nafter"),
        ("<p>levy<sup><a href=#n>12</a></sup> on the 1<sup>st</sup>", "levy ¹² on the 1st"),
        ("a<script>b</script><style>c</style><!-- d --><svg><text>e</text></svg>", "a"),
        ("<p>a\0b&#0;c<textarea>\0</textarea>", "ab\ufffdc"),
        ("<head><noscript><img src=x></noscript></head><p>seen", "seen"),
    ],
)
def test_text_has_one_block_a_line(html, text):
    assert convert(html).document.text == text


@pytest.mark.parametrize(
    "clutter",
    [
        "<nav>Clutter</nav>",
        "<footer>Clutter</footer>",
        "<div role=banner>Clutter</div>",
        "<div class='wide siteFooter'>Clutter</div>",
        "<p hidden>Clutter</p>",
        "<div id=comments>Clutter<form></form></div>",
        "<div><a href=/a>Clutter</a> | <a href=/b>More</a></div>",
    ],
)
def test_what_surrounds_an_article_is_dropped(clutter):
    text = convert(f"<div>{PROSE}</div>{clutter}").document.text

    assert "Otters" in text
    assert "Clutter" not in text


@pytest.mark.parametrize(
    "html",
    [
        f"<nav><a href=/>Never closed</a>{PROSE}Content",
        f"<div class=sidebar-layout>{PROSE}Content</div>",
        f"{PROSE}<div class=has-sidebar>Content</div>",
        f"{PROSE}<section id=navigation><h2>Navigation</h2>Content</section>",
        f"{PROSE}<div hidden role=tabpanel>Content</div>",
        f"{PROSE}<div><a href=/a>Content</a></div>",
        f"{PROSE}<header><h1>Content</h1></header>",
        f"<article>{PROSE}<footer>Content</footer></article>",
        f"<main>{PROSE}<aside>Content</aside></main>",
        f"<main>{PROSE}</main><main>Content</main>",
        "<main></main><p>Content",
        "<p>Pick one</p><ul class=menu><li><a href=/a>Content of the first act</a></ul>",
    ],
)
def test_content_in_doubtful_places_is_kept(html):
    assert "Content" in convert(html).document.text


def test_headings_have_the_anchors_that_lead_to_them():
    document = convert(
        "<h1 id=own>Own<br>id</h1><p>text"
        "<section id=section><span id=old></span><h2>Section<a href=#section>¶</a></h2>"
        "<p>text<h3>None</h3></section>"
        "<h2><a name=inside>Inside</a></h2><a name=before></a> <h2>Before</h2>"
        "<h2 id=empty><img src=x></h2><dl><dt id=os.stat>os.stat()<dd>text<dt>term</dl>"
    ).document
    lines = document.text.split("\n")

    assert [(lines[heading.line], heading.anchor) for heading in document.headings] == [
        ("Own id", "own"),
        ("Section", "section"),
        ("None", None),
        ("Inside", "inside"),
        ("Before", "before"),
        ("os.stat()", "os.stat"),
    ]
    assert document.title == "Own id"


def test_metadata_is_read_and_cut_to_fit():
    conversion = convert(
        f"<html lang=fr_CA><title>{'long ' * 1000}</title><link rel=Canonical href=/one#top>"
        "<meta name=Description content=' A\n rule '><meta name=author content='A. Otter'>"
        "<meta name=dcterms.issued content=soon><meta name=date content=3.4.2020><p>text"
    )
    document = conversion.document

    assert len(document.title) == MAX_LABEL_LENGTH
    assert (document.description, document.author) == ("A rule", "A. Otter")
    assert (document.language, document.published) == ("fr-CA", date(2020, 4, 3))
    assert conversion.canonical == "https://site.test/one"


def test_linked_data_gives_author_and_date_and_may_be_broken():
    article = {"author": [{"name": "A. Otter\ud800"}], "datePublished": "2021-02-03T23:00-05:00"}
    blocks = ["{broken", "[" * 100_000, "[1, null]", json.dumps({"@graph": [7, article]})]
    html = "".join(f"<script type=application/ld+json>{block}</script>" for block in blocks)

    document = convert(f"{html}<p>text").document

    assert (document.author, document.published) == ("A. Otter", date(2021, 2, 3))


def test_links_are_absolute_and_distinct_and_obey_nofollow():
    links = convert(
        "<base href=/base/><nav><a href=a#1>a</a></nav><a href=./a#2>a</a><a href=#top>top</a>"
        "<a href=b rel='external NOFOLLOW'>b</a><a href=mailto:x@site.test>x</a><a href>none</a>"
        "<map><area href=/c></map><iframe src=//other.test/d></iframe>"
    ).links

    assert links == ["https://site.test/base/a", "https://site.test/c", "https://other.test/d"]
    assert convert("<frameset><frame src=e></frameset>").links == ["https://site.test/rules/e"]


@pytest.mark.parametrize(
    ("content", "redirect"),
    [
        ("0; URL='/q'", "https://site.test/q"),
        ("0,q", "https://site.test/rules/q"),
        ("600", None),
        ("600; url=/q", None),
        ("0; url=", None),
        ("0; url=page", None),
    ],
)
def test_only_an_immediate_refresh_to_elsewhere_is_a_redirect(content, redirect):
    conversion = convert(f'<meta http-equiv=Refresh content="{content}"><p>News')

    assert conversion.redirect == redirect
    assert (conversion.document is None) == bool(redirect)


def test_self_closed_xhtml_elements_do_not_swallow_the_page():
    html = '<html><head><title/><script src="a"/></head><body><p>one<br/>two</p></body></html>'

    assert convert(html, convert_xhtml).document.text == "one\ntwo"


def test_nesting_deeper_than_the_python_stack_is_read():
    assert convert("<div>" * 3000 + "deep").document.text == "deep"


def test_links_to_files_keep_their_best_text():
    html = f"""<a href=a.PDF#page=2>PDF</a> <a href=a.PDF>Annual\n<b>report</b></a>
        <a href=/download?id=3><img alt=Levy></a> <a href=/get/4 download>{"x" * 300}</a>
        <a href=about>About</a> <a href=b.docx></a> <a href=c.pdf rel=nofollow>Draft</a>"""

    assert convert(html).link_texts == {
        "https://site.test/rules/a.PDF": "Annual report",
        "https://site.test/download?id=3": "Levy",
        "https://site.test/get/4": "x" * 200,
    }


def test_links_keep_a_few_texts_and_prefer_those_that_name_the_whole_page():
    parts = "".join(f"<a href=b#{n}>Part {n // 2}</a>" for n in range(20))
    html = f"""<a href=a#fees>Fees</a> <a href=a>The\n<b>Act</b></a> {parts} <a href=#top>Self</a>
        <a href=c>next</a> <a href=c#x><img alt=Levy></a> <a href=d>{"long " * 50}</a>
        <a href=e rel=nofollow>Draft</a> <a href=f>45-106</a>"""

    assert {url[-1]: texts for url, texts in convert(html).anchors.items()} == {
        "a": ["the act"],
        "b": ["part 0", "part 1", "part 2", "part 3"],
        "c": ["levy"],
        "d": [" ".join(["long"] * 16)],
        "f": ["45-106"],
    }


def test_link_texts_that_only_point_are_left_out():
    texts = "Next »|Click HERE|Read more…|PDF (1.2 MB)|https://site.test/a|→|3|[12]|Page 2"
    texts += "|Page précédente|En savoir plus|Lire l’article|Télécharger (300 ko)|www.site.test"

    assert convert("".join(f"<a href=a>{text}</a>" for text in texts.split("|"))).anchors == {}
