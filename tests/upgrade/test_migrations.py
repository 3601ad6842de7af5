"""A migration can be cut short after any statement and run again, on SQLite and on MySQL."""

import re
from contextlib import contextmanager
from itertools import count

import pytest
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from hushfind.errors import InputError
from hushfind.hub.storage.database import Database
from hushfind.sql.migrating import latest_revision, migrate
from tests.upgrade.stored import Stored

_READS = re.compile(r"\s*(SELECT|SHOW|DESCRIBE|PRAGMA|SET)\b", re.IGNORECASE)


class Killed(Exception):
    """The open transaction is rolled back, as it is when its process dies."""


@contextmanager
def connected(url):
    engine = sa.create_engine(url.replace("mysql:", "mysql+pymysql:"))
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


def contents(url):
    """Return the structure and the rows of every table."""
    with connected(url) as connection:
        (schema := sa.MetaData()).reflect(connection)
        return {
            name: (
                [(column.name, str(column.type), column.nullable) for column in table.c],
                sorted((index.name, index.columns.keys()) for index in table.indexes),
                sorted(map(repr, connection.execute(table.select()))),
            )
            for name, table in schema.tables.items()
        }


def migrate_at_most(url, statements):
    """Migrate, but die in place of the next write or the commit. Say whether it got to its end."""
    sent = count()

    def step():
        if next(sent) == statements:
            raise Killed

    def before(connection, cursor, statement, *_):
        if not _READS.match(statement):
            step()

    try:
        with connected(url) as connection:
            sa.event.listen(connection, "before_cursor_execute", before)
            migrate(connection)
            step()
    except Killed:
        return False
    return True


@pytest.fixture(params=["empty SQLite", "format 1 in SQLite", "empty MySQL", "format 1 in MySQL"])
def make_database(request, tmp_path_factory):
    def make():
        is_empty = request.param.startswith("empty")
        if request.param.endswith("MySQL"):
            mariadb = request.getfixturevalue("mariadb").start()
            return mariadb.new_database() if is_empty else Stored("servers").database(mariadb)
        folder = tmp_path_factory.mktemp("tables")
        data = folder if is_empty else Stored("embedded").data_folder(folder)
        return f"sqlite:///{data / 'hub.sqlite3'}"

    return make


def test_a_migration_that_is_killed_after_each_statement_ends_as_an_undisturbed_one(make_database):
    undisturbed, killed = make_database(), make_database()
    assert migrate_at_most(undisturbed, None)

    deaths = next(number for number in count() if migrate_at_most(killed, number))

    assert deaths > 5
    assert contents(killed) == contents(undisturbed)
    assert contents(killed)["alembic_version"][2] == [repr((latest_revision(),))]


def test_on_mysql_every_kind_of_step_can_be_repeated(mariadb):
    url = mariadb.start().new_database()
    steps = [
        lambda op: op.create_table("a", sa.Column("id", sa.Integer), sa.Column("x", sa.Integer)),
        lambda op: op.create_table("spare", sa.Column("id", sa.Integer)),
        lambda op: op.add_column("a", sa.Column("y", sa.Integer)),
        lambda op: op.create_index("by_y", "a", ["y"]),
        lambda op: op.drop_index("by_y", "a"),
        lambda op: op.drop_column("a", "x"),
        lambda op: op.alter_column("a", "y", new_column_name="z", existing_type=sa.Integer),
        lambda op: op.rename_table("a", "b"),
        lambda op: op.drop_table("spare"),
    ]
    with connected(url) as connection:
        migrate(connection, "base")
        op = Operations(MigrationContext.configure(connection))
        for step in steps:
            step(op)
            step(op)
        with pytest.raises(sa.exc.DBAPIError, match="already exists"):  # It is another's table.
            op.create_table("b", sa.Column("other", sa.Integer))

    assert contents(url).keys() == {"alembic_version", "b"}
    assert [name for name, *_ in contents(url)["b"][0]] == ["id", "z"]


async def test_the_tables_of_another_data_folder_are_not_migrated(mariadb, tmp_path):
    before = contents(url := Stored("servers").database(mariadb))
    database = Database(url, tmp_path / "unused")

    with pytest.raises(InputError, match="another data folder"):
        await database.open(identity=1, has_documents=False)
    await database.close()

    assert contents(url) == before
