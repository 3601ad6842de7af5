"""A real fetcher without a hub, and with a resolver that knows only the tests' names."""

import socket
from contextlib import closing
from pathlib import Path

import zstandard
from aiohttp.abc import AbstractResolver

from hushfind.fetcher.browser.renderer import Renderer
from hushfind.fetcher.fetch import Fetcher
from hushfind.fetcher.http.body import Body
from hushfind.fetcher.http.download import Downloader
from hushfind.system.processes import ProcessPool
from hushfind.urls import origin
from hushfind.wire.work import HopVerdict, Lease, Report


class LoopbackResolver(AbstractResolver):
    """Knows one name, so that no test asks a real name server."""

    async def resolve(self, host, port=0, family=socket.AF_INET):
        if host not in ("site.test", "127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        address = {"host": "127.0.0.1", "port": port, "family": socket.AF_INET}
        return [address | {"hostname": host, "proto": 0, "flags": 0}] * 2

    async def close(self):
        pass


class Harness:
    def __init__(self, download_seconds=20, conversion_seconds=60, proxy=None, **limits):
        downloader = Downloader(download_seconds, LoopbackResolver(), proxy, **limits)
        renderer = Renderer(resolver=LoopbackResolver(), outbound=proxy)
        self.offers = []
        self.fetcher = Fetcher(self, downloader, ProcessPool(1), renderer, conversion_seconds)

    def note_download(self, lease):
        pass

    async def hop(self, hop):
        return HopVerdict(follow=hop.has_cookies, is_own=True)

    async def offer(self, report):
        self.offers.append(report)
        return False

    async def __call__(self, url, kind="page", permitted=True, render="never", **fields):
        private_origin = origin(url) if permitted else None
        lease = Lease(
            id="1", url=url, kind=kind, render=render, private_origin=private_origin, **fields
        )
        with closing(Body()) as body:
            encoded = await self.fetcher.fetch(lease, body)
            packed = (
                encoded.original.read_bytes()
                if isinstance(encoded.original, Path)
                else encoded.original
            )
        self.original = packed and zstandard.ZstdDecompressor().decompressobj().decompress(packed)
        return Report.model_validate_json(zstandard.decompress(encoded.report))


def outcome(report):
    return report.failure.reason, report.failure.retry
