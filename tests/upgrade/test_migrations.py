"""A migration can be cut short after any statement and run again, on SQLite and on MySQL."""

import re
import sys
from contextlib import contextmanager
from itertools import count

import pytest
import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations

from hushfind.errors import InputError
from hushfind.hub.storage.database import Database
from hushfind.sql.migrating import latest_revision, migrate
from hushfind.sql.tables import sites, urls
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


@pytest.mark.parametrize("kind", ["SQLite", "MySQL"])
def test_each_meaning_of_a_format_1_column_moves_to_its_own(kind, request, tmp_path):
    url = f"sqlite:///{tmp_path / 'hub.sqlite3'}"
    if kind == "MySQL":
        url = request.getfixturevalue("mariadb").start().new_database()
    version, images, key = ["content", 7], [{"url": "a.png"}], 2**62 + 1
    cases = [  # A row's site, its columns in format 1, and the same afterwards.
        (1, {"role": "list", "barren": 2}, {"nesting": 2, "barren": 0}),
        (1, {"barren": 2}, {"nesting": 0, "barren": 2}),
        (1, {"stamp": "May", "hints": 1}, {"lastmod": "May", "lastmod_changes": 1}),
        (1, {"role": "image", "stamp": "ab"}, {"showing_hash": "ab", "lastmod": None}),
        (1, {"held": version}, {"held": version, "held_images": None}),
        (1, {"held": [version, key, images]}, {"held_canonical": key, "held_images": images}),
        (1, {"held": [version, None, []]}, {"held": version, "held_canonical": None}),
        (1, {"depth": 3, "revisit_at": 3}, {"revisit_at": 0}),
        (1, {"revisit_at": 1.8e9}, {"revisit_at": 1.8e9}),
        (2, {"stamp": "9-1"}, {"file_stamp": "9-1", "lastmod": None}),
        (2, {"depth": 0, "stamp": "drive"}, {"file_stamp": None}),
    ]
    with connected(url) as connection:
        migrate(connection, "0001")
        (old := sa.MetaData()).reflect(connection)

        def insert(name, **values):
            table = old.tables[name]
            blank = {c.name: "0" for c in table.c if not c.nullable and c.computed is None}
            blank |= {c.name: 0 for c in table.c if isinstance(c.type, sa.Boolean)}
            connection.execute(table.insert().values(blank | values))

        old.tables["urls"].c.held.type = sa.JSON()
        insert("sites", id=1, kind="crawl")
        insert("sites", id=2, kind="folder")
        for number, (site_id, before, _) in enumerate(cases):
            insert("urls", id=number, site_id=site_id, **{"role": "page", "depth": 1} | before)

    with connected(url) as connection:
        migrate(connection)
        rows = connection.execute(urls.select().order_by(urls.c.id)).mappings().all()
        drives = connection.scalars(sa.select(sites.c.file_system).order_by(sites.c.id)).all()

    expected = [after for *_, after in cases]
    assert [{k: row[k] for k in each} for row, each in zip(rows, expected, strict=True)] == expected
    assert drives == [None, "drive"]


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


def test_tables_that_are_up_to_date_open_without_alembic(tmp_path, monkeypatch):
    with connected(url := f"sqlite:///{tmp_path / 'hub.sqlite3'}") as connection:
        migrate(connection)
    monkeypatch.setitem(sys.modules, "alembic", None)  # Importing it fails.
    with connected(url) as connection:
        migrate(connection)
    assert contents(url)["alembic_version"][2] == [repr((latest_revision(),))]
