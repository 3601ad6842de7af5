"""Downloads the change log. It is told what has been read and never a query, so it leaks none."""

import hashlib
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from pydantic import ValidationError

from hushfind.errors import DamagedError, NotFoundError, UnavailableError, UnreachableError
from hushfind.transport import Transport
from hushfind.watching.progress import Progress, Range, unread_files
from hushfind.wire.changes import FORMAT, Log, LogFile, LogPart

MAX_PART_BYTES = 500_000_000
MAX_LISTINGS = 5
MAX_UNANSWERED = 3


class Failure(NamedTuple):
    """A file that could not be read, and why."""

    file: LogFile
    reason: str


class LogReader:
    """The log of one hub. `log` is its listing as last fetched."""

    def __init__(self, transport: Transport, max_part_bytes: int = MAX_PART_BYTES) -> None:
        self._transport, self._max_part_bytes = transport, max_part_bytes
        self.log = _listing(transport)
        self.failures: list[Failure] = []

    def parts(self, readers: Iterable[Progress]) -> Iterator[tuple[Range, LogPart]]:
        """Yield each file that a reader needs, with the ids that it stands for.

        Those that cannot be had are left in `failures`. All are downloaded before the first is
        yielded, or the pauses between requests would show how long the matching takes.
        """
        with tempfile.TemporaryFile() as spool:
            downloaded = self._download_unread(list(readers), spool)
            spool.seek(0)
            for ids, file in downloaded:
                try:
                    yield ids, _unpacked(spool.read(file.bytes), self._max_part_bytes)
                except DamagedError as error:
                    self.failures.append(Failure(file, str(error)))

    def recent(self, most_bytes: int) -> Progress:
        """Return the place that is followed by as many files as fit, and by one at least."""
        cursor = self.log.latest
        for count, file in enumerate(reversed(self.log.files)):
            if (most_bytes := most_bytes - file.bytes) < 0 and count:
                break
            cursor = file.first - 1
        return Progress(cursor)

    def _download_unread(
        self, readers: list[Progress], spool: IO[bytes]
    ) -> list[tuple[Range, LogFile]]:
        downloaded, name = [], self.log.name
        for listings in range(1, MAX_LISTINGS + 1):
            self.failures, is_replaced, unanswered = [], False, 0
            for ids, file in unread_files(self.log.files, readers):
                try:
                    spool.write(self._download(file))
                except (DamagedError, NotFoundError, UnavailableError) as error:
                    self.failures.append(Failure(file, str(error)))
                    is_replaced |= isinstance(error, NotFoundError)
                    # A 503 is about one file, but a failed connection is about them all.
                    unanswered += isinstance(error, UnreachableError)
                    if unanswered == MAX_UNANSWERED:
                        raise
                else:
                    downloaded.append((ids, file))
                    readers, unanswered = [each.including(ids) for each in readers], 0
            if not is_replaced or listings == MAX_LISTINGS:
                break
            self.log = _listing(self._transport)
            if self.log.name != name:
                raise UnavailableError("The change log was replaced as it was read. Try again.")
        return downloaded

    def _download(self, file: LogFile) -> bytes:
        content = self._transport.send(f"GET changes/files/{file.name}", most_bytes=file.bytes)
        if len(content) != file.bytes or hashlib.sha256(content).hexdigest() != file.name:
            raise _damage("does not match its name")
        return content


def _listing(transport: Transport) -> Log:
    log = transport.call(Log, "GET changes/log")
    if log.format > FORMAT:
        raise UnavailableError("The hub's change log is in a newer format. Upgrade Hushfind here.")
    return log


def _unpacked(content: bytes, max_bytes: int) -> LogPart:
    try:
        inflated = zlib.decompressobj(-15).decompress(content, max_bytes + 1)
        if len(inflated) > max_bytes:
            raise _damage(f"unpacks to more than {max_bytes:,} bytes")
        return LogPart.model_validate_json(inflated)
    except (zlib.error, ValidationError):
        raise _damage("is in no format that this release reads") from None


def _damage(fault: str) -> DamagedError:
    return DamagedError(f"The file {fault}. Tell the hub's operator if this lasts.")
