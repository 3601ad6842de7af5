from hypothesis import given, settings
from hypothesis import strategies as st

from hushfind.hub.history.diff import diff
from hushfind.wire.documents import Document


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
