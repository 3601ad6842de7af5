"""Any text gives a request that the hub accepts, and no word is left out unless that is said."""

from hushfind.analysis.terms import document_terms, fold, hex_hash
from hushfind.query.parser import MAX_QUERY_LENGTH, parse
from hushfind.wire import checked
from hushfind.wire.search import MAX_PHRASE_TERMS, MAX_TERMS, SearchRequest
from tests.fuzzing.inputs import random_seeds, text_of
from tests.support.vectors import CONNECTORS, QUERIES

MAX_BYTES = 256  # Enough to pass every limit, since some bytes stand for many words.
LAST_WORD = "sentinel"


def seeds():
    words = [f"w{number}" for number in range(MAX_TERMS + 1)]
    phrase = f'"{" ".join(words[: MAX_PHRASE_TERMS + 1])}"'
    long = [" ".join(words), " OR ".join(words[1:]) + " OR", " type:".join(words[:66])]
    long += [phrase, f"-{phrase}", f"a OR {phrase}"]
    published = [vector["query"] for vector in QUERIES + CONNECTORS]
    return [text.encode() for text in published + long] + random_seeds(30)


def check(data):
    text = f"{text_of(data)} {LAST_WORD}"
    query = parse(text)
    request = query.request
    asked = {term for choice in request.leaves() for term in choice.terms}

    assert checked(SearchRequest, request.model_dump_json().encode()) == request
    assert all(hex_hash(query.words[term]) == term for term in asked)
    if query.truncated:
        assert len(text) > MAX_QUERY_LENGTH or len(document_terms(fold(text))) > MAX_PHRASE_TERMS
    else:
        assert asked == query.words.keys()
        assert hex_hash(LAST_WORD) in asked  # Nothing before it, such as an open quote, hides it.
