import pytest

from hushfind.analysis.terms import term_hash
from hushfind.hub.api.changes import change_log
from hushfind.hub.history import log
from hushfind.hub.history.forms import families, indexed_forms
from hushfind.index.postings import Field, list_key
from hushfind.watching.matching import WatchMatcher
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import hub_on, push


@pytest.mark.parametrize(
    ("written", "typed", "language"),
    [
        ("Regulations", "regulation", "en"),
        ("currencies", "currency", None),
        ("currency", "currencies", "en"),
        ("virtuelles", "virtuelle", "fr"),
        ("émetteur", "emetteurs", "fr-CA"),
    ],
)
def test_a_logs_families_hold_the_forms_that_someone_may_type(written, typed, language):
    (family,) = families(written, language).values()
    assert typed in family and "regular" not in family


async def test_a_watch_matches_a_form_that_only_another_document_has(tmp_path):
    async with hub_on(tmp_path) as hub:
        await push(hub, a="Fees are due.", b="Carefulness is asked for.")
        await push(hub, a="Fees are due with care.")
        await hub.change_detector.catch_up()
        part = log.read(hub.change_detector.folder, (await change_log(hub)).files[-1].name)
        await push(hub, b="Nothing is asked for.")
        once_removed = indexed_forms([["care"]], hub.indexer.view.term_reader)

    queries = ["carefulness", '"with carefulness"']
    match = WatchMatcher(queries, part.families, {}).match(part.changes[-1], queries)

    assert "carefulness" not in families("care", "en")["care"]
    assert match.queries == queries and once_removed == [["care"]]


async def test_the_long_list_of_a_form_that_is_in_a_title_is_not_read(tmp_path, monkeypatch):
    async with hub_on(tmp_path) as hub:
        titled = PushedDocument(url="https://docs.example/t", title="Caring", text="Fees are due.")
        await hub.importer.store([titled])
        await push(hub, a="Caring is asked for.", b="Carefulness is asked for.")
        view, asked = hub.indexer.view, []
        read = view.generation.read
        monkeypatch.setattr(view.generation, "read", lambda keys: asked.extend(keys) or read(keys))
        ((_, *forms),) = indexed_forms([["care"]], view.term_reader)

    assert set(forms) == {f"#{term_hash(word):012x}" for word in ("caring", "carefulness")}
    assert list_key(term_hash("carefulness"), Field.TEXT) in asked
    assert list_key(term_hash("caring"), Field.TEXT) not in asked
