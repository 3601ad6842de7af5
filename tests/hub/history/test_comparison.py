"""Every difference is found, once, and in its place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushfind.hub.history.alignment.differences import REORDERED
from hushfind.hub.history.alignment.outline import IGNORED, NAVIGATION
from hushfind.hub.history.classification import reason
from hushfind.hub.history.comparison import LINK_NOISE, REWRAPPED, compare
from hushfind.hub.history.diff import diff
from hushfind.structure.digest import digest
from hushfind.wire.documents import Document
from tests.support.hunks import hunks, listed, page, table

LAW = """Fines
1 A person who trades without a licence is liable to a fine.
2 (1) A dealer shall keep records of
(a) every sale;
(b) every purchase; and
(c) every loan that it makes.
(2) The records are kept for five years.
3 The Minister may make regulations.
4 This Act comes into force on assent."""


def link(target):
    return f'<p>Follow <a href="https://other.example/{target}">the standard</a> at all times.</p>'


def under(first, second, tag="h2"):
    return f"<{tag}>Permitted</{tag}>{first}<{tag}>Prohibited</{tag}>{second}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Licence status: active", "Licence status: revoked"),
        ("Acme\nlicensed\nBeta\nsuspended", "Acme\nsuspended\nBeta\nlicensed"),
        ("Dealers\nFee: 100\nAdvisers\nFee: 200", "Dealers\nFee: 200\nAdvisers\nFee: 100"),
        ("Paid in this order: employees, banks", "Paid in this order: banks, employees"),
        ("1. Apply\n2. Pay", "1. Pay\n2. Apply"),
        ("Form A\nForm B", "Form B\nForm A"),
        ("Form A\nForm A", "Form A"),
        (listed("Apply", "Pay", tag="ol"), listed("Pay", "Apply", tag="ol")),
        (listed("Apply", "Pay", tag="ol"), listed("Apply", "Pay", tag="ol start=5")),
        (listed("Apply", "Pay", tag="ol"), listed("Apply", "Pay")),
        (listed("1. Apply", "2. Pay"), listed("2. Pay", "1. Apply")),
        (listed("Form A", "Form B"), listed("Form B", "Form A", "Form C")),
        (
            listed("Allowed" + listed("tin", "lead"), "Banned" + listed("zinc")),
            listed("Allowed" + listed("tin"), "Banned" + listed("lead", "zinc")),
        ),
        (table("Name,Fee", "Acme,1", "Beta,2"), table("Name,Fee", "Beta,2", "Acme,1")),
        (table("Name,Due,Paid", "Acme,500,"), table("Name,Paid,Due", "Acme,500,")),
        (table("Name,Due,Paid", "Acme,500,"), table("Name,Paid,Due", "Acme,,500")),
        ("<p>Dogs may enter.</p>", "<p><strike>Dogs may enter.</strike></p>"),
        ("<p>Dogs may enter.</p>", '<p style="text-decoration:line-through">Dogs may enter.</p>'),
        ("<p><del>no</del> no</p>", "<p>no <del>no</del></p>"),
        ('<div class="sidebar">Fee: $10</div>', '<div class="sidebar">Fee: $20</div>'),
        (page(""), page("", outside='<div role="alert">The office is closed.</div>')),
        (page(""), page("", title="Rules (repealed)")),
        (link("2019.pdf"), link("2024.pdf")),
        (link("act#s-5"), link("act#s-6")),
        (link("a?session=44"), link("a?session=45")),
        (link("a"), "<p>Follow the standard at all times.</p>"),
    ],
)
def test_a_difference_is_news(old, new):
    for found in (hunks(old, new), hunks(new, old)):
        assert found and reason(found) is None


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (listed("Form A", "Form B"), listed("Form B", "Form A"), REORDERED),
        (listed("a", "b", "c", "d"), listed("d", "c", "a", "b"), REORDERED),
        (listed("x" + listed("a", "b"), "y"), listed("x" + listed("b", "a"), "y"), REORDERED),
        (listed("x" + listed("a", "b"), "y"), listed("y", "x" + listed("a", "b")), REORDERED),
        ("one two\nthree  four", "one\ttwo three\n\nfour", REWRAPPED),
        (link("a?utm_source=x"), link("a?utm_source=y"), LINK_NOISE),
        (link("a;jsessionid=1F"), link("a;jsessionid=2E"), LINK_NOISE),
        (link("a#h-1203941"), link("a#h-1304417"), LINK_NOISE),
        (
            page("", '<nav><a href="/a">A</a></nav>'),
            page("", '<nav><a href="/b">B</a></nav>'),
            NAVIGATION,
        ),
    ],
)
def test_what_the_structure_explains_is_minor(old, new, why):
    assert reason(hunks(old, new)) == why


def test_a_selector_excuses_only_what_it_matches():
    def fee(amount, views):
        markup = (
            f'<p>Fee ${amount} <span class="n">{views} views</span></p><p class="n">{views}</p>'
        )
        return page(markup, ignore_selectors=(".n",))

    assert reason(hunks(fee(30, 12), fee(30, 13))) == IGNORED
    assert reason(hunks(fee(30, 12), fee(75, 13))) is None


def test_white_space_is_no_difference():
    assert hunks("one  two\n\nthree", " one two\nthree\n") == []


@pytest.mark.parametrize("wrap", [listed, lambda *names: "".join(f"<p>{n}</p>" for n in names)])
def test_text_that_moves_under_another_heading_is_named_at_both(wrap):
    found = hunks(
        under(wrap("Tin", "Lead"), wrap("Zinc")), under(wrap("Tin"), wrap("Lead", "Zinc"))
    )
    assert [(h.section, h.kind, h.removed, h.added) for h in found] == [
        ("Permitted", "moved", ["Lead"], []),
        ("Prohibited", "moved", [], ["Lead"]),
    ]


def test_an_item_that_moves_to_another_list_is_what_changed():
    old = under(listed("Tin", "Lead"), listed("Zinc"), "p")
    found = hunks(old, under(listed("Tin"), listed("Lead", "Zinc"), "p"))
    assert [(h.removed, h.added, h.minor) for h in found] == [
        (["Lead"], [], None),
        ([], ["Lead"], None),
    ]


def test_a_subsection_that_moves_under_another_heading_is_what_changed():
    tin, lead, zinc = (f"<h3>{name}</h3><p>A metal.</p>" for name in ("Tin", "Lead", "Zinc"))
    found = hunks(under(tin + lead, zinc), under(tin, lead + zinc))
    assert [h.headings[-2:] for h in found] == [["Permitted", "Lead"], ["Prohibited", "Lead"]]


def test_a_renamed_heading_leaves_its_text_alone():
    body = "<p>Pay first.</p><h3>Cards</h3><p>Any card.</p>"
    (hunk,) = hunks(f"<h2>Fees</h2>{body}", f"<h2>Charges</h2>{body}")
    assert (hunk.removed, hunk.added) == (["Fees"], ["Charges"])


def test_a_cell_is_known_by_its_row_and_column():
    head = "Name,Allowed,Banned"
    found = hunks(table(head, "Tin,X,", "Lead,X,"), table(head, "Tin,X,", "Lead,,X"))
    assert [(h.row, h.column, h.removed, h.added) for h in found] == [
        ("Lead", "Allowed", ["X"], []),
        ("Lead", "Banned", [], ["X"]),
    ]


def test_a_new_column_leaves_the_others_alone():
    found = hunks(table("Name,Fee", "Tin,5"), table("Name,Code,Fee", "Tin,T,5"))
    assert [(h.column, h.added) for h in found[1:]] == [("Code", ["T"])]


def test_swapped_values_are_named_by_what_they_stand_under():
    found = hunks("Acme\nlicensed\nBeta\nsuspended", "Acme\nsuspended\nBeta\nlicensed")
    assert [(h.row, h.added) for h in found] == [("Acme", ["suspended"]), ("Beta", ["licensed"])]


def test_a_hunk_has_its_section_its_provision_and_its_context():
    (hunk,) = hunks(LAW, LAW.replace("every purchase", "every gift"))
    assert (hunk.section, hunk.label) == ("2", "2(1)(b)")
    assert hunk.before.endswith("(a) every sale;") and hunk.after.startswith("(c) every loan")


def test_an_inserted_provision_leaves_its_neighbours_alone():
    (hunk,) = hunks(LAW, LAW.replace("\n3 The", "\n2.1 A dealer shall report losses.\n3 The"))
    assert (hunk.section, hunk.removed) == ("2.1", [])


def test_renumbered_provisions_are_compared_with_themselves():
    new = LAW.replace("\n4 This", "\n5 This").replace("\n3 The", "\n3 Losses are reported.\n4 The")
    assert [(h.section, [line[:5] for line in h.removed + h.added]) for h in hunks(LAW, new)] == [
        ("3", ["3 Los"]),
        ("4", ["3 The", "4 The"]),
        ("5", ["4 Thi", "5 Thi"]),
    ]


def test_a_new_or_removed_document_is_a_hunk_for_each_section():
    law = Document(text=LAW)
    for found, side in ((compare(None, law), "added"), (compare(law, None), "removed")):
        assert [hunk.section for hunk in found if hunk.label] == ["1", "2", "3", "4"]
        assert [line for hunk in found for line in getattr(hunk, side)] == LAW.split("\n")


def test_a_version_without_structure_is_compared_by_its_words():
    new = page(table("Name,Fee", "Tin,5") + link("a"), outside="<nav>Home</nav>")
    old = Document(title=new.title, text=new.text.replace("\t", " "))
    assert compare(old, new) == []
    (hunk,) = compare(old.model_copy(update={"text": old.text.replace("5", "4")}), new)
    assert hunk.added == ["Tin 5"]


PARTS = [
    *("<h2>A</h2>", "<h3>A</h3>", "<h2>B</h2>", "<p>A</p>", "<p>A B</p>", "<p><s>A</s> B</p>"),
    *("<p>1 A</p>", "<p>2 B</p>", "<p>(a) B</p>", "<nav>A</nav>", "<aside>B</aside>"),
    *(listed("A", "B"), listed("B", "A"), listed("A", "B", tag="ol"), link("a"), link("b")),
    *(table("A,B", "A,"), table("A,B", ",A"), table("B,A", "A,", "B,B")),
]
PAGES = st.lists(st.sampled_from(PARTS), max_size=7).map("".join).map(page)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(PAGES, PAGES)
def test_there_are_hunks_exactly_if_the_digests_differ_and_the_diff_is_true(old, new):
    assert bool(compare(old, new)) == (digest(old) != digest(new))
    pieces, _ = diff(old, new, whole=True)
    for version, other in ((old, "added"), (new, "removed")):
        shown = "".join(p.text for p in pieces if p.kind != other and p.change != "link")
        lines = [version.text, *(line for part in version.clutter for line in part.lines)]
        assert shown.split() == " ".join(lines).split()


def test_a_provision_added_at_the_end_leaves_the_foot_of_the_page_alone():
    old = f"{LAW}\nBack to top\nDate modified: 2027-01-01"
    found = hunks(old, f"{LAW}\n5 It ends in 2040.\nBack to top\nDate modified: 2027-03-01")
    assert [(h.section, h.added) for h in found if not h.minor] == [("5", ["5 It ends in 2040."])]
