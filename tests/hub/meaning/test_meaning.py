import subprocess
import sys

import pytest
from sqlalchemy import select

from hushfind.errors import InputError
from hushfind.hub.meaning import editions, model
from hushfind.query.parser import parse
from hushfind.sql.tables import documents
from hushfind.wire.documents import Picture, PushedDocument
from tests.support.hubs import found, hub_on, push
from tests.support.meaning import CLINIC, MODEL, TEXTS, model_folder

LOAD = "from hushfind.hub.meaning.model import Model; Model('someone/model')"


async def settle(hub):
    await hub.pipeline.find_related_words()
    await hub.indexer.catch_up()


async def rows(hub):
    stored = await hub.database.rows(select(documents))
    return {row.url.rpartition("/")[2]: row for row in stored}


async def given(hub):
    """Return every related word that any document has."""
    return {word for row in (await rows(hub)).values() for word, _ in row.related or ()}


async def test_related_words_follow_the_documents_and_the_setting(tmp_path, deployment):
    async with hub_on(tmp_path / "data", model=str(model_folder()), **deployment) as hub:
        async with hub.meaning.turn:
            await push(hub, **TEXTS, clinic=CLINIC, empty="")
        await settle(hub)
        names = await found(hub, "physician")
        assert "clinic" in names[10:]  # After the ten that have the word.
        assert {name.partition("-")[0] for name in names} == {"medicine", "clinic"}
        assert "diagnose" not in await given(hub)  # Only one document has it.

        before, passages = await rows(hub), len(hub.indexer.view.commit_log.passages)
        async with hub.meaning.turn:
            await push(hub, clinic="Cars and trucks are repaired here by our mechanics.")
            assert "clinic" not in await found(hub, "physician")
        await settle(hub)
        after = await rows(hub)
        assert "clinic" in await found(hub, "automobile")
        assert [name for name in before if before[name] != after[name]] == ["clinic"]
        assert len(hub.indexer.view.commit_log.passages) == passages + 2

        await push(hub, **{f"heart-{n}": f"The cardiologist of ward {n}." for n in range(3)})
        await settle(hub)
        assert "cardiologist" not in await given(hub)
        await push(hub, **{f"copy-{name}": text for name, text in TEXTS.items()})
        await settle(hub)  # It has doubled, so the old documents can be given new words.
        assert any(name.startswith("medicine") for name in await found(hub, "cardiologist"))
        assert (await rows(hub))["clinic"].meaning == after["clinic"].meaning
    async with hub_on(tmp_path / "data", **deployment) as hub:
        await settle(hub)
        assert await found(hub, "automobile") == await found(hub, "+automobile")
        assert not any(row.meaning or row.related for row in (await rows(hub)).values())


async def test_topic_words_lift_a_document_without_labelling_it_as_related(tmp_path):
    aside = "Mortgage interest, a loan, the lender, the borrower, credit and one physician."
    async with hub_on(tmp_path / "data", model=str(model_folder())) as hub:
        async with hub.meaning.turn:
            await push(hub, **TEXTS, aside=aside)
        await settle(hub)
        request = parse("physician").request.model_copy(update={"limit": 20})
        *about, last = (await hub.searcher.search(request)).hits[:11]  # These have the word.

    assert last.url.endswith("aside")
    assert min(hit.parts["related"] for hit in about) > last.parts.get("related", 0)
    assert not any(hit.related for hit in about)


async def test_erased_documents_leave_no_word_with_others(tmp_path):
    secret = [
        PushedDocument(url=f"https://{host}.example/{word}-{n}", text=f"The {word} of ward {n}.")
        for host, word in (("docs", "cardiologist"), ("other", "paediatrician"))
        for n in range(3)
    ]
    picture = Picture(thumbnail="AAAA", hash="0" * 16, page=secret[0].url, width=99, height=99)
    photo = PushedDocument(url="https://docs.example/photo", text=CLINIC, picture=picture)
    model_folder()
    async with hub_on(tmp_path / "data", model=MODEL) as hub:
        async with hub.meaning.turn:
            await hub.importer.store([*secret, photo])
            await push(hub, **TEXTS, clinic=CLINIC)
        await settle(hub)
        assert (await rows(hub))["photo"].meaning is None
        assert "clinic" in await found(hub, "cardiologist")
        async with hub.meaning.turn:  # Nothing waits for the chore.
            begun = await hub.database.read(editions.read)
            await hub.purger.purge(secret[0].url)
            late = {(row := (await rows(hub))["clinic"]).id: [["cardiologist", 9]]}
            await hub.database.write(editions.put_words, [row], late, begun.words, True)
            assert await given(hub) == set()
        await settle(hub)
        assert {"paediatrician", "cardiologist"} & await given(hub) == {"paediatrician"}

        await hub.sites.remove((await rows(hub))["paediatrician-0"].site_id)
        await hub.sites_changed()
        assert "paediatrician" not in await given(hub)
        await settle(hub)
        assert await found(hub, "paediatrician") == []
        assert "clinic" in await found(hub, "physician")


async def test_a_model_that_cannot_be_had_stops_nothing_else(tmp_path):
    real, folder, file = model_folder(), tmp_path / "model", tmp_path / "terms.txt"
    file.write_text("clinic, infirmary")
    async with hub_on(tmp_path / "data", model=str(folder), synonyms=file) as hub:
        await push(hub, **TEXTS, clinic=CLINIC)
        await settle(hub)
        assert f"{folder} is neither a folder nor a model" in (await hub.status()).problem
        assert await found(hub, "infirmary") == ["clinic"]

        folder.mkdir()
        await settle(hub)
        assert "has no onnx/model_quantized.onnx or" in (await hub.status()).problem

        (folder / "model.onnx").write_text("<html>Not found</html>")
        (folder / "tokenizer.json").symlink_to(real / "tokenizer.json")
        await settle(hub)
        assert "does not work as an embedding model" in (await hub.status()).problem

        (folder / "onnx").symlink_to(real / "onnx")
        await settle(hub)
        assert (await hub.status()).problem is None
        assert "clinic" in await found(hub, "physician")
        assert await found(hub, "infirmary") == ["clinic"]


def test_without_the_extra_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"pip install '\.\[semantic\]'"):
        model.Model(MODEL)


def test_a_download_that_fails_says_what_to_do(site, tmp_path):
    site.serve("/someone/model/resolve/main/onnx/model_quantized.onnx", status=403)
    own = {"HF_ENDPOINT": site.url().rstrip("/"), "HF_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", LOAD], env=own, capture_output=True, text=True)
    assert "UnavailableError: Cannot download someone/model from Hugging Face" in done.stderr


def test_the_hub_itself_loads_none_of_the_extra():
    code = f"import sys, hushfind.hub.hub; print(*sys.modules.keys() & {model.EXTRA})"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
