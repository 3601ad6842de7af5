import json
import struct

import pytest

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.file_names import download_name
from hushfind.fetcher.convert.formats import check_type, convert
from hushfind.fetcher.failures import FetchError

BYTES = "application/octet-stream"
NOTEBOOK = {
    "nbformat": 4,
    "cells": [
        {"source": ["# Fees\n", "Le comité"]},
        {"source": "f()", "outputs": [{"data": {"image/png": "iVBOR", "text/plain": ["42"]}}]},
    ],
}


def read(content, name="download", content_type="", file_name=None):
    data = content.encode() if isinstance(content, str) else content
    source = SourceFile(f"https://docs.example/{name}", content_type, data, file_name=file_name)
    return convert(source).document


@pytest.mark.parametrize(
    ("name", "content", "kind", "text"),
    [
        (
            "download",
            "Fees, fines\nIf a < b, pay <all>",
            "text",
            "Fees, fines\nIf a < b, pay <all>",
        ),
        ("download", "Name;Fee\nAnn;1,5\n", "csv", "Name\tFee\nAnn\t1,5"),
        ("notes.pdf", "Pay the fee.", "text", "Pay the fee."),
        ("notes.xml", "Pay the fee.", "text", "Pay the fee."),
        ("notes.eml", "Note: pay the fee.", "text", "Note: pay the fee."),
        ("a.py", "if a<b:\n    pay()", "text", "if a<b:\npay()"),
        (
            "download",
            '{"a": ["comit\\u00e9\\nun", 2], "b": "cut',
            "json",
            "a:\ncomité\nun\n2\nb: cut",
        ),
        ("a.ipynb", json.dumps(NOTEBOOK), "ipynb", "# Fees\nLe comité\nf()\n42"),
        (
            "a",
            b"BEGIN:VCALENDAR\r\nSUMMARY:comit\xc3\r\n \xa9\\, un\\ndeux",
            "ics",
            "SUMMARY:comité, un\ndeux",
        ),
        (
            "a.vcf",
            "BEGIN:VCARD\nFN;ENCODING=QUOTED-PRINTABLE:Zo=\n=C3=AB\nPHOTO;BASE64:/9j\n 4A",
            "vcf",
            "FN:Zoë",
        ),
        (
            "a",
            "1\n00:00:01,0 --> 00:00:02,0\n<i>Pay</i>\n\n2\n00:00:03,0 --> 00:00:04,0\nit.",
            "srt",
            "Pay it.",
        ),
    ],
)
def test_text_is_read_by_what_it_is(name, content, kind, text):
    for content_type in ("", BYTES):
        document = read(content, name, content_type)
        assert (document.type, document.text) == (kind, text)


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ('attachment; filename="a; b.csv"', "a; b.csv"),
        ("attachment; filename=Order 5.pdf", "Order 5.pdf"),
        ("inline; filename=\"x.pdf\"; FILENAME*=UTF-8''arr%C3%AAt.pdf", "arrêt.pdf"),
        ("attachment; filename*=iso-8859-1'fr'arr%EAt.pdf", "arrêt.pdf"),
        ('attachment; filename="arr%C3%AAt.pdf"', "arrêt.pdf"),
        ('attachment; filename="=?UTF-8?Q?arr=C3=AAt.pdf?="', "arrêt.pdf"),
        ('attachment; filename="../../arrêt.pdf"', "arrêt.pdf"),
        ("filename=a.csv", "a.csv"),
        ("attachment; filename*0=a; filename*=b", None),
        ("attachment", None),
    ],
)
def test_a_downloads_name_is_read_as_browsers_read_it(header, name):
    assert download_name(header) == name


@pytest.mark.parametrize("content_type", [BYTES, "text/plain", "text/html"])
def test_a_downloads_name_gives_its_format_and_a_missing_title(content_type):
    document = read("Pay *it*.", "get.php", content_type, "Fees.md")
    assert (document.type, document.title, document.text) == ("md", "Fees.md", "Pay it.")


@pytest.mark.parametrize("stamp", ["", "_20240325_093000", "-2024-03-25T09-30", " 1711359000"])
def test_a_name_that_is_stamped_at_each_download_gives_one_title(stamp):
    assert read("a,b\n1,2", file_name=f"Order 24-7{stamp}.csv").title == "Order 24-7.csv"


def test_a_sites_scripts_and_a_servers_excuse_are_not_documents():
    for content_type, name in [("text/javascript", "a.js"), ("text/css", "a.css")]:
        with pytest.raises(FetchError, match="unsupported-type"):
            check_type(content_type, f"https://docs.example/{name}")
    for name, excuse in [("a.pdf", "Tiedostoa ei ole."), ("download", "No such file.")]:
        with pytest.raises(FetchError, match=f"wrong-content.*{excuse}"):
            read(excuse, name, "application/pdf")


@pytest.mark.parametrize("content_type", ["application/pdf", "application/msword", "image/png"])
@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("download", "Pay the fee.", "text"),
        ("a.md", "Pay the *fee*.", "md"),
        ("a.pdf", "The court found no error. " * 50 + "Pay the fee.", "text"),
    ],
)
def test_text_that_is_served_as_a_binary_type_is_read(content_type, name, content, kind):
    document = read(content, name, content_type)
    assert document.type == kind and document.text.endswith("Pay the fee.")


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "comité"),
        ("a.txt", "Комиссия приняла решение о штрафе 🦦. " * 40),
        ("a.txt", "委员会决定暂停许可证并处以罚款。\n当事人可以申请行政复议。\n"),
        ("a", "Nom\tDroit\nZoë\t5\n"),
        ("a", "<html><title>Avis</title><p>Le comité siège."),
        ("a", '<?xml version="1.0" encoding="UTF-16"?><act>Le comité siège.</act>'),
        ("a", "BEGIN:VCARD\r\nFN:Le com\r\n ité\r\nEND:VCARD"),
        ("a.eml", "From: a\nSubject: Avis\n\nLe comité siège."),
    ],
    ids=["word", "russian", "chinese", "table", "html", "xml", "card", "mail"],
)
def test_wide_encodings_read_as_utf_8_does(mark, encoding, name, content):
    for content_type in ("", "text/plain; charset=utf-8"):
        wide = read((mark + content).encode(encoding), name, content_type)
        assert wide == read(content, name, content_type)


def test_utf_8_survives_more_strays_than_accents_and_a_latin_1_label():
    assert read("trésor".encode() + b" \xa7 5 \xa7 6 \xa7 7").text == "trésor § 5 § 6 § 7"
    for text, encoding in [("agréé", "utf-8"), ("штраф", "utf-8"), ("„groß“", "cp1252")]:
        assert read(text.encode(encoding), "a", "text/html; charset=iso-8859-1").text == text


def test_markdown_keeps_placeholders_and_what_pictures_show():
    text = (
        "# Fees ![build](b.svg)\nSend <your name><br>a <kbd>List<T></kbd>.\n\n![A *fee*\nchart](a)"
    )
    assert read(text, "a.md").text == "Fees\nSend <your name>\na List<T>.\nA fee chart"


def test_a_wide_mailbox_is_split_into_its_messages():
    mailbox = "From a Mon Mar 25 10:00:00 2024\nSubject: Avis\n\ncomité\n" * 2
    inner = convert(SourceFile("https://docs.example/a", "", mailbox.encode("utf-16"))).inner
    assert [each.open().read().decode() for each in inner] == ["Subject: Avis\n\ncomité"] * 2


def test_numbers_and_stray_nuls_are_not_taken_for_wide_text():
    assert read(b"Pay the fee to the clerk.\n\0Then wait.").text.startswith("Pay the fee")
    for numbers in (range(512), range(300, 812), [0] * 512):
        with pytest.raises(FetchError, match="unsupported-type"):
            read(struct.pack("<512H", *numbers))


@pytest.mark.parametrize("prefix", ["", "> ", "  "])
def test_a_markdown_row_keeps_cells_beyond_the_header(prefix):
    rows = [
        "| a | b |",
        "|---|---|",
        "| 1 | 2 | *late* \\| fee | | 5 |",
        "3 | 4 | due",
        "| 6 | 7 |",
    ]
    lines = read("".join(f"{prefix}{row}\n" for row in rows), "a.md").text.split("\n")
    assert [line.rstrip("\t") for line in lines] == [
        *("a\tb", "1\t2\tlate | fee\t\t5", "3\t4\tdue", "6\t7")
    ]


def test_front_matter_that_is_not_metadata_is_text():
    front = "docket: <24-7>\nsummary: >-\n  Licence\n  revoked\nauthor:\n- Ann\n- Bo\ndate: n.d."
    document = read(f"---\n{front}\nlang: en\n---\n# Order\nPay.", "a.md")
    assert document.text.split("\n") == [
        *("docket: <24-7>", "summary: Licence revoked", "author: - Ann - Bo", "date: n.d."),
        *("Order", "Pay."),
    ]
    assert (document.title, document.author, document.language) == ("Order", "Ann, Bo", "en")
    toml = read('+++\ntitle = "Order"\n[extra]\ncourt = "Oslo"\n+++\nPay.', "a.md")
    assert (toml.title, toml.text) == ("Order", '[extra]\ncourt = "Oslo"\nPay.')


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.md", "a.html", "a"])
@pytest.mark.parametrize("content_type", ["", "text/plain; charset=utf-8"])
def test_a_stray_byte_spoils_nothing(name, content_type):
    assert (
        read("Le comité du caf".encode() + b"\xe9", name, content_type).text == "Le comité du café"
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Le «\xa0comité\xa0» a siégé à Québec.", "cp1252"),
        ("Die Gebühr ist „groß“ für Händler.", "cp1252"),
        ("Комиссия приняла решение о штрафе.", "cp1251"),
        ("委员会决定暂停许可证并处以罚款。", "gbk"),
    ],
)
def test_older_encodings_still_read_right(text, encoding):
    assert read(text.encode(encoding), "a.txt").text == text.replace("\xa0", " ")


@pytest.mark.parametrize("depth", [10, 200])
@pytest.mark.parametrize(
    "line", [lambda n: "  " * n + "- ", lambda n: "> " * n, lambda n: "> - " * n]
)
def test_deep_markdown_is_kept_with_what_follows(depth, line):
    items = "".join(f"{line(n)}item {n}\n\n" for n in range(depth))
    lines = read(f"{items}# After\nThe end.", "a.md").text.split("\n")
    assert lines == [*(f"item {n}" for n in range(depth)), "After", "The end."]


@pytest.mark.parametrize("tag", ["<script>", "<STYLE>", "<template>", "<!--", "<select>", "<svg>"])
def test_a_tag_left_open_in_markdown_hides_nothing(tag):
    assert read(f"Use {tag} once.\n\n{tag}\n\nThe end.", "a.md").text.endswith("The end.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "---\nNote: first\n\nlast\n\n---\n"),
        ("a.md", "first[^1]\n\n[^1]: last"),
        ("a.md", 'first\n\n<div title="x\n\nlast'),
        ("a.md", "first\n\n<?php\n\nlast"),
        ("a.md", "first <TITLE>\n\nlast"),
        ("a.xhtml", "<html><body><p>first<![CDATA[ & last]]></p></body></html>"),
        ("a.eml", "From: a\nContent-Transfer-Encoding: base64\n\nZmlyc3Q=\nbGFzdA==\n"),
        ("a.eml", "From: a\nContent-Transfer-Encoding: base64\n\nZmlyc3QgYW5kIGxhc3QgZ"),
    ],
)
def test_odd_syntax_does_not_cost_the_rest_of_a_file(name, content):
    text = read(content, name).text
    assert "first" in text and text.endswith("last")
