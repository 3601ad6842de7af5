"""The HTTP answer in a record: its head, and its body as the server meant it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from warcio.statusandheaders import StatusAndHeadersParser

from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.codings import GZIP_FIRST_BYTE, PIECE_BYTES, decoded_pieces
from hushfind.fetcher.http.responses import joined_headers

MAX_LINE_BYTES = 1024
TRUNCATED = FetchError("truncated", "The archive has only a part of it.").failure

_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(;.*)?\r?\n")


class Head(NamedTuple):
    """An answer's status, its headers as a report has them, and each `X-Robots-Tag`."""

    status: int
    headers: dict[str, str]
    directives: list[str]


def read_head(block: Any) -> Head:
    """Read up to the body."""
    try:
        parsed = StatusAndHeadersParser([], verify=False).parse(block)
        status = int(parsed.get_statuscode())
    except (EOFError, ValueError):
        raise FetchError("bad-response", "The record holds no HTTP answer.") from None
    headers = joined_headers((name.encode(), value.encode()) for name, value in parsed.headers)
    directives = [value for name, value in parsed.headers if name.lower() == "x-robots-tag"]
    return Head(status, headers, directives)


def read_body(block: Any, headers: dict[str, str]) -> Iterator[bytes]:
    """Yield the body. Some archivers undo chunks or gzip, but leave the header that names them."""
    transfer, coding = headers.get("transfer-encoding", ""), headers.get("content-encoding", "")
    is_chunked, stored_bytes = "chunked" in transfer.lower(), block.limit
    pieces = _unchunked(block) if is_chunked else _rest(block)
    first = next(pieces, b"")
    stated = headers.get("content-length", "")
    if "gzip" in coding.lower() and first[:1] != bytes([GZIP_FIRST_BYTE]):
        coding = ""
    elif not is_chunked and stated.isdecimal() and stored_bytes < float(stated):
        raise _truncated()
    yield from decoded_pieces(chain([first], pieces), f"{coding},{transfer}")


def _rest(block: Any) -> Iterator[bytes]:
    while piece := block.read(PIECE_BYTES):
        yield piece
    if block.limit:
        raise _truncated()


def _unchunked(block: Any) -> Iterator[bytes]:
    """warcio's own reader holds a whole chunk in memory, and accepts a body without its end."""
    if not _CHUNK_SIZE.fullmatch(line := block.readline(MAX_LINE_BYTES)):
        yield line
        yield from _rest(block)
        return
    while size := _CHUNK_SIZE.fullmatch(line):
        if not (left := int(size[1], 16)):
            return
        while left and (piece := block.read(min(left, PIECE_BYTES))):
            left -= len(piece)
            yield piece
        block.readline(MAX_LINE_BYTES)
        line = block.readline(MAX_LINE_BYTES)
    raise _truncated()


def _truncated() -> FetchError:
    return FetchError(TRUNCATED.reason, TRUNCATED.detail)
