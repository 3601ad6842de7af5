"""An answer's body with its content codings undone (RFC 9110, section 8.4), in bounded pieces.

aiohttp would pass on a stream that was cut short as if it were whole, and a coding that it does not
know as if it were none.
"""

import asyncio
import zlib
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any, Protocol

import aiohttp
import brotli
import zstandard

from hushfind.fetcher.failures import FetchError

ACCEPTED = "gzip, deflate, br, zstd"
MAX_CODINGS = 4
PIECE_BYTES = 262_144
ZSTD_INPUT_BYTES = 256  # Its output cannot be capped, but so much gives 8 MB at most.
GZIP_FIRST_BYTE = 0x1F
GZIP_WBITS = 16 + zlib.MAX_WBITS  # Tells zlib to expect a gzip header.


class _Decoder(Protocol):
    @property
    def is_complete(self) -> bool:
        """What it was fed ends where the stream says that it does."""

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Yield what these bytes unpack to."""


class _Zlib:
    """gzip, of one member or several, or deflate, with its header or without."""

    def __init__(self, is_gzip: bool) -> None:
        self._is_gzip = is_gzip
        self._stream: Any = None
        self._is_past_end = False

    @property
    def is_complete(self) -> bool:
        return bool(self._stream and self._stream.eof)

    def feed(self, data: bytes) -> Iterator[bytes]:
        while data and not self._is_past_end:
            if self.is_complete and not (self._is_gzip and data[0] == GZIP_FIRST_BYTE):
                self._is_past_end = True  # Browsers too pass over what follows a whole stream.
                return
            if self.is_complete or not self._stream:
                has_header = data[0] & 0xF == zlib.DEFLATED
                wbits = GZIP_WBITS if self._is_gzip else zlib.MAX_WBITS * (1 if has_header else -1)
                self._stream = zlib.decompressobj(wbits)
            yield (piece := self._stream.decompress(data, PIECE_BYTES))
            while piece and not self.is_complete:
                yield (piece := self._stream.decompress(self._stream.unconsumed_tail, PIECE_BYTES))
            data = self._stream.unused_data


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()

    @property
    def is_complete(self) -> bool:
        return bool(self._stream.is_finished())

    def feed(self, data: bytes) -> Iterator[bytes]:
        yield (piece := self._stream.process(data, output_buffer_limit=PIECE_BYTES))
        while piece and not self.is_complete:
            yield (piece := self._stream.process(b"", output_buffer_limit=PIECE_BYTES))


class _Zstd:
    def __init__(self) -> None:
        self._frames = zstandard.ZstdDecompressor()
        self._frame = self._frames.decompressobj()

    @property
    def is_complete(self) -> bool:
        return self._frame.eof

    def feed(self, data: bytes) -> Iterator[bytes]:
        for at in range(0, len(data), ZSTD_INPUT_BYTES):
            rest = data[at : at + ZSTD_INPUT_BYTES]
            while rest:
                if self._frame.eof:
                    self._frame = self._frames.decompressobj()
                yield self._frame.decompress(rest)
                rest = self._frame.unused_data


async def decoded(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    """Yield the body. Raise if it is cut short, damaged, or in a coding that is not known."""
    if response.content_length == 0:
        return
    fields = ("Content-Encoding", "Transfer-Encoding")
    decoders = _decoders(",".join(v for name in fields for v in response.headers.getall(name, [])))
    async for chunk in response.content.iter_any():
        for piece in _unpacked(decoders, [chunk]):
            if piece:
                yield piece
            await asyncio.sleep(0)  # Unpacking must not hold up the deadline or other URLs.
    _check_complete(decoders)


def decoded_pieces(pieces: Iterable[bytes], codings: str) -> Iterator[bytes]:
    """As `decoded`, for a stored body and the codings that its headers list."""
    decoders = _decoders(codings)
    yield from _unpacked(decoders, pieces)
    _check_complete(decoders)


def _unpacked(decoders: list[_Decoder], pieces: Iterable[bytes]) -> Iterator[bytes]:
    for decoder in decoders:
        pieces = _through(decoder, pieces)
    try:
        yield from pieces
    except (zlib.error, brotli.error, zstandard.ZstdError) as error:
        raise _broken("does not unpack") from error


def _check_complete(decoders: list[_Decoder]) -> None:
    if not all(decoder.is_complete for decoder in decoders):
        raise _broken("was cut short")


def _through(decoder: _Decoder, pieces: Iterable[bytes]) -> Iterator[bytes]:
    for piece in pieces:
        yield from decoder.feed(piece) if piece else [b""]
        yield b""  # Even input that gives nothing takes time.


def _decoders(listed: str) -> list[_Decoder]:
    """Return them in the order in which to apply them."""
    names = [name.strip() for name in listed.lower().split(",")]
    names = [name for name in names if name not in ("", "identity", "chunked")]
    if len(names) > MAX_CODINGS:
        raise _unknown(listed)
    return [_decoder(name) for name in reversed(names)]


def _decoder(name: str) -> _Decoder:
    match name:
        case "gzip" | "x-gzip" | "deflate":
            return _Zlib(is_gzip=name != "deflate")
        case "br":
            return _Brotli()
        case "zstd":
            return _Zstd()
    raise _unknown(name)


def _unknown(coding: str) -> FetchError:
    detail = (
        f"The server sent it in the coding {coding[:80]!r}, which was not asked for and cannot be "
        "read. Ask its owner to mend the Content-Encoding header."
    )
    return FetchError("unknown-coding", detail)


def _broken(fault: str) -> FetchError:
    detail = f"The server's compressed answer {fault}. If this goes on, check it in a browser."
    return FetchError("bad-response", detail, retry=True)
