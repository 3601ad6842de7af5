"""Whatever is edited at random is news, in the right section.

`tests/web/engine/test_watched_edits.py` tries watches on the same edits, in Python and a browser.
"""

import pytest

from hushfind.hub.history.classification import classify, reason
from hushfind.hub.history.comparison import compare
from hushfind.hub.history.summary import signature, summary
from tests.support.edits import KINDS, Editor


def hunks_of(edit):
    return classify(compare(edit.old.document(), edit.new.document()), seen_at=1.8e9)


@pytest.mark.parametrize("kind", KINDS)
def test_a_random_edit_is_news_in_its_own_sections(kind):
    for seed in range(30):
        edit = Editor(seed).edit(kind)
        hunks = hunks_of(edit)
        assert hunks and reason(hunks) is None, seed
        assert set(summary(hunks).sections) == edit.sections, seed


@pytest.mark.parametrize("kind", KINDS)
def test_the_same_edit_has_one_signature_on_every_page(kind):
    editor = Editor(1)
    signed = {frozenset(map(signature, hunks_of(each))) for each in editor.shared_edit(4, kind)}
    assert len(signed) == 1
    assert frozenset(map(signature, hunks_of(editor.edit("word")))) not in signed
