"""The ZIP archive of XML parts that modern Office and OpenDocument files are.

Elements go by their local names, so Strict and Transitional Office Open XML read alike.
"""

import posixpath
from collections.abc import Iterator
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse, parse
from zipfile import ZipFile

from hushfind.fetcher.failures import FetchError

MAX_UNPACKED_MEGABYTES = 500
MAX_TREE_MEGABYTES = 30
"""For a part that is held whole, which takes some ten times its size."""


class Relation(NamedTuple):
    kind: str
    part: str
    target: str
    """As it is written, which for a link is its address."""


class Package:
    """Parts are counted each time they are opened, so reading always ends within the limit."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._entries = {
            entry.filename.replace("\\", "/").lower(): entry for entry in archive.infolist()
        }
        self._unpacked_bytes = 0

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._entries

    def open(self, part: str, max_megabytes: int = MAX_UNPACKED_MEGABYTES) -> IO[bytes]:
        entry = self._entries[part.lower()]
        self._unpacked_bytes += entry.file_size  # `zipfile` gives no more than this.
        if entry.file_size > max_megabytes * 1_000_000:
            raise _too_large(max_megabytes)
        if self._unpacked_bytes > MAX_UNPACKED_MEGABYTES * 1_000_000:
            raise _too_large(MAX_UNPACKED_MEGABYTES)
        return self._archive.open(entry)

    def tree(self, part: str) -> Element:
        """Return a part's root, which is empty if there is no such part."""
        if part not in self:
            return Element("absent")
        with self.open(part, MAX_TREE_MEGABYTES) as file:
            return parse(file).getroot()

    def stream(self, part: str, *names: str) -> Iterator[Element]:
        """Yield the elements of some names, each emptied when the next is asked for."""
        endings = tuple("}" + name for name in names)
        with self.open(part) as file:
            for _, element in iterparse(file):
                if element.tag.endswith(endings):
                    yield element
                    element.clear()

    def relations(self, part: str) -> dict[str, Relation]:
        """Return the parts that a part refers to, by their ids. "" is the package itself."""
        folder, name = posixpath.split(part)
        return {
            each.get("Id", ""): Relation(
                posixpath.basename(each.get("Type", "")),
                posixpath.normpath(
                    posixpath.join("/", folder, unquote(each.get("Target", "")))
                ).lstrip("/"),
                each.get("Target", ""),
            )
            for each in self.tree(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    def related(self, part: str, *kinds: str) -> list[str]:
        found = self.relations(part).values()
        return [each.part for each in found if each.kind in kinds and each.part in self]

    @property
    def main_part(self) -> str:
        """The document, workbook or presentation of an Office Open XML file, or else ""."""
        return next(iter(self.related("", "officeDocument")), "")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """Return the attribute that has this name in some namespace, as `r:id` has, or else ""."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def _too_large(megabytes: int) -> FetchError:
    return FetchError("too-large", f"It unpacks to over {megabytes} MB. Split it into parts.")
