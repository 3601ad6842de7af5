"""Each fuzzing target holds on its seeds and on a fixed set of variations of them."""

import pytest

from tests.fuzzing import postings, query, snapshot, terms
from tests.fuzzing.inputs import variations


@pytest.mark.parametrize(
    ("target", "count"),
    [(query, 500), (terms, 600), (postings, 500), (snapshot, 100)],
    ids=["query", "terms", "postings", "snapshot"],
)
def test_the_target_holds(target, count):
    seeds = target.seeds()
    for data in [*seeds, *variations(seeds, count)]:
        try:
            target.check(data)
        except Exception as error:
            error.add_note(f"The input was {data!r}.")
            raise
