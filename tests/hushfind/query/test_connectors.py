import pytest

from hushfind.analysis.labels import label_terms
from hushfind.analysis.terms import hex_hash
from hushfind.errors import InputError
from hushfind.query.parser import fit, parse, parse_search
from hushfind.query.tokens import written
from hushfind.wire import checked
from hushfind.wire.search import MAX_NESTING, MAX_SECTIONS, MAX_TERMS, SearchRequest
from tests.support.garbled_queries import random_queries
from tests.support.vectors import CONNECTORS, expected_request

WORDS = [f"w{number}" for number in range(MAX_TERMS + 1)]


def word(text, **more):
    return {"terms": [text], **more}


def must(*choices):
    return {"any": list(choices), "occur": "must"}


def without(*choices):
    return {"any": list(choices), "occur": "not"}


@pytest.mark.parametrize("vector", CONNECTORS, ids=lambda vector: vector["query"])
def test_a_query_is_understood_as_published(vector):
    query = parse_search(vector["query"])

    assert query.understood == vector["understood"]
    assert [f"{notice.kind} {notice.typed}" for notice in query.notices] == vector["notices"]


@pytest.mark.parametrize(
    "vector", [v for v in CONNECTORS if v["understood"] and not v["notices"]], ids=str
)
def test_how_a_query_was_understood_means_the_same_when_it_is_typed(vector):
    typed, again = (parse(vector[key]).request for key in ("query", "understood"))

    assert sorted(map(repr, again.clauses)) == sorted(map(repr, typed.clauses))
    assert (again.filters, again.sections) == (typed.filters, typed.sections)


def test_each_connector_has_its_place_in_the_request():
    near = {"operands": [[word("a")], [word("b"), word("c")]], "distances": ["sentence"]}
    group = {"group": [must(word("e")), without(word("fishes"))]}
    clauses = [must({"near": near}), must(word("d", title=True), group)]
    clauses += [without(word("g")), without({"terms": ["h", "i"], "exact": True})]

    query = parse('a /s b OR c AND title:d OR (e NOT fishes) NOT g OR "h i"')

    assert query.request == expected_request({"request": {"clauses": clauses}})


def test_brackets_in_prose_require_nothing():
    assert (
        parse("crime (money laundering) act").request == parse("crime money laundering act").request
    )


def test_a_section_is_named_by_its_label_however_it_is_cited():
    (section,) = parse('section:"Art. 45 (1)"').request.sections

    assert section.label == list(map(hex_hash, label_terms("45(1)")))


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("https://www.laws.example/acts/b.html#s-45", "laws.example/acts/b.html"),
        ("http://hub.example/api/v1/file?url=folder%3A%2F%2F5%2Fp%2Fa.pdf#page=2", "5/p/a.pdf"),
        ("wiki.example/Tax_(law)", "wiki.example/tax_(law)"),
        ("C#", "c#"),
    ],
)
def test_a_hits_link_names_its_document(typed, place):
    assert [each.value for each in parse(f"(a site:{typed})").request.filters] == [hex_hash(place)]


def test_a_garbled_query_gives_a_valid_request_and_can_be_written_again():
    for text in random_queries(600):
        query = parse(text)

        assert checked(SearchRequest, query.request.model_dump_json().encode()) == query.request
        if not query.notices and '"' not in text:
            again = parse(written(token.source for token in query.tokens))
            assert again.request.filters == query.request.filters, text


@pytest.mark.parametrize(
    "text",
    [
        "(" * (MAX_NESTING + 1) + "a OR b" + ")" * (MAX_NESTING + 1),
        "(" * 4000 + "a" + ")" * 4000,
        "a NOT b c OR (" * MAX_NESTING + "d e" + ")" * MAX_NESTING,
    ],
    ids=["one too many", "thousands", "with NOT"],
)
def test_brackets_past_the_limit_are_refused(text):
    with pytest.raises(InputError, match=f"at most {MAX_NESTING} deep"):
        parse_search(text)


def test_brackets_up_to_the_limit_are_groups():
    (_, clause) = parse_search("a b OR (" * MAX_NESTING + "c d" + ")" * MAX_NESTING).request.clauses

    assert clause.any[1].nesting() == MAX_NESTING


@pytest.mark.parametrize(
    "text",
    [
        " AND ".join(WORDS),
        f"a NOT ({' OR '.join(WORDS)})",
        f"a NOT ({' '.join(WORDS)})",
        f"a /s ({' OR '.join(WORDS)})",
        f'a /5 "{" ".join(WORDS[:33])}"',
        " ".join(f"-section:{number}" for number in range(MAX_SECTIONS + 1)),
    ],
    ids=["AND", "NOT OR", "NOT AND", "operand", "phrase", "sections"],
)
def test_a_long_query_is_refused_rather_than_widened(text):
    with pytest.raises(InputError, match="too long"):
        parse_search(text)


def test_a_group_that_does_not_fit_is_left_out_whole():
    query = parse("a OR (b c d) NOT e")

    shortened = fit(query, query.request.clauses, 4)

    assert shortened.request == parse("a NOT e").request
    assert shortened.truncated and not shortened.widened
