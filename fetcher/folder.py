"""Lists and reads a folder on this machine, and never anything outside it.

Every entry is listed, to be read or with the reason why not. Hidden entries and links are never
opened: a link leads outside, or to a file that is listed anyway. Both functions block.
"""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import check_head
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.body import Body
from hushfind.system.data_folder import DataFolder
from hushfind.urls import url_hash
from hushfind.wire.documents import MAX_URL_LENGTH
from hushfind.wire.work import MAX_DOWNLOAD_BYTES, MAX_FILES, Listing, Unread

MAX_PATH_LENGTH = MAX_URL_LENGTH - 1000  # Leaves room for the folder's own URL in front.
CHUNK_BYTES = 1 << 20
JUNCTION = 0xA0000003  # The reparse tag of a link to a folder on Windows.
# Without these, opening a pipe that took a file's place would wait for ever.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, n, 0) for n in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def list_folder(folder: Path) -> Listing:
    """Return the files to read, each with a stamp of its size and times, and all the rest."""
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
            listing.unread[prefix] = "unreadable-folder"
            continue
        if _is_data_folder(path, entries):
            if not prefix:
                detail = "It is a hub's data folder. Name the folder that holds your documents."
                raise FetchError("data-folder", detail)
            listing.unread[prefix] = "data-folder"
            continue
        for name, facts in entries.items():
            place = prefix + quote(os.fsencode(name)) + "/" * stat.S_ISDIR(facts.st_mode)
            if len(place) > MAX_PATH_LENGTH:
                listing.unread[_shortened(place)] = "long-path"
            elif reason := _objection(name, facts):
                listing.unread[place] = reason
            elif place.endswith("/"):
                pending.append((path / name, place))
            else:
                stamp = f"{facts.st_size:x} {facts.st_mtime_ns:x} {facts.st_ctime_ns:x}"
                listing.files[place] = stamp
        if len(listing.files) + len(listing.unread) > MAX_FILES:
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
            chunk = file.read(CHUNK_BYTES)
            if opened.st_size > CHUNK_BYTES:  # A video is not copied only to be refused.
                check_head(SourceFile(url, "", chunk))
            body.expect(opened.st_size, MAX_DOWNLOAD_BYTES)
            while chunk:
                body.add(chunk, MAX_DOWNLOAD_BYTES)
                chunk = file.read(CHUNK_BYTES)
    except OSError as error:
        detail = f"It cannot be read: {error.strerror}. Check its permissions and its drive."
        raise FetchError("unreadable", detail, retry=True) from error


def _entries(path: Path) -> dict[str, os.stat_result]:
    found = {}
    with os.scandir(path) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # Programs make and delete temporary files.
                found[entry.name] = entry.stat(follow_symlinks=False)
    return found


def _objection(name: str, facts: os.stat_result) -> Unread | None:
    is_marked = getattr(facts, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    if is_marked or name.startswith((".", "~$")):  # Office keeps a ~$ file beside each open one.
        return "hidden"
    if stat.S_ISLNK(facts.st_mode) or getattr(facts, "st_reparse_tag", 0) == JUNCTION:
        return "link"
    if stat.S_ISREG(facts.st_mode):
        return None if facts.st_size else "empty-file"
    return None if stat.S_ISDIR(facts.st_mode) else "special-file"


def _is_data_folder(path: Path, entries: dict[str, os.stat_result]) -> bool:
    data = DataFolder(path)
    return data.identity.name in entries and data.token_file("admin").name in entries


def _shortened(place: str) -> str:
    """Return as much of a path as fits, and a hash that tells it from its neighbours."""
    start = re.sub("%.?$", "", place[: MAX_PATH_LENGTH - 30])
    return f"{start}{quote('…')}{url_hash(place):x}"


def _is_inside(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder) and path.resolve(strict=True) == path


def _outside() -> FetchError:
    return FetchError("outside-folder", "It is a link, or is hidden. Copy the file itself in.")
