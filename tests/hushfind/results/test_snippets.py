"""A snippet reads well, and marks the words that tell."""

import pytest

from hushfind.analysis.terms import term_hash
from hushfind.index.cards import Card
from hushfind.results.highlighter import find
from hushfind.results.locations import Locator
from hushfind.results.snippets import snippet
from tests.support.shelf import SnapshotStore

LONG = "An otter that is kept in a zoo must be given"


@pytest.mark.parametrize(
    ("text", "tail", "shown"),
    [
        (
            "Otter 🙂\nDefinitions\nThe otter swims.",
            "",
            "Otter 🙂 · Definitions · The otter swims.",
        ),
        ("Otter terms\notter means a mammal", "", "Otter terms · otter means a mammal"),
        ("An otter swims.\nAn otter eats:\nFish", "", "An otter swims. An otter eats: Fish"),
        (f"{LONG}\n(a) fish for an otter", "", f"{LONG} (a) fish for an otter"),
        (f"{LONG}\nà manger", "", f"{LONG} à manger"),
        (f"{LONG}\nOtter fees", "", f"{LONG} · Otter fees"),
        ("An otter swims.", "Diet An otter eats.", "An otter swims. …"),
        ("An otter swims to", "another otter.", "An otter swims to another otter."),
    ],
)
def test_lines_are_kept_apart_and_marks_stay_on_their_words(text, tail, shown):
    found = find(f"{text} {tail}", frozenset([term_hash("otter")]))
    spans = [(start, end, 0) for *_, start, end in found]

    cut = snippet(Locator(Card("", "", "", "", text, tail, [])), spans, [1])

    assert cut.text == shown
    assert [shown[a:b].lower() for a, b in cut.marks] == ["otter"] * shown.lower().count("otter")


def test_small_words_are_marked_only_in_a_phrase_or_when_nothing_else_is(up):
    shelf, text = SnapshotStore(up), "The den of a sea otter is the sea"
    shelf.holds(A={"title": text, "text": text})

    def marked(query):
        (hit,) = shelf.search(query).hits
        assert hit.marks == hit.title_marks
        return " ".join(text[start:end] for start, end in hit.marks)

    assert marked("is the den of a otter") == "den otter"
    assert marked('the "den of a" otter') == "den of a otter"
    assert marked('"is" the otter') == marked('is "is" otter') == "otter is"
    assert marked("of the") == marked("of the zebra") == "The of the"
    assert shelf.search("of otter").hits[0].map.detail[0].strip("0") == "1"


def test_a_small_word_that_is_a_name_is_marked_and_chooses_the_snippet(up):
    shelf, last = SnapshotStore(up), "A UN body says vitamin D is d'or."
    shelf.holds(A=f"Vitamin C prevents scurvy. {'Eat well. ' * 40}\n{last}")

    (hit,) = shelf.search("a vitamin d un").hits

    assert hit.snippet == last
    assert [last[start:end] for start, end in hit.marks] == ["UN", "vitamin", "D"]
