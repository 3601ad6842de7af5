import random

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.error_pages import check_soft_error
from hushfind.fetcher.convert.html.page import convert_html
from hushfind.fetcher.convert.markdown import convert_markdown

URL = "https://site.test/rules/page"
PROSE = "<p>" + "Otters eat sea urchins. " * 40 + "</p>"


def read(markup, *ignore, converter=convert_html):
    source = SourceFile(URL, "text/html; charset=utf-8", markup.encode(), ignore_selectors=ignore)
    return converter(source).document


def characters(spans, lines):
    return [lines[span.line][span.start : span.end] for span in spans]


def left_out(document):
    return {" / ".join(part.lines): part.navigation for part in document.clutter}


def test_headings_have_levels():
    document = read(
        "<h1>A</h1><h3>B</h3><div role=heading aria-level=4 id=c>C</div><span role=heading>D</span>"
        "<h2 aria-level=99>E</h2><dl><dt id=f>F<dd>text</dl>"
    )

    assert [heading.level for heading in document.headings] == [1, 3, 4, 2, 9, 7]
    assert document.headings[2].anchor == "c"
    assert document.structured


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ("<p id=3981><b><a id=s-9>9</a></b> <a id=sub>(1)</a> Every person", "s-9"),
        ("<p id=x><a id=note href=#n><sup>*</sup></a><span id=art6>Article 6</span> Fees", "art6"),
        (
            "<p><a id=n href=#m><span class=sr-only>Note </span><sup>*</sup></a><a id=s9>9</a> A",
            "s9",
        ),
        ("<div id=all><p id=fees>Fees<sup id=ref>1</sup>", "fees"),
        ("<section id=fees><p id=3981>Fees", "fees"),
        ("<a name=fees></a><p>Fees", "fees"),
        ("<table><tr id=fees><th>Fees<td>1</table>", "fees"),
        (f"<h2 id=long>{'word ' * 200}</h2>", "long"),
    ],
)
def test_a_line_has_the_anchor_that_a_reader_would_link_to(html, name):
    assert [(each.line, each.name) for each in read(html).anchors] == [(0, name)]


def test_a_table_keeps_every_cell():
    document = read(
        "<table><caption>Uses</caption><tr><td><th>Allowed<th>Banned"
        "<tr><th>Lead<td><td>X<tr><td><td><td>"
        "<tr><th><p>Tin<p>and<br>zinc<td><ul><li>X<li>Y</ul><td></table>after"
    )

    rows = ["\tAllowed\tBanned", "Lead\t\tX", "Tin and zinc\tX Y\t"]
    assert document.text.split("\n") == ["Uses", *rows, "after"]
    assert [(each.first, each.end, each.header_rows) for each in document.tables] == [(1, 4, 1)]
    assert document.lists == []


def test_merged_cells_keep_the_columns_in_line_and_are_searched_once():
    document = read(
        "<table><thead><tr><td rowspan=2>Service<td colspan=2>Fee<tr><td>Online<td>Paper"
        "<tbody><tr><td rowspan=0>Licence<td>1<td>2<tr><tr><td colspan=99999>free</table>"
    )
    (table,) = document.tables

    assert document.text == "Service\tFee\n\tOnline\tPaper\nLicence\t1\t2\n\tfree"
    assert table.header_rows == 2
    assert table.cells(document.text.split("\n")) == [
        ["Service", "Fee", "Fee"],
        ["Service", "Online", "Paper"],
        ["Licence", "1", "2"],
        ["Licence", "free", "free"],
    ]


@pytest.mark.parametrize(
    ("rows", "header_rows"),
    [
        ("<tr><td>Name<td>Allowed<td>Banned<tr><td>Lead<td>X<td>", 1),
        ("<tr><td><b>Name</b><td><b>2027</b><tr><td>Lead<td>5", 1),
        ("<tr><td>Acme<td>licensed<tr><td>Apex<td>suspended", 0),
        ("<tr><th>Fee<td>5<tr><th>Term<td>2 years", 0),
        ("<tr><th>A<th>B<tr><td>1<td><table><tr><th>x<th>y</table>", 1),
    ],
)
def test_header_rows_are_found(rows, header_rows):
    (table,) = read(f"<table>{rows}</table>").tables

    assert (table.end, table.header_rows) == (2, header_rows)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<table><tr><td><p>(a)<td><p>a bank</table>", "(a) a bank"),
        ("<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>", "a b\nc d"),
        ("<table><tr><td>a<td><h2>b</h2>c<tr><td>d<td>e</table>", "a\nb\nc\nd e"),
    ],
)
def test_a_table_for_layout_is_no_table(html, text):
    document = read(html)

    assert (document.text, document.tables) == (text, [])


@pytest.mark.parametrize(
    ("html", "markers"),
    [
        ("<ol><li>x<li>y", ["1.", "2."]),
        ("<ol start=3><li>x<li><li>y<li value=9>z", ["3.", "5.", "9."]),
        ("<ol reversed><li>x<li>y", ["2.", "1."]),
        ("<ol type=a start=26><li>x<li>y", ["z.", "aa."]),
        ("<ol style='list-style-type: upper-roman' start=4><li>x", ["IV."]),
        ("<ol style='list-style: none'><li>x", []),
        ("<ol><li>(a) x<li>(b) y", []),
    ],
)
def test_an_ordered_list_has_the_numbers_that_its_text_lacks(html, markers):
    assert [(each.ordered, each.markers) for each in read(html).lists] == [(True, markers)]


def test_lists_nest():
    lists = read("top<ul><li>a<ol><li>b<li><p>c<p>d</ol><li>e<li></ul>end").lists

    assert [(each.items, each.end, each.ordered) for each in lists] == [
        ([1, 5], 6, False),
        ([2, 3], 5, True),
    ]


def test_a_short_term_and_its_value_are_a_row():
    document = read(
        "<dl><dt>Date modified:</dt>\n<dd><time>2027-01-02</time></dd><div><dt>Fee<dd></div>"
        "<dt>bank<dd>bank means a lender<dt>Offices<dd>Hull<dd>Leeds</dl>"
    )

    assert document.text.split("\n") == [
        *("Date modified:\t2027-01-02", "Fee\t", "bank", "bank means a lender"),
        *("Offices", "Hull", "Leeds"),
    ]
    assert [(each.first, each.header_rows) for each in document.tables] == [(0, 0), (1, 0)]


@pytest.mark.parametrize(
    ("html", "struck"),
    [
        (
            "<p>Pay  \n<del> five <b>euros</b></del> <s>now</s>, un<strike>less</strike>",
            ["five euros now", "less"],
        ),
        ("<p>Pay <i style='TEXT-DECORATION: red line-through'>now</i>", ["now"]),
        (
            "<style>/* } */ a:hover, p::after {text-decoration:line-through} .new {color:red}"
            "@media screen { p .old, #gone {text-decoration-line: line-through} }</style>"
            "<p><i class=old>a</i> <i class=new>b</i> <i id=gone>c</i>",
            ["a", "c"],
        ),
        ("<del><p>one<p>two</p></del>three", ["one", "two"]),
        ("<del><main>all</main></del>", ["all"]),
        ("<table><tr><th>a<td><td><s>b</s></table>", ["b"]),
        ("<pre>a\n<del>b\nc</del> d</pre>", ["b", "c"]),
        ("<p>暗号\n<del>資産</del>", ["資産"]),
    ],
)
def test_struck_text_stays_and_is_marked(html, struck):
    document = read(html)

    found = characters(document.struck, document.text.split("\n"))
    assert found == struck


def test_links_keep_their_targets():
    document = read(
        "<base href=/base/><p>See <a href='v2#s-5' rel=nofollow>the\n act</a> <a href=#top>top</a>"
        "<p>Form <a href=//other.test/a.pdf><img alt=PDF></a><p><a href=javascript:go()>Go</a>"
        " <a href=mailto:a@site.test>Write</a> <a href=/cdn-cgi/l/email-protection#5f3a>us</a>"
    )

    assert [(link.line, link.text, link.target) for link in document.links] == [
        (0, "the act", "https://site.test/base/v2#s-5"),
        (1, "PDF", "https://other.test/a.pdf"),
        (2, "Write", "mailto:a@site.test"),
        (2, "us", "https://site.test/cdn-cgi/l/email-protection"),
    ]


@pytest.mark.parametrize("name", ["sr-only", "wb-invisible", "govuk-visually-hidden"])
def test_a_label_for_screen_readers_is_not_joined_to_the_next_word(name):
    assert read(f"<p><span class='x {name}'>Warning</span>Fines").text == "Warning Fines"


@pytest.mark.parametrize("page", ["<main>{}</main>", "<div>{}</div>"])
@pytest.mark.parametrize(
    "name", ["id=tax-credits", "class=share-transfer", "class=socialCare", "id=related-party-fees"]
)
def test_a_subject_is_not_taken_for_clutter_by_a_word_in_its_name(page, name):
    html = f"{PROSE}<div {name}>The fee is $30. <a href=/a>Apply for it online</a></div>"

    assert "$30" in read(page.format(html)).text


def test_all_that_is_left_out_is_kept_and_only_navigation_is_called_so():
    document = read(
        "<header>Otter Office<div role=alert><a href=/a>Closed today</a></div></header>Loose"
        "<div><p role=alert>Flood</p><div><a href=/a>One</a> | <a href=/b>Two</a></div>"
        f"<main>{PROSE}<div class=sidebar>Fee <s>$30</s> <a href=/v2>form</a></div>"
        "<p hidden>Sent</p><nav>Up<ul><li><a href=/>Home</a></ul></nav></main>"
        "<article><footer>Ann</footer></article></div><footer>Terms</footer><script>x</script>"
    )

    assert "\n" not in document.text
    assert left_out(document) == {
        **dict.fromkeys(["Otter Office", "One | Two", "Up / Home", "Terms"], True),
        **dict.fromkeys(["Closed today", "Loose", "Flood", "Fee $30 form", "Sent", "Ann"], False),
    }
    (sidebar,) = (part for part in document.clutter if part.struck)
    assert characters(sidebar.struck, sidebar.lines) == ["$30"]
    assert [link.target for link in sidebar.links] == ["https://site.test/v2"]


def test_ignore_selectors_cover_no_more_than_they_match():
    document = read(
        "<aside>Open <b class=count>7</b></aside><main><div id=weather><p>Rain<p>Wind</div>"
        "<p>Fee $30, seen <b class=count>12</b> times</main>",
        "#weather",
        ".count",
    )

    assert document.ignored == [0, 1]
    assert characters(document.ignored_parts, document.text.split("\n")) == ["12"]
    assert [(part.lines[0].strip(), part.ignored) for part in document.clutter] == [
        ("Open", False),
        ("7", True),
    ]


def test_markdown_has_the_same_structure():
    text = "## Fees\n\n3. ~~old~~ [new](v2.md)\n\n| a | b |\n|---|---|\n| | 2 |\n"
    document = read(text, converter=convert_markdown)

    assert document.text == "Fees\nold new\na\tb\n\t2"
    assert (document.headings[0].level, document.lists[0].markers) == (2, ["3."])
    assert characters(document.struck, document.text.split("\n")) == ["old"]
    assert document.links[0].target == "https://site.test/rules/v2.md"
    assert (document.tables[0].first, document.structured) == (2, True)


@pytest.mark.parametrize(
    "html",
    [
        "<title>Page not found</title><p>This regulation was repealed on 1 May.",
        "<h1>Service unavailable</h1><p>The licence is revoked.",
        "<title>Document not found - Withdrawn</title><p>See the new guide.",
        "<h1>Page introuvable</h1><p>[Abrogé, DORS/2026-89, art. 5]",
    ],
)
def test_a_page_that_says_it_is_repealed_is_neither_missing_nor_down(html):
    document = read(html)

    assert check_soft_error(document) is None


def test_no_word_of_any_tag_soup_is_lost_or_doubled():
    tags = "p div main nav header footer ul ol li dl dt dd table tr td th caption h1 h2 pre del br"
    tags = [*tags.split(), "td rowspan=2", "td colspan=2", "a href=/a", "span id=x", "p hidden"]
    tags += ["div role=alert", "div class=sidebar", "li role=heading", "td role=heading", "aside"]
    tags += ["td class=sidebar", "ul class=nav", "table class=nav", "tr hidden", "dl role=main"]
    tags += ["tr role=main", "ol role=main", "dd hidden", "table role=main", "tbody role=alert"]
    chance = random.Random(1)
    for _ in range(500):
        words = [f"w{number}" for number in range(30)]
        html = "".join(
            f"<{chance.choice(['', '', '/'])}{chance.choice(tags)}> {word} " for word in words
        )
        document = read(html, "li del")

        lines = [document.text, *(line for part in document.clutter for line in part.lines)]
        assert sorted(" ".join(lines).split()) == sorted(words), html
