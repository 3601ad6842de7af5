"""The tables as files that either database can load: zstd JSON Lines, one object a row.

A file beside them names their revision, so that a later release can migrate them.
"""

import base64
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zstandard
from sqlalchemy import URL, Connection, MetaData, Table, create_engine, select
from sqlalchemy.types import JSON, LargeBinary

from hushfind.sql.migrating import latest_revision, migrate
from hushfind.sql.tables import metadata

ROWS_AT_ONCE = 1000
REVISION_FILE = "revision"
FIRST_REVISION = "0001"  # That of a dump with no such file.


def file_name(table: Table) -> str:
    """Return what a table's file is called."""
    return f"{table.name}.jsonl.zst"


def dump(connection: Connection, folder: Path) -> None:
    """Write a file for each table."""
    (folder / REVISION_FILE).write_text(latest_revision())
    packer = zstandard.ZstdCompressor(write_checksum=True)
    for table in metadata.sorted_tables:
        query = select(*(column for column in table.c if column.computed is None))
        rows = connection.execute(query.execution_options(yield_per=ROWS_AT_ONCE)).mappings()
        with zstandard.open(folder / file_name(table), "wt", packer, encoding="utf-8") as file:
            file.writelines(json.dumps(dict(row), default=_as_text) + "\n" for row in rows)
            file.write("null\n")  # The end, as zstd reads a cut frame without complaint.


def upgrade(folder: Path) -> None:
    """Bring a dump up to the latest revision. Raises ValueError if a file is not whole.

    The migrations run in a scratch database, so the hub's own tables are filled in one transaction.
    """
    named = folder / REVISION_FILE
    revision = named.read_text() if named.exists() else FIRST_REVISION
    if revision == latest_revision():
        return
    folder.mkdir(exist_ok=True)
    url = URL.create("sqlite", database=str(folder / "upgrade.sqlite3"))
    engine = create_engine(url, hide_parameters=True)
    try:
        with engine.begin() as connection:
            migrate(connection, revision)
            load(connection, folder, _reflected(connection))
        with engine.begin() as connection:
            migrate(connection)
            dump(connection, folder)
    finally:
        engine.dispose()


def load(connection: Connection, folder: Path, schema: MetaData = metadata) -> None:
    """Replace every table's rows. Raises ValueError if a file is not whole."""
    for table in schema.sorted_tables:
        connection.execute(table.delete())
        for rows in _batches(folder / file_name(table), table):
            connection.execute(table.insert(), rows)


def _reflected(connection: Connection) -> MetaData:
    """Return the tables as the migrations so far have made them."""
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: name != "alembic_version")
    for table in schema.tables.values():
        for column in table.c:
            if isinstance(column.type, JSON):  # Reflection would store None as JSON's null.
                column.type = JSON(none_as_null=bool(column.nullable))
    return schema


def _batches(path: Path, table: Table) -> Iterator[list[dict[str, Any]]]:
    binary = [column.name for column in table.c if isinstance(column.type, LargeBinary)]
    batch: list[dict[str, Any]] = []
    try:
        with path.open("rb") as file:
            lines = io.TextIOWrapper(zstandard.ZstdDecompressor().stream_reader(file), "utf-8")
            while row := json.loads(lines.readline()):
                filled = (name for name in binary if row[name] is not None)
                batch.append(row | {name: base64.b64decode(row[name]) for name in filled})
                if len(batch) == ROWS_AT_ONCE:
                    yield batch
                    batch = []
            lines.read()  # To the checksum.
    except (zstandard.ZstdError, FileNotFoundError, ValueError) as error:
        raise ValueError(f"its table {table.name} is missing or damaged") from error
    if batch:
        yield batch


def _as_text(value: bytes) -> str:
    return base64.b64encode(value).decode()
