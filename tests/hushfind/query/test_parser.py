import pytest

from hushfind.analysis.terms import hex_hash
from hushfind.errors import InputError
from hushfind.query.parser import MAX_QUERY_LENGTH, filter_value, parse, parse_search
from hushfind.wire.results import SearchResult, Word
from hushfind.wire.search import MAX_FILTERS, MAX_TERMS
from tests.support.vectors import QUERIES, expected_request


def numbered_words(count):
    return [f"w{number}" for number in range(count)]


@pytest.mark.parametrize("vector", QUERIES, ids=lambda vector: vector["query"])
def test_a_query_gives_the_published_request(vector):
    query = parse(vector["query"])

    assert query.request == expected_request(vector)
    assert not query.truncated


def test_a_long_phrase_comes_in_overlapping_pieces_that_are_all_required():
    words = numbered_words(40)

    query = parse(f'"{" ".join(words)}"')

    pieces = [[query.words[term] for term in c.any[0].terms] for c in query.request.clauses]
    assert pieces == [words[:32], words[31:]]
    assert {clause.occur for clause in query.request.clauses} == {"must"}


@pytest.mark.parametrize(
    ("parts", "clauses", "filters"),
    [
        (numbered_words(MAX_TERMS + 1), MAX_TERMS, 0),
        ([f"site:{word}" for word in numbered_words(MAX_FILTERS + 1)], 0, MAX_FILTERS),
        ([f"{word} OR" for word in numbered_words(MAX_TERMS + 1)], 1, 0),
        (['-"', *numbered_words(33), '"'], 1, 0),
        (['a OR "', *numbered_words(33), '"'], 1, 0),
        (["first", " " * MAX_QUERY_LENGTH, "last"], 1, 0),
    ],
)
def test_a_query_past_a_limit_keeps_its_beginning_and_says_so(parts, clauses, filters):
    query = parse(" ".join(parts))

    assert query.truncated
    assert (len(query.request.clauses), len(query.request.filters)) == (clauses, filters)


def test_a_long_query_keeps_what_narrows_it_and_one_plain_word():
    words = numbered_words(MAX_TERMS)

    narrowed = parse_search(" ".join([*words, '-fish +"tide table"'])).request.clauses
    excluding = parse_search(" ".join([*(f"-{word}" for word in words[1:]), "tide table"]))

    assert [clause.occur for clause in narrowed[-3:]] == ["should", "not", "must"]
    assert excluding.truncated and excluding.request.clauses[-1].occur == "should"


@pytest.mark.parametrize(
    "parts",
    [
        ["first", *(f"-{word}" for word in numbered_words(MAX_TERMS))],
        [f"+{word}" for word in numbered_words(MAX_TERMS + 1)],
        [f"-site:{word}" for word in numbered_words(MAX_FILTERS + 1)],
        ['a OR "', *numbered_words(33), '"'],
        ["first", " " * MAX_QUERY_LENGTH, "-last"],
    ],
)
def test_a_search_is_refused_if_what_is_left_out_may_narrow_it(parts):
    with pytest.raises(InputError, match="too long"):
        parse_search(" ".join(parts))


def test_a_label_with_quotes_in_it_can_be_filtered_on():
    (typed,) = parse('category:"avis 45-106"').request.filters

    assert typed.value == hex_hash(filter_value("category", "Avis « 45-106 »"))


def test_labelling_puts_the_words_back_into_a_result():
    words = [Word(term=hex_hash("decret"), documents=1)]
    result = SearchResult(hits=[], total=0, unchecked=0, words=words, facets={})

    assert [word.text for word in parse("Décret").label(result).words] == ["decret"]
