from hushfind.analysis import stop_words

CONSTANTS = """async () => {
  const { STOP_TERMS, STOP_WORD_WEIGHT, UNMARKED_TERMS } =
    await import("/engine/analysis/stop_words.js");
  return [[...STOP_TERMS], STOP_WORD_WEIGHT, [...UNMARKED_TERMS]];
}"""


async def test_the_browser_has_the_same_stop_words(blank_page):
    terms, weight, unmarked = await blank_page.evaluate(CONSTANTS)
    assert (set(terms), weight) == (stop_words.STOP_TERMS, stop_words.STOP_WORD_WEIGHT)
    assert set(unmarked) == stop_words.UNMARKED_TERMS
