from hushfind.cards import Card
from hushfind.hub import analysis
from hushfind.hub.analysis import Job, analyse
from hushfind.hub.blobs import Blobs
from hushfind.wire.documents import Document


def test_a_document_that_comes_again_is_analysed_as_if_it_were_new(tmp_path):
    document = Document(text="Otters eat sea urchins. " * 400, type="pdf")
    content = Blobs(tmp_path).write(1, document.model_dump_json().encode())
    first = Job(1, 1, "folder://1/rules/sea%20life/otters.pdf", content, False, None)
    later = [
        first._replace(links=3, anchors=[("weasels", 2)], language="fr"),
        first._replace(preview=True),
        first._replace(url="folder://1/rules/urchins.pdf"),
    ]
    analyse(tmp_path, [first])

    again = analyse(tmp_path, later)
    analysis._kept.clear()
    afresh = analyse(tmp_path, later)

    assert (again.rows, again.cards) == (afresh.rows, afresh.cards)
    shown = {(card.title, card.preview) for card in map(Card.inflate, again.cards)}
    assert shown == {("otters.pdf", False), ("otters.pdf", True), ("urchins.pdf", False)}
    assert [row.category for row in again.rows] == ["sea life", "sea life", ""]
