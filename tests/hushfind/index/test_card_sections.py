"""Cards say which sections their lines are in, and give their document's outline."""

import json
from datetime import UTC, datetime
from importlib.resources import files

import httpx2
import pytest
from sqlalchemy import select

from hushfind.analysis.labels import label_term, label_terms
from hushfind.analysis.terms import term_hash
from hushfind.errors import NotFoundError
from hushfind.hub.analysis.passages import passages
from hushfind.hub.snapshot.files import map_table
from hushfind.index.card_sections import (
    Kind,
    card_sections,
    outline,
    outline_passages,
)
from hushfind.index.cards import Card
from hushfind.index.postings import HEADING, Field
from hushfind.snapshot.reader import Snapshot
from hushfind.sql.tables import documents as rows
from hushfind.structure.sections import sections
from hushfind.wire.documents import Anchor, Document, Heading, PushedDocument
from tests.support.acts import act
from tests.support.hubs import hub_on

URL = "https://docs.example/act"
VECTORS = json.loads((files("hushfind.web") / "label-vectors.json").read_bytes())


def cards(document):
    return [Card.inflate(each.deflated) for each in passages(URL, document)]


def outline_of(every):
    return outline([every[at] for at in outline_passages(len(every))], len(every))


@pytest.mark.parametrize("vector", VECTORS)
def test_a_label_has_the_same_terms_however_it_is_typed(vector):
    for label in vector["labels"]:
        assert (label_term(label), label_terms(label)) == (vector["terms"][0], vector["terms"])


def sections_at(card, line):
    started = (each for each in card_sections(card) if each.first <= line)
    return [each for each in started if each.end is None or line < each.end]


@pytest.mark.parametrize(("words", "page_lines"), [(2, None), (25, None), (60, None), (25, 3)])
def test_a_card_alone_gives_the_sections_of_each_of_its_lines(words, page_lines):
    document = act(60, words)
    lines, tree = document.text.split("\n"), sections(document)
    document.pages = list(range(0, len(lines), page_lines)) if page_lines else []
    expected = [
        (text, [(s.label, s.heading or "", s.is_cited) for s in tree if s.first <= line < s.end])
        for line, text in enumerate(lines)
    ]

    found = [
        (text, [(s.label, s.heading, s.kind == Kind.CITED) for s in sections_at(card, line)])
        for card in cards(document)
        for line, text in enumerate(card.text.split("\n"))
    ]

    assert found == expected


def test_a_card_says_which_sections_began_before_it_and_which_go_on():
    text = (
        f"Fees\n1 (1) Pay {'the fee ' * 800}now.\n(2) Or not.\nFines\n2 A fine {'is due ' * 400}."
    )
    first, second, third = cards(Document(text=text, anchors=[Anchor(line=1, name="s-1")]))

    def spans(card):
        return [(s.label, s.first, s.end, s.anchor) for s in card_sections(card)]

    assert spans(first) == [("1", 0, None, "s-1"), ("1(1)", 1, None, "s-1")]
    assert spans(second) == [("1", -1, 2, "s-1"), ("1(1)", -1, 1, "s-1"), ("1(2)", 1, 2, "s-1")]
    assert spans(third) == [("2", 0, 2, "")]


def test_passages_start_with_a_part_or_a_marginal_note_where_sections_are_short():
    assert {card.text[:4] for card in cards(act(300, 10))} == {"PART", "Duty"}


@pytest.mark.parametrize("count", [3, 150, 4000])
def test_the_last_cards_give_the_whole_outline(count):
    every = cards(act(count, 12))

    found = outline_of(every)

    assert [e.label for e in found.entries if e.cited] == [str(n + 1) for n in range(count)]
    assert (found.entries[0].label, found.entries[0].heading) == ("Part 1", "General matters")
    assert [(e.passage, e.label, e.heading, e.depth) for e in found.entries] == [
        (passage, s.label, s.heading, s.depth)
        for passage, card in enumerate(every)
        for s in card_sections(card)
        if s.first >= 0 and s.kind != Kind.SUBSECTION
    ]
    assert found.unlisted == 0 and any(card.outline for card in every) == (len(every) > 32)


def test_an_outline_past_its_limit_keeps_the_outer_levels_and_counts_the_rest():
    lines = [f"Topic {'海' * 60} {number}" for number in range(6000)]
    headings = [
        Heading(line=line, level=2 if line % 100 else 1, anchor="\x7f" + "é" * 90)
        for line in range(len(lines))
    ]

    found = outline_of(cards(Document(text="\n".join(lines), headings=headings)))

    assert [each.heading for each in found.entries if each.depth == 0] == lines[::100]
    assert found.unlisted > 0 and len(found.entries) + found.unlisted == len(lines)


def test_a_label_leads_to_the_passage_where_its_section_opens():
    document = act(40, 150)
    document.text += "\n41 to 44 [Repealed]\nSCHEDULE 2\nRates of the levy."
    parts = list(passages(URL, document))
    index = {label_term(label): at for at, part in enumerate(parts) for label in part.labels}
    opened = {
        s.label: at for at, p in enumerate(parts) for s in card_sections(p.card) if s.first >= 0
    }
    opened["43"] = opened.pop("41 to 44")

    found = {label: next(index[t] for t in label_terms(label) if t in index) for label in opened}

    assert found == opened and {"40(1)(b)", "Schedule 2"} < set(found)
    assert len(index) < len(opened)


async def test_a_snapshot_gives_the_hubs_outlines_and_has_a_short_document_in_one_page(tmp_path):
    short = {f"{URL}/{seed}": act(1 + seed % 6, seed=seed) for seed in range(30)}
    async with hub_on(tmp_path, whole_cards_bytes=0) as hub:
        documents = {URL: act(200), **short}
        await hub.importer.store([PushedDocument(url=u, text=d.text) for u, d in documents.items()])
        await hub.publisher.flush()
        view, folder = hub.indexer.view, hub.snapshots.folder
        segments = (await hub.snapshots.manifest()).segments
        snapshot = Snapshot(segments, lambda file: (folder / file.name).read_bytes())
        (table,) = snapshot.card_tables
        blocks = map_table(folder / f"{table.shape.name}.table", table.shape).blocks
        pages = {page: blocks[0, :, page].tobytes() for page in range(table.shape.pages)}

        for document in range(1, len(snapshot.catalogue)):
            own = snapshot.catalogue.bounds(document)
            count = own.stop - own.start
            places = [snapshot.locate(own.start + at)[1:] for at in outline_passages(count)]
            read = [Card.inflate(table.stretch(pages, a, b), line) for a, b, line in places]
            assert outline(read, count) == await hub.searcher.outline(read[0].url)
            assert read[0].url == URL or len({start for start, _, _ in places}) == 1

        (passage,) = view.term_reader.postings(term_hash(label_term("120")), Field.LABEL).passages
        card = view.card(passage)
        assert "\n120 (1) " in card.text
        (row,) = await hub.database.rows(select(rows.c.seen_at).where(rows.c.url == URL))
        assert card.seen == datetime.fromtimestamp(row.seen_at, UTC).date()
        for word, flag in (("exception", HEADING), ("and", 0)):
            values = view.term_reader.postings(term_hash(word), Field.TEXT).values
            assert set(values & HEADING) == {flag}
        with pytest.raises(NotFoundError):
            await hub.searcher.outline(f"{URL}/none")


def test_the_hub_gives_an_outline_until_its_document_is_removed(up):
    up.push([{"url": URL, "text": act(2).text}])

    given = httpx2.post(f"{up.url}/api/v1/outline", json={"url": URL})
    up.client.delete(URL)
    up.client.flush()

    assert [each["label"] for each in given.json()["entries"]] == ["Part 1", "1", "2"]
    assert httpx2.post(f"{up.url}/api/v1/outline", json={"url": URL}).status_code == 404
