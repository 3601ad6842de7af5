from tests.support.hubs import found, hub_on, push


async def test_a_rare_word_of_grammar_counts_for_less_than_a_common_subject(tmp_path):
    async with hub_on(tmp_path / "data") as hub:
        await push(hub, grammar="why indeed", otters="otters swim", seals="seals swim", eels="eels")
        assert (await found(hub, "swim why"))[-1] == "grammar"
