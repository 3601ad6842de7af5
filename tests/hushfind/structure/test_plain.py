"""The tables and lists of plain and imported text."""

import pytest

from hushfind.structure.plain import with_structure
from hushfind.wire.documents import Document, PushedDocument, Table


def test_a_pushed_document_gains_its_tables_and_lists_and_keeps_its_lines():
    text = "Fees\n+---+---+\n| a | b |\n+===+===+\n|   | 2 |\n\nc\td\n3\t\n* one\n  - inner\n* two"

    document = with_structure(PushedDocument(url="https://docs.example/a", text=text))

    assert (document.url, document.structured) == ("https://docs.example/a", True)
    assert document.text.split("\n")[:8] == ["Fees", "", "a\tb", "", "\t2", "", "c\td", "3\t"]
    assert document.tables == [Table(first=2, end=5), Table(first=6, end=8)]
    assert [(each.items, each.end) for each in document.lists] == [([8, 10], 11), ([9], 10)]


@pytest.mark.parametrize(
    "text",
    [
        "1.\tPay the fee.\n2.\tWait.",
        "(a)\tin May\n(b)\tin cash",
        "\tPay the fee.\n\tWait.",
        "Home | About\nRun a | b | c",
        "Fees\n-----\n-5 degrees\n* * *",
    ],
)
def test_prose_is_left_as_it_is(text):
    assert with_structure(Document(text=text)) == Document(text=text, structured=True)


def test_a_document_that_names_its_structure_is_left_as_it_is():
    document = Document(text="a | b\n1 | 2\n- one", structured=True)

    assert with_structure(document) == document
