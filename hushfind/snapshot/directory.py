"""A table's directory: which records hold a term's lists, and how common the commonest words are.

A group is a pair, a family that the directory lists, or else a term with a copy of its family.
"""

from typing import Any

import numpy as np

from hushfind.index.families import Families
from hushfind.index.postings import Ints
from hushfind.snapshot.columns import Column, ensure
from hushfind.snapshot.posting_lists import PostingLists
from hushfind.snapshot.tables import Table


def title_group(group: Any) -> Any:
    """Return the group that has the title lists of a common one."""
    return group + 1


class Directory:
    """Raises ValueError if the columns do not fit together.

    `given` is its file, whose lists are in no record. `families` are those that it or the base's
    lists.
    """

    def __init__(
        self, columns: dict[str, Column], table: Table, given: PostingLists, families: Families
    ) -> None:
        self.table, self.given, self.families = table, given, families
        steps, self.documents, pages = _rows(columns, "group_steps", "documents", "pages")
        ensure(self.documents.max(initial=0) <= table.size)
        ensure(pages.max(initial=0) <= table.shape.pages)
        sizes = pages * table.shape.page_bytes
        self._groups, self._bounds = np.cumsum(steps), np.append(0, np.cumsum(sizes))
        ensure(self._bounds[-1] <= table.size)
        steps, *counts = _rows(columns, "common_steps", "term_documents", "family_documents")
        ensure(np.max(counts, initial=0) <= given.passage_count)
        # By term, how many documents have it, and how many have any term of its family.
        self.common = dict(
            zip(np.cumsum(steps).tolist(), np.transpose(counts).tolist(), strict=True)
        )
        self._common_groups = set(map(self._group, self.common))
        self._given_groups = set(map(self._group, set(given.terms())))

    def records(self, term: int, titles: bool = False) -> list[int]:
        """Return the records of a term's group, or those that hold its title lists."""
        if (group := self._group(term)) in self._given_groups:
            return []
        if group not in self._common_groups:
            return self._records(group)
        return self._records(title_group(group)) + ([] if titles else self._records(group))

    def record_at(self, page: int) -> int:
        """Return the record that a page is part of."""
        return int(self._bounds.searchsorted(page * self.table.shape.page_bytes, "right")) - 1

    def bounds(self, record: int) -> list[int]:
        """Return where a record starts and ends in the table."""
        return list(self._bounds[record : record + 2].tolist())

    def _group(self, term: int) -> int:
        return min(self.families.stems(term), default=term)

    def _records(self, group: int) -> list[int]:
        first, end = self._groups.searchsorted((group, group + 1)).tolist()
        shared = first == end > 0 and not self.documents[first - 1]
        return list(range(first - shared, end))


def _rows(columns: dict[str, Column], *names: str) -> list[Ints]:
    ensure(len({columns[name].length for name in names}) == 1)
    return [columns[name][:] for name in names]
