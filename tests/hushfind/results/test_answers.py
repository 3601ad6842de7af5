"""Definitions and answering sentences are quoted, with their source, or not given."""

import pytest

from tests.support.prose import prose
from tests.support.shelf import SnapshotStore

LISTED = "1 (1) In this Act, shell bank means a bank that\n(a) has no office; and\n(b) is foreign."


@pytest.fixture
def shelf(up):
    return SnapshotStore(up)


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


def test_every_source_is_listed_with_its_section_and_the_surest_leads(shelf):
    shelf.holds(
        A=f"{prose('a')}\nAn umpire is a judge of games.",
        B="Scope\n1 This Act applies.\nUmpires\n2 In this Part, umpire includes a referee.",
        C="umpire or chief umpire means a person who decides.",
        D="The umpire is a busy person.",
    )

    result = shelf.search("define umpire")

    assert [each.url[-1] for each in result.definitions] == ["C", "B", "A"]
    assert result.answer == result.definitions[0]
    assert (result.definitions[1].label, result.definitions[1].section) == ("2", "Umpires")
    for query in ("define umpirre", "define umpires", 'define "umpire"'):
        assert [each.url[-1] for each in shelf.search(query).definitions] == ["C", "B", "A"]
    assert len(shelf.search('define umpire -"a person who"').definitions) == 2
    assert shelf.search("define referee").definitions == []
    assert shelf.search("umpire").definitions is None


def test_a_phrase_is_found_in_the_other_number_and_by_the_correction_that_is_defined(shelf):
    defined = ["subsidiary", "body corporate", "small business", "goods", "good", "new", "dues"]
    shelf.holds(**{f"{n}": f"“{each}” means this. {prose(n)}" for n, each in enumerate(defined)})
    shelf.holds(A=LISTED, B="In the news subsidiaries and bodies sit on a shelf." + " shelf" * 99)

    def source(subject):
        return [each.url[-1] for each in shelf.search(f"define {subject}").definitions]

    asked = ["subsidiaries", "bodies corporate", "small businesses", "goods", "good", "due"]
    assert list(map(source, asked)) == [[each] for each in "012346"]
    assert source("news") == source("shelf bank") == []
    assert source("shel bank") == ["A"]
    result = shelf.search("define shel bank")
    assert (result.suggestion, result.words[0].typed) == ("define shell bank", "shel")


def test_definitions_past_a_pages_share_are_counted_and_come_on_the_next(shelf):
    shelf.holds(**{f"{n}": f"“dues” means fee {n}. {prose(n)}" for n in range(13)})

    first, second = (shelf.search("define dues", limit=1, offset=each) for each in (0, 1))

    assert (first.definitions_later, second.definitions_later, second.answer) == (3, 0, None)
    assert len({each.url for each in first.definitions + second.definitions}) == 13


def test_a_question_of_how_long_gets_a_period_or_nothing(shelf):
    question, period = "how long must a dealer keep records?", "A dealer must keep records 5 years."
    shelf.holds(A="A dealer must keep the records that section 12 lists.")

    assert shelf.search(question).answer is None

    shelf.holds(B=period)

    assert shelf.search(question).answer.text == period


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
