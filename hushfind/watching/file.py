"""The watch file, which the page also exports and imports.

Only its owner can read it, it is replaced whole or not at all, and one process at a time holds it.
Fields that this release does not know are written back as they were.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal, TypeVar

from filelock import FileLock, Timeout
from platformdirs import user_config_path
from pydantic import BaseModel, Field

from hushfind.errors import InputError, UnavailableError
from hushfind.settings import Settings
from hushfind.system.archives import replacing
from hushfind.urls import resolve
from hushfind.watching.progress import Progress, Range
from hushfind.wire import checked
from hushfind.wire.changes import Change, Log, Place

Content = TypeVar("Content", bound=BaseModel)

FORMAT = 1
MAX_FILE_BYTES = 100_000_000
LOCK_SECONDS = 60


class StoredLine(BaseModel):
    """A line of a match, with the ranges of it to highlight."""

    kind: Literal["same", "removed", "added"]
    text: str
    marks: list[Any] = []
    place: Place = Place()


class StoredMatch(BaseModel, extra="allow", serialize_by_alias=True):
    """A change that a watch matched, as the page shows it."""

    change: Change
    site: str
    unread: Literal[0, 1]
    title_marks: list[Any] = Field(default=[], alias="titleMarks")
    lines: list[StoredLine]
    lines_left_out: int = Field(alias="linesLeftOut")


class Watch(BaseModel, extra="allow"):
    """A query, and how far it has been followed."""

    query: str
    log: str | None = Field(default=None, exclude_if=lambda log: log is None)
    cursor: int | None = Field(default=None, ge=0, exclude_if=lambda cursor: cursor is None)
    """Every change up to this one has been dealt with."""
    done: list[Range] = Field(default=[], exclude_if=lambda done: not done)
    """The later changes that have, while an earlier file of the log cannot be had."""
    matches: list[StoredMatch] = Field(default=[], exclude_if=lambda matches: not matches)

    @property
    def progress(self) -> Progress:
        """How much of its log it has read."""
        return Progress(self.cursor or 0, tuple(self.done))

    def move_to(self, progress: Progress) -> None:
        """Note how much of its log it has read."""
        self.cursor, self.done = progress.cursor, list(progress.done)

    def follow(self, log: Log) -> None:
        """Take a place in this log: its start if the watch followed another, its end if none."""
        if self.log not in (None, log.name):
            self.move_to(Progress(0))
        self.log = log.name
        self.move_to(
            Progress(log.latest) if self.cursor is None else self.progress.up_to(log.latest)
        )


class Watches(BaseModel, extra="allow"):
    """What the file holds."""

    format: int = Field(default=FORMAT, ge=FORMAT)
    watches: list[Watch]


class WatchFile:
    """The file at one path, which need not exist yet."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()

    @classmethod
    def of_hub(cls, settings: Settings) -> "WatchFile":
        """Return the user's own file for a hub, named by its folder so that its port may change."""
        hub = (resolve(settings.url) or settings.url).rstrip("/") if settings.url else settings.data
        name = hashlib.sha256(os.fsencode(hub)).hexdigest()[:16]
        return cls(user_config_path("hushfind", appauthor=False) / "watches" / f"{name}.json")

    def beside(self, suffix: str) -> Path:
        """Return the path of something that belongs with this file."""
        return self.path.with_name(f"{self.path.name}.{suffix}")

    def read(self) -> Watches:
        """Return the watches."""
        return read_json(self.path, Watches) or Watches(watches=[])

    def write(self, watches: Watches) -> None:
        """Replace the watches. Hold the lock from before they were read."""
        write_json(self.path, watches)

    @contextmanager
    def locked(self, wait_seconds: float = LOCK_SECONDS) -> Iterator[None]:
        """Keep every other run out."""
        with ExitStack() as stack:
            try:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.beside("lock"), wait_seconds, mode=0o600))
            except Timeout:
                raise UnavailableError(
                    f"Another `hushfind watch` is using {self.path}. Try again when it has ended."
                ) from None
            except OSError as error:
                raise _unwritable(self.path, error) from None
            yield


def read_json(path: Path, model: type[Content]) -> Content | None:
    """Read a file, or return None if there is none. An error never repeats its content."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES:,} bytes.")
        fields = json.loads(content)
        if not _is_newer(fields):
            return checked(model, fields)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError, InputError) as error:
        cause = error if isinstance(error, InputError) else "it is not JSON."
        raise InputError(f"Cannot read {path}: {cause} Mend it, or move it away.") from None
    raise InputError(f"{path} is in a newer format than {FORMAT}. Upgrade Hushfind to use it.")


def _is_newer(fields: Any) -> bool:
    """Tools that pass JSON through a spreadsheet or a shell may have made its number a text."""
    try:
        return float(fields["format"]) > FORMAT
    except (TypeError, KeyError, ValueError, OverflowError):
        return False


def write_json(path: Path, content: BaseModel) -> None:
    """Replace a file with a model's JSON."""
    write_private(path, json.dumps(content.model_dump(mode="json"), indent=2) + "\n")


def write_private(path: Path, text: str) -> None:
    """Replace a file, whole or not at all, with one that only its owner can read."""
    try:
        with replacing(path, f".{path.name}.", text=True) as file:
            file.write(text)
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror}. Mend that, or use another --file.")
