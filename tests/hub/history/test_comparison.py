from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushfind.hub.history.comparison import Side, compare
from hushfind.hub.history.diff import diff
from hushfind.hub.history.forms import families
from hushfind.wire.documents import Document

MONDAY = datetime(2027, 3, 1, 9, tzinfo=UTC).timestamp()
FRIDAY = MONDAY + 4 * 86_400


def hunks(old, new):
    sides = (
        Side(Document(text=f"Above\n{t}\nBelow"), at) for t, at in ((old, MONDAY), (new, FRIDAY))
    )
    return [found.hunk for found in compare(*sides)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Form A\nForm B\nForm C", "Form C\nForm A\nForm B"),
        ("Form A, Form B", "Form B, Form A"),
        ("Use: Form A, Form B.", "Use: Form B, Form A."),
        ("one two\nthree  four", "one\ttwo three\n\nfour"),
        ("Last updated: 2024-01-01", "Last updated: 2024-01-02"),
        (
            "Fees apply. Page generated on March 1, 2027 at 9:00 am EST",
            "Fees apply. Page generated on March 5, 2027 at 4:10 pm EST",
        ),
        ("Date de modification : 1er mars 2027", "Date de modification : 5 mars 2027"),
        ("Monday, 1 March 2027", "Friday, 5 March 2027"),
        ("It is now 2027-03-01T09:00:00Z here", "It is now 2027-03-05T09:00:01Z here"),
        ("Generated in 0.012 seconds", "Generated in 0.5 seconds"),
    ],
)
def test_noise_is_no_change(old, new):
    assert hunks(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The fee is $10", "The fee is $100"),
        ("Deadline: 1 March 2027", "Deadline: 5 March 2027"),
        ("2019-03-01", "2019-03-05"),
        ("2025 7 25", "2026 3 26"),
        ("The hearing is at 10:30", "The hearing is at 11:30"),
        ("Fee A\n10\nFee B\n20", "Fee A\n20\nFee B\n10"),
        ("Rates: 5, 7", "Rates: 7, 5"),
        ("Buyer: Ann, Seller: Bob", "Buyer: Bob, Seller: Ann"),
        ("Last updated: 2024-01-01, fee 5", "Last updated: 2024-01-02, fee 6"),
        ("The bank pays the client", "The client pays the bank"),
        ("Form A\nForm A", "Form A"),
        ("Bids close today at 17:00.", "Bids close today at 12:00."),
        ("Forms printed on 1 March 2024 are valid", "Forms printed on 1 March 2026 are valid"),
        ("Dealers\nFee: 100\nAdvisers\nFee: 200", "Dealers\nFee: 200\nAdvisers\nFee: 100"),
        ("Dealers\n100\n200\nAdvisers\n100\n300", "Dealers\n100\n300\nAdvisers\n100\n200"),
        ("Buyer, Acme; Seller, Beta", "Buyer, Beta; Seller, Acme"),
        ("Acme | Yes | No", "Acme | No | Yes"),
    ],
)
def test_anything_else_is_one(old, new):
    assert hunks(old, new) != []


def test_a_hunk_holds_what_changed_and_its_context_but_not_what_moved():
    (hunk,) = hunks("moved\nkept\nalso kept\nten days", "kept\nalso kept\nthirty days\nmoved")
    assert (hunk.removed, hunk.added) == (["ten days"], ["thirty days"])
    assert (hunk.before, hunk.after) == ("Above kept also kept", "moved Below")


def test_a_diff_marks_words_and_folds_long_unchanged_stretches():
    same = "".join(f"line {n}\n" for n in range(50))
    old, new = (Document(text=f"{same}Reply within {n} days of notice") for n in ("ten", "thirty"))
    assert [(piece.kind, piece.text or piece.lines) for piece in diff(old, new)] == [
        ("folded", 48),
        ("same", "line 48\nline 49\nReply within "),
        ("removed", "ten"),
        ("added", "thirty"),
        ("same", " days of notice\n"),
    ]


TEXT = st.lists(
    st.lists(st.sampled_from(["a", "bb", "of", "暗", "x,", "long-word"]), min_size=1).map(" ".join)
)


@settings(derandomize=True, deadline=None, database=None)
@given(TEXT, TEXT)
def test_a_whole_diff_gives_back_both_versions(old, new):
    pieces = diff(Document(text="\n".join(old)), Document(text="\n".join(new)), whole=True)
    for lines, other in ((old, "added"), (new, "removed")):
        assert "".join(p.text for p in pieces if p.kind != other).splitlines() == lines


@pytest.mark.parametrize(
    ("written", "typed", "language"),
    [
        ("Regulations", "regulation", "en"),
        ("currencies", "currency", None),
        ("currency", "currencies", "en"),
        ("virtuelles", "virtuelle", "fr"),
        ("émetteur", "emetteurs", "fr-CA"),
    ],
)
def test_a_logs_families_hold_the_forms_that_someone_may_type(written, typed, language):
    (family,) = families(written, language).values()
    assert typed in family and "regular" not in family
