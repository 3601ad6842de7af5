"""A program that unpacks an archive with libarchive, into a folder of numbered files.

It is given both paths, and the most bytes and entries to unpack. For each entry it prints a
line of JSON: the name, mode, size and any error. It imports nothing of ours, to start quickly.
"""

import json
import sys
import warnings
from pathlib import Path

import archi

TOO_LARGE = 3  # The exit status.
CHUNK_BYTES = 1 << 18
MEMORY_BYTES = 2_000_000_000


def extract(archive: Path, folder: Path, room: int, most_entries: int) -> None:
    for number, entry in zip(range(most_entries), archi.Archive(archive), strict=False):
        name, error = entry.filename, ""
        if (room := room - max(entry.size, 0)) < 0:  # `archi` gives no more than this size.
            sys.exit(TOO_LARGE)
        try:
            with warnings.catch_warnings(action="error"), (folder / str(number)).open("wb") as file:
                while chunk := entry.read(CHUNK_BYTES):
                    file.write(chunk)
        except (archi.Error, Warning, AssertionError, EOFError) as cause:
            error = str(cause) or "it ends early"
        print(json.dumps([name, entry.mode, entry.size, error]), flush=True)


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("ignore")
    try:
        extract(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
    except archi.Error as failure:
        sys.exit(str(failure))
