"""A heading whose number and title only a style sheet sets apart."""

import pytest

from tests.support.edits import converted


@pytest.mark.parametrize(
    ("first", "second", "heading"),
    [
        ("PART 4.1", "Notices", "PART 4.1 Notices"),
        ("TITRE IV", "États", "TITRE IV États"),
        ("Section 12", "A", "Section 12A"),
        ("I", "NTRODUCTION", "INTRODUCTION"),
    ],
)
def test_a_title_is_set_apart_from_its_number_and_no_word_is_cut(first, second, heading):
    html = f"<h2><span>{first}</span><span>{second}</span></h2><p>It applies to all.</p>"
    assert converted(html).text.splitlines()[0] == heading
