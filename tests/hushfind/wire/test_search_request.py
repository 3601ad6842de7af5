"""A request with groups and proximity is refused if it is malformed or past a limit."""

import json

import pytest

from hushfind.errors import InputError
from hushfind.wire import checked
from hushfind.wire.search import MAX_DISTANCE, MAX_NESTING, MAX_TERMS, SearchRequest

WORD = {"terms": ["0123456789ab"]}


def nested(depth, choice=WORD):
    return nested(depth - 1, {"group": [{"any": [choice]}]}) if depth else choice


def near(*distances, operand=WORD):
    return {"near": {"operands": [[WORD], [operand]], "distances": distances}}


def read(*choices):
    return checked(SearchRequest, json.dumps({"clauses": [{"any": choices}]}).encode())


def test_a_request_at_the_limits_is_read():
    request = read(nested(MAX_NESTING, near(MAX_DISTANCE)), *[WORD] * (MAX_TERMS - 2))

    assert len(request.leaves()) == MAX_TERMS


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({}, "exactly one of"),
        (WORD | near(5), "exactly one of"),
        (nested(MAX_NESTING + 1), f"at most {MAX_NESTING} deep"),
        (nested(1) | {"title": True}, "takes no title"),
        (near(5) | {"exact": True}, "only with terms"),
        (near(), "one distance"),
        (near(MAX_DISTANCE + 1), f"at most {MAX_DISTANCE}"),
        (near(5, operand=nested(1)), "only words and phrases"),
        ({"group": [{"any": [near("sentence")] * 129}]}, f"at most {MAX_TERMS} terms"),
    ],
)
def test_what_cannot_be_searched_is_refused(choice, message):
    with pytest.raises(InputError, match=message):
        read(choice)
