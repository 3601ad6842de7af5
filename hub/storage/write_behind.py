"""Holds back a batch's inserts and deletes, so that one statement makes those of all its items.

A table's are made before any statement that names it, so nothing can tell that they were late.
Outside a batch they are made at once.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from typing import Any, ParamSpec

from sqlalchemy import Connection, Executable, Table, bindparam, event

from hushfind.hub.storage import memo, row_cache
from hushfind.sql.rows import R, TypedTable

P = ParamSpec("P")

_Write = tuple[bool, dict[str, Any]]  # Whether it is an insert, and its columns or its row's id.


@contextmanager
def holding(connection: Connection) -> Iterator[None]:
    """Hold writes back until the block ends, which must be within its transaction."""
    with memo.keeping(connection, __name__):
        event.listen(connection, "before_cursor_execute", _before_statement)
        try:
            yield
            for table in list(connection.info[__name__]):
                _make(connection, table, connection.info[__name__].pop(table, []))
        finally:
            event.remove(connection, "before_cursor_execute", _before_statement)


def add_later(
    connection: Connection, table: TypedTable[P, R], /, *_: P.args, **values: P.kwargs
) -> None:
    """Insert a row."""
    row_cache.forget_absence(connection, table, values)
    _hold(connection, table, (True, values))


def drop_later(connection: Connection, table: Table, key: object) -> None:
    """Delete the row with this id."""
    row_cache.forget_row(connection, table, key, {})
    _hold(connection, table, (False, {"id": key}))


def _hold(connection: Connection, table: Table, write: _Write) -> None:
    if (held := connection.info.get(__name__)) is None:
        _make(connection, table, [write])
    else:
        held.setdefault(table, []).append(write)


def _make(connection: Connection, table: Table, writes: list[_Write]) -> None:
    insert, delete = _statements(table)
    for (is_insert, _), alike in groupby(writes, lambda write: (write[0], write[1].keys())):
        rows = [values for _, values in alike]
        if is_insert:
            connection.execute(insert, rows)
        else:
            connection.execute(delete, {"keys": [row["id"] for row in rows]})


@cache
def _statements(table: Table) -> tuple[Executable, Executable]:
    return table.insert(), table.delete().where(table.c.id.in_(bindparam("keys", expanding=True)))


def _before_statement(connection: Connection, _cursor: object, text: str, *_: object) -> None:
    held = connection.info[__name__]
    for table in [table for table in held if _is_named(table.name, text)]:
        _make(connection, table, held.pop(table, []))


def _is_named(table: str, statement: str) -> bool:
    """A column may have a table's name, as `documents.links` has."""
    as_table = rf"(?:FROM|JOIN|INTO|UPDATE) {table}\b|\b{table}(?:\.| AS )"
    return table in statement and bool(re.search(as_table, statement))
