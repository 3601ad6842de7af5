"""Fills an empty hub from a backup, on either database. A failure leaves it empty."""

import asyncio
import json
import re
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, delete, select, update

from hushfind.errors import BucketError, InputError
from hushfind.hub.crawl.frontier.url_queue import State
from hushfind.hub.history import numbering
from hushfind.hub.maintenance.backup import FORMAT, LAST_MEMBER
from hushfind.hub.maintenance.dump import REVISION_FILE, load, upgrade
from hushfind.hub.storage import packs
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.database import Database, read_state, write_state
from hushfind.hub.storage.durable import write_all_durably, write_durably
from hushfind.hub.storage.home import Home
from hushfind.settings import Settings
from hushfind.sql.tables import leases, sites, state, urls
from hushfind.system.archives import FIRST_MEMBER

# Files up to this size are written in batches, which share their syncs.
SMALL_FILE_BYTES = 100_000
FILES_AT_ONCE = 1000

_KEPT = re.compile(
    rf"tables/([a-z_]+\.jsonl\.zst|{REVISION_FILE})"
    r"|changes/[0-9a-f]{64}"
    r"|documents/[0-9]+/[0-9a-f]{2}(/[0-9a-f]{64}\.(zst|delta)|\.pack)"
)


async def restore(settings: Settings, home: Home, file: Path) -> None:
    """Put the tables and files in place. The index is built when the hub is next opened."""
    folder = home.folder
    database = Database(settings.database_url, folder.database)
    try:
        if settings.is_shared:
            await database.require_lock()
        await database.open(home.identity, home.has_documents)
        if await database.rows(select(sites.c.id).limit(1)):
            raise InputError(
                f"The hub on {folder.path} has sites, which a restore would destroy. Give it a "
                "new folder with --data, and an empty database if it uses MySQL."
            )
        with tempfile.TemporaryDirectory(dir=folder.scratch) as scratch, _reading(file):
            await asyncio.to_thread(_extract, file, Path(scratch))
            await asyncio.to_thread(upgrade, Path(scratch, "tables"))
            for name, target in (("documents", home.documents), ("changes", home.changes)):
                await asyncio.to_thread(_put_in_place, Path(scratch, name), target)
            await database.write(_load, Path(scratch, "tables"))
    finally:
        await database.close()


def check_header(file: Path) -> None:
    """Raise `InputError` unless a file starts as a backup that this release can read."""
    with _reading(file), tarfile.open(file, "r|*") as archive:
        first = archive.next()
        if not (first and first.name == FIRST_MEMBER and (content := archive.extractfile(first))):
            raise ValueError("it was not made by `hushfind backup`")
        about = json.loads(content.read(10_000))
        if about["format"] > FORMAT:
            raise InputError(
                f"{file} was made by Hushfind {about['release']}, in a format that this release "
                "cannot read. Upgrade Hushfind. Nothing was changed."
            )


def _extract(file: Path, scratch: Path) -> None:
    name = ""
    small: dict[Path, bytes] = {}
    with tarfile.open(file, "r|*") as archive:
        while member := archive.next():
            name = member.name
            is_kept = member.isfile() and _KEPT.fullmatch(name)
            if is_kept and (content := archive.extractfile(member)):
                if member.size <= SMALL_FILE_BYTES:
                    small[scratch / name] = content.read()
                else:
                    write_durably(scratch / name, content)
            if len(small) == FILES_AT_ONCE:
                write_all_durably(small)
                small.clear()
            archive.members.clear()  # type: ignore[attr-defined]  # Or it remembers millions.
    if name != LAST_MEMBER:
        raise ValueError("it is cut short")
    write_all_durably(small)


def _put_in_place(extracted: Path, target: BlobStore) -> None:
    target.clear()
    extracted.mkdir(exist_ok=True)
    if not target.path:  # Only a local folder has packs.
        packs.unpack_all(extracted)
    target.fill_from(extracted)


def _load(connection: Connection, tables: Path) -> None:
    fresh = read_state(connection)
    load(connection, tables)
    log = numbering.carried_over(read_state(connection), time.time())
    connection.execute(delete(state))  # The index's numbers were the old hub's.
    write_state(connection, **fresh | log | {"index_format": 0})
    reading = urls.c.id.in_(select(leases.c.url_id).filter_by(kind="ocr"))
    connection.execute(update(urls).where(reading).values(state=State.OCR))
    connection.execute(update(urls).filter_by(state=State.LEASED).values(state=State.QUEUED))
    connection.execute(delete(leases))


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file} is no whole backup: {error}. Try another.") from error
    except BucketError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot restore {file}: {error.strerror}. Check its name and the disk's free space."
        ) from error
