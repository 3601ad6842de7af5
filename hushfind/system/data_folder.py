"""The data folder's layout: what a hub keeps there, and how commands find that hub."""

from pathlib import Path
from typing import Literal

from filelock import FileLock

from hushfind.errors import AccessError, UnavailableError

Role = Literal["admin", "local"]  # The local worker may also read the hub's folders.


class DataFolder:
    """Names the files. It creates none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = path / "hub.lock"
        self.identity = path / "hub.json"
        self.address = path / "hub.url"  # Present while a hub runs.
        self.database = path / "hub.sqlite3"
        self.documents = path / "documents"
        self.index = path / "index"
        self.changes = path / "changes"
        self.snapshots = path / "snapshots"
        self.scratch = path / "scratch"  # Emptied at each start.

    def is_in_use(self) -> bool:
        """Say whether a hub runs on the folder. One that was killed leaves its address behind."""
        if not self.lock.exists():
            return False
        try:
            with FileLock(self.lock, blocking=False):
                return False
        except OSError:  # Its Timeout is one, and so is a folder that is not ours to lock.
            return True

    def token_file(self, role: Role) -> Path:
        """Return where a token is kept."""
        return self.path / f"{role}.token"

    def read_token(self, role: Role) -> str:
        """Return a token that the hub made."""
        try:
            return self.token_file(role).read_text().strip()
        except OSError as error:
            raise AccessError(
                f"Cannot read {self.token_file(role)}: {error.strerror}. "
                "Set HUSHFIND_TOKEN, or pass the hub's folder as --data."
            ) from error

    def read_address(self) -> str:
        """Return the URL of the hub that runs on this folder."""
        try:
            return self.address.read_text().strip()
        except OSError as error:
            raise UnavailableError(
                f"No hub is running on {self.path}. Start one with `hushfind up`, "
                "or name another with --data or --url."
            ) from error
