from hushfind.hub.analysis.batch import Job, analyse
from hushfind.hub.storage.blobs import ContentStore
from hushfind.hub.storage.local_store import LocalStore
from hushfind.index.cards import Card
from hushfind.wire.documents import Document


def test_the_same_content_is_described_by_each_address_that_has_it(tmp_path):
    document = Document(text="Otters eat sea urchins. " * 400, type="pdf")
    content = ContentStore(LocalStore(tmp_path)).write(1, document.model_dump_json().encode())
    first = Job(1, 1, "folder://1/rules/sea%20life/otters.pdf", content, False, None)
    later = [
        first._replace(links=3, anchors=[("weasels", 2)], language="fr"),
        first._replace(preview=True),
        first._replace(url="folder://1/rules/urchins.pdf"),
    ]

    batch = analyse(LocalStore(tmp_path), later)

    shown = {(card.title, card.preview) for card in map(Card.inflate, batch.cards)}
    assert shown == {("otters.pdf", False), ("otters.pdf", True), ("urchins.pdf", False)}
    assert [row.category for row in batch.rows] == ["sea life", "sea life", ""]
