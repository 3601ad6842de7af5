"""A delta: content kept as its difference from a base, as an older version is from a newer.

It is the 32 bytes of the base's name, and a zstd frame that has the base as its dictionary.
"""

import zstandard

NAME_BYTES = 32


def delta(content: bytes, base: bytes, name: str) -> bytes:
    """Return content as a delta from the base of this name."""
    reach = max(17, (len(content) + len(base)).bit_length())
    parameters = zstandard.ZstdCompressionParameters.from_level(
        9, window_log=reach, hash_log=min(reach, 24), write_checksum=True
    )
    compressor = zstandard.ZstdCompressor(dict_data=_raw(base), compression_params=parameters)
    return bytes.fromhex(name) + compressor.compress(content)


def base_name(start: bytes) -> str:
    """Return the name of a delta's base. Its first `NAME_BYTES` are enough."""
    return start[:NAME_BYTES].hex()


def undo(delta: bytes, base: bytes) -> bytes:
    """Return the content that a delta was made from."""
    decompressor = zstandard.ZstdDecompressor(dict_data=_raw(base))
    return decompressor.decompressobj().decompress(delta[NAME_BYTES:])


def _raw(base: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(base, zstandard.DICT_TYPE_RAWCONTENT)
