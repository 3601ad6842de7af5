"""The folder that a build writes to. Only a file that a build wrote is ever replaced or deleted.

The three files with fixed names carry a mark. Every other is named by its content, which both
proves whose it is and lets a browser keep it.
"""

import hashlib
import re
from pathlib import Path

from hushfind.errors import InputError

MARK = "Written by hushfind build, which replaces this file"
PAGE_NAME, SCRIPT_NAME, MANIFEST_NAME = "index.html", "hushfind.js", "hushfind.json"
_NAMED_BY_CONTENT = re.compile(r"hushfind-([0-9a-f]{16})\.(?:bin|js)")


def content_name(sha256: str, ending: str = "bin") -> str:
    """Return the name of the file that has this hash."""
    return f"hushfind-{sha256[:16]}.{ending}"


def check(out: Path) -> None:
    """Refuse a folder where a build would overwrite someone's file."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    for path in (out / name for name in (PAGE_NAME, SCRIPT_NAME, MANIFEST_NAME)):
        if path.exists() and not (path.is_file() and MARK.encode() in path.read_bytes()):
            raise InputError(
                f"{path} is there already, and Hushfind did not write it. "
                f"Give --out another folder, such as {out / 'find'}."
            )


def publish(out: Path, files: dict[str, bytes]) -> None:
    """Write these files in order, each whole or not at all, and delete an earlier build's."""
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        # An unchanged file keeps its date, so that it is neither uploaded nor downloaded again.
        if not ((path := out / name).is_file() and path.read_bytes() == content):
            (partial := out / ".hushfind-partial").write_bytes(content)
            partial.replace(path)
    for path in out.iterdir():
        named = _NAMED_BY_CONTENT.fullmatch(path.name)
        is_old = named and path.name not in files and path.is_file()
        if named and is_old and hashlib.sha256(path.read_bytes()).hexdigest().startswith(named[1]):
            path.unlink()
