"""A sentence answers only the kind of question that it can."""

import pytest

from hushfind.query.parser import parse
from hushfind.results.signs import gives
from tests.support.questions import QUESTIONS


@pytest.mark.parametrize(("question", "answering", "other"), QUESTIONS)
def test_a_sentence_must_give_what_was_asked_for(question, answering, other):
    expected, asked = parse(question).request.expects, question.rstrip("?").split()

    assert gives(expected, answering, asked)
    assert not gives(expected, other, asked)
