"""Makes a migration safe to run again on MySQL after it was killed.

MySQL commits each change of structure at once, while a revision is recorded only at its end. So a
statement whose effect is already there counts as done. Importing this module registers that with
Alembic. SQLite needs none of it, since its migrations are one transaction.

Changes of data are not covered. Put them after the last change of structure in their revision, so
that they are committed together with its number.
"""

from typing import Any

from alembic.ddl.base import AddColumn, DropColumn, RenameTable
from alembic.ddl.mysql import MySQLChangeColumn, MySQLImpl
from pymysql.constants import ER
from sqlalchemy import CursorResult, inspect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateIndex, CreateTable, DropIndex, DropTable

# For each kind of statement, the errors that MySQL gives when it is run a second time.
_ERRORS_OF_A_REPEAT: dict[type, set[int]] = {
    CreateTable: {ER.TABLE_EXISTS_ERROR},
    DropTable: {ER.BAD_TABLE_ERROR},
    RenameTable: {ER.NO_SUCH_TABLE, ER.TABLE_EXISTS_ERROR},
    AddColumn: {ER.DUP_FIELDNAME},
    DropColumn: {ER.CANT_DROP_FIELD_OR_KEY},
    MySQLChangeColumn: {ER.BAD_FIELD_ERROR},
    CreateIndex: {ER.DUP_KEYNAME},
    DropIndex: {ER.CANT_DROP_FIELD_OR_KEY},
}


class RepeatableMySQL(MySQLImpl):
    """Alembic uses the last class that was defined for a dialect."""

    __dialect__ = "mysql"

    def _exec(self, construct: Any, *args: Any, **kwargs: Any) -> CursorResult[Any] | None:
        try:
            return super()._exec(construct, *args, **kwargs)
        except DBAPIError as error:
            code = error.orig.args[0] if error.orig and error.orig.args else None
            if code in _ERRORS_OF_A_REPEAT.get(type(construct), ()) and self._is_done(construct):
                return None
            raise

    def _is_done(self, construct: Any) -> bool:
        """Rule out the other causes of the same error, such as another program's table."""
        assert self.connection
        schema = inspect(self.connection)

        def columns(table: str) -> set[str]:
            return {column["name"] for column in schema.get_columns(table)}

        if isinstance(construct, CreateTable):
            return columns(construct.element.name) >= set(construct.element.c.keys())
        if isinstance(construct, RenameTable):
            renamed = schema.has_table(construct.new_table_name)
            return renamed and not schema.has_table(construct.table_name)
        if isinstance(construct, MySQLChangeColumn):
            return construct.newname in columns(construct.table_name)
        return True
