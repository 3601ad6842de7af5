"""What stands in front of every route: the Host check, protective headers and clean errors.

A fault is logged by its type and place only, as its message might quote a request.
"""

import ipaddress
import logging
import traceback
from collections.abc import Sequence

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hushfind.errors import STATUSES, HushfindError, InputError
from hushfind.settings import Settings

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "connect-src 'self'; worker-src 'self'; manifest-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    b"content-security-policy": POLICY.encode(),
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
    b"x-dns-prefetch-control": b"off",
    b"cross-origin-opener-policy": b"same-origin",
    b"cache-control": b"no-store",
}

log = logging.getLogger(__name__)


def guarded(routes: Sequence[BaseRoute], settings: Settings) -> ASGIApp:
    """Return the application that serves these routes."""
    app: ASGIApp = _Guard(Router(routes, redirect_slashes=False), settings)
    if settings.cors_origins:
        origins = [origin.rstrip("/") for origin in settings.cors_origins]
        app = CORSMiddleware(app, origins, allow_methods=["GET", "POST"], max_age=7200)
    return app


class _Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        names = ["localhost", settings.host, *settings.allowed_hosts]
        self._names = {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                own = dict(message["headers"])
                message["headers"] = list((HEADERS | own).items())
            await send(message)

        scope["app"] = self  # With this set, the router raises its 404 and 405.
        try:
            self._check_host(Headers(scope=scope).get("host", ""))
            await self._app(scope, receive, send_with_headers)
        except ClientDisconnect:
            return
        except Exception as error:
            response = _problem(error)
            if not started:
                await response(scope, receive, send_with_headers)

    def _check_host(self, header: str) -> None:
        """Refuse names that someone else's DNS could point here. An address is no such name."""
        name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
        if name.lower() in self._names:
            return
        try:
            ipaddress.ip_address(name)
        except ValueError:
            raise InputError(
                "This server does not answer to that host name. Add it to HUSHFIND_ALLOWED_HOSTS."
            ) from None


def _problem(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": f"{error.detail}."}, error.status_code, error.headers)
    if isinstance(error, HushfindError):
        status = next((STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES), 503)
        headers = {"www-authenticate": "Bearer"} if status == 401 else None
        return JSONResponse({"error": str(error)}, status, headers)
    place = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s at\n%s", type(error).__name__, place)
    if isinstance(error, OSError):
        return JSONResponse({"error": f"The server's system said: {error.strerror}."}, 503)
    return JSONResponse({"error": "The server failed. Its log says where."}, 500)
