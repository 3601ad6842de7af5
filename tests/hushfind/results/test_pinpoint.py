"""A name with a citation leads to the provision, in both modes."""

import pytest

from hushfind.hub.analysis.names import document_names
from hushfind.query.citations import find_citation
from hushfind.query.parser import parse_search
from tests.support.codes import CITATIONS, CODES, LOOK_UPS
from tests.support.shelf import SnapshotStore


@pytest.fixture(scope="module")
def shelf(shared_up):
    shared_up.push(each.model_dump(mode="json", exclude_unset=True) for each in CODES)
    yield SnapshotStore(shared_up)
    shared_up.clear()


def names(result):
    return [hit.url.rpartition("/")[2] for hit in result.hits]


@pytest.mark.parametrize(("text", "label"), CITATIONS.items())
def test_a_citation_is_recognised_and_prose_is_not(text, label):
    cited = find_citation(text)

    assert (cited and cited.label) == label


@pytest.mark.parametrize("query", ['"section 45" act', "act NOT s. 4", "s. 4 OR act", "section 4"])
def test_a_citation_that_is_quoted_connected_or_alone_is_only_words(query):
    assert not parse_search(query).request.pinpoint


@pytest.mark.parametrize(
    ("title", "text", "name"),
    [
        ("Freedom of Information and Protection of Privacy Act", "", "fippa"),
        ("Export Permit 45 — Ciphers", "", "epc"),
        ("The Queen’s Printer Act, 1999", "", "qpa"),
        ("General Data Protection Regulation (EU-GDPR) – Legal Text", "", "eu gdpr"),
        ("Public Law 7", "This Act may be cited as the “Clean Lamps Act of 1990”.", "cla"),
        ("Chapter 7", "This Act may be cited as the Lamps Act and comes into force.", "lamps act"),
        ("Chapitre 7", "1 Titre abrégé : Loi sur les phares.", "loi phares"),
    ],
)
def test_a_document_is_named_as_people_cite_it(title, text, name):
    assert f"¶ {name}" in document_names(title, text)


@pytest.mark.parametrize(("query", "name", "label", "start"), LOOK_UPS)
def test_the_provision_leads_and_starts_the_snippet(shelf, query, name, label, start):
    result = shelf.search(query)

    assert names(result)[0] == name
    assert result.hits[0].label.startswith(label) and result.hits[0].snippet.startswith(start)


@pytest.mark.parametrize(
    ("query", "cited"),
    [
        ("Ferries Act s. 7", "section 7"),
        ("GHPR art. 2(2)", "Article 2(2)"),
        ("BDeichG s. 3", "§ 3"),
        ("bilge pump manual section 3.2.1", "3.2.1"),
    ],
)
def test_a_provision_is_cited_by_its_own_document_s_word(shelf, query, cited):
    hit = shelf.search(query).hits[0]

    assert hit.citation.startswith(f"{hit.title}, {cited}, https:")


def test_a_phrase_shows_the_section_that_it_heads_and_the_body_before_a_schedule(shelf):
    filler = "The tide comes in and goes out. " * 110
    lines = ["Records", f"1 Log {'each salvage award, ' * 9}daily. {filler}"]
    lines += ["Salvage award", f"2 It is paid in cash. {filler}"]
    lines += ["Sale of wreck timber", f"3 The wreck timber is sold. {filler}"]
    lines += ["SCHEDULE (Section 3)", "Report on wreck timber", "Weigh wreck timber. " * 2]
    shelf.holds(wrecks="\n".join(lines))

    assert shelf.search('"salvage award"').hits[0].label == "2"
    assert shelf.search('"wreck timber"').hits[0].label == "3"


def test_documents_that_cite_a_provision_follow_it_on_every_page(shelf):
    query = "Harbour Dues and Moorings Act section 45"

    whole = names(shelf.search(query))

    assert whole[0] == "act" and "guide" in whole
    assert [names(shelf.search(query, offset=at, limit=1))[0] for at in range(3)] == whole[:3]


def test_a_citation_of_no_provision_is_searched_as_words(shelf):
    title = "Harbour Dues (Small Craft) and Moorings Act"

    assert names(shelf.search(f"{title} section 777"))[0] == "guide"
    # Only the regulations have this one, and they were not asked for.
    as_words = names(shelf.search(f"section {title} 125"))
    assert names(shelf.search(f"{title} section 125")) == as_words and as_words[0] != "rules"


def test_a_title_that_holds_a_citation_names_its_own_document(shelf):
    assert names(shelf.search("Order Amending Schedule 2 to the Ferries Act"))[0] == "order"


def test_initials_in_capitals_name_a_title(shelf):
    assert names(shelf.search("HDSCMA")) == ["act"]
    assert names(shelf.search("HDSCMA rebate"))[0] == "act"
    assert names(shelf.search("hdscma")) == []


@pytest.mark.parametrize("word", ["PIPEDA", "BERHT"])
def test_a_word_in_capitals_is_not_changed_unasked(shelf, word):
    result = shelf.search(word)

    assert not result.hits and result.suggestion in ("piped", "berth")
    assert names(shelf.search(word.lower())) == ["guide"]
