"""Builds a static search: reads the pages, indexes them, and writes the files."""

import asyncio
import hashlib
import os
import re
from collections import Counter
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from pydantic_core import to_json

from hushfind.app.site.bundles import join_modules
from hushfind.app.site.pages import web_files
from hushfind.app.static import out_folder
from hushfind.app.static.folder import read_folder
from hushfind.app.static.pages import Page, PageReader
from hushfind.app.static.search_page import search_page
from hushfind.errors import InputError
from hushfind.system.processes import ProcessPool
from hushfind.urls import has_credentials, resolve

# The engine knows a page by its whole address. This stands in where that is not known.
NOWHERE = "https://site.invalid/"
MAX_CONVERTERS = 8


class Options(NamedTuple):
    """What the owner asks for."""

    source: str
    out: Path
    base_url: str | None = None
    excluded: list[str] = []
    delay_seconds: float | None = None


class Built(NamedTuple):
    """What a build read, and what it will cost a visitor."""

    pages: list[Page]
    root: str  # Where links lead. It may be relative to the output folder.
    address: str  # Of the output folder, as far as that is known.
    is_root_guessed: bool
    unused_patterns: list[str]
    first_bytes: int
    all_bytes: int


def build(options: Options) -> Built:
    """Write the search. Nothing is written unless some page could be read."""
    out = options.out.expanduser().resolve()
    root = _checked_base_url(options.base_url) if options.base_url is not None else None
    folder = _folder_of(options)
    try:
        out_folder.check(out)
        base = str(resolve(root or "/", NOWHERE))
        pages, reader = asyncio.run(_read(options, folder, base, out))
        if not any(page.document for page in pages):
            raise _nothing_in(options.source, pages)
        is_inside = bool(folder and out.is_relative_to(folder))
        inner = out.relative_to(folder).parts if folder and is_inside else (out.name,)
        is_guessed = bool(folder and not root and not is_inside)
        if not root:
            root, base = ("../" * len(inner) or "./", base) if folder else (reader.root,) * 2
        files, first_bytes = _files(pages, base, root)
        out_folder.publish(out, files)
    except OSError as error:
        raise InputError(
            f"{error.filename or out} cannot be written: {error.strerror}. "
            "Check its permissions and the room on its disk."
        ) from None
    address = urlsplit(base).path + "".join(f"{quote(os.fsencode(name))}/" for name in inner)
    unused = [each for each in options.excluded if each not in reader.used_patterns]
    all_bytes = sum(map(len, files.values()))
    return Built(pages, root, address, is_guessed, unused, first_bytes, all_bytes)


def _checked_base_url(typed: str) -> str:
    """Return an address or a path that ends in a slash."""
    text = typed.strip().removesuffix("index.html")
    url = resolve(text, NOWHERE) if re.match(r"https?://|/(?![/\\])", text, re.I) else None
    if not url or has_credentials(url) or re.search("[?#]", text):
        raise InputError(
            f"--base-url is {typed!r}. Give the address of the site's top folder, "
            "such as https://example.org/docs/, or its path, such as /docs/."
        )
    return (urlsplit(url).path if text.startswith("/") else url).removesuffix("/") + "/"


def _folder_of(options: Options) -> Path | None:
    """Return the source if it is a folder, or None if it is an address."""
    if re.match(r"https?://", options.source, re.IGNORECASE):
        return None
    folder = Path(os.path.expanduser(options.source))  # noqa: PTH111, as Path's can raise.
    if not (options.source and folder.is_dir()):
        raise InputError(
            f"{options.source!r} is not a folder. Give the folder that your generator built, "
            "or an address that begins with https://."
        )
    if options.delay_seconds is not None:
        raise InputError("--delay is for an address. Leave it out for a folder.")
    return folder.resolve()


async def _read(
    options: Options, folder: Path | None, base: str, out: Path
) -> tuple[list[Page], PageReader]:
    pool = ProcessPool(min(os.cpu_count() or 1, MAX_CONVERTERS))
    reader = PageReader(pool, base, options.excluded)
    try:
        if folder:
            reading = read_folder(folder, reader, out / out_folder.PAGE_NAME)
        else:
            from hushfind.app.static.crawl import crawl

            reading = crawl(options.source, reader, options.delay_seconds)
        # The indexer's libraries load while the children convert.
        loading = asyncio.to_thread(import_module, "hushfind.app.static.index")
        pages, _ = await asyncio.gather(reading, loading)
    finally:
        await pool.close()
    return sorted(pages, key=lambda page: page.path), reader


def _nothing_in(source: str, pages: list[Page]) -> InputError:
    if pages:
        return InputError(f"{source} has no page to search. /{pages[0].path}: {pages[0].reason}")
    return InputError(
        f"{source} has no HTML pages. Build the site first, and give the folder that it goes to, "
        "such as site, public or _build/html."
    )


def _files(pages: list[Page], base: str, root: str) -> tuple[dict[str, bytes], int]:
    """Return the files in the order to write them, and the bytes that first results need."""
    from hushfind.app.static.index import write_index

    with TemporaryDirectory(prefix="hushfind-build-") as scratch:
        index = write_index(pages, base, Path(scratch))
        files = {
            out_folder.content_name(file.name): Path(scratch, file.name).read_bytes()
            for file in index.all()
        }
    modules = web_files()
    engine = join_modules("/static/searcher.js", modules)
    engine_name = out_folder.content_name(hashlib.sha256(engine).hexdigest(), "js")
    manifest = {"note": out_folder.MARK, "engine": engine_name, "base": base, "root": root}
    documents = {page.path: page.document for page in pages if page.document}
    languages = Counter((each.language or "")[:2].lower() for each in documents.values())
    name = documents[""].title if "" in documents else ""
    script = f"// {out_folder.MARK}.\n".encode() + join_modules("/static.js", modules)
    fixed = {
        engine_name: engine,
        out_folder.MANIFEST_NAME: to_json(manifest | index.model_dump()),
        out_folder.SCRIPT_NAME: script,
        out_folder.PAGE_NAME: search_page(name, root, languages.most_common(1)[0][0]),
    }
    first_bytes = sum(map(len, fixed.values())) + sum(file.bytes for file in index.first())
    return files | fixed, first_bytes
