import pytest

from hushfind.analysis.terms import (
    LINE_END_HYPHEN,
    document_terms,
    fold,
    hex_hash,
    original_offsets,
    query_terms,
)
from tests.support.vectors import TEXTS


def indexed(text):
    return {term[0] for term in document_terms(fold(text))}


@pytest.mark.parametrize("vector", TEXTS, ids=lambda vector: vector["text"])
def test_text_gives_the_published_terms_and_hashes(vector):
    runs = [[term.text for term in run] for run in query_terms(fold(vector["text"]))]

    assert fold(vector["text"]) == vector["folded"]
    assert runs == vector["terms"]
    assert [hex_hash(term) for run in runs for term in run] == vector["hashes"]


@pytest.mark.parametrize("vector", TEXTS, ids=lambda vector: vector["text"])
def test_a_document_holds_every_term_that_its_own_text_asks_for(vector):
    assert indexed(vector["text"]) >= {term for run in vector["terms"] for term in run}


def test_a_document_gives_the_parts_and_leading_parts_of_a_citation():
    assert indexed("12(1)(a)") == {"12", "1", "a", "12(1)", "12(1)(a)"}


def test_numbers_that_stand_apart_are_no_citation():
    assert indexed("45 firms, 106 files") == {"45", "firms", "106", "files"}


def test_a_document_gives_cjk_characters_and_overlapping_pairs():
    assert indexed("暗号資") == {"暗", "号", "資", "暗号", "号資"}


def test_a_word_broken_at_a_line_end_is_indexed_joined_and_split():
    assert indexed(f"prospec{LINE_END_HYPHEN}tus") == {"prospectus", "prospec", "tus"}


@pytest.mark.parametrize(
    "words",
    [
        ["Plain", "words"],
        ["certiﬁcate", "of", "Straße"],
        ["de\u0301cret", "royal"],
        ["oﬃce", "de\u0301ja\u0300", "vu"],
    ],
)
def test_folded_terms_lead_back_to_the_words_as_written(words):
    text = " ".join(words)
    offsets = original_offsets(text, fold(text))

    found = [text[offsets[start] : offsets[end]] for *_, start, end in document_terms(fold(text))]

    assert found == words
