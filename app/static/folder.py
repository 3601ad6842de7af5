"""Reads a folder of built pages, and the documents in it that they link to."""

import asyncio
import os
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from hushfind.app.static.pages import DOCUMENT, PAGE, Page, PageReader
from hushfind.errors import InputError
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.folder import list_folder

_UNREAD = {
    "link": "It is a symbolic link. Copy in what it leads to.",
    "empty-file": "It is empty.",
    "hidden": "It is hidden.",
}


async def read_folder(folder: Path, reader: PageReader, own_page: Path) -> list[Page]:
    """Return every page and document but `own_page`, which an earlier build wrote."""
    try:
        listing = list_folder(folder)
    except FetchError as error:
        raise InputError(f"{folder}: {error.failure.detail}") from None

    def file_of(place: str) -> Path:
        return folder / os.fsdecode(unquote_to_bytes(place))

    async def read(place: str, text: str | None = None) -> Page:
        if reader.is_excluded(url := reader.root + place):
            return reader.left_out(url, "--exclude names it.")
        return await reader.read(SourceFile(url, "", file_of(place), text), [])

    places = [place for place in sorted(listing.files) if file_of(place) != own_page]
    pages = await asyncio.gather(*(read(place) for place in places if PAGE.search(place)))
    linked = _linked_paths(pages)
    documents = []
    for place in filter(DOCUMENT.search, places):
        if (path := unquote(f"/{place}")) in linked:
            documents.append(read(place, linked[path]))
        else:  # Its owner may not know that it is there, and the index would show all its text.
            pages.append(reader.left_out(reader.root + place, "No page links to it."))
    pages += await asyncio.gather(*documents)
    for place, why in sorted(listing.unread.items()):
        is_folder = why != "hidden" and file_of(place).is_dir()
        if is_folder or PAGE.search(place) or DOCUMENT.search(place):
            reason = _UNREAD.get(why, f"It cannot be read ({why}).")
            pages.append(reader.left_out(reader.root + place, reason))
    return pages


def _linked_paths(pages: list[Page]) -> dict[str, str | None]:
    """Return the paths of linked documents, with a link's text. The site may be under any path."""
    paths: dict[str, str | None] = {}
    for page in pages:
        hosts = {urlsplit(url).netloc for url in (page.url, page.canonical or page.url)}
        for url, texts in page.links.items() if page.document else ():
            if DOCUMENT.search(url.partition("?")[0]) and (parts := urlsplit(url)).netloc in hosts:
                names = unquote(parts.path).split("/")
                for start in range(1, len(names)):
                    paths.setdefault("/" + "/".join(names[start:]), next(iter(texts), None))
    return paths
