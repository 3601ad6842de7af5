"""Both blind clients list the same definitions, round by round, and judge sentences alike."""

import pytest
from playwright.async_api import expect

from hushfind.query.parser import parse
from tests.support.browser import search, settled
from tests.support.prose import prose
from tests.support.questions import OFFICES, QUESTIONS, TERMS_OF_OFFICE
from tests.support.running import Running

SOURCES = 30
FIELDS = {"answer", "definitions", "definitions_pending", "definitions_later"}
SEARCHES = """async (asked) => {
  const { Searcher } = await import("/search.js");
  const searcher = new Searcher(location.origin);
  const results = [];
  for (const [query, more] of asked) {
    const { result, requests } = await searcher.search(query, { more });
    results.push({ ...result, hits: [], rounds: requests.length });
  }
  return results;
}"""
JUDGE = """async (cases) => {
  const { gives } = await import("/engine/results/signs.js");
  return cases.map((each) => gives(...each));
}"""


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """Its definitions take more pages than a round reads."""
    texts = [f"“mooring dues” means fee {n}.\n{prose(n, length=1500)}" for n in range(SOURCES)]
    texts.append("“subsidiary” means a child.\n“shell bank” means a front.\n" + "shelf, " * 4000)
    with Running(tmp_path_factory.mktemp("definitions") / "data", whole_cards_bytes=0) as running:
        running.push(
            {"url": f"https://a.example/{n}", "title": f"Act {n}", "text": text}
            for n, text in enumerate(texts)
        )
        running.push(
            {"url": f"https://b.example/{n}", "text": text} for n, text in enumerate(OFFICES)
        )
        yield running


async def test_each_round_lists_what_it_lists_in_python(hub, open_page):
    page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
    asked = [("define mooring dues", 0), ("define moorring dues", 0), ("define fee", 0)]
    asked += [("define mooring dues", 3), ("define subsidiaries", 0), ("define shel bank", 0)]

    theirs = await page.evaluate(SEARCHES, asked)

    ours = [hub.client.search(query, more=more) for query, more in asked]
    for result, own in zip(theirs, ours, strict=True):
        assert {name: result[name] for name in FIELDS} == own.model_dump(
            mode="json", include=FIELDS
        )
    first, corrected, undefined, whole, plural, rival = ours
    assert plural.answer.title == rival.answer.title == f"Act {SOURCES}"
    assert theirs[-1]["suggestion"] == rival.suggestion == "define shell bank"
    assert 0 < first.definitions_pending == SOURCES - len(first.definitions)
    assert (corrected.answer.url, undefined.definitions) == (first.answer.url, [])
    assert whole.definitions == hub.client.search("define mooring dues", "hashed").definitions
    assert len({result["rounds"] for result in theirs[:3]}) == 1


async def test_the_page_counts_the_other_sources_and_reads_them_on_more(hub, open_page):
    page = await open_page(f"{hub.url}/")
    await search(page, "define mooring dues")
    await expect(page.locator(".remaining")).to_contain_text("more sources define it.")

    for _ in range(3):
        if await page.locator("#more").count():
            await page.click("#more")
            await settled(page)

    await expect(page.locator(".answer figure:visible")).to_have_count(SOURCES)


async def test_a_card_is_about_the_questions_subject_or_is_not_shown(hub, open_page):
    page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
    expected = [at if at is None else OFFICES[at] for at in TERMS_OF_OFFICE.values()]

    theirs = await page.evaluate(SEARCHES, [(question, 1) for question in TERMS_OF_OFFICE])

    ours = [hub.client.search(question, "hashed").answer for question in TERMS_OF_OFFICE]
    assert [each and each.text for each in ours] == expected
    assert [each["answer"] and each["answer"]["text"] for each in theirs] == expected


async def test_the_browser_knows_which_sentence_answers(hub, open_page):
    page = await open_page(f"{hub.url}/api/v1/collection", tolerated="Failed to load")
    cases = [
        (parse(question).request.expects, sentence, question.rstrip("?").split())
        for question, *sentences in QUESTIONS
        for sentence in sentences
    ]

    assert await page.evaluate(JUDGE, cases) == [True, False] * len(QUESTIONS)
