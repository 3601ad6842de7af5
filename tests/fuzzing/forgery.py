"""A site that serves a real hub's snapshot after altering it, with every file named afresh."""

import asyncio
import hashlib
import json
import tempfile
import zlib
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np

from hushfind.blind import pir
from hushfind.blind.columns import read_columns
from hushfind.errors import NotFoundError
from hushfind.wire.documents import PushedDocument
from tests.support.hubs import hub_on

COLUMN_FILES = ("catalogue", "families", "postings", "masks")
PAGE_BYTES = 32
DOCUMENTS = [
    {"url": "https://a.example/sea/otters", "title": "Sea otters", "text": "Otters\neat urchins"}
    | {"headings": [{"line": 0, "anchor": "top"}], "language": "en"},
    {"url": "https://a.example/b.pdf", "text": "An otter and the sea\notters eat 暗号 12(1)(a)"}
    | {"pages": [0, 1], "type": "pdf", "published": "2024-03-05", "category": "Notes/Old"},
    {"url": "https://b.example/", "title": "Urchins", "description": "Sea otters", "text": "Kelp"},
]


@cache
def original():
    """Return, as JSON, the manifest, columns, notes and cards of a small snapshot."""
    with tempfile.TemporaryDirectory() as folder:
        manifest, files = asyncio.run(_published(Path(folder) / "data"))
    opened = {name: read_columns(files[name]) for name in COLUMN_FILES}
    columns = {
        name: {title: column[:].tolist() for title, column in own.items()}
        for name, (own, _) in opened.items()
    }
    offsets = columns["catalogue"]["card_offsets"][1:]
    cards = [json.loads(zlib.decompress(files["cards"][at:], -15)) for at in offsets]
    return json.dumps([manifest, columns, opened["catalogue"][1], cards])


async def _published(folder):
    async with hub_on(folder) as hub:
        await hub.library.push([PushedDocument(**document) for document in DOCUMENTS])
        await hub.indexer.catch_up()
        await hub.publisher.publish()
        manifest = (await hub.publisher.manifest()).model_dump(mode="json")
        (segment,) = manifest["segments"]
        return manifest, {k: hub.shelf.file(v["name"]).read_bytes() for k, v in segment.items()}


class Forgery:
    """Stands in for a `Transport`. `alter(stage, value)` may change each thing as it is built."""

    url = "https://forgery.invalid"

    def __init__(self, alter, blind):
        self._alter, self._answers, self._table = alter, {}, None
        manifest, columns, notes, cards = json.loads(original())
        deflated = [b""] + [_deflate(_json(card)) for card in alter("cards", cards)]
        sizes = list(map(len, deflated))
        columns["catalogue"] |= {"card_sizes": sizes, "card_offsets": [0, *accumulate(sizes[:-1])]}
        segment = {
            name: self._columns(name, own, notes if name == "catalogue" else None)
            for name, own in columns.items()
        }
        table = alter("cards bytes", b"".join(deflated))
        segment["cards"] = self._blind_table(table) if blind else self._file(table)
        manifest = alter("manifest", manifest | {"segments": [segment]})
        self._answers["GET snapshot"] = alter("manifest bytes", _json(manifest))

    def send(self, route, most_bytes, content=None, headers=None):
        if content and self._table is not None and len(content) == 4 * 12 * pir.DEGREE:
            reads = np.frombuffer(content, "<u4").reshape(12, pir.DEGREE)
            answers = (reads.astype(float) @ self._table).astype(np.int64)
            return self._alter("answer bytes", pir.top_bits(answers).astype("<u2").tobytes())
        if route not in self._answers:
            raise NotFoundError("There is no such file or table.")
        return self._answers[route]

    def _columns(self, name, columns, notes):
        described, body = {}, b""
        for title, numbers in self._alter(f"{name} numbers", columns).items():
            shifts = range(0, max(numbers, default=0).bit_length(), 8)
            planes = [_deflate((np.array(numbers) >> n).astype(np.uint8).data) for n in shifts]
            described[title] = {"length": len(numbers), "planes": list(map(len, planes))}
            body += b"".join(planes)
        described = self._alter(f"{name} lengths", described)
        header = _json(self._alter(f"{name} header", {"columns": described, "notes": notes}))
        content = len(header).to_bytes(4, "little") + header + body
        return self._file(self._alter(f"{name} bytes", content))

    def _blind_table(self, cards):
        pages = np.frombuffer(cards.ljust(pir.DEGREE * PAGE_BYTES, b"\0"), np.int8)
        self._table = pages.reshape(pir.DEGREE, PAGE_BYTES)
        hint = pir.make_hint([self._table.T], 1).astype("<u2").tobytes()
        shape = {"name": "0" * 64, "pages": pir.DEGREE, "page_bytes": PAGE_BYTES}
        return shape | {"hint": self._file(self._alter("hint bytes", hint))}

    def _file(self, content):
        name = hashlib.sha256(content).hexdigest()
        self._answers[f"GET snapshot/files/{name}"] = content
        return {"name": name, "bytes": len(content)}


def _json(value):
    return json.dumps(value).encode()


def _deflate(data):
    return zlib.compress(data, 1, -15)
