"""The worker's side of the hub's API.

A call waits for as long as the hub is down, so callers never see an outage and nothing that they
hand over is lost. An outage is logged once, when it starts, and once when it ends.
"""

import asyncio
import logging
import math
import random
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from pathlib import Path

import aiohttp
from pydantic import ValidationError

from hushfind import __version__
from hushfind.errors import AccessError, InputError, UnavailableError, VersionError
from hushfind.fetcher.encoded_report import EncodedReport
from hushfind.fetcher.failures import FetchError
from hushfind.fetcher.http.body import Body
from hushfind.system.data_folder import DataFolder
from hushfind.urls import resolve
from hushfind.wire import Problem, Request
from hushfind.wire.work import (
    MAX_DOWNLOAD_BYTES,
    RELEASE_HEADER,
    Hop,
    HopVerdict,
    Lease,
    LeaseName,
    LeaseRequest,
    Leases,
    LeaseUpdate,
    Receipt,
)

POLL_SECONDS = 5
FIRST_RETRY_SECONDS = 0.1
MAX_RETRY_SECONDS = 5
MAX_REPORT_FAULTS = 5
TIMEOUT = aiohttp.ClientTimeout(total=3600, sock_connect=10, sock_read=60)

logger = logging.getLogger(__name__)


class HubLink:
    """A refused worker gets AccessError or VersionError, and a refused request InputError."""

    def __init__(self, hub_url: str, token: str, data: Path | None = None) -> None:
        if resolve(hub_url) is None:
            raise InputError(f"{hub_url!r} is no hub address. Give one like http://hub:8100.")
        if not (token.isascii() and token.isprintable()):
            raise AccessError("The worker token holds stray characters. Copy it again.")
        self._url, self._data = hub_url.rstrip("/"), data
        # An outage lasts until every call has got through.
        self._waiting_calls: set[object] = set()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            headers={"Authorization": f"Bearer {token}", RELEASE_HEADER: __version__},
            timeout=TIMEOUT,
        )

    async def lease(self, count: int, ocr: bool, browser: bool) -> list[Lease]:
        """Return up to `count` leases as soon as any is due, or none after a while."""
        request = LeaseRequest(count=count, wait_seconds=POLL_SECONDS, ocr=ocr, browser=browser)
        answer = await self._post("leases", lambda: _json(request))
        try:
            return Leases.model_validate_json(answer).leases
        except ValidationError as error:
            raise InputError(self._not_a_hub()) from error

    async def update(self, update: LeaseUpdate) -> None:
        await self._post("leases/update", lambda: _json(update))

    async def hop(self, hop: Hop) -> HopVerdict:
        return HopVerdict.model_validate_json(await self._post("leases/hop", lambda: _json(hop)))

    async def report(self, reports: list[EncodedReport]) -> list[bool]:
        """Say which the hub took. Raises UnavailableError if it fails on them, or keeps on one."""
        faults = MAX_REPORT_FAULTS if len(reports) == 1 else 1
        answer = await self._post("reports", lambda: _form(reports), faults)
        return Receipt.model_validate_json(answer).each

    async def original(self, lease: Lease, body: Body) -> None:
        """Download the stored original that a lease is for."""
        url, name = f"{self._url}/api/v1/leases/original", LeaseName(lease=lease.id)
        try:
            async with self._session.post(url, data=_json(name), allow_redirects=False) as sent:
                if sent.status != 200:
                    raise FetchError("no-original", str(_problem(await sent.read())), retry=True)
                async for chunk in sent.content.iter_any():
                    body.add(chunk, MAX_DOWNLOAD_BYTES)
        except (aiohttp.ClientError, TimeoutError) as error:
            detail = "The worker lost the hub while it fetched the stored original."
            raise FetchError("no-original", detail, retry=True) from error

    async def close(self) -> None:
        await self._session.close()

    async def _post(
        self, path: str, make_body: Callable[[], object], max_faults: float = math.inf
    ) -> bytes:
        longest_seconds, faults, call = FIRST_RETRY_SECONDS, 0, object()
        try:
            while True:
                try:
                    async with self._session.post(
                        f"{self._url}/api/v1/{path}", data=make_body(), allow_redirects=False
                    ) as sent:
                        status, answer = sent.status, await sent.read()
                except (aiohttp.ClientError, TimeoutError) as error:
                    self._note_outage(call, str(error) or "no answer in time")
                    self._follow_hub()
                else:
                    if status < 500 and status not in (408, 429):
                        break
                    if status == 500 and (faults := faults + 1) >= max_faults:
                        raise UnavailableError("It fails on this report. See the hub's log.")
                    self._note_outage(call, _problem(answer) or f"status {status}")
                # An outage stops every worker at once; jitter keeps them from returning together.
                await asyncio.sleep(random.uniform(longest_seconds / 2, longest_seconds))
                longest_seconds = min(longest_seconds * 2, MAX_RETRY_SECONDS)
            if self._waiting_calls == {call}:
                logger.warning("The hub at %s is back.", self._url)
        finally:
            self._waiting_calls.discard(call)
        return self._accept(status, answer)

    def _accept(self, status: int, answer: bytes) -> bytes:
        if status in (401, 403):
            raise AccessError(
                f"The hub at {self._url} refused the token, which is mistyped or was revoked. Set "
                "HUSHFIND_TOKEN to a worker token from `hushfind worker add` on that hub."
            )
        if status == 409:
            raise VersionError(_problem(answer) or self._not_a_hub())
        if status in (400, 413):
            raise InputError(_problem(answer) or f"The hub answered with status {status}.")
        if status >= 300:
            raise InputError(self._not_a_hub())
        return answer

    def _note_outage(self, call: object, cause: str) -> None:
        if not self._waiting_calls:
            logger.warning(
                "The hub at %s is unavailable (%s). Check that it runs; the worker keeps trying.",
                self._url,
                cause,
            )
        self._waiting_calls.add(call)

    def _follow_hub(self) -> None:
        """A hub that was found by its data folder may come back on another port."""
        if self._data:
            with suppress(UnavailableError):
                self._url = DataFolder(self._data).read_address()

    def _not_a_hub(self) -> str:
        return f"{self._url} does not answer like a Hushfind hub. Check its address and version."


def _json(request: Request) -> aiohttp.BytesPayload:
    return aiohttp.BytesPayload(request.model_dump_json().encode(), content_type="application/json")


def _form(reports: list[EncodedReport]) -> aiohttp.FormData:
    form = aiohttp.FormData()
    for encoded, name in product(reports, ("report", "original", "screenshot", "inner")):
        if (part := getattr(encoded, name)) is not None:
            # aiohttp closes the file when it has sent it.
            file = part.open("rb") if isinstance(part, Path) else part
            form.add_field(name, file, filename=name, content_type="application/octet-stream")
    return form


def _problem(answer: bytes) -> str | None:
    try:
        return Problem.model_validate_json(answer).error
    except ValidationError:
        return None
