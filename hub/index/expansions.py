"""Replaces a document's PageRank, link texts and related words without indexing its text again.

Postings are only appended, so the new ones are filed under a passage number of their own, which has
no card. The commit log's `expansions_at` says which number counts for each document.
"""

from collections.abc import Callable

import numpy as np

from hushfind.hub.analysis.batch import Job
from hushfind.index.catalogue import Catalogue
from hushfind.index.postings import Ints


def with_kept_bodies(
    jobs: list[Job], catalogue: Catalogue, kept_base_end: Callable[[int], int]
) -> list[Job]:
    """Mark the jobs whose documents are in the index as they are, but for their expansions.

    One that is in a snapshot's base is indexed whole, which moves it to the recent segment, unless
    so many passages change that a new base is due.
    """
    rows = np.flatnonzero(np.isin(catalogue["id"], [job.id for job in jobs]) & catalogue.live)
    rows = rows[catalogue["first"][rows] >= kept_base_end(int(catalogue["passages"][rows].sum()))]
    columns = (catalogue[name][rows].astype(np.uint32).tolist() for name in ("id", "stamp", "body"))
    indexed = set(zip(*columns, strict=True))
    return [job._replace(keeps_body=(job.id, job.stamp, job.body) in indexed) for job in jobs]


def first_passages(catalogue: Catalogue) -> Ints:
    """For each passage number, return the first of the live document whose expansions it has, or 0.

    It ends in one more 0, for numbers that are newer than the catalogue.
    """
    firsts, live = np.zeros(len(catalogue.pages) + 1, np.int32), catalogue.live
    firsts[catalogue["expansions_at"][live]] = catalogue["first"][live]
    return firsts


def replaced_since(catalogue: Catalogue, passage: int) -> bool:
    """Say whether a document from before a passage number has had new expansions since."""
    is_earlier = catalogue.live & (catalogue["first"] < passage)
    return bool((catalogue["expansions_at"][is_earlier] >= passage).any())
