"""Fetches a snapshot's manifest and files, checks each file against its name, and keeps it on disk.

Every client keeps the same files, so they say nothing of what was searched for. Where they cannot
be kept, they are downloaded each time.
"""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from hushfind.errors import DamagedError, InputError, NotFoundError
from hushfind.transport import Transport
from hushfind.wire import checked
from hushfind.wire.snapshot import FORMAT, File, Manifest, Segment

MAX_MANIFEST_BYTES = 100_000


class Files:
    """The files of one site."""

    def __init__(self, transport: Transport, cache: Path) -> None:
        self._transport = transport
        self._folder = cache / _name(transport.url.encode())[:16]

    def manifest(self) -> Manifest:
        """Ask which files are current."""
        try:
            answer = self._transport.send(
                "GET snapshot", MAX_MANIFEST_BYTES, params={"format": FORMAT}
            )
            return checked(Manifest, answer)
        except NotFoundError:
            raise
        except InputError as error:
            raise DamagedError(f"The site's snapshot was refused. {error}") from None

    def fetch(self, file: File) -> bytes:
        """Return a file's content."""
        path = self._folder / file.name
        with suppress(OSError):
            if _name(content := path.read_bytes()) == file.name:
                return content
        content = self._transport.send(f"GET snapshot/files/{file.name}", most_bytes=file.bytes)
        if _name(content) != file.name:
            raise DamagedError(
                f"The snapshot file {file.name} is damaged: its content does not match its name. "
                "Try again shortly, and tell the site's operator if it lasts."
            )
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            partial = path.with_suffix(f".{secrets.token_hex(4)}")
            partial.write_bytes(content)
            partial.replace(path)
        return content

    def keep_only(self, segments: list[Segment]) -> None:
        """Drop the files of older snapshots."""
        names = {file.name for segment in segments for file in segment.files()}
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.stem not in names:
                    path.unlink()


def _name(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
