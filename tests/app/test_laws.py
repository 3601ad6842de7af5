"""Canada's laws, as far as they are quick to load. `scripts/bench` takes them all."""

import json
import lzma

from tests.support import needs


def read(name):
    with lzma.open(needs.shared(f"laws/{name}.jsonl.xz")) as lines:
        return {law["url"]: law for law in map(json.loads, lines)}


def test_real_amendments_are_all_reported_and_a_phrase_gives_exactly_its_documents(up):
    earlier, current = read("earlier"), read("current")
    shortest = sorted(earlier, key=lambda url: len(earlier[url]["text"]))[:100]
    near = [url for url, law in current.items() if "virtual" in law["text"].lower()]
    up.push(earlier[url] for url in shortest)

    up.push(current[url] for url in {*shortest, *near})

    assert {c.url for c in up.client.changes() if c.kind == "changed"} == set(shortest)
    holding = {url for url in near if "virtual currency" in current[url]["text"].lower()}
    for mode in ("blind", "hashed"):
        assert set(up.found('"virtual currency"', mode)) == holding and len(holding) == 6
