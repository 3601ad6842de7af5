"""Related words are found in the snapshot, so blind search needs no model and sends no word."""

from hushfind.analysis.terms import hex_hash
from tests.support.meaning import CLINIC, MODEL, TEXTS, model_folder
from tests.support.running import Running

SEARCH = """async ([mode, text]) => {
  const { Searcher } = await import("/search.js");
  const searcher = ((window.searchers ??= {})[mode] ??= new Searcher(location.origin, { mode }));
  const { hits, words } = (await searcher.search(text, { limit: 20 })).result;
  return hits.map(({ url, score, related }) => [
    url.split("/").at(-1),
    score,
    related.map((word) => words[word].text),
  ]);
}"""


async def test_a_related_hit_is_found_blindly_but_never_for_a_phrase_or_a_required_word(
    tmp_path, open_page, make_proxy
):
    async def related(text):
        return {name: words for name, _, words in await page.evaluate(SEARCH, ["blind", text])}

    model_folder()
    (file := tmp_path / "terms.txt").write_text("clinic, infirmary")
    with Running(tmp_path / "data", model=MODEL, synonyms=file, whole_cards_bytes=0) as up:
        texts = TEXTS | {"clinic": CLINIC}
        up.push([{"url": f"https://docs.example/{n}", "text": t} for n, t in texts.items()])
        proxy = make_proxy(up.url)
        page = await open_page(proxy.url)

        assert (await related("physician"))["clinic"] == ["physician"]
        assert await related("infirmary") == {"clinic": ["infirmary"]}
        for text in ("+physician", '"physician"', '"the physician"', "+physician staff"):
            assert (hits := await related(text)) and "clinic" not in hits
        assert await related("+infirmary") == {}
        assert (await related("+staff -physician")).keys() == {"clinic"}

        rounds = [(post.path, len(post.body)) for post in proxy.posts]
        assert rounds == rounds[:3] * 8  # Postings, and cards for each ten results.
        secrets = [each for word in ("physician", "infirmary") for each in (word, hex_hash(word))]
        assert not any(each in sent.text for each in secrets for sent in proxy.exchanges)
        blind, hashed = [await page.evaluate(SEARCH, [m, "physician"]) for m in ("blind", "hashed")]
        assert blind == hashed
