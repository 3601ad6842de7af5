from hypothesis import given, settings
from hypothesis import strategies as st

from hushfind.hub.history.alignment.differences import REORDERED
from hushfind.hub.history.diff import diff
from hushfind.wire.documents import Document
from tests.support.hunks import document, listed, table


def test_a_diff_marks_words_and_folds_long_unchanged_stretches():
    same = "".join(f"line {n}\n" for n in range(50))
    old, new = (Document(text=f"{same}Reply within {n} days of notice") for n in ("ten", "thirty"))
    assert [(piece.kind, piece.text or piece.lines) for piece in diff(old, new)[0]] == [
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
    pieces, _ = diff(Document(text="\n".join(old)), Document(text="\n".join(new)), whole=True)
    for lines, other in ((old, "added"), (new, "removed")):
        assert "".join(p.text for p in pieces if p.kind != other).splitlines() == lines


def marked(old, new):
    pieces, _ = diff(document(old), document(new))
    return [(p.kind, p.change, p.text) for p in pieces if p.kind in ("removed", "added")]


def test_an_amount_is_marked_whole():
    assert marked("A fine of $25,000.", "A fine of $1,500,000.") == [
        ("removed", "text", "$25,000"),
        ("added", "text", "$1,500,000"),
    ]


def test_a_fold_keeps_the_label_of_the_section_that_it_cuts():
    paragraphs = "".join(f"({letter}) a record of kind {letter};\n" for letter in "abcdefg")
    law = f"1 It applies to all.\n2 A dealer keeps\n{paragraphs}(h) a fee of $5.\n3 It ends."
    pieces, (section,) = diff(document(law), document(law.replace("$5", "$6")))
    assert (pieces[0].kind, pieces[0].section) == ("folded", "2")
    assert (section.section, section.label, pieces[section.piece].text) == ("2", "2(h)", "$5")


def test_strikes_and_link_targets_are_shown():
    line = '<p>Dogs {} enter <a href="https://a.example/{}">the park</a> today.</p>'
    assert marked(line.format("may", 1), line.format("<del>may</del>", 2)) == [
        ("removed", "struck", "may"),
        ("added", "struck", "may"),
        ("removed", "link", " <https://a.example/1>"),
        ("added", "link", " <https://a.example/2>"),
    ]


def test_a_table_keeps_its_empty_cells():
    old, new = (document(table("Name,Due,Paid", row)) for row in ("Acme,500,", "Acme,,500"))
    pieces = [piece for piece in diff(old, new)[0] if piece.table and piece.kind != "removed"]
    assert "".join(piece.text for piece in pieces) == "Name\tDue\tPaid\nAcme\t\t500\n"
    assert [text for _, _, text in marked(old, new)] == ["500", "500"]


def test_sections_say_whether_they_are_minor():
    page = "<h2>Forms</h2>{}<h2>Fees</h2><p>The fee is {}.</p>"
    old, new = page.format(listed("A", "B"), 5), page.format(listed("B", "A"), 6)
    _, sections = diff(document(old), document(new))
    assert [(each.section, each.minor) for each in sections] == [
        ("Forms", REORDERED),
        ("Fees", None),
    ]
