from hushfind import small_words

CONSTANTS = """async () => {
  const { SMALL_TERMS, SMALL_WEIGHT, UNMARKED_TERMS } = await import("/blind/small-words.js");
  return [[...SMALL_TERMS], SMALL_WEIGHT, [...UNMARKED_TERMS]];
}"""


async def test_the_browser_has_the_same_small_words(blank_page):
    terms, weight, unmarked = await blank_page.evaluate(CONSTANTS)
    assert (set(terms), weight) == (small_words.SMALL_TERMS, small_words.SMALL_WEIGHT)
    assert set(unmarked) == small_words.UNMARKED_TERMS
