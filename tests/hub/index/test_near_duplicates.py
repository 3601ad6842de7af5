"""Only documents that say the same are collapsed, and every count agrees with the results."""

import textwrap

import pytest

from hushfind.analysis.terms import LINE_END_HYPHEN
from hushfind.hub.analysis.wording import Wording, skeleton
from tests.support.pdfs import text_pdf
from tests.support.prose import prose
from tests.support.shelf import SnapshotStore

BODY = f"The otter board heard Acme on 3 May.\n{prose(1)}\nThe application is approved."


def agree(*documents):
    """Each is a text, or a title, a text and its pages' first lines."""
    both = [("", each, []) if isinstance(each, str) else each for each in documents]
    one, other = (Wording.of(title, text.split("\n"), pages) for title, text, pages in both)
    assert one.says_the_same(other) == other.says_the_same(one)
    return one.says_the_same(other) and skeleton(*both[0][1:]) == skeleton(*both[1][1:])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (BODY, BODY.replace("approved", "refused")),
        (BODY, BODY.replace("Acme", "Zenith")),
        (BODY, BODY.replace("is approved", "is partly approved")),
        (BODY, BODY.replace("board heard Acme", "Acme heard board")),
        (f"{BODY} Antrag genehmigt.", f"{BODY} Antrag abgelehnt."),
        (f"{BODY} 申请获批。", f"{BODY} 申请驳回。"),
        (f"{BODY} Adam pays.", f"{BODY} Adams pays."),
        (f"{BODY} 1\t23.", f"{BODY} 12\t3."),
        (f"{BODY} ☑ Yes ☐ No.", f"{BODY} ☐ Yes ☑ No."),
        (f"Approved\n{BODY}", f"Not approved\n{BODY}"),
        (f"{BODY}\nApproved", f"{BODY}\nRefused"),
        (f"{BODY}\nIt binds:\nAcme", f"{BODY}\nIt binds:\nAcme\nZenith"),
        (f"{BODY}\nParties\nAcme", f"{BODY}\nParties\nAcme\nZenith"),
        (BODY, f"REVOKED\n{BODY}"),
        (BODY, f"Status: withdrawn\n{BODY}"),
        (("Order against Acme", BODY, []), ("Order against Zenith", BODY, [])),
        (BODY, ("", "VOID\n" + BODY.replace("\n", "\nVOID\n", 1), [0, 2])),
        (BODY, f"Revoked\n{BODY}"),
        (BODY, f"{BODY}\nNot in force"),
        (BODY, f"Print\nAufgehoben\n{BODY}"),
        (BODY, f"{BODY}\n已废止"),
        (("Order", BODY, []), ("Order - Repealed", BODY, [])),
        (BODY, ("", "Draft\n" + BODY.replace("\n", "\nDraft\n", 1), [0, 2])),
    ],
    ids=range(23),
)
def test_any_other_word_keeps_texts_apart(one, other):
    assert not agree(one, other)


def test_layout_and_furniture_do_not():
    text = f'Order\n{BODY}\nA well-known "broker-dealer" must file.'
    typeset = text.replace('"broker-dealer"', f"“broker{LINE_END_HYPHEN}dealer”").replace("fi", "ﬁ")
    lines = [part for line in typeset.split("\n") for part in textwrap.wrap(line, 70)]
    paged = [*lines[:9], "Otter Board", "1", "Order", *lines[9:], "Otter Board", "Page 2 of 2"]
    page = ("Order | Otter Board", text, [])

    assert agree(page, ("", "\n".join(paged), [0, 11]))
    assert agree(page, ("Order", f"Print this page\n{text}\nBack\nClose window", []))
    assert agree(page, ("Order", text.replace("\n", "\nPrint this page\n", 1), []))


def test_a_blank_form_does_not_join_two_outcomes(up):
    shelf = SnapshotStore(up)
    shelf.holds(A=BODY, B=f"{BODY}\nGranted", C=f"{BODY}\nRefused")
    shelf.holds(D=BODY.replace("approved", "refused"), E=BODY.replace("Acme", "Zenith"))

    assert shelf.search("otter").total == 5
    assert sorted(shelf("granted OR refused")) == list("BCD")


def test_a_pdf_that_is_in_a_folder_twice_counts_once_wherever_it_is_counted(up, tmp_path):
    for folder in ("new", "old", "old/older"):
        (tmp_path / "papers" / folder).mkdir(parents=True)
    twice = text_pdf([f"A sea otter {prose(1, length=90)}", prose(2, length=90)])
    for name in ("new/a.pdf", "new/a (1).pdf", "old/a.pdf", "old/older/a.pdf"):
        (tmp_path / "papers" / name).write_bytes(twice)
    (tmp_path / "papers/old/b.pdf").write_bytes(text_pdf([f"A sea otter {prose(3, length=90)}"]))
    (tmp_path / "papers/old/older/c.txt").write_text(f"A sea otter {prose(4)}")
    up.crawl(str(tmp_path / "papers"))
    shelf = SnapshotStore(up)

    assert shelf.search("otter").total == 3
    for query in ("otter", '"a sea otter"', "otter category:new"):
        for facet, counts in shelf.search(query).facets.items():
            rest = "otter" if facet == "category" else query
            led_to = [shelf.search(f'{rest} {facet}:"{each.value}"').total for each in counts]
            assert [each.count for each in counts] == led_to, (query, facet)
