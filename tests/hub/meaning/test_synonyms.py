import asyncio
import codecs
from pathlib import Path

import pytest

from hushfind.app import offline_hub
from hushfind.errors import InputError
from hushfind.hub.meaning import synonyms
from hushfind.settings import Settings
from tests.support.hubs import found, hub_on, push

GROUPS = (("AML", "anti-money laundering"), ("shell bank", "société écran", "front"), ("C#", "cs"))
TYPED = (
    '# Our terms\n\nAML, anti-money laundering,  # Both are used.\n,,\n"shell bank";société écran\t'
    "front\n  C#，cs"
)


def parsed(content):
    return synonyms.parse(content, Path("terms.txt"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_type_it(encoding, line_end):
    assert parsed(TYPED.replace("\n", line_end).encode(encoding)) == GROUPS


def test_a_comma_in_quotes_is_part_of_its_entry():
    content = codecs.BOM_UTF16_BE + 'BEPS, "base erosion, profit shifting"'.encode("utf-16-be")
    assert parsed(content) == (("BEPS", "base erosion, profit shifting"),)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (b"car automobile", "this has 1. Put commas"),
        (b"car => automobile, auto", "work both ways"),
        (b"section, &", "'&' has 0"),
        (b"long, " + b"word " * 17, "has 17"),
        (b"word," * 51, "this has 51"),
        ("car, auto".encode("utf-16-le"), "Save the file as UTF-8"),
        (b"caf\xe9, bistro", "Save the file as UTF-8"),
    ],
)
def test_a_faulty_line_is_named(line, said):
    with pytest.raises(InputError, match=rf"terms\.txt, line 3: .*{said}"):
        parsed(b"# Terms\r\na, b\r\n" + line)


def test_a_file_that_is_missing_or_too_large_is_refused(tmp_path):
    with pytest.raises(InputError, match="Correct HUSHFIND_SYNONYMS"):
        synonyms.read_file(tmp_path / "terms.txt")
    (tmp_path / "terms.txt").write_text("a, b\n" * 200_001)
    with pytest.raises(InputError, match="more than 1,000,000 bytes"):
        synonyms.read_file(tmp_path / "terms.txt")


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("Our (aml) rules", ["anti-money laundering"]),
        ("Anti Money\nLaundering.", ["AML"]),
        ("Two shell banks", ["front", "société écran"]),
        ("une SOCIETE ECRAN", ["front", "shell bank"]),
        ("A bank with a shell, and laundering of money", []),
        ("Written in C#.", ["cs"]),
        ("Written in C, or in YAML", []),
    ],
)
def test_a_text_with_one_entry_is_given_the_others(text, given):
    assert synonyms.synonyms_for(text, "en", GROUPS) == given


async def test_synonyms_follow_the_file_the_documents_and_the_setting(tmp_path, deployment):
    async def settled(query):
        await hub.pipeline.find_related_words()
        await hub.indexer.catch_up()
        return await found(hub, query)

    file = tmp_path / "terms.txt"
    file.write_text("AML, anti-money laundering")
    async with hub_on(tmp_path / "data", synonyms=file, **deployment) as hub:
        await push(hub, short="AML duties", long="Anti-money laundering duties", other="Otters")
        assert await settled("aml") == ["short", "long"]
        assert await found(hub, "laundering") == ["long", "short"]
        assert await found(hub, "+aml") == await found(hub, '"aml duties"') == ["short"]

        file.write_text("AML, anti-money laundering\notter lutra")
        assert await settled("aml") == ["short", "long"]
        assert "terms.txt, line 2" in (await hub.status()).problem
        assert (await hub.health()).status == "ok"

        file.write_text("otter, lutra\nduties, obligations")
        assert await settled("lutra") == ["other"]
        assert await found(hub, "aml") == ["short"]
        assert (await hub.status()).problem is None

        async with hub.meaning.turn:
            await push(hub, other="Beavers")
            assert await found(hub, "lutra") == []
        assert len(await settled("obligations")) == 2
    async with hub_on(tmp_path / "data", **deployment) as hub:
        assert await settled("obligations") == []


async def test_a_check_of_a_stopped_hub_without_its_settings_clears_nothing(tmp_path):
    (file := tmp_path / "terms.txt").write_text("otter, lutra")
    async with hub_on(tmp_path / "data", synonyms=file) as hub:
        await push(hub, otters="Otters")
        await hub.pipeline.find_related_words()
    await asyncio.to_thread(offline_hub.check, Settings(data=tmp_path / "data"))
    async with hub_on(tmp_path / "data", synonyms=file) as hub, hub.meaning.turn:
        assert await found(hub, "lutra") == ["otters"]
