import json

import pytest

from hushfind.robots import Rules
from tests.support.needs import shared

# RFC 9309, section 5.1.
EXAMPLE = """User-Agent: *
Disallow: *.gif$
Disallow: /example/
Allow: /publications/

User-Agent: foobot
Disallow:/
Allow:/example/page.html
Allow:/example/allowed.gif

User-Agent: barbot
User-Agent: bazbot
Disallow: /example/page.html

User-Agent: quxbot
"""


def allows(text, path):
    return Rules(text).allows("https://site.test" + path)


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        ("nobody", [False, False, False, True]),
        ("foobot", [True, False, False, False]),
        ("barbot", [False, True, True, True]),
        ("bazbot", [False, True, True, True]),
        ("quxbot", [True, True, True, True]),
    ],
)
def test_the_standards_example_holds_for_each_of_its_crawlers(agent, expected):
    paths = ["/example/page.html", "/example/other", "/a.gif", "/publications/"]

    assert [allows(EXAMPLE.replace(agent, "hushfind"), path) for path in paths] == expected


@pytest.mark.parametrize(
    ("rules", "path", "expected"),
    [
        ("Disallow: /files/\nAllow: /files/public/", "/files/public/a.pdf", True),
        ("Disallow: /files/\nAllow: /files/public/", "/files/b.pdf", False),
        ("Allow: /page/\nDisallow: /page/disallowed.gif", "/page/disallowed.gif", False),
        ("Disallow: /a\nAllow: /a", "/a", True),
        ("Disallow: /a", "/A", True),
        ("Disallow: /foo/bar?baz=quz", "/foo/bar?baz=quz", False),
        ("Disallow: /foo/bar/ツ", "/foo/bar/%E3%83%84", False),
        ("Disallow: /foo/bar/%e3%83%84", "/foo/bar/%E3%83%84", False),
        ("Disallow: /foo/bar/%62%61%7A", "/foo/bar/baz", False),
        ("Disallow: /a%2Fb", "/a/b", True),
        ("Disallow: /file-with-a-%2A.html", "/file-with-a-*.html", False),
        ("Disallow: /foo-%24", "/foo-$", False),
        ("Disallow: /this/*/exactly$ # comment", "/this/path/exactly", False),
        ("Disallow: /this/*/exactly$", "/this/path/exactly/not", True),
        ("Disallow: /", "/robots.txt", True),
        ("Disallow: /", "/robots.txt?x", False),
        ("Disallow: /\nAllow: /index.html", "/", False),
        ("Disallow: /\nAllow: /index.html", "/index.html", True),
        ("Disallow: /\nAllow: /a/index.html", "/a/", False),
        ("Disallow: /\nAllow: /a$", "/a$b", False),
        ("Disallow: /\nAllow /a", "/a", False),
        ("Disalow /a", "/a", False),
        ("Disallow: /\n# Once:\u2028Allow: /a", "/a", False),
        ("Disallow: /\nAllow: /a%3Fb", "/a?b", False),
        ("Disallow: /\nAllow: /caf%E9", "/caf%E8", False),
        ("Disallow: /abc\nAllow: /*?", "/abc?", False),
        ("Disallow: /*?u=https://a.test", "/x?u=https%3A%2F%2Fa.test", False),
        ("Disallow: /*a%2fb", "/x?u=a%2Fb", False),
        ("Disallow: /*ab*b$", "/ab", True),
        ("Disallow: /*.pdf$", "/a.pdf.pdf", False),
        ("Disallow: /a$b", "/a$b", False),
        ("Disallow:\nUser-agent: other\nDisallow: /", "/a", True),
        ("Crawl-delay: 1\nUser-agent: other\nDisallow: /", "/a", False),
    ],
)
def test_the_longest_matching_rule_decides(rules, path, expected):
    assert allows(f"\ufeffUser-agent: *\r\n{rules}", path) == expected


@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [("HUSHFIND", True), ("Hushfind/1.0", True), ("hush", False), ("hushfind-x", False)],
)
def test_only_a_group_with_our_whole_name_is_ours(agent, is_ours):
    text = f"User-agent: {agent}\nDisallow: /a\n\nUser-agent: *\nDisallow: /b"

    assert (allows(text, "/a"), allows(text, "/b")) == (not is_ours, is_ours)


def test_our_groups_are_combined():
    text = "User-agent: hushfind\nDisallow: /a\nUser-agent: Hushfind/2\nDisallow: /b"

    assert [allows(text, path) for path in ("/a", "/b", "/c")] == [False, False, True]


def test_a_delay_is_for_the_agents_named_before_it():
    text = "User-agent: *\nCrawl-delay: 2.5\nUser-agent: other\nCrawl-delay: 60\nDisallow: /a"

    assert Rules(text).crawl_delay_seconds == 2.5


def test_real_files_give_their_sitemaps_and_a_page_in_their_place_forbids_nothing():
    folder = shared("sitemaps-robots")
    expected = json.loads((folder / "expected.json").read_text())
    files = list(folder.glob("robots-*"))

    assert files
    for file in files:
        rules = Rules(file.read_bytes().decode(errors="replace"))
        assert rules.sitemaps == expected[file.name]["sitemaps"], file.name
        assert not expected[file.name]["is_html"] or rules.allows("https://site.test/a")
