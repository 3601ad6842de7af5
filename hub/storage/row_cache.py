"""Holds rows for the length of a batch, so that one statement reads those of all its items.

It watches the connection's writes, and forgets all that one of them could have changed.
A write with the execution option `by_id` touches only the row whose id is bound as `key`.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Executable,
    Row,
    Table,
    bindparam,
    event,
    select,
)

from hushfind.hub.storage import memo

MAX_ROWS = 10_000  # Of one kind. A batch of sitemaps may ask for a million.

_Rows = dict[object, Row[Any] | None]  # By a column's value. None says that no row has it.
_Names = tuple[str, ...]  # Of the columns that are read. If it is empty, all are.


@contextmanager
def holding(connection: Connection) -> Iterator[None]:
    """Keep rows until the block ends, which must be within its transaction."""
    with memo.keeping(connection, __name__):
        event.listen(connection, "before_execute", _note_statement)
        try:
            yield
        finally:
            event.remove(connection, "before_execute", _note_statement)


def look_up(connection: Connection, column: Column[Any], value: object) -> Any:
    """Return the row that has a value of a unique column, or None."""
    if value not in (rows := _held(connection, column)):
        rows[value] = connection.execute(_query(column, many=False), {"value": value}).first()
    return rows[value]


def look_up_all(
    connection: Connection, column: Column[Any], values: Iterable[object], names: _Names = ()
) -> list[Any]:
    """Return the rows that have some values of a unique column: whole, or the named columns."""
    if len(held := _held(connection, column, names)) > MAX_ROWS:
        held.clear()
    rows = {value: held.get(value) for value in values}
    if missing := [value for value in rows if value not in held]:
        found = connection.execute(_query(column, True, names), {"values": missing}).all()
        rows |= {getattr(row, column.name): row for row in found}
        held |= rows
    return list(filter(None, rows.values()))


def rule_out(
    connection: Connection,
    column: Column[Any],
    values: Iterable[object],
    *among: ColumnElement[bool],
) -> None:
    """Find out which values no row has. `among` may leave out rows that nobody will ask about."""
    absent = set(values) - {None}
    query = select(column).distinct().where(column.in_(absent), *among)
    absent -= set(connection.scalars(query)) if absent else absent
    _held(connection, column).update(dict.fromkeys(absent))


def is_ruled_out(connection: Connection, column: Column[Any], value: object) -> bool:
    """Say whether it is known, without asking, that no row has a value."""
    return _held(connection, column).get(value, ()) is None


def forget_row(
    connection: Connection, table: Table, key: object, values: Mapping[str, Any]
) -> None:
    """Forget what is outdated when the row with an id gets some values, or is deleted."""
    for (name, _), rows in _of_table(connection, table).items():
        if name == "id":
            rows.pop(key, None)
        else:
            for value in [value for value, row in rows.items() if row and row.id == key]:
                del rows[value]
        if name in values:
            rows.pop(values[name], None)


def forget_absence(connection: Connection, table: Table, values: Mapping[str, Any]) -> None:
    """Forget what is outdated when a row is added."""
    for (name, _), rows in _of_table(connection, table).items():
        if name in values:
            rows.pop(values[name], None)
        elif not table.c[name].nullable or table.c[name].default is not None:
            rows.clear()


def _of_table(connection: Connection, table: Table) -> dict[tuple[str, _Names], _Rows]:
    tables: dict[Table, dict[tuple[str, _Names], _Rows]] = connection.info.get(__name__, {})
    return tables.setdefault(table, {})


def _held(connection: Connection, column: Column[Any], names: _Names = ()) -> _Rows:
    return _of_table(connection, column.table).setdefault((column.name, names), {})


@cache
def _query(column: Column[Any], many: bool, names: _Names = ()) -> Executable:
    among = column.in_(bindparam("values", expanding=True))
    read = column.table.c[names] if names else column.table.c
    return select(*read).where(among if many else column == bindparam("value"))


def _note_statement(
    connection: Connection,
    statement: Any,
    many: list[dict[str, Any]],
    single: dict[str, Any],
    _: Mapping[str, Any],
) -> None:
    for given in many or [single] if statement.is_dml else ():
        if statement.is_insert and given:
            forget_absence(connection, statement.table, given)
        elif statement.get_execution_options().get("by_id"):
            forget_row(connection, statement.table, given["key"], given)
        else:
            for rows in _of_table(connection, statement.table).values():
                rows.clear()
