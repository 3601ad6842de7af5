"""Static rank: a factor on a document's score that does not depend on the query."""

import numpy as np

from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import Floats, Ints

THIN, STUFFED = 1, 2  # The values of the column `flaw`.

LINKS = 0.01  # For each step of the column `links`.
FRESHNESS = 0.03  # From the oldest to the newest. A year older than that is as good as undated.
FLAWS = np.array([0, -0.2, -0.75])
OUTLINKED = -0.15  # So that the original leads, unless its copy is a clearly better match.
YEAR_DAYS = 365


def shares(catalogue: Catalogue, documents: Ints | slice) -> dict[str, Floats]:
    """Return what each signal adds."""
    published = catalogue["published"][documents]
    age = np.where(published, np.maximum(catalogue.latest_day - published, 0), YEAR_DAYS)
    return {
        "links": LINKS * catalogue["links"][documents],
        "freshness": FRESHNESS * (1 / (1 + age / YEAR_DAYS) - 0.5),
        "flaw": FLAWS[catalogue["flaw"][documents]],
        "copy": OUTLINKED * catalogue.outlinked[documents],
    }


def total(own: dict[str, Floats]) -> Floats:
    """Return 1 plus the shares."""
    return sum(own.values(), np.ones(1))


def static_rank(catalogue: Catalogue, documents: Ints | slice) -> Floats:
    """Return the documents' static rank."""
    return total(shares(catalogue, documents))
