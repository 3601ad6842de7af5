"""What a search finds and shows, through a running hub and `Client`, the same in both modes."""

import random

import pytest

from hushfind.hub.analysis.passages import passages
from hushfind.wire.documents import Document
from tests.support.shelf import SnapshotStore


@pytest.fixture
def shelf(up):
    return SnapshotStore(up)


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def filler(words, seed=0):
    return " ".join(random.Random(seed).choices(["lorem", "ipsum", "dolor", "et"], k=words))


def test_citations_are_whole_terms(shelf):
    shelf.holds(A="Rule 45-106, s. 12(1)(a)", B="45 firms, 106 files, 12 staff", C="45\u2011106")
    assert set(shelf("45-106")) == set(shelf('"45-106"')) == {"A", "C"}
    assert shelf("12(1)(a)") == shelf("12(1)") == "A"
    assert set(shelf("106")) == {"A", "B", "C"}


def test_a_word_that_a_lines_end_broke_is_shown_whole_and_found_both_ways(shelf):
    text = "A long term. Pay accord|ing to long|term COVID|19 rules of Franco|German banks."
    shelf.holds(A=text.replace("|", "-\u00ad"))

    for query in ("according", '"according to"', "accord-ing", '"long-term"', "longterm"):
        (hit,) = shelf.search(query).hits
        assert hit.snippet == text.replace("d|i", "di").replace("|", "-")
    assert marked(shelf.search("according banks").hits[0]) == ["according", "banks"]


def test_site_takes_a_documents_own_address(shelf):
    shelf.holds(**{"A": "otter", "AB": "otters swim", "caf%C3%A9?v=2": "an otter dives"})
    assert shelf("otter site:https://docs.example/A") == "A"
    assert shelf("otter site:docs.example/café?v=2") == "caf%C3%A9?v=2"


def test_symbols_tell_names_apart(shelf):
    shelf.holds(A="C++ audit", B="C# audit", D="Schedule C")
    assert (shelf("C++"), shelf("C#")) == ("A", "B")


def test_a_cjk_run_is_a_phrase(shelf):
    shelf.holds(A="暗号資産交換業", B="暗号の歴史", C="資産の暗号")
    assert shelf("暗号資産") == shelf("号資産") == "A"
    assert marked(shelf.search("暗号資産").hits[0]) == ["暗号資産"]


def test_accents_apostrophes_and_ligatures_fold_and_are_marked_as_written(shelf):
    shelf.holds(A="Voir l\u2019émetteur, (certi\ufb01cate) suivant")
    assert shelf("émetteur") == shelf("l'émetteur") == shelf("EMETTEUR") == "A"
    assert marked(shelf.search("emetteur certificate").hits[0]) == ["émetteur", "certi\ufb01cate"]


def test_a_word_finds_its_family_with_its_own_form_first_and_a_quoted_one_only_itself(shelf):
    shelf.holds(A="securities", B="security")
    assert (shelf("securities"), shelf("security"), shelf('"securities"')) == ("AB", "BA", "A")


def test_families_follow_the_language_of_the_document(shelf):
    shelf.holds(A={"text": "les chevaux", "language": "fr-CA"}, B="chevaux", C="un cheval")
    assert set(shelf("cheval")) == {"A", "B", "C"}
    shelf.up.client.delete("https://docs.example/C")
    shelf.up.client.flush()
    assert "A" in shelf("cheval")


def test_a_word_that_the_index_lacks_is_tried_shorter_and_the_result_says_so(shelf):
    shelf.holds(A="one regulation, 4510")
    (word,) = shelf.search("regulations").words
    assert (word.text, word.shortened_by, word.documents) == ("regulations", 1, 1)
    assert shelf('"regulations"') == shelf("45106") == ""


def test_a_phrase_keeps_its_small_words(shelf):
    shelf.holds(A="conflict of interest", B="conflict and interest", C="of interest conflict of")
    result = shelf.search('"conflict of interest"')
    assert (shelf('"conflict of interest"'), result.total, result.unchecked) == ("A", 1, 0)


def test_a_phrase_is_found_in_a_title_but_never_across_two_documents(shelf):
    shelf.holds(A={"title": "Shell bank rules", "text": "about a shell"}, B="bank of a shell")
    assert (shelf('"shell bank"'), shelf('"rules about"')) == ("A", "")


def test_a_phrase_of_the_title_is_shown_in_the_passage_that_has_it(shelf):
    decoys = " ".join(f"shell w{n} bank" for n in range(80))  # They fill the mask of "shell".
    text = f"{filler(50)}\n{decoys}\nno shell bank may open"
    shelf.holds(A={"title": "Shell bank rules", "text": text, "pages": [0, 1, 2]})
    (hit,) = shelf.search('"shell bank"').hits
    assert "no shell bank may open" in hit.snippet


def test_a_title_does_not_vouch_for_a_passage_that_has_only_a_long_phrase_s_pairs(shelf):
    decoy = "a shell bank, a shell bank, and bank rules, more bank rules"
    title, pages = "Shell bank rules", [0, 1, 2]
    shelf.holds(
        A={"title": title, "text": f"first\n{decoy}\nthe shell bank rules apply", "pages": pages},
        B={"title": title, "text": f"first\n{decoy}\nlast", "pages": pages},
    )
    shown = {hit.url[-1]: hit.page for hit in shelf.search('"shell bank rules"').hits}
    assert shown == {"A": 3, "B": 1}


def test_phrases_across_a_cut_are_found_however_long(shelf):
    text = " ".join(f"w{n}" for n in range(3000))
    shelf.holds(A=text, B=" ".join(reversed(text.split())))
    end = len(next(passages("https://docs.example/A", Document(text=text))).card.text.split())
    for start, stop in [(-1, 1), (-1, 31), (-20, 5), (-40, 40)]:
        assert shelf('"{}"'.format(" ".join(text.split()[end + start : end + stop]))) == "A"


def test_random_queries_match_what_reading_every_document_gives(shelf):
    rng = random.Random(5)
    words = [f"x{letter}q" for letter in "abcdefghijklmnoprt"]
    texts = {c: " ".join(rng.choices(words, k=rng.choice([4, 30, 2500]))) for c in "ABCDEFGHIJ"}
    shelf.holds(**texts)
    for _ in range(60):
        a, b, c = (" ".join(rng.choices(words, k=rng.randint(1, 3))) for _ in "abc")
        having = [{n for n, t in texts.items() if f" {p} " in f" {t} "} for p in (a, b, c)]
        assert set(shelf(f'"{a}" OR "{b}" -"{c}"')) == (having[0] | having[1]) - having[2]
        assert set(shelf(f'"{a}" "{b}"')) == having[0] & having[1]


def test_must_not_and_or(shelf):
    shelf.holds(A="otter urchin", B="otter kelp", C="seal kelp")
    assert shelf("+kelp otter") == "BC"
    assert shelf("otter -kelp") == shelf("-kelp") == "A"
    assert set(shelf("urchin OR seal")) == {"A", "C"}
    assert shelf("") == shelf("?!") == ""


def test_documents_with_every_word_come_first_and_the_rest_say_what_they_lack(shelf):
    shelf.holds(A="narwhal " * 9, B=f"narwhal {filler(400)} the", C="the", D="the the")
    result = shelf.search("the narwhal")
    lacking = [[result.words[n].text for n in hit.missing] for hit in result.hits]
    assert shelf("the narwhal")[:2] == "BA"
    assert lacking == [[], ["the"], ["narwhal"], ["narwhal"]]


def test_a_title_that_is_the_query_wins(shelf):
    shelf.holds(
        A={"title": "Bank Act", "text": filler(900)},
        B={"title": "Bank Act Fees Regulations", "text": "the Bank Act " * 30},
    )
    assert shelf("bank act") == "AB"


def test_filters_narrow_results_and_each_facet_counts_under_the_others(shelf):
    levy = {"text": "levy"}
    shelf.holds(
        A=levy | {"type": "pdf", "language": "fr-CA", "published": "2024-03-01"},
        B=levy | {"category": "Tax Law/Excise", "published": "2023-12-31"},
    )
    shelf.up.push([levy | {"url": "https://www.sec.other.example/rules/final/C"}])

    assert shelf("levy type:PDF") == shelf("levy lang:fr") == shelf("levy after:2024") == "A"
    assert shelf('category:"tax law"') == shelf("levy before:2024-01-01") == "B"
    assert shelf("site:other.example") == shelf("site:https://sec.other.example/rules/") == "C"
    assert shelf("levy -site:docs.example") == "C"
    assert shelf("levy site:ther.example") == ""
    facets = shelf.search("levy type:text").facets
    assert [(c.value, c.count) for c in facets["type"]] == [("text", 2), ("pdf", 1)]
    assert [c.count for c in facets["site"]] == [1, 1]


def test_pages_of_results_follow_on_without_gaps_or_repeats(shelf):
    shelf.holds(**{chr(0x41 + n): f"sea otter {filler(n % 3)}" for n in range(25)})
    for query in ("otter", '"sea otter"'):
        pages = [shelf(query, offset=offset) for offset in (0, 10, 20, 30)]
        assert "".join(pages) == shelf(query, limit=100)
        assert [len(page) for page in pages] == [10, 10, 5, 0]


def test_a_hit_links_to_its_best_section_and_maps_its_words(shelf):
    lines = ["Intro", f"otter {filler(550)}", "Diet", f"{filler(200)}. An otter eats urchins. Done"]
    headings = [{"line": 0, "anchor": "intro"}, {"line": 2, "anchor": "what they eat"}]
    shelf.holds(A={"text": "\n".join(lines), "headings": headings})

    (hit,) = shelf.search("otters urchin").hits

    assert (hit.link, hit.section) == ("https://docs.example/A#what%20they%20eat", "Diet")
    assert hit.snippet == "An otter eats urchins. Done"
    assert marked(hit) == ["otter", "urchins"]
    assert (hit.map.rows, hit.map.shown) == (["11", "01"], 1)
    assert hit.map.detail == ["0" * 23 + "1"] * 2


def test_a_hit_in_a_paged_document_opens_at_its_page(shelf):
    shelf.holds(A={"text": "one\ntwo\notter", "pages": [0, 1, 2], "type": "pdf"})
    (hit,) = shelf.search("otter").hits
    assert (hit.page, hit.link, hit.map.pages) == (3, "https://docs.example/A#page=3", [1, 2, 3])
