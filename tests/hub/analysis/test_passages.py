import random
import string

import pytest

from hushfind.hub.analysis.passages import PASSAGE_LENGTH, passages
from hushfind.index.card_sections import card_sections
from hushfind.wire.documents import Document, Heading

URL = "https://docs.example/a"


def cards(document):
    return [passage.card for passage in passages(URL, document)]


def prose(rng, words):
    return " ".join(rng.choices(["levy", "of", "the", "rebate,", "duty."], k=words))


@pytest.mark.parametrize(
    "alphabet",
    [string.ascii_letters + "   \n", "ab \n\t\r", "暗号資産交換業の歴史。", string.digits],
)
def test_no_text_is_lost_and_passages_are_as_large_in_any_script(alphabet):
    text = "".join(random.Random(1).choices(alphabet, k=30_000))

    cuts = list(passages(URL, Document(title="T" * 2000, text=text)))

    assert "".join("".join(each.card.text.split()) for each in cuts) == "".join(text.split())
    assert max(len(each.card.text.encode()) for each in cuts) <= PASSAGE_LENGTH


def test_a_passage_ends_before_a_heading_and_knows_the_section_that_it_starts_in():
    rng = random.Random(2)
    lines = ["One", prose(rng, 550), "Two", prose(rng, 30), prose(rng, 900)]
    headings = [Heading(line=0, anchor="one"), Heading(line=2)]

    first, second, third = cards(Document(text="\n".join(lines), headings=headings))

    assert (first.headings, second.headings) == ([(0, "one")], [(0, "")])
    assert first.tail.split() == second.text.split()[:32]
    assert [each.heading for each in card_sections(third) if each.first <= 0][-1] == "Two"


def test_a_passage_never_spans_two_pages_and_empty_pages_keep_their_numbers():
    document = Document(text="first\n\nthird\nstill third\nfourth", pages=[0, 1, 2, 4])
    cuts = [(each.card.text, each.page) for each in passages(URL, document)]
    assert cuts == [("first", 1), ("third\nstill third", 3), ("fourth", 4)]


def test_an_empty_document_still_has_a_card_for_its_title():
    assert [card.title for card in cards(Document(title="Only", text=""))] == ["Only"]


def test_the_tabs_between_cells_are_spaces():
    (card,) = cards(Document(text="Lead\t\t40\tmg\t\n\t\t\nTin\t2"))

    assert card.text == "Lead 40 mg\nTin 2"
