"""Takes possession of a data folder: locks it, and gives it an identity and tokens."""

import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from hushfind.errors import DamagedError, InputError
from hushfind.hub.storage.blob_store import BlobStore
from hushfind.hub.storage.bucket import S3Store
from hushfind.hub.storage.disk_space import release_reserve
from hushfind.hub.storage.durable import make_folder, write_durably
from hushfind.hub.storage.local_store import LocalStore
from hushfind.system.data_folder import DataFolder, Role

FORMAT = 2
ROLES: tuple[Role, ...] = ("admin", "local")


@dataclass(frozen=True)
class Home:
    """A data folder that this process alone is using."""

    folder: DataFolder
    identity: int  # Ties the tables and the Redis keys to this folder.
    tokens: dict[Role, str]
    bucket: S3Store | None = None

    @property
    def documents(self) -> BlobStore:
        """Where the sites' files are."""
        return self.bucket / "documents" if self.bucket else LocalStore(self.folder.documents)

    @property
    def changes(self) -> BlobStore:
        """Where the change log's files are."""
        return self.bucket / "changes" if self.bucket else LocalStore(self.folder.changes)

    @property
    def has_documents(self) -> bool:
        """Some site has files."""
        sites = filter(str.isdigit, self.documents.children())
        return any(any((self.documents / site).list()) for site in sites)


@contextmanager
def occupy(folder: DataFolder, s3_url: str | None = None) -> Iterator[Home]:
    """Hold the folder for the length of the block. The system frees it if the process dies.

    With a bucket, the identity and the tokens are the bucket's, so all its hubs have the same.
    """
    lock = FileLock(folder.lock, blocking=False)
    try:
        make_folder(folder.path, mode=0o700)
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
        release_reserve(folder)
        bucket = S3Store(s3_url) if s3_url else None
        identity = _identity(folder, bucket)
        shutil.rmtree(folder.scratch, ignore_errors=True)
        folder.scratch.mkdir(exist_ok=True)
        yield Home(folder, identity, {role: _token(folder, role, bucket) for role in ROLES}, bucket)
    finally:
        folder.address.unlink(missing_ok=True)
        lock.release()


def _identity(folder: DataFolder, bucket: S3Store | None) -> int:
    name = folder.identity.name
    if not folder.identity.exists():
        fields = {"format": FORMAT, "identity": secrets.randbits(32), "bucket": bool(bucket)}
        fresh = json.dumps(fields).encode()
        write_durably(folder.identity, bucket.create(name, fresh) if bucket else fresh)
    try:
        stored = json.loads(folder.identity.read_text())
        is_newer = stored["format"] > FORMAT
        identity = 0 if is_newer else int(stored["identity"])
    except (ValueError, KeyError, TypeError):
        raise DamagedError(
            f"{folder.identity} is damaged. Restore a backup to a new folder."
        ) from None
    if is_newer:
        raise InputError(
            f"{folder.path} has format {stored['format']}, and this release reads up to {FORMAT}. "
            "Upgrade Hushfind. Nothing was changed."
        )
    if bucket and _identity_in(bucket, name) != identity:
        raise InputError(
            f"The hub on {folder.path} does not keep its documents in that bucket. Set "
            "HUSHFIND_S3_URL as it was. To move a hub, use `backup` and `restore`."
        )
    if stored.get("bucket") and not bucket:
        raise InputError(f"{folder.path} keeps its documents in a bucket. Set HUSHFIND_S3_URL.")
    if stored["format"] < FORMAT:  # Before anything else changes, so older releases keep out.
        write_durably(folder.identity, json.dumps(stored | {"format": FORMAT}).encode())
    return identity


def _identity_in(bucket: S3Store, name: str) -> int | None:
    """The bucket's copy keeps the format that it was made with, so only its identity counts."""
    try:
        return int(json.loads(bucket.read(name))["identity"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def _token(folder: DataFolder, role: Role, bucket: S3Store | None) -> str:
    file, fresh = folder.token_file(role), f"{secrets.token_hex(24)}\n".encode()
    if bucket:
        write_durably(file, bucket.create(file.name, fresh))
    if not (file.exists() and folder.read_token(role)):
        write_durably(file, fresh)
    return folder.read_token(role)
