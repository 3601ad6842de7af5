"""A 7z, RAR, CAB or ISO 9660 file to its files.

libarchive runs in a process of its own, as its binding crashes on some damaged archives. Most of
these are solid: a file can be reached only by unpacking those before it. So one that does not fit
the allowance is refused whole.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from hushfind.fetcher.convert.allowance import MAX_FILES, Allowance
from hushfind.fetcher.convert.archives import extractor, members
from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.failures import FetchError

MAX_ENTRIES = 3 * MAX_FILES  # With folders.
SECONDS, SECONDS_PER_BYTE = 30, 1e-6


def convert_archive(source: SourceFile) -> Conversion:
    return members.holding(_files(source))


def _files(source: SourceFile) -> Iterator[InnerFile]:
    allowance = source.allowance or Allowance(source.size)
    with TemporaryDirectory(prefix="hushfind-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        done = _extract(source, folder, allowance.room)
        allowance.spend(sum(each.stat().st_size for each in folder.iterdir()))
        if done.returncode == extractor.TOO_LARGE:
            raise allowance.refusal()
        lines = done.stdout.splitlines()
        for number, (name, mode, size, error) in enumerate(map(json.loads, lines)):
            yield from members.entry(name, mode, size, partial(_open, folder / str(number), error))
    if done.returncode:
        raise _explained(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    if len(lines) == MAX_ENTRIES:
        raise FetchError("too-many-files", f"It has over {MAX_ENTRIES:,} entries. Split it.")


def _extract(source: SourceFile, folder: Path, room: int) -> subprocess.CompletedProcess[bytes]:
    if isinstance(archive := source.data, bytes):
        (archive := folder / "archive").write_bytes(source.content)
    arguments = map(str, (extractor.__file__, archive, folder, room, MAX_ENTRIES))
    try:
        return subprocess.run(
            [sys.executable, "-P", *arguments],
            env=os.environ | {"LC_ALL": "C.UTF-8"},  # Names come in the locale's encoding.
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS + source.size * SECONDS_PER_BYTE,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        detail = f"Unpacking it took over {error.timeout:.0f} seconds. Unpack it into a folder."
        raise FetchError("too-complex", detail) from None


def _open(path: Path, error: str) -> IO[bytes]:
    if error:
        raise _explained(error)
    return path.open("rb")


def _explained(error: str) -> FetchError:
    cause = re.sub(r"^\[-?\d+\] b?", "", error).strip("'\"")
    if re.search("encrypt", cause, re.IGNORECASE):
        return members.locked()
    if re.search("unsupported|not supported|support unavailable", cause, re.IGNORECASE):
        return members.unknown_method(cause)
    return members.damaged(cause or "it cannot be unpacked")
