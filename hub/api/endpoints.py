"""Runs typed handlers: checks the token, caps the input, has pydantic validate it, sends JSON.

A handler takes the hub and any of `body`, `query`, `request`, `worker`, `name` and an id from its
path. Its annotations and docstring are all that the OpenAPI document is made from.

A visitor's request waits for a turn at its handler once all of it has arrived, and gives the turn
back before the answer is sent. So a slow visitor never holds one.
"""

import inspect
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from hushfind.errors import DamagedError, DamagedFileError, InputError, NotFoundError
from hushfind.hub.api.bodies import capped, received, spooled
from hushfind.hub.api.fair_queue import FairQueue
from hushfind.hub.api.spools import DOWNLOADS, SEARCHES, Spool
from hushfind.hub.auth import Access
from hushfind.hub.hub import Hub
from hushfind.hub.node import Node
from hushfind.wire import checked
from hushfind.wire.work import RELEASE_HEADER

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])

SMALL_BODY_BYTES = 1_000_000
HANDLERS_AT_ONCE = 4  # Of each endpoint, so that a crowd at one leaves threads for the others.
PATH_NUMBERS = ("site_id", "worker_id")


@dataclass
class Endpoint:
    """One method on one path."""

    method: str
    path: str
    access: Access
    handler: Callable[..., Awaitable[Any]]
    most_bytes: int
    queue: FairQueue | None  # None if its handler needs no queue, or has its own.
    openapi: dict[str, Any]  # What the annotations cannot say.
    types: dict[str, Any]  # The handler's annotations.

    @property
    def is_for_staff(self) -> bool:
        """Only the operator or a worker may call it."""
        return self.access in ("worker", "admin")

    async def answer(self, hub: Node, request: Request) -> Response:
        """Run the handler for a request."""
        worker = hub.auth.admit(request, self.access)
        if worker:
            assert isinstance(hub, Hub)  # A follower passes a worker's requests on.
            await hub.workers.greet(worker, request.headers.get(RELEASE_HEADER))
        request = capped(request, self.most_bytes)
        available = {"request": request, "worker": worker}
        arguments: dict[str, Any] = {k: v for k, v in available.items() if k in self.types}
        for name in self.types.keys() & PATH_NUMBERS:
            arguments[name] = _number(request.path_params[name])
        if "name" in self.types:
            arguments["name"] = request.path_params["name"]
        self._check_query_names(request)
        if "query" in self.types:
            arguments["query"] = checked(self.types["query"], dict(request.query_params))
        takes_body = "body" in self.types
        if self.is_for_staff:
            return await self._run(hub, arguments, await request.body() if takes_body else b"")
        # The only JSON that a visitor sends is a hashed search.
        quota = SEARCHES if takes_body else DOWNLOADS
        with closing(await received(request, quota) if takes_body else Spool(quota)) as body:
            async with self.queue.turn() if self.queue else nullcontext():
                return await spooled(await self._run(hub, arguments, body.read()), quota)

    def _check_query_names(self, request: Request) -> None:
        """Refuse a parameter that would be ignored, as `dry_run` would by a route that deletes."""
        for name, count in Counter(name for name, _ in request.query_params.multi_items()).items():
            if "query" not in self.types and self.access == "admin":
                raise InputError(f"{name[:50]}: This route takes no query parameters.")
            if "query" in self.types and count > 1:
                raise InputError(f"{name[:50]}: Give it once.")

    async def _run(self, hub: Node, arguments: dict[str, Any], body: bytes) -> Response:
        if "body" in self.types:
            arguments = arguments | {"body": checked(self.types["body"], body)}
        try:
            result = await self.handler(hub, **arguments)
        except DamagedFileError as error:
            raise DamagedError(await hub.mend(error)) from None
        if isinstance(result, BaseModel):
            return Response(result.model_dump_json(), media_type="application/json")
        return result or Response(status_code=204)


class Endpoints(list[Endpoint]):
    """The endpoints of one module."""

    def add(
        self,
        route: str,
        access: Access,
        most_bytes: int = SMALL_BODY_BYTES,
        queued: bool = True,
        returns: type[BaseModel] | None = None,
        **openapi: Any,
    ) -> Callable[[Handler], Handler]:
        """Register a handler for a route such as `GET /sites`.

        A handler that makes its own JSON response names the model that it `returns`.
        """

        def register(handler: Handler) -> Handler:
            method, path = route.split()
            queue = FairQueue(HANDLERS_AT_ONCE) if queued else None
            types = inspect.get_annotations(handler) | ({"return": returns} if returns else {})
            path = f"/api/v1{path}"
            self.append(Endpoint(method, path, access, handler, most_bytes, queue, openapi, types))
            return handler

        return register


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise NotFoundError("Sites and workers are named by their ids. List them to see those.")
    return int(text)
