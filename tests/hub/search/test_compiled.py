"""The hub's compiled loops against the numpy code that clients run."""

import random

from hushfind.analysis.terms import term_hash
from hushfind.hub.limits import Limits
from hushfind.hub.search import compiled_highlighter, top_k
from hushfind.query.parser import parse
from hushfind.results.execution import Search
from hushfind.results.highlighter import find
from hushfind.search.term_reader import TermReader
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import hub_on

WORDS = ["the", "of", "tax", "taxes", "levy", "duty", "rebate", "otter"]


def documents(rng, numbers):
    def some(most):
        return " ".join(rng.choices(WORDS, [40, 30, 9, 6, 4, 2, 1, 0.1], k=rng.randrange(most)))

    return [
        PushedDocument(
            url=f"https://{rng.choice('abc')}.example/{n}" if n > 99 else f"https://a.example/{n}",
            title=some(4),
            text="\n".join(some(12) for _ in range(3)),
            headings=[{"line": 0}] * (n % 5 == 0),
            pages=[0, 1, 2],
            type=rng.choice(["html", "pdf"]),
        )
        for n in numbers
    ]


async def test_thousands_of_documents_in_several_batches_give_what_numpy_does(tmp_path, deployment):
    rng = random.Random(2)
    limits = Limits(batch_documents=150, few_matches=50, sparse_matches=2)
    async with hub_on(tmp_path, limits=limits, **deployment) as hub:
        for numbers in (range(2 * top_k.DOCUMENTS_AT_ONCE), range(99)):
            await hub.importer.store(documents(rng, numbers))
            await hub.indexer.catch_up()
        view = hub.indexer.view
        plain = TermReader(
            view.catalogue,
            view.commit_log.families,
            view.generation,
            limits.large_documents,
        )

        assert view.catalogue.live_count == 2 * top_k.DOCUMENTS_AT_ONCE
        for query in ("the", "of the", "the the tax", "levy duty otter", "tax -levy type:pdf"):
            for offset in (0, 95, 900):
                request = parse(query).request.model_copy(update={"offset": offset})
                assert await hub.searcher.search(request) == Search(plain, request).run(
                    view.card, offset, 10
                )


def test_the_highlighter_finds_what_python_does_also_as_it_forgets():
    rng, compiled_find = (
        random.Random(3),
        compiled_highlighter.CompiledHighlighter(max_terms=40).find,
    )
    pieces = ["Tax", "décret", "12", "(a)", "c++", "税法", "-", ".", ",", ";", " ", " ", "\n"]
    wanted = frozenset(map(term_hash, ["tax", "decret", "12(a)", "12", "c++", "税法", "tax.12"]))
    texts = ["".join(rng.choices(pieces, k=rng.randrange(40))) for _ in range(300)]
    found = [compiled_find(text, wanted) for text in texts]

    assert found == [find(text, wanted) for text in texts]
    assert {term for own in found for term, *_ in own} == wanted
