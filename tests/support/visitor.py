"""A visitor who asks every public route for all that it gives, and unpacks every file it names."""

import zlib
from collections import defaultdict
from contextlib import suppress

import httpx2

from hushfind import Client
from hushfind.hub.api.routes import ENDPOINTS

VERSION_IDS = 40  # More than any test makes.
BLIND_READS = "/snapshot/tables/{name}/reads"


class Visitor:
    """Remembers the name of every file that it was ever told of, and asks for those too."""

    def __init__(self, url, *documents):
        self.url, self.documents = url, documents
        self._snapshot_files, self._log_files = set(), set()

    def routes_that_give(self, word):
        """Return the routes from which a word can be had."""
        with httpx2.Client(base_url=f"{self.url}/api/v1", trust_env=False) as http:
            given = self._walk(http)
        with Client(self.url) as client:
            for mode, route in (("hashed", "/search"), ("blind", BLIND_READS)):
                given[route] += [hit.snippet.encode() for hit in client.search(word, mode).hits]
        public = {e.path for e in ENDPOINTS if e.access not in ("admin", "worker")}
        assert {f"/api/v1{route}" for route in given} == public, "a public route is not walked"
        return {route for route, bodies in given.items() if any(word.encode() in b for b in bodies)}

    def _walk(self, http):
        given = defaultdict(list)

        def get(route, name=None, **query):
            answer = http.get(route.format(name=name), params=query)
            assert answer.status_code != 429, "a refusal would hide what the route gives"
            given[route].append(answer.content)
            if name and answer.is_success:
                given[route] += _inflated(answer.content)
            return answer

        for route in ("/health", "/collection", "/changes", "/changes.atom", "/changes.csv"):
            get(route)
        for route in ("/changes", "/changes.atom", "/changes.csv"):
            get(route, all=True)
        self._snapshot_files |= set(_names(get("/snapshot", format=2).json()))
        self._log_files |= set(_names(get("/changes/log").json()["files"]))
        for name in self._snapshot_files:
            get("/snapshot/files/{name}", name)
        for name in self._log_files | {"0" * 64}:
            get("/changes/files/{name}", name)
        for url in self.documents:
            for route in ("/history", "/file", "/preview"):
                get(route, url=url)
            for route in ("/outline", "/excerpt"):
                given[route].append(http.post(route, json={"url": url}).content)
        known = [n for n in range(1, VERSION_IDS) if get("/version", id=n).is_success]
        for new in range(1, VERSION_IDS):
            get("/version/original", id=new)
            for old in range(VERSION_IDS) if new in known else [0]:
                get("/diff", old=old, new=new, whole=True)
        return given


def _names(value):
    if isinstance(value, dict):
        yield from [value["name"]] if "name" in value else []
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from _names(each)


def _inflated(packed):
    """Yield whatever inflates, from any place in a file."""
    for start in range(min(len(packed), 20_000)):
        with suppress(zlib.error):
            yield zlib.decompressobj(-15).decompress(packed[start:])
