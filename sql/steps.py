"""Steps of a migration that are safe to repeat. MySQL keeps each one even if the rest never ran."""

from typing import Any

from alembic import op
from sqlalchemy import Column, inspect


def add_column(table: str, column: Column[Any]) -> None:
    """Add a column, unless the table has it."""
    if all(each["name"] != column.name for each in inspect(op.get_bind()).get_columns(table)):
        op.add_column(table, column)


def create_index(name: str, table: str, columns: list[str]) -> None:
    """Create an index, unless the table has it."""
    if not inspect(op.get_bind()).has_index(table, name):
        op.create_index(name, table, columns)
