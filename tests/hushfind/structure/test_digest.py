"""Every difference that a reader could see gives another digest, and white space gives none."""

import pytest

from hushfind.structure.digest import digest
from hushfind.wire.documents import Document

BASE = {
    "title": "Substances",
    "text": "Rules\nName\tPermitted\tProhibited\nLead\tX\t\nSee the list",
    "headings": [{"line": 0}],
    "tables": [{"first": 1, "end": 3}],
    "struck": [{"line": 3, "start": 4, "end": 7}],
}


def digest_of(**fields):
    return digest(Document(**BASE | fields))


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Poisons"},
        {"text": BASE["text"].replace("\tX\t", "\t\tX")},
        {"headings": [{"line": 0, "level": 2}]},
        {"tables": [{"first": 1, "end": 3, "merged": [{"line": 2, "column": 1, "columns": 2}]}]},
        {"struck": [{"line": 3, "start": 8, "end": 12}]},
        {"lists": [{"items": [3], "end": 4}]},
        {"links": [{"line": 3, "text": "list", "target": "https://example.org/list"}]},
        {"clutter": [{"lines": ["Menu"]}]},
    ],
)
def test_a_difference_in_text_or_structure_changes_the_digest(fields):
    assert digest_of(**fields) != digest_of()


def test_white_space_anchors_and_metadata_do_not():
    assert digest_of() == digest_of(
        text="\n Rules\nName \tPermitted\tProhibited\nLead\tX\n\nSee  the\tlist\n",
        headings=[{"line": 1, "anchor": "rules"}],
        tables=[{"first": 2, "end": 4}],
        struck=[{"line": 5, "start": 5, "end": 8}],
        author="The registrar",
    )
