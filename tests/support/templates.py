"""What every hub of the tests' own process would work out again: its tables, and its SQL."""

import shutil
from functools import partial

from sqlalchemy import create_engine
from sqlalchemy.ext.asyncio import create_async_engine
from sqlalchemy.util import LRUCache

from hushfind.hub.storage import database, mysql
from hushfind.sql.migrating import migrate
from hushfind.system.data_folder import DataFolder


class EmptyTables:
    """Runs the migrations once for each kind of database, and hands out copies of the result."""

    def __init__(self, folder):
        self._file, self._url = folder / "template.sqlite3", None

    async def copy_to_folder(self, data):
        if not self._file.exists():
            await self._migrate(None)
        data.mkdir(mode=0o700)
        shutil.copy(self._file, DataFolder(data).database)

    async def copy_to_server(self, mariadb, url):
        if not self._url:
            await self._migrate(template := mariadb.new_database())
            self._url = template
        mariadb.copy_tables(self._url, url)

    async def _migrate(self, url):
        template = database.Database(url, self._file)
        await template.write(migrate)
        await template.close()


class _CompiledStatements(LRUCache):
    """SQLAlchemy's keys begin with the engine's own dialect object. Here only its name counts."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, value):
        super().__setitem__((key[0].name, *key[1:]), value)


def share_compiled_statements(patch):
    """Have all engines use one cache."""
    shared = {"execution_options": {"compiled_cache": _CompiledStatements(2000)}}
    patch.setattr(database, "create_engine", partial(create_engine, **shared))
    patch.setattr(mysql, "create_async_engine", partial(create_async_engine, **shared))
