"""Takes possession of a data folder: locks it, and gives it an identity and tokens."""

import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from hushfind.errors import DamagedError, InputError
from hushfind.folder import DataFolder, Role
from hushfind.hub.blobs import write_durably

FORMAT = 1
ROLES: tuple[Role, ...] = ("admin", "local")


@dataclass(frozen=True)
class Home:
    """A data folder that this process alone is using."""

    folder: DataFolder
    identity: int  # Ties the tables and the Redis keys to this folder.
    tokens: dict[Role, str]

    @property
    def has_documents(self) -> bool:
        """Some site's files are in the folder."""
        return any(self.folder.documents.glob("*"))


@contextmanager
def occupy(folder: DataFolder) -> Iterator[Home]:
    """Hold the folder for the length of the block. The system frees it if the process dies."""
    lock = FileLock(folder.lock, blocking=False)
    try:
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Hushfind is already running on {folder.path}. Add to it with `hushfind site add`, "
            "stop it, or give this one another folder with --data."
        ) from None
    except OSError as error:
        raise InputError(
            f"Cannot keep data in {folder.path}: {error.strerror}. Choose a folder with --data."
        ) from error
    try:
        identity = _identity(folder)
        shutil.rmtree(folder.scratch, ignore_errors=True)
        folder.scratch.mkdir(exist_ok=True)
        yield Home(folder, identity, {role: _token(folder, role) for role in ROLES})
    finally:
        folder.address.unlink(missing_ok=True)
        lock.release()


def _identity(folder: DataFolder) -> int:
    if not folder.identity.exists():
        fresh = {"format": FORMAT, "identity": secrets.randbits(32)}
        write_durably(folder.identity, json.dumps(fresh).encode())
    try:
        stored = json.loads(folder.identity.read_text())
        is_newer = stored["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise DamagedError(
            f"{folder.identity} is damaged. Restore a backup to a new folder."
        ) from None
    if is_newer:
        raise InputError(
            f"{folder.path} has format {stored['format']}, and this release reads up to {FORMAT}. "
            "Upgrade Hushfind. Nothing was changed."
        )
    return int(stored["identity"])


def _token(folder: DataFolder, role: Role) -> str:
    if not (folder.token_file(role).exists() and folder.read_token(role)):
        write_durably(folder.token_file(role), f"{secrets.token_hex(24)}\n".encode())
    return folder.read_token(role)
