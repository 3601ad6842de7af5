"""A hit names its section, links to it, cites it and lists the others that match."""

import pytest

from hushfind.hub.analysis.passages import passages
from hushfind.results.locations import Locator
from hushfind.results.snippets import snippet
from hushfind.wire.documents import Document
from tests.support.shelf import SnapshotStore

URL = "https://docs.example/A"
LINES = [
    "PART 1",
    "Harbours",
    "Mooring",
    "1 (1) A boat may moor for a night, once its harbour dues are paid, and no harbour dues lapse.",
    "(2) A well-found barge may stay, if the master agrees, for as long as the ice lasts.",
    "Harbour dues",
    "2 Every owner pays for each metre of length.",
    "Waste",
    "3 No person shall leave waste on a quay.",
]
ACT = {"title": "Ports Act", "text": "\n".join(LINES)}


@pytest.fixture
def shelf(up):
    return SnapshotStore(up)


def test_a_hit_has_its_label_headings_text_fragment_and_citation(shelf):
    shelf.holds(A=ACT)

    (hit,) = shelf.search("barge").hits

    assert (hit.label, hit.headings, hit.line) == ("1(2)", ["Harbours", "Mooring"], 4)
    assert hit.snippet == LINES[4]
    words = "A well%2Dfound barge may stay%2C if the master agrees%2C for as long"
    assert hit.link == f"{URL}#:~:text={words.replace(' ', '%20')}"
    assert hit.seen and hit.citation == f"Ports Act, section 1(2), {URL} (seen {hit.seen})"


def test_the_section_whose_heading_is_the_query_leads_and_the_others_are_listed(shelf):
    shelf.holds(A=ACT | {"anchors": [{"line": 6, "name": "s-2"}]})

    (hit,) = shelf.search("harbour dues").hits

    assert (hit.label, hit.link) == ("2", f"{URL}#s-2")
    assert hit.snippet == f"Harbour dues · {LINES[6]}"
    assert [(each.label, each.heading, each.line, each.matches) for each in hit.sections] == [
        ("Part 1", "Harbours", 1, 1),
        ("1", "Mooring", 3, 4),
    ]


def test_a_section_of_a_pdf_is_cited_with_its_page(shelf):
    shelf.holds(A=ACT | {"pages": [0, 7], "type": "pdf"})

    (hit,) = shelf.search("quay").hits

    assert hit.citation.startswith(f"Ports Act, section 3, page 2, {URL}#page=2 (seen ")


@pytest.mark.parametrize(
    ("line", "shown"),
    [(6, LINES[6]), (7, f"Waste · {LINES[8]}"), (1, f"Harbours · Mooring · {LINES[3]} {LINES[4]}")],
)
def test_a_snippet_can_start_at_a_line_and_ends_with_its_section(line, shown):
    (passage,) = passages(URL, Document(**ACT))

    assert snippet(Locator(passage.card), [], [], line) == (shown, [], line)
