"""What all archive readers share: which entries are files to read, and why others are not."""

import stat
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, NoReturn

from hushfind.fetcher.convert.conversion import Conversion, InnerFile
from hushfind.fetcher.failures import FetchError

_SYSTEM_FILES = {"__MACOSX", ".DS_Store", "Thumbs.db"}


def holding(files: Iterator[InnerFile]) -> Conversion:
    """Return the conversion of an archive, or raise a `FetchError` if it gives no file at all."""
    try:
        first = next(files, None)
    except Exception as error:
        raise explained(error) from None
    if not first:
        raise FetchError("empty-file", "It holds no files.")
    return Conversion(inner=chain([first], files))


def entry(name: str, mode: int, size: int, read: Callable[[], IO[bytes]]) -> Iterator[InnerFile]:
    """Yield an entry as a file, unless it is a folder or a system's notes on other files."""
    parts = [part for part in name.replace("\\", "/").split("/") if part.strip(".")]
    is_junk = any(part in _SYSTEM_FILES or part.startswith("._") for part in parts)
    if is_junk or stat.S_ISDIR(mode) or name.endswith(("/", "\\")):
        return
    if any(part.startswith((".", "~$")) for part in parts):
        detail = "It is hidden, or in a hidden folder. If visitors may read it, rename it."
        yield unread(name, FetchError("hidden", detail))
    elif stat.S_ISLNK(mode):
        yield unread(name, FetchError("link", "It is a link. Pack the file itself."))
    elif stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        yield unread(name, FetchError("special-file", "It is a device or a pipe, with no content."))
    else:
        yield InnerFile(name, read, stated_size=size)


def unread(name: str, error: FetchError) -> InnerFile:
    def refuse() -> NoReturn:
        raise error

    return InnerFile(name, refuse)


def explained(error: Exception) -> FetchError:
    """Libraries raise all sorts on damaged bytes, and none may cost the files beside them."""
    return error if isinstance(error, FetchError) else damaged(str(error) or type(error).__name__)


def damaged(cause: str) -> FetchError:
    detail = f"It is broken or cut short ({cause[:200]}). Check that it opens, and pack it again."
    return FetchError("damaged", detail)


def locked() -> FetchError:
    return FetchError("locked", "It needs a password. To search it, pack a copy without one.")


def unknown_method(method: str) -> FetchError:
    detail = f"Hushfind cannot unpack it ({method[:200]}). Unpack it, or pack it as a plain ZIP."
    return FetchError("unsupported-type", detail)
