"""Past its limits a diff is coarser, and still true."""

from hushfind.hub.history.diff import MAX_EDITS, MAX_LINES, MAX_WORD_CHARACTERS, diff
from hushfind.wire.documents import Document


def changes(old, new):
    """Return what is marked, having checked that the diff gives back both versions."""
    pieces, _ = diff(Document(text=old), Document(text=new), whole=True)
    for text, other in ((old, "added"), (new, "removed")):
        is_whole = "".join(p.text for p in pieces if p.kind != other) == f"{text}\n"
        assert is_whole  # Pytest would take minutes to show how such texts differ.
    return [piece.text for piece in pieces if piece.kind != "same"]


def test_a_word_that_changes_in_an_enormous_line_is_found():
    words = "unchanged " * (MAX_WORD_CHARACTERS // 30)
    assert changes(f"{words}130 {words}end", f"{words}175 {words}end") == ["130", "175"]


def test_a_line_that_changes_among_millions_is_found():
    lines = "x\n" * (MAX_LINES // 4)
    assert changes(f"{lines}fee is 30\n{lines}end", f"{lines}fee is 75\n{lines}end") == ["30", "75"]


def test_changes_past_the_limits_are_shown_as_one():
    kept = [*map(str, range(MAX_EDITS)), *(f"{n}{'-' * MAX_WORD_CHARACTERS}" for n in range(3))]
    old = "\n".join(f"{line}\nx{number}" for number, line in enumerate(kept[:-1]))
    marked = changes(old, "\n".join(kept))
    assert marked[:MAX_EDITS] == [f"x{number}\n" for number in range(MAX_EDITS)]
    assert len(marked) == MAX_EDITS + 2
