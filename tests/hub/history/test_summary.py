import pytest

from hushfind.hub.history.summary import MAX_EDITS, signature, summary
from hushfind.watching.wording import edit_line
from tests.support.hunks import hunks, table

LAW = (
    "<h2>Scope</h2><p>77.3 This Part applies to dealers.</p>"
    "<h2>Fines</h2><p>77.4 (1) A dealer is liable to a fine of $25,000.</p>"
    "<p>(2) The court may also order that its licence be suspended.</p>"
    "<h2>Appeal</h2><p>77.5 A dealer may appeal.</p>"
)


def lines(old, new):
    return list(map(edit_line, summary(hunks(old, new)).edits))


def test_an_edit_names_its_section_and_whole_amounts():
    brief = summary(hunks(LAW, LAW.replace("$25,000", "$1,500,000")))
    assert brief.sections == ["77.4"]
    assert list(map(edit_line, brief.edits)) == ["Section 77.4(1), Fines: $25,000 → $1,500,000"]
    assert brief.edits[0].before == "is liable to a fine of"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("25 000 $", "250 000 $"),
        ("1.5%", "1.75%"),
        ("-5", "5"),
        ("2026-01-31", "2026-03-31"),
        ("April 27, 2025", "April 26, 2026"),
    ],
)
def test_a_figure_is_never_cut(old, new):
    assert lines(f"It is set at {old} for all.", f"It is set at {new} for all.") == [
        f"{old} → {new}"
    ]


def test_a_repeal_is_one_edit():
    new = LAW[: LAW.index("(1)")] + "[Repealed, 2026, c. 3]</p>" + LAW[LAW.index("<h2>Appeal") :]
    (line,) = lines(LAW, new)
    assert line.startswith("Section 77.4, Fines: (1) A dealer is liable")
    assert line.endswith("→ [Repealed, 2026, c. 3]")


def test_a_repealed_law_says_so_first_and_counts_the_rest():
    law = "".join(
        f"<p>{number} A dealer shall keep record {number}.</p>" for number in range(1, 21)
    )
    brief = summary(hunks(law, "<p>[Repealed, SOR/2026-89, s. 5]</p>"))
    assert brief.edits[0].new == "[Repealed, SOR/2026-89, s. 5]"
    assert (len(brief.edits), brief.more_edits, len(brief.sections)) == (MAX_EDITS, 16, 21)


def test_a_cell_and_a_strike_are_worded_with_their_place():
    old, new = (table("Service,Fee", f"Marriage certificate,${fee}") for fee in (30, 75))
    assert lines(old, new) == ["Rules, Marriage certificate, Fee: $30 → $75"]
    assert lines("<p>Dogs may enter.</p>", "<p>Dogs <del>may</del> enter.</p>") == [
        "Rules: struck out “may”"
    ]


def test_a_signature_is_that_of_the_edit_and_not_of_its_line():
    def signed(line, old, new):
        (hunk,) = hunks(line.format(old), line.format(new))
        return signature(hunk)

    first = signed("Acme has licence status: {}", "active", "revoked")
    assert first == signed("Beta Bank has licence status: {}", "active", "revoked")
    assert first != signed("Acme has licence status: {}", "revoked", "active")
    assert signed("The fee is {}", 5, 6) != signed("See section {}", 5, 6)
