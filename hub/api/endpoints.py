"""Turns typed functions into routes: checks the token, caps and parses the input, sends JSON.

A handler takes the hub and any of `body`, `query`, `request`, `name` and `site_id`. Its
annotations and docstring are all that the OpenAPI document is made from.
"""

import hmac
import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message

from hushfind.errors import AccessError, NotFoundError, TooLargeError
from hushfind.folder import Role
from hushfind.hub.hub import Hub
from hushfind.wire import checked

Access = Literal["public", "worker", "admin"]
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])

SMALL_BODY_BYTES = 1_000_000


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
        self._authorise(hub, request)
        request = capped(request, self.most_bytes)
        arguments: dict[str, Any] = {"request": request} if "request" in self.types else {}
        if "site_id" in self.types:
            arguments["site_id"] = _number(request.path_params["site_id"])
        if "name" in self.types:
            arguments["name"] = request.path_params["name"]
        if "query" in self.types:
            arguments["query"] = checked(self.types["query"], dict(request.query_params))
        if "body" in self.types:
            arguments["body"] = checked(self.types["body"], await request.body())
        result = await self.handler(hub, **arguments)
        if isinstance(result, BaseModel):
            return Response(result.model_dump_json(), media_type="application/json")
        return result or Response(status_code=204)

    def _authorise(self, hub: Hub, request: Request) -> None:
        if self.access == "public":
            return
        token = bearer(request)
        roles: list[Role] = ["worker", "local"] if self.access == "worker" else ["admin"]
        if not any(is_token(hub, token, role) for role in roles):
            got = "another" if token else "none"
            raise AccessError(
                f"This needs the hub's {self.access} token, and got {got}. "
                f"Set HUSHFIND_TOKEN to what is in {self.access}.token in the hub's data folder."
            )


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


def bearer(request: Request) -> str:
    """Return the token that a request carries, or nothing."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def is_token(hub: Hub, token: str, role: Role) -> bool:
    """Say whether this is the token of a role."""
    return hmac.compare_digest(token.encode(), hub.home.tokens[role].encode())


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise NotFoundError("A site is named by its number. See /api/v1/sites.")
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
