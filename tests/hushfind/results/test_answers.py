"""Definitions and answering sentences are quoted, with their source, or not given."""

import pytest

from hushfind.analysis.terms import term_hash
from hushfind.index.cards import Card
from hushfind.query.parser import parse
from hushfind.results.answers import definitions, quoted
from hushfind.results.highlighter import find
from tests.support.prose import prose
from tests.support.shelf import SnapshotStore

LISTED = "1 (1) In this Act, shell bank means a bank that\n(a) has no office; and\n(b) is foreign."


@pytest.fixture
def shelf(up):
    return SnapshotStore(up)


@pytest.mark.parametrize(
    ("subject", "before", "definition", "after"),
    [
        ("shell bank", "Interpretation\n", LISTED, "\n(2) Other rules apply."),
        ("levy", "tax means a duty;\n", "levy means a charge;", "\nfee means a price."),
        ("otter", "Read on. ", "An otter is a mammal.", " It swims."),
        ("tax year", "", "“Tax year”, for a trust, means the calendar year.", ""),
        ("émetteur", "", "L’émetteur désigne la personne qui émet.", ""),
        ("iterator", "Glossary\n", "iterator\nAn object that gives a stream of data.", " It ends."),
        ("berth", "🙂\n", "Berth: the place where a ship is moored.", ""),
        ("t-SNE", "", "Neighbour embedding (t-SNE) is a way to draw data.", " It is slow."),
        ("t-SNE", "", "t-SNE [1] is a way to draw data.", ""),
        ("t-SNE", "We drew the data (t-SNE) and looked.", None, ""),
        ("New York", "Albany (New York) is a city.", None, ""),
        ("bank", "A foreign shell bank means trouble.", None, ""),
        ("bank", "Apply to the bank: it will tell you what to do.", None, ""),
        ("levy", "The levy is due in May.", None, ""),
    ],
)
def test_a_definition_is_quoted_whole_and_a_mere_mention_is_not(subject, before, definition, after):
    card = Card("", "", "", "", before + (definition or "") + after, "", [])
    phrase = tuple(int(term, 16) for term in parse(f"define {subject}").request.subject)

    found = [quoted(card, quote) for quote in definitions(card, phrase, find)]

    assert found == ([definition] if definition else [])


def test_the_defining_passage_is_read_though_no_result_shows_it(shelf):
    uses = {f"{n}": f"No shell bank may deal with a shell bank. {prose(n)}" for n in range(12)}
    act = {"title": "Banks Act", "text": f"Terms\n{LISTED}\n{prose('act', length=400)}"}
    shelf.holds(**uses, A=act | {"headings": [{"line": 0, "anchor": "terms"}]})

    answer = shelf.search("define shell bank").answer

    assert "A" not in shelf("define shell bank")
    assert (answer.kind, answer.text, answer.title) == ("definition", LISTED, "Banks Act")
    assert answer.link.startswith("https://docs.example/A#terms:~:text=In%20this%20Act")
    assert answer.section == "Terms"
    assert shelf.search("What is a shell bank?").answer == answer
    for query in ("shell bank", "define shell bank -office", "define deal"):
        assert shelf.search(query).answer is None
    assert shelf.search("define shell bank", offset=10).answer is None


def test_a_glossarys_entry_is_read_and_quoted_however_common_its_word_is(shelf):
    entry, headings = "list\nA sequence that can be changed.", [{"line": 0}]
    uses = "The list\n" + "Our list means little. " * 9
    shelf.holds(**{f"{n}": {"text": f"{uses} {prose(n)}", "headings": headings} for n in range(12)})
    shelf.holds(A={"title": "Glossary", "text": f"{entry}\n{prose('a')}", "headings": headings})
    shelf.holds(B={"title": "List", "text": "The list is a long one."})

    assert "A" not in shelf("define list")
    assert shelf.search("define list").answer.text == entry


def test_a_question_gets_the_sentence_that_holds_most_of_it_or_nothing(shelf):
    sentence = "A mooring permit expires after two years."
    shelf.holds(A=f"When does a mooring permit expire? Ask us. {sentence} Permits cost money.")
    shelf.holds(B="Dogs need a permit to enter any of the parks.", C="Anchors rust in the harbour.")

    answer = shelf.search("When does a mooring permit expire?").answer

    assert (answer.kind, answer.text) == ("sentence", sentence)
    assert shelf.search("why do dogs rust?").answer is None

    asked = "Why do anchors rust?\nSalt water eats their iron. Paint helps."
    longer = "Why do anchors rust less in lakes?\nThe water there is fresh."
    shelf.holds(D=f"Why do anchors rust?\nQuestions\n{longer}\n{asked}\nThe end")

    assert shelf.search("why do anchors rust?").answer.text == asked


@pytest.mark.parametrize(
    ("title", "count"),
    [("Glossary of boats", 1), ("Glossaries", 1), ("Définitions", 1), ("Boats", 0)],
)
def test_in_a_glossary_a_line_of_its_own_is_a_term(title, count):
    card = Card("", title, "", "", "Berth\nWhere a ship is moored at night.", "", [])

    found = definitions(card, (term_hash("berth"),), find)

    assert [quoted(card, quote) for quote in found] == [card.text] * count
