"""Calling those of PDFium's functions that fill a buffer."""

import ctypes
from collections.abc import Callable


def get_string(getter: Callable[..., int], *arguments: object) -> str:
    """Call a getter of text. pypdfium2's own raise on half a surrogate pair."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(ctypes.c_ushort)), size)
    return buffer.raw.decode("utf-16-le", errors="ignore").replace("\0", "")


def get_bytes(getter: Callable[..., int], *arguments: object) -> bytes:
    """Call a getter of a stream's content, which gives the size in its last argument."""
    size = ctypes.c_ulong()
    getter(*arguments, None, 0, size)
    buffer = ctypes.create_string_buffer(size.value)
    getter(*arguments, buffer, size.value, size)
    return buffer.raw
