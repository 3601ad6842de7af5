"""Derives a table from an annotated class, so that each column is declared once.

The class is also the type of the table's rows, against which mypy checks the name and type of each
column that is read or written. It has no instances: at run time a row is SQLAlchemy's own `Row`.
"""

from collections.abc import Callable, Mapping
from typing import Any, Generic, ParamSpec, TypeVar, cast, dataclass_transform, get_args

from sqlalchemy import Column, Index, MetaData, Table

metadata = MetaData()


@dataclass_transform(kw_only_default=True, frozen_default=True)
class TableRow:
    """The base of the row types, with what they need of `Row`."""

    _mapping: Mapping[str, Any]
    _asdict: Callable[[], dict[str, Any]]


Columns = ParamSpec("Columns")
R = TypeVar("R", bound=TableRow)


class TypedTable(Table, Generic[Columns, R]):
    """For mypy only: a table that is known to have these columns and this type of row."""


def column(sql_type: Any, *items: Any, **options: Any) -> Any:
    """Declare a column. It may be null only if its annotation allows None."""
    return lambda name, nullable: Column(name, sql_type, *items, nullable=nullable, **options)


def table(
    name: str, row_type: Callable[Columns, R], *indexes: Index, **options: Any
) -> "TypedTable[Columns, R]":
    """Return the table whose columns a row type declares."""
    columns = (
        getattr(row_type, field)(field, type(None) in get_args(annotation))
        for field, annotation in row_type.__annotations__.items()
    )
    made = Table(name, metadata, *columns, *indexes, mysql_charset="utf8mb4", **options)
    return cast("TypedTable[Columns, R]", made)
