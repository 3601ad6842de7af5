"""One word in several spellings and forms: in hashed mode, both blind clients and watches."""

import json
import random

import pytest

from hushfind.analysis.raw_tokens import analyse_token
from hushfind.hub.history.forms import families, listed_families
from hushfind.hub.search.compiled_highlighter import CompiledHighlighter
from hushfind.results.highlighter import find
from hushfind.watching.matching import WatchMatcher
from hushfind.wire.changes import LoggedChange
from tests.support.running import Running
from tests.support.shelf import SnapshotStore
from tests.web.engine.test_agreement import assert_agreement
from tests.web.engine.test_signals import SEARCHES
from tests.web.engine.test_watch_rules import MATCH, VECTORS

ALIKE = [
    ["USC", "U.S.C."],
    ["SARL", "S.A.R.L."],
    ["eV", "e.V."],
    ["PhD", "Ph.D."],
    ["250000", "250,000", "250 000", "250\u202f000", "250.000", "250'000", "2,50,000"],
    ["1312500", "1’312’500", "1 312 500", "1.312.500"],
    ["Gebühren", "Gebuehren"],
    ["Ålborg", "Aalborg"],
    ["Søren", "Soeren"],
    ["أَحْمَد", "احمد", "إحـمد"],
    ["שָׁלוֹם", "שלום"],
    ["ёлка", "елка", "е́лка"],
]
# A language, a text, what finds it and is then marked, and what does not find it.
OTHERS = [
    ("en", "See 42 C. F. R. § 484.", {'"42 CFR 484"': "42 C. F. R 484", "C.F.R.": "C. F. R"}, []),
    ("en", "Contact us, poet Du Bois.", {}, ["U.S.", "due", "pot", '"pot"']),
    ("en", "A US person", {'"U.S. person"': "US person"}, []),
    ("en", "Under rule 58⁴ today", {'"rule 58⁴"': "rule 58"}, ["584"]),
    ("en", "Row\t7\t640\t000\t810\t000", {"640": "640", '"810,000"': "810 000"}, ["7640"]),
    ("en", "Up to $9,730,000.50", {"9730000.50": "9,730,000.50"}, ["730000", "9730"]),
    ("en", "Articles 101 and 102", {"101 102": "101 102"}, ["101102"]),
    ("de", "Zurich und Möbel", {"Zürich": "Zurich", "Mobel": "Möbel"}, ["Zuerich"]),
    ("und", "мой", {}, ['"мои"']),
    ("hi", "कुल", {}, ["कल"]),
    ("en", "A child must pay.", {"children": "child", "paid": "pay"}, ['"children"']),
    ("en", "Women bought it.", {"woman": "Women", "buy": "bought"}, []),
    ("en", "It is written.", {"wrote": "written"}, []),
    ("de", "Überweisungen", {"Ueberweisungen": "Überweisungen"}, []),
    ("de", "Die Behörde", {"Behoerde": "Behörde"}, []),
    ("en", "It was founded.", {}, ["find"]),
    ("fr", "Un œil, des travaux", {"yeux": "œil", "travail": "travaux"}, []),
    ("de", "Wir gehen, er nahm.", {"ging": "gehen", "nehmen": "nahm"}, []),
    (
        None,
        "Das ist nicht mit dem Geldwäschegesetz und der Gesellschaft zu tun.",
        dict.fromkeys(["Geldwäsche", "Geldwaesche", "Gesetz", "+Geld"], "Geldwäschegesetz"),
        ['"Geldwäsche"', "Schaft"],
    ),
    ("en", "Under the Geldwäschegesetz", {"Geldwäsche": "Geldwäschegesetz"}, []),
    (
        None,
        "Der Zweck des Bundesdatenschutzgesetzes",
        {"Datenschutz": "Bundesdatenschutzgesetzes"},
        [],
    ),
    ("de", "Die Arbeit", {}, ["Arbeitsrecht"]),
    ("de", "Arbeitsrecht", {"Recht": "Arbeitsrecht"}, []),
    ("nl", "De belastingdienst", {"belasting": "belastingdienst"}, []),
    ("da", "Hvidvaskloven", {"hvidvask": "Hvidvaskloven", "lov": "Hvidvaskloven"}, []),
]
TYPED_FIRST = [("en", "mice", "mouse"), ("de", "Steuer", "Steuerberater"), ("en", "1.500", "1500")]


def cases():
    """Yield each text with its language, and by query what is marked, or None for no match."""
    for group in ALIKE:
        for written in group:
            mark = " ".join(written.rstrip(".").split())
            queries = dict.fromkeys(group, mark)
            queries |= {f'"{each}"': mark for each in group[:2]}
            queries |= {f'"near {each} here"': f"near {mark} here" for each in group}
            yield "en", f"Just near {written} here.", queries
    for language, text, found, missed in OTHERS:
        yield language, text, found | dict.fromkeys(missed)


CASES = list(cases())
QUERIES = list(dict.fromkeys(query for *_, queries in CASES for query in queries))


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    texts = [case[:2] for case in CASES]
    texts += [(language, f"Just {word}") for language, *words in TYPED_FIRST for word in words]
    with Running(tmp_path_factory.mktemp("spellings") / "data", whole_cards_bytes=0) as running:
        running.push(
            {"url": f"https://a.example/x{n}", "title": f"T{n}", "language": language, "text": text}
            for n, (language, text) in enumerate(texts)
        )
        yield running


def test_each_spelling_finds_and_marks_the_others(hub):
    results = {query: hub.client.search(query, "hashed") for query in QUERIES}

    found = {
        (n, query): " ".join(hit.snippet[start:end] for start, end, *_ in hit.marks)
        for query, result in results.items()
        for hit in result.hits
        if (n := int(hit.title[1:])) < len(CASES) and query in CASES[n][2]
        if not any(word.shortened_by or word.corrected for word in result.words)
    }
    assert found == {
        (n, query): mark for n, case in enumerate(CASES) for query, mark in case[2].items() if mark
    }


@pytest.mark.parametrize(("typed", "other"), [each[1:] for each in TYPED_FIRST])
def test_the_typed_form_leads(hub, typed, other):
    hits = SnapshotStore(hub).search(typed).hits

    assert [hit.snippet for hit in hits] == [f"Just {typed}", f"Just {other}"]


def test_an_umlaut_that_is_spelled_out_finds_other_forms(hub):
    hits = SnapshotStore(hub).search("Ueberweisung").hits

    assert [hit.snippet for hit in hits] == ["Überweisungen"]
    assert "behoerden" in families("Die Behörde", "de")["behord"]


def test_an_excluded_word_is_excluded_in_each_spelling(hub):
    assert not SnapshotStore(hub).search("Gebuehren -Gebühren").hits
    assert not SnapshotStore(hub).search('250000 -"near 250 000"').hits


async def test_both_blind_clients_find_what_the_hub_does(hub, open_page):
    page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
    queries = [*QUERIES[::15], '"near Gebühren here"', "Geldwaesche", "lov", "children", "1.500"]

    results = [each for each, _ in json.loads(await page.evaluate(SEARCHES, queries))]

    assert results == [SnapshotStore(hub).search(e).model_dump(mode="json") for e in queries]


async def test_watches_match_what_searches_find(blank_page):
    for language, text, queries in CASES:
        hunks = [{"added": [text.replace("\t", " ")]}]
        logged = VECTORS["part"]["changes"][0] | {
            "title": "T",
            "language": language,
            "hunks": hunks,
        }
        change = LoggedChange.model_validate(logged)
        part = {"changes": [logged], "families": listed_families([change])}

        match = WatchMatcher(list(queries), part["families"], {}).match(change, list(queries))
        found = await blank_page.evaluate(MATCH, VECTORS | {"part": part, "queries": [*queries]})

        expected = [query for query, mark in queries.items() if mark]
        assert (match.queries if match else []) == expected
        assert [query for query, own in zip(queries, found, strict=True) if own] == expected


FIND = """async (cases) => {
  const { find } = await import("./engine/results/highlighter.js");
  return JSON.stringify(JSON.parse(cases).map(([text, wanted]) => find(text, new Set(wanted))
    .map(({ term, position, width, start, end }) => [term, position, width, start, end])));
}"""


async def test_all_readers_of_text_agree_on_random_spellings(blank_page):
    pieces = [*"   ..,'’\"\n1ёеüøåةـَ\u0301𝐀", "000", "250", "50", "U.", "s", "V", "-\xad", "(a)"]
    rng, compiled = random.Random(3), CompiledHighlighter()
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(1500)]
    cases = [(text, [term[0] for term in analyse_token(text)]) for text in texts]

    in_browser = json.loads(await blank_page.evaluate(FIND, json.dumps(cases)))

    for (text, wanted), theirs in zip(cases, in_browser, strict=True):
        ours = find(text, frozenset(wanted))
        assert ours == compiled.find(text, frozenset(wanted)) == list(map(tuple, theirs)), text
    await assert_agreement(blank_page, texts)
