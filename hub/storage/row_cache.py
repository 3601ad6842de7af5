"""Holds rows for the length of a batch, so that one statement reads those of all its items.

It watches the connection's writes, and forgets every row that one of them could have changed.
A write with the execution option `by_id` touches only the row whose id is bound as `key`.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from sqlalchemy import Column, Connection, Executable, Row, bindparam, event, select

from hushfind.hub.storage import memo

_Rows = dict[object, Row[Any] | None]  # By a unique column's value. None says that there is none.


@contextmanager
def holding(connection: Connection) -> Iterator[None]:
    """Keep rows until the block ends, which must be within its transaction."""
    with memo.keeping(connection, __name__):
        event.listen(connection, "before_execute", _forget_written)
        try:
            yield
        finally:
            event.remove(connection, "before_execute", _forget_written)


def read_ahead(connection: Connection, column: Column[Any], values: Iterable[object]) -> None:
    """Read the rows that have some values of a unique column."""
    rows: _Rows = dict.fromkeys(values)
    found = connection.execute(_query(column, many=True), {"values": list(rows)})
    _held(connection, column).update(rows | {getattr(row, column.name): row for row in found})


def look_up(connection: Connection, column: Column[Any], value: object) -> Any:
    """Return the row that has a value of a unique column, or None."""
    if value not in (rows := _held(connection, column)):
        rows[value] = connection.execute(_query(column, many=False), {"value": value}).first()
    return rows[value]


def _held(connection: Connection, column: Column[Any]) -> _Rows:
    tables: dict[str, dict[str, _Rows]] = connection.info.get(__name__, {})
    return tables.setdefault(column.table.name, {}).setdefault(column.name, {})


@cache
def _query(column: Column[Any], many: bool) -> Executable:
    among = column.in_(bindparam("values", expanding=True))
    return select(column.table).where(among if many else column == bindparam("value"))


def _forget_written(
    connection: Connection,
    statement: Any,
    many: list[dict[str, Any]],
    single: dict[str, Any],
    _: Mapping[str, Any],
) -> None:
    if not statement.is_dml:
        return
    is_by_id = statement.get_execution_options().get("by_id")
    for name, rows in connection.info[__name__].get(statement.table.name, {}).items():
        for given in many or [single]:
            if statement.is_insert and name in given:
                rows.pop(given[name], None)
            elif is_by_id and name == "id" and name not in given:
                rows.pop(given["key"], None)
            else:
                rows.clear()
