"""The engines that Hushfind is compared with, each set up as its manual suggests.

Both stem English, keep positions, store the text, rank by BM25 and match any word of a query. Run
as a module, this serves one of them with uvicorn and Starlette, as Hushfind is served.
"""

import argparse
import re
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import tantivy
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from scripts.benchmarks.harness import SEARCH_PATH
from tests.support.services import HOST

LIMIT = 10
Hits = list[dict[str, str]]


class Entry(NamedTuple):
    """A document or a passage."""

    url: str
    title: str
    text: str


class Tantivy:
    name = "tantivy"

    def __init__(self, folder: Path) -> None:
        fields = tantivy.SchemaBuilder()
        fields.add_text_field("url", stored=True, tokenizer_name="raw")
        fields.add_text_field("title", stored=True, tokenizer_name="raw")
        fields.add_text_field("text", stored=True, tokenizer_name="en_stem")
        self.schema = fields.build()
        self.index = tantivy.Index(self.schema, str(folder))

    def load(self, entries: Iterable[Entry]) -> None:
        writer = self.index.writer()
        for url, title, text in entries:
            # Against two fields, one ranks far better on SciFact and about the same on Cranfield.
            writer.add_document(tantivy.Document(url=url, title=title, text=f"{title}\n{text}"))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()

    def search(self, text: str) -> Hits:
        searcher = self.index.searcher()
        query = self.index.parse_query(" ".join(_words(text)), ["text"])
        snippets = tantivy.SnippetGenerator.create(searcher, query, self.schema, "text")
        # It also counts the matches, as Hushfind does.
        found = [searcher.doc(address) for _, address in searcher.search(query, LIMIT).hits]
        return [
            {
                "url": document["url"][0],
                "title": document["title"][0],
                "snippet": snippets.snippet_from_doc(document).to_html(),
            }
            for document in found
        ]


class Fts5:
    name = "SQLite FTS5"

    def __init__(self, folder: Path) -> None:
        self.database = sqlite3.connect(folder / "fts5.sqlite")
        self.database.row_factory = sqlite3.Row
        self.database.execute("PRAGMA mmap_size = 2000000000")
        self.database.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS entries "
            "USING fts5(url UNINDEXED, title, text, tokenize = 'porter unicode61')"
        )

    def load(self, entries: Iterable[Entry]) -> None:
        with self.database:
            self.database.executemany("INSERT INTO entries VALUES (?, ?, ?)", entries)
            self.database.execute("INSERT INTO entries (entries) VALUES ('optimize')")

    def search(self, text: str) -> Hits:
        rows = self.database.execute(
            "SELECT url, title, snippet(entries, 2, '<b>', '</b>', '…', 24) AS snippet "
            "FROM entries WHERE entries MATCH ? ORDER BY rank LIMIT ?",
            (" OR ".join(f'"{word}"' for word in _words(text)) or '""', LIMIT),
        )
        return [dict(row) for row in rows]


ENGINES: dict[str, type[Tantivy | Fts5]] = {Tantivy.name: Tantivy, Fts5.name: Fts5}


def _words(text: str) -> list[str]:
    """Split where both engines' tokenizers do, which leaves none of their syntax."""
    return re.findall(r"[^\W_]+", text.lower())


def serve(engine: Tantivy | Fts5, port: int) -> None:
    async def search(request: Request) -> JSONResponse:
        terms = (await request.json())["terms"]
        return JSONResponse({"hits": engine.search(" ".join(terms))})

    app = Starlette(routes=[Route(SEARCH_PATH, search, methods=["POST"])])
    uvicorn.run(app, host=HOST, port=port, access_log=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--port", type=int, required=True)
    arguments = parser.parse_args()
    serve(ENGINES[arguments.engine](arguments.folder), arguments.port)
