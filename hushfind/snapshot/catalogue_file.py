"""A segment's catalogue as a file of columns, which every visitor downloads.

Its documents are in the order of `Catalogue.filed`, so facets are runs and days small steps.
"""

from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from hushfind.index.catalogue import COLUMNS, FACETS, LAST_DAY, LENGTHS, SMALL_COLUMNS, Catalogue
from hushfind.index.postings import Ints
from hushfind.search.static_rank import STUFFED
from hushfind.snapshot.columns import ensure, pack_columns, read_columns
from hushfind.wire.search import Facet

MAX_PASSAGES = 1 << 23

_PLAIN = tuple(name for name in COLUMNS if name not in ("first", "passages", "published", "tie"))
_VALUES = TypeAdapter(dict[Facet, list[str]])


class Bundles(NamedTuple):
    """For each bundle, how many cards it has and its bytes. The first starts with passage 1."""

    cards: Ints
    sizes: Ints


def pack_catalogue(catalogue: Catalogue, bundles: Bundles) -> bytes:
    """Return the file. The catalogue's `tie` must never fall."""
    lengths, counts = catalogue["length_step"], catalogue["passages"]
    usual = np.rint(np.bincount(lengths, counts) / np.bincount(lengths).clip(1)).astype(np.int32)
    pages = np.diff(catalogue.pages, prepend=0)
    pages[catalogue["first"]] = catalogue.pages[catalogue["first"]]
    coded = {
        "usual_passages": usual,
        "extra_passages": _zigzag(counts - usual[lengths]),
        "day_steps": _zigzag(np.diff(catalogue["published"], prepend=0)),
        "tie_steps": np.diff(catalogue["tie"], prepend=0),
        "page_steps": pages,
    }
    places = {"bundle_cards": bundles.cards, "bundle_bytes": bundles.sizes}
    plain = {name: catalogue[name] for name in _PLAIN}
    return pack_columns(plain | coded | places, catalogue.values)


def read_catalogue(data: bytes) -> tuple[Catalogue, Bundles]:
    """Read what `pack_catalogue` wrote. Raises ValueError or KeyError if it is damaged."""
    stored, notes = read_columns(data, MAX_PASSAGES)

    def column(name: str, length: int, limit: int = 1 << 31) -> Ints:
        numbers = stored[name][:]
        ensure(len(numbers) == length and numbers.max(initial=0) < limit)
        return numbers.astype(np.int32)

    values, size = _VALUES.validate_python(notes), stored["length_step"].length
    limits = dict.fromkeys(_PLAIN, 1 << 31) | dict.fromkeys(SMALL_COLUMNS, 128)
    limits |= {facet: len(values[facet]) for facet in FACETS}
    limits |= {"flaw": STUFFED + 1, "length_step": len(LENGTHS)}
    columns = {name: column(name, size, limit) for name, limit in limits.items()}
    # Ranking divides by it, but only for a document with a word in its title.
    columns["title_length"] = np.maximum(columns["title_length"], 1)
    usual = column("usual_passages", columns["length_step"].max() + 1, MAX_PASSAGES)
    counts = usual[columns["length_step"]] + _signed(column("extra_passages", size))
    days, ties = np.cumsum(_signed(column("day_steps", size))), np.cumsum(column("tie_steps", size))
    ensure(counts.min() > 0 and 0 <= days.min() <= days.max() <= LAST_DAY)
    ensure(ties[-1] < MAX_PASSAGES)
    steps, firsts = column("page_steps", counts.sum()), np.cumsum(counts) - counts
    pages = np.cumsum(steps)
    pages -= np.repeat(pages[firsts] - steps[firsts], counts)
    ensure(pages.max() < 1 << 31)
    decoded = {"passages": counts, "first": firsts, "published": days, "tie": ties}
    columns |= {name: numbers.astype(np.int32) for name, numbers in decoded.items()}
    count = stored["bundle_cards"].length
    bundles = Bundles(column("bundle_cards", count), column("bundle_bytes", count))
    ensure(counts[0] == 1 and 1 + bundles.cards.sum() == len(pages))
    return Catalogue(columns, np.arange(size) > 0, values, pages.astype(np.int32)), bundles


def _zigzag(numbers: Ints) -> Ints:
    """Return 0, 1, 2, 3 for 0, -1, 1, -2."""
    return np.where(numbers < 0, -2 * numbers - 1, 2 * numbers)


def _signed(zigzag: Ints) -> Ints:
    return zigzag >> 1 ^ -(zigzag & 1)
