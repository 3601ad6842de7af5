"""The tables as files that either database can load: zstd JSON Lines, one object a row."""

import base64
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import zstandard
from sqlalchemy import Connection, LargeBinary, Table, delete, insert, select

from hushfind.sql.tables import metadata

ROWS_AT_ONCE = 1000


def file_name(table: Table) -> str:
    """Return what a table's file is called."""
    return f"{table.name}.jsonl.zst"


def dump(connection: Connection, folder: Path) -> None:
    """Write a file for each table."""
    packer = zstandard.ZstdCompressor(write_checksum=True)
    for table in metadata.sorted_tables:
        query = select(*(column for column in table.c if column.computed is None))
        rows = connection.execute(query.execution_options(yield_per=ROWS_AT_ONCE)).mappings()
        with zstandard.open(folder / file_name(table), "wt", packer, encoding="utf-8") as file:
            file.writelines(json.dumps(dict(row), default=_as_text) + "\n" for row in rows)
            file.write("null\n")  # The end, as zstd reads a cut frame without complaint.


def load(connection: Connection, folder: Path) -> None:
    """Replace every table's rows. Raises ValueError if a file is not whole."""
    for table in metadata.sorted_tables:
        connection.execute(delete(table))
        for rows in _batches(folder / file_name(table), table):
            connection.execute(insert(table), rows)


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
