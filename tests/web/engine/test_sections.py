"""The browser reads labels, sections and broken words as Python does."""

import json
import re

from hushfind.analysis.terms import KEPT_HYPHEN, LINE_END_HYPHEN
from hushfind.hub.analysis.passages import passages
from hushfind.index.card_sections import card_sections, outline, outline_passages
from hushfind.results.locations import Locator
from hushfind.results.section_matches import section_matches
from hushfind.results.snippets import marked, snippet
from hushfind.wire.documents import Anchor
from tests.support.acts import act

READ = """async (stored) => {
  const { inflateBundle } = await import("./engine/index/cards.js");
  const read = await import("./engine/index/card_sections.js");
  const open = async (bytes) => (await inflateBundle(Uint8Array.from(JSON.parse(bytes))))(0);
  const cards = await Promise.all(stored.map(open));
  const last = read.outlinePassages(cards.length).map((at) => cards[at]);
  const lists = cards.map((card) => read.cardSections(card));
  return JSON.stringify([lists, read.outline(last, cards.length)]);
}"""


async def test_labels_give_the_published_terms(blank_page):
    pairs = await blank_page.evaluate("""async () => {
      const { labelTerms } = await import("./engine/analysis/labels.js");
      const vectors = await (await fetch("./label-vectors.json")).json();
      return vectors.flatMap(({ labels, terms }) => labels.map((one) => [labelTerms(one), terms]));
    }""")

    assert pairs and all(found == expected for found, expected in pairs)


async def test_cards_give_the_same_sections_and_outline(blank_page):
    document = act(180)
    document.text = document.text.replace("to rebate", f"to re{LINE_END_HYPHEN}bate")
    document.anchors = [Anchor(line=line, name=f"at-{line}") for line in range(0, 1200, 3)]
    parts = list(passages("https://docs.example/act", document))
    cards = [each.card for each in parts]

    stored = [json.dumps(list(each.deflated)) for each in parts]
    lists, contents = json.loads(await blank_page.evaluate(READ, stored))

    assert lists == [[each._asdict() for each in card_sections(card)] for card in cards]
    last = [cards[at] for at in outline_passages(len(cards))]
    assert contents == outline(last, len(cards)).model_dump() and cards[-1].outline


async def test_cards_give_the_same_places_and_snippets(blank_page):
    document = act(12)
    document.text = document.text.replace("levy", "𠮷levy").replace("pay", "pay-out")
    document.anchors = [Anchor(line=line, name=f"at {line}") for line in range(0, 60, 5)]
    parts = list(passages("https://docs.example/act", document))
    script = """async ([bytes, rows]) => {
      const load = (name) => import(`./engine/${name}.js`);
      const [{ inflateBundle }, { Locator }, { snippet }, { sectionMatches }] = await Promise.all(
        ["index/cards", "results/locations", "results/snippets", "results/section_matches"]
          .map(load));
      const locator = new Locator((await inflateBundle(Uint8Array.from(bytes)))(0), 0, "html");
      const spans = rows.map(([start, end, word]) => ({ start, end, word }));
      const starts = [null, ...locator.lines.keys()];
      return JSON.stringify([
        locator.lines.map((_, line) => locator.locate(line)),
        starts.map((line) => Object.values(snippet(locator, spans, [1], line))),
        sectionMatches(locator, spans, 3, 0),
      ]);
    }"""

    for card, deflated, *_ in parts:
        locator = Locator(card, 0, "html")
        spans = [(*each.span(), 0) for each in re.finditer("(?i)duty", card.whole_text)]
        lines = range(len(locator.lines))
        expected = [
            [locator.locate(line)._asdict() for line in lines],
            [snippet(locator, spans, [1], line) for line in (None, *lines)],
            [each.model_dump() for each in section_matches(locator, spans, 3, 0)],
        ]
        found = await blank_page.evaluate(script, [list(deflated), spans])
        assert json.loads(found) == json.loads(json.dumps(expected))


async def test_a_broken_word_is_shown_whole_with_the_same_marks(blank_page):
    text = f"𠮷 accord{LINE_END_HYPHEN}ing long{KEPT_HYPHEN}term"
    spans = [(2, 13, 0), (21, 25, 1)]

    shown = await blank_page.evaluate(
        """async ([text, spans]) => (await import("./engine/results/snippets.js"))
          .marked(text, spans.map(([start, end]) => ({ start, end })))""",
        [text, spans],
    )

    assert shown == {"text": "𠮷 according long-term", "marks": [[2, 11], [17, 21]]}
    assert marked(text, spans) == (shown["text"], [(2, 11), (17, 21)])
