import pytest

from hushfind.hub.history.findings import Rules, hunks_between
from hushfind.hub.history.summary import MAX_EDITS, signature, summary
from hushfind.watching.wording import edit_line
from tests.support.edits import converted
from tests.support.hunks import TODAY, document, hunks, table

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


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Last amended on 2019-06-01", "Last amended on 2026-12-15"),
        ("Geändert durch Art. 2 G v. 3.4.2019", "Geändert durch Art. 1 G v. 22.12.2026"),
    ],
)
def test_a_title_is_not_named_for_the_line_that_dates_an_amendment(old, new):
    found = hunks(f"<p>{old}</p>{LAW}", f"<p>{new}</p>{LAW.replace('25,000', '30,000')}")
    assert summary(found).sections == ["77.4"]


def test_a_title_is_named_for_its_own_text():
    found = hunks(f"<p>It binds all.</p>{LAW}", f"<p>It binds few.</p>{LAW.replace('25,', '30,')}")
    assert summary(found).sections == ["Rules", "77.4"]


def test_amounts_are_told_before_dates_and_punctuation():
    amended = LAW.replace("Part applies", "Part, applies").replace("25,000", "25.000")
    amended = amended.replace("A dealer is liable to a fine", "A dealer, is liable, to a fine,")
    old = document(f"<p>Last amended on 2019-06-01</p>{LAW}")
    new = document(f"<p>Last amended on 2026-12-15</p>{amended}")
    found = hunks_between(old, new, TODAY, Rules())
    assert found[0].edits[0].new.endswith("$25.000")
    assert [edit.new for edit in summary(found).edits][1:3] == ["2026-12-15", ","]


@pytest.mark.parametrize(
    ("old", "new"), [("2 January 2027", "3 January 2027"), ("25 000 $", "26 000 $")]
)
def test_a_figure_on_a_line_of_its_own_is_whole(old, new):
    assert lines(old, new) == [f"{old} → {new}"]


def test_a_repeal_is_told_before_the_heading_that_went_with_the_text():
    old, new = (
        converted(f"<title>Rules</title><main>{main}</main>")
        for main in (f"<h1>Rules</h1>{LAW}", "<p>[Repealed]</p>")
    )
    assert lines(old, new)[0] == "added “[Repealed]”"


def test_the_most_telling_of_many_edits_are_shown_in_their_order():
    def law(article, fine, last):
        duties = [f"A dealer shall keep {article} record of sales." for _ in range(20)]
        provisions = enumerate([*duties, last, f"The fine is ${fine}."], 1)
        return document("".join(f"<p>{number} {text}</p>" for number, text in provisions))

    old = law("a", 500, "A dealer may appeal to the court within a month.")
    found = hunks_between(old, law("the", 900, "[Repealed]"), TODAY, Rules())
    assert [edit.section for edit in summary(found).edits] == ["1", "2", "3", "21", "22"]
    assert [hunk.section for hunk in found[7:11]] == ["8", "21", "22", "9"]


def test_a_number_on_a_line_of_its_own_is_not_the_name_of_a_value():
    law = "<p>Art. 12</p><p>The port is open.</p><p>Art. 13</p><p>{}</p>"
    (hunk,) = hunks(law.format("Pilots are required."), law.format("(abrogé)"))
    assert (hunk.section, hunk.row) == ("13", None)


@pytest.mark.parametrize(
    "law",
    [
        "<p>Current to {}</p><p>1 Dogs pay tax.</p><p>2 Cats do not.</p>",
        "<h3>§ 1 Jagd</h3><p>Sie ist frei.</p><h3>§ 2 Zeit</h3><p>Im Mai.</p><p>Stand: {}</p>",
        "<p>Art. 1</p><p>Le port ouvre.</p><p>Art. 2</p><p>Il ferme.</p><p>Version du {}</p>",
    ],
)
def test_a_dateline_at_either_end_is_in_no_provision(law):
    (hunk,) = hunks(law.format("01.11.2026"), law.format("20.12.2026"))
    assert hunk.label is None
