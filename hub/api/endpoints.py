"""Turns typed functions into routes: checks the token, caps and parses the input, sends JSON.

A handler takes the hub and any of `body`, `query`, `request`, `worker`, `name` and an id from its
path. Its annotations and docstring are all that the OpenAPI document is made from.
"""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message

from hushfind.errors import DamagedError, DamagedFileError, NotFoundError, TooLargeError
from hushfind.hub.gate import Access
from hushfind.hub.hub import Hub
from hushfind.wire import checked
from hushfind.wire.work import RELEASE_HEADER

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])

SMALL_BODY_BYTES = 1_000_000
PATH_NUMBERS = ("site_id", "worker_id")


@dataclass
class Endpoint:
    """One method on one path."""

    method: str
    path: str
    access: Access
    handler: Callable[..., Awaitable[Any]]
    most_bytes: int
    openapi: dict[str, Any]  # What the annotations cannot say.
    types: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        self.types = inspect.get_annotations(self.handler)

    async def answer(self, hub: Hub, request: Request) -> Response:
        """Run the handler for a request."""
        worker = hub.gate.admit(request, self.access)
        if worker:
            await hub.workers.greet(worker, request.headers.get(RELEASE_HEADER))
        request = capped(request, self.most_bytes)
        at_hand = {"request": request, "worker": worker}
        arguments: dict[str, Any] = {k: v for k, v in at_hand.items() if k in self.types}
        for name in self.types.keys() & PATH_NUMBERS:
            arguments[name] = _number(request.path_params[name])
        if "name" in self.types:
            arguments["name"] = request.path_params["name"]
        if "query" in self.types:
            arguments["query"] = checked(self.types["query"], dict(request.query_params))
        if "body" in self.types:
            arguments["body"] = checked(self.types["body"], await request.body())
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
        self, route: str, access: Access, most_bytes: int = SMALL_BODY_BYTES, **openapi: Any
    ) -> Callable[[Handler], Handler]:
        """Register a handler for a route such as `GET /sites`."""

        def register(handler: Handler) -> Handler:
            method, path = route.split()
            self.append(Endpoint(method, f"/api/v1{path}", access, handler, most_bytes, openapi))
            return handler

        return register


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise NotFoundError("Sites and workers are named by their ids. List them to see those.")
    return int(text)


def capped(request: Request, most_bytes: int) -> Request:
    """Refuse a long body before reading it, or as soon as it proves long."""
    too_large = TooLargeError(f"The body may have {most_bytes:,} bytes at most. Send less at once.")
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > most_bytes:
            raise too_large
        return message

    return Request(request.scope, receive)
