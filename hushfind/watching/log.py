"""Downloads the change log. It is given a cursor and never a query, so it cannot leak one."""

import hashlib
import zlib
from collections.abc import Iterator

from pydantic import ValidationError

from hushfind.errors import DamagedError, NotFoundError, UnavailableError
from hushfind.transport import Transport
from hushfind.wire.changes import Log, LogFile, LogPart

MAX_PART_BYTES = 500_000_000
MAX_REPLACEMENTS = 5


class LogReader:
    """The log of one hub. `log` is its listing as last fetched."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.log = transport.call(Log, "GET changes/log")

    def parts(self, after: int) -> Iterator[tuple[int, LogPart]]:
        """Yield each file's last id and its changes after the cursor, every change once."""
        name = self.log.name
        for _ in range(MAX_REPLACEMENTS):
            try:
                for file in self.log.files:
                    if file.last > after:
                        part = self._download(file)
                        part.changes = [change for change in part.changes if change.id > after]
                        yield file.last, part
                        after = file.last
            except NotFoundError:  # The file was replaced since it was listed.
                self.log = self._transport.call(Log, "GET changes/log")
                if self.log.name != name:
                    break
            else:
                return
        raise UnavailableError("The change log kept changing as it was read. Try again shortly.")

    def _download(self, file: LogFile) -> LogPart:
        content = self._transport.send(f"GET changes/files/{file.name}", most_bytes=file.bytes)
        if hashlib.sha256(content).hexdigest() != file.name:
            raise _damage(file, "does not match its name")
        try:
            inflated = zlib.decompressobj(-15).decompress(content, MAX_PART_BYTES + 1)
            if len(inflated) > MAX_PART_BYTES:
                raise _damage(file, f"unpacks to more than {MAX_PART_BYTES:,} bytes")
            return LogPart.model_validate_json(inflated)
        except (zlib.error, ValidationError):
            raise _damage(file, "is in no format that this release reads") from None


def _damage(file: LogFile, fault: str) -> DamagedError:
    return DamagedError(
        f"The change log's file {file.name} {fault}. Tell the hub's operator if this lasts."
    )
