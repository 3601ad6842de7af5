"""A site that serves a real hub's snapshot after altering it, with every file named afresh.

It can serve postings and cards as tables, and the segment twice: once with all of it removed.
"""

import asyncio
import hashlib
import json
import tempfile
import zlib
from copy import deepcopy
from functools import cache
from itertools import accumulate
from pathlib import Path
from unittest import mock

import numpy as np

from hushfind.blind import pir
from hushfind.errors import NotFoundError
from hushfind.snapshot.columns import read_columns
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import hub_on

CUT_FILES = ("catalogue", "postings")
COLUMN_FILES = (*CUT_FILES, "removed", "directory")
LIST_NOTES = {"large_documents": 50_000}
DOCUMENTS = [
    {"url": "https://a.example/sea/otters", "title": "Sea otters", "text": "Otters\neat urchins"}
    | {"headings": [{"line": 0, "anchor": "top"}], "language": "en"},
    {"url": "https://a.example/b.pdf", "text": "An otter and the sea\notters eat 暗号 12(1)(a)"}
    | {"pages": [0, 1], "type": "pdf", "published": "2024-03-05", "category": "Notes/Old"},
    {"url": "https://b.example/", "title": "Urchins", "description": "Sea otters", "text": "Kelp"},
]


@cache
def original():
    """Return, as JSON, the manifest, columns, notes, cards and words of a small snapshot."""
    with tempfile.TemporaryDirectory() as folder:
        manifest, files = asyncio.run(_published(Path(folder) / "data"))
    opened = {name: read_columns(files[name]) for name in CUT_FILES}
    columns = {
        name: {title: column[:].tolist() for title, column in own.items()}
        for name, (own, _) in opened.items()
    }
    offsets = accumulate([0, *columns["catalogue"]["bundle_bytes"][:-1]])
    cards = [json.loads(zlib.decompress(files["cards"][at:], -15)) for at in offsets]
    words = json.loads(zlib.decompress(files["vocabulary"], -15))
    return json.dumps([manifest, columns, opened["catalogue"][1], cards, words])


async def _published(folder):
    async with hub_on(folder) as hub:
        await hub.importer.store([PushedDocument(**document) for document in DOCUMENTS])
        await hub.indexer.catch_up()
        await hub.publisher.publish()
        manifest = (await hub.snapshots.manifest()).model_dump(mode="json")
        named = {part: file["name"] for part, file in manifest["segments"][0].items() if file}
        return manifest, {
            part: hub.snapshots.file(name).read_bytes() for part, name in named.items()
        }


class Forgery:
    """Stands in for a `Transport`. `alter(stage, value)` may change each thing as it is built."""

    url = "https://forgery.invalid"

    def __init__(self, alter, blind, twice=False):
        self._alter, self._answers, self._tables = alter, {}, {}
        manifest, columns, notes, cards, words = json.loads(original())
        deflated = [_deflate(_json(card)) for card in alter("cards", cards)]
        sizes = list(map(len, deflated))
        columns["catalogue"] |= {"bundle_bytes": sizes, "bundle_cards": [1] * len(sizes)}
        if blind:
            deflated = [each + bytes(-len(each) % pir.DEGREE) for each in deflated]
        contents = {
            name: self._columns(name, own, notes if name == "catalogue" else LIST_NOTES)
            for name, own in columns.items()
        }
        contents["cards"] = alter("cards bytes", b"".join(deflated))
        listing = _deflate(_json(alter("vocabulary", words)))
        contents["vocabulary"] = alter("vocabulary bytes", listing)
        segment = {name: self._file(content) for name, content in contents.items()}
        if blind:
            segment |= self._as_tables(contents)
        segments = [segment]
        if twice:
            removed = self._file(self._columns("removed", {"steps": [1, 1, 1]}))
            segments = [segment | {"removed": removed}, segment]
        manifest = alter("manifest", manifest | {"segments": segments})
        self._answers["GET snapshot"] = alter("manifest bytes", _json(manifest))

    def send(self, route, most_bytes, content=None, **_):
        names = route.removeprefix("POST snapshot/tables/").removesuffix("/reads").split("-")
        tables = [self._tables[name] for name in names if name in self._tables]
        if tables and len(content) == 12 * pir.read_bytes(list(map(len, tables))):
            return self._alter("answer bytes", _answers(tables, content))
        if route not in self._answers:
            raise NotFoundError("There is no such file or table.")
        return self._answers[route]

    def _columns(self, name, columns, notes=None):
        described, body = {}, b""
        for title, numbers in self._alter(f"{name} numbers", columns).items():
            shifts = range(0, max(numbers, default=0).bit_length(), 8)
            planes = [_deflate((np.array(numbers) >> n).astype(np.uint8).data) for n in shifts]
            described[title] = {"length": len(numbers), "planes": list(map(len, planes))}
            body += b"".join(planes)
        described = self._alter(f"{name} lengths", described)
        header = _json(
            self._alter(f"{name} header", {"columns": described, "notes": deepcopy(notes)})
        )
        return self._alter(f"{name} bytes", len(header).to_bytes(4, "little") + header + body)

    def _as_tables(self, contents):
        """All the postings are one shared record."""
        postings = contents["postings"]
        sizes = {"pages": [-(-len(postings) // pir.DEGREE)]}
        records = {"group_steps": [0], "documents": [0]} | sizes
        lists = {"key_steps": [1, 16], "counts": [1, 0], "gaps": [0], "values": [1]}
        families = {"word_steps": [0], "stems": [1]}
        common = {"common_steps": [1], "term_documents": [2], "family_documents": [3]}
        directory = self._columns("directory", records | lists | families | common, LIST_NOTES)
        return {
            "postings": self._table("postings", postings),
            "directory": self._file(directory),
            "cards": self._table("cards", contents["cards"]),
        }

    def _table(self, part, content):
        """Its hint is all zeros, as preparing a real one for every input would take too long."""
        name, count = hashlib.sha256(part.encode()).hexdigest(), len(content) // pir.DEGREE + 1
        pages = np.frombuffer(content.ljust(count * pir.DEGREE, b"\0"), np.uint8)
        self._tables[name] = pages.reshape(count, -1)
        hint = self._file(self._alter("hint bytes", bytes(5 * pir.DEGREE)))
        return {"name": name, "pages": count, "page_bytes": pir.DEGREE, "hint": hint}

    def _file(self, content):
        name = hashlib.sha256(content).hexdigest()
        self._answers[f"GET snapshot/files/{name}"] = content
        return {"name": name, "bytes": len(content)}


def _answers(tables, body):
    """Answer reads whose secrets are zero, as they are under `without_secrets`."""
    reads = np.frombuffer(body, np.uint8).reshape(12, -1)
    sent = np.hsplit(reads, np.cumsum([pir.query_bytes(len(pages)) for pages in tables]))
    sums = [  # Tables this short have queries of 24 bits.
        pir.numbers(queries.tobytes(), 24).reshape(12, -1) @ pages.view(np.int8)
        for queries, pages in zip(sent, tables, strict=False)
    ]
    return pir.packed(np.rint(np.hstack(sums) / 2 ** (24 - pir.ANSWER_BITS)), pir.ANSWER_BITS)


def without_secrets():
    """Return a context in which a client can read a forgery's tables."""
    return mock.patch.object(pir, "ternary", lambda count: np.zeros(count, np.int64))


def _json(value):
    return json.dumps(value).encode()


def _deflate(data):
    return zlib.compress(data, 1, -15)
