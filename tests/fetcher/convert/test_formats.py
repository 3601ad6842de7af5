import subprocess
import sys
from datetime import date

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import check_type, convert
from hushfind.fetcher.convert.titles import choose_title
from hushfind.fetcher.failures import FetchError

RTF = rb"{\rtf1\ansi otters\par}"


def read(name, content, content_type=""):
    return convert(SourceFile(f"https://docs.example/{name}", content_type, content)).document


@pytest.mark.parametrize(
    ("name", "content_type", "content", "kind"),
    [
        ("a.doc", "application/msword", RTF, "rtf"),
        ("get?id=3", "text/html", RTF, "rtf"),
        ("a.pdf", "application/pdf", b"<!DOCTYPE html><p>otters", "html"),
        ("a.xls", "", b"<table><tr><td>otters", "html"),
        ("A.CSV", "application/vnd.ms-excel", b"otters,", "csv"),
        ("a.csv?v=1.2", "application/octet-stream", b"otters,", "csv"),
        ("a.md", "text/plain", b"*otters*", "md"),
        ("a.md", "text/html", b"<p>otters", "html"),
        ("a.TXT", "", "otters\r\n\x1a".encode("utf-16"), "text"),
        ("a.txt", "", b"\x1b[32motters\x1b[0m\0\r\n\r\n\r\n", "text"),
        ("a", "", b"<p>otters", "html"),
    ],
)
def test_content_decides_before_type_and_name(name, content_type, content, kind):
    document = read(name, content, content_type)
    assert (document.type, document.text) == (kind, "otters")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [("a.docx", b"", "damaged"), ("a.pdf", b"\0\1", "damaged"), ("a", b"\0", "unsupported-type")],
)
def test_a_file_that_is_not_what_it_claims_is_refused(name, content, reason):
    with pytest.raises(FetchError) as caught:
        read(name, content)
    assert caught.value.failure.reason == reason


def test_a_file_past_the_limit_of_its_type_is_refused():
    with pytest.raises(FetchError, match="over 5 MB"):
        read("a.md", b"a" * 5_000_001)


def test_only_what_is_surely_unreadable_is_refused_before_download():
    for content_type in ("", "application/octet-stream", "application/zip", "video/mp4"):
        check_type(content_type, "https://docs.example/a.DOCX")
    for content_type in ("video/mp4", "font/woff2", "text/javascript; charset=utf-8"):
        with pytest.raises(FetchError, match="unsupported-type"):
            check_type(content_type, "https://docs.example/a")


def test_converters_are_not_imported_until_they_are_used():
    script = "import sys, hushfind.fetcher.convert.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"anydoc", "pypdfium2", "PIL", "markdown_it", "selectolax"} & set(loaded)


@pytest.mark.parametrize(
    ("metadata", "link", "title"),
    [
        ("Fees for 2024", "Fees", "Fees for 2024"),
        ("COVID-19", None, "COVID-19"),
        ("年次報告2024", None, "年次報告2024"),
        ("Microsoft Word - x.doc", "Annual report", "Annual report"),
        ("untitled", "Download (2 MB)", "Heading"),
        ("final draft.PDF", "Click here", "Heading"),
        ("WD_2019-0042", "PDF", "Heading"),
        (None, "https://docs.example/a", "Heading"),
    ],
)
def test_a_junk_title_gives_way_to_the_link_and_then_the_heading(metadata, link, title):
    assert (
        choose_title(metadata, SourceFile("https://docs.example/a", "", b"", link), "Heading")
        == title
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("start", "separator"), [("", ","), ("", ";"), ("", "\t"), ("sep=|\n", "|")]
)
def test_csv_reads_alike_however_it_was_saved(encoding, start, separator):
    table = 'Fees~~\r\n~~\r\nName~Note~Code\r\nSociété générale~"a, ""b""\nc"~="007"\r\n'
    document = read("a.csv", (start + table.replace("~", separator)).encode(encoding))
    assert document.title == "Fees"
    assert document.text == 'Fees\nName\tNote\tCode\nSociété générale\ta, "b" c\t007'


def test_commas_within_cells_are_not_taken_for_the_separator():
    assert read("a.csv", b"Lee, A;1,5\nKim, B;2,5\n").text == "Lee, A\t1,5\nKim, B\t2,5"


def test_markdown_loses_its_syntax_and_gains_github_anchors():
    document = read(
        "a.md",
        b'---\r\ntitle: "Guide"\r\ndate: 2024-03-25\r\nlang: fr\r\n---\r\n'
        b"## What's `new`?\nSome **bold**\n[words](x.md) &amp; more.\n\n- [x] done\n\n"
        b"| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nx = a * b\n```\n<script>no()</script>\n\n"
        b"What's new\n---\nUse <title> once.",
    )
    assert document.text.split("\n") == [
        *("What's new?", "Some bold words & more.", "done", "a\tb", "1\t2", "x = a * b"),
        *("What's new", "Use <title> once."),
    ]
    assert [(h.line, h.anchor) for h in document.headings] == [(0, "whats-new"), (6, "whats-new-1")]
    assert (document.title, document.language) == ("Guide", "fr")
    assert document.published == date(2024, 3, 25)
