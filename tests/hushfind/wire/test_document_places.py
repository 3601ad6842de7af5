import pytest

from hushfind.errors import InputError
from hushfind.wire import checked
from hushfind.wire.documents import Document

TEXT = "a\tb\nc\td"
LINK = {"line": 2, "text": "", "target": "https://site.test/"}
WIDE = {"line": 0, "column": 0, "columns": 2}


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("anchors", [{"line": 2, "name": "a"}], "from 0 to 1"),
        ("links", [LINK], "past the end"),
        ("ignored", [2], "past the end"),
        ("struck", [{"line": 2, "start": 0, "end": 1}], "past the end"),
        ("struck", [{"line": 0, "start": 0, "end": 4}], "within their line"),
        ("ignored_parts", [{"line": 0, "start": 2, "end": 1}], "in order"),
        ("tables", [{"first": 0, "end": 3}], "past the end"),
        ("tables", [{"first": 0, "end": 2}, {"first": 1, "end": 2}], "before the next"),
        ("tables", [{"first": 1, "end": 2, "merged": [WIDE]}], "within their table"),
        ("tables", [{"first": 0, "end": 2, "merged": [WIDE, WIDE]}], "apart"),
        ("lists", [{"items": [0], "end": 3}], "past the end"),
        ("lists", [{"items": [1, 0], "end": 2}], "in order"),
        ("lists", [{"items": [0, 1], "end": 2, "markers": ["1."]}], "for each item"),
        ("clutter", [{"lines": ["a"], "links": [LINK]}], "past the end"),
    ],
)
def test_structure_that_does_not_fit_the_text_is_refused(field, value, cause):
    with pytest.raises(InputError, match=f"{field}.*{cause}"):
        checked(Document, {"text": TEXT, field: value})


def test_a_format_1_document_with_a_heading_past_its_end_opens():
    assert checked(Document, {"text": TEXT, "headings": [{"line": 9}]}).headings[0].line == 9
