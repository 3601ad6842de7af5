"""Lists and reads a folder on this machine, and never anything outside it.

Hidden files and every kind of link are left out: a link leads outside, or to a file that is listed
anyway. Both functions block.
"""

import os
import stat
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from hushfind.fetcher.convert.formats import READABLE_ENDINGS
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.body import Body
from hushfind.wire.documents import MAX_URL_LENGTH
from hushfind.wire.work import MAX_DOWNLOAD_BYTES, MAX_FILES, Listing

MAX_PATH_LENGTH = MAX_URL_LENGTH - 1000  # Leaves room for the folder's own URL in front.
# Without these, opening a pipe that took a file's place would wait for ever.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, n, 0) for n in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def list_folder(folder: Path) -> Listing:
    """Return the files that can be converted, each with a stamp of its size and times."""
    listing, pending = Listing(files={}), [(folder, "")]
    while pending:
        path, prefix = pending.pop()
        try:
            entries = _entries(path)
            if not prefix:  # After its entries, so that a drive that goes meanwhile is noticed.
                listing.file_system = f"{folder.stat().st_dev:x}"
        except OSError as error:
            if not prefix:
                remedy = "If its drive is unplugged, plug it in."
                detail = f"It cannot be read: {error.strerror}. {remedy}"
                raise FetchError("unplugged", detail, retry=True) from error
            listing.unreadable.append(prefix)
            continue
        for name, facts in entries:
            if len(place := prefix + quote(os.fsencode(name))) > MAX_PATH_LENGTH:
                continue
            if stat.S_ISDIR(facts.st_mode):
                pending.append((path / name, f"{place}/"))
            elif stat.S_ISREG(facts.st_mode) and Path(name).suffix[1:].lower() in READABLE_ENDINGS:
                stamp = f"{facts.st_size:x} {facts.st_mtime_ns:x} {facts.st_ctime_ns:x}"
                listing.files[place] = stamp
        if len(listing.files) > MAX_FILES:
            detail = f"It holds over {MAX_FILES:,} files. Add its subfolders one by one."
            raise FetchError("too-large", detail)
    return listing


def read_file(folder: Path, url: str, body: Body) -> None:
    """Copy the file that a folder URL names, so that it cannot change while it is converted."""
    parts = [os.fsdecode(unquote_to_bytes(part)) for part in url.split("/")[4:]]
    path = folder.joinpath(*parts)
    try:
        if any(part.startswith(".") for part in parts) or not _is_inside(path, folder):
            raise _outside()
        with os.fdopen(os.open(path, _OPEN_FLAGS), "rb") as file:
            opened = os.fstat(file.fileno())
            # Checked again, as a folder on the way may have been swapped for a link meanwhile.
            same = _is_inside(path, folder) and os.path.samestat(opened, path.lstat())
            if not (same and stat.S_ISREG(opened.st_mode)):
                raise _outside()
            body.expect(opened.st_size, MAX_DOWNLOAD_BYTES)
            while chunk := file.read(1 << 20):
                body.add(chunk, MAX_DOWNLOAD_BYTES)
    except OSError as error:
        detail = f"It cannot be read: {error.strerror}. Check its permissions and its drive."
        raise FetchError("unreadable", detail, retry=True) from error


def _entries(path: Path) -> list[tuple[str, os.stat_result]]:
    with os.scandir(path) as entries:
        # Office keeps a ~$ file beside each that is open.
        visible = (entry for entry in entries if not entry.name.startswith((".", "~$")))
        named = [(entry.name, entry.stat(follow_symlinks=False)) for entry in visible]
    return [(name, facts) for name, facts in named if not _is_hidden_on_windows(facts)]


def _is_hidden_on_windows(facts: os.stat_result) -> bool:
    hidden = getattr(facts, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(hidden) or getattr(facts, "st_reparse_tag", 0) == 0xA0000003  # A junction.


def _is_inside(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder) and path.resolve(strict=True) == path


def _outside() -> FetchError:
    return FetchError("outside-folder", "It is a link, or is hidden. Copy the file itself in.")
