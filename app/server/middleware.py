"""What stands in front of every route: the Host check, the rate limit, headers and clean errors.

A fault is logged by its type and place only, as its message might quote a request.
"""

import asyncio
import errno
import ipaddress
import logging
import traceback
from collections.abc import Callable, Sequence
from typing import Any, cast

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from hushfind.app.server.problem_page import page_for_browser
from hushfind.app.server.rate_limit import MINUTE, RateLimiter, address_key
from hushfind.app.site.pages import POLICY
from hushfind.errors import (
    STATUSES,
    AccessError,
    BusyError,
    HushfindError,
    InputError,
    RateError,
    ReaderKeyError,
)
from hushfind.hub.api.fair_queue import visitor
from hushfind.hub.auth import host_name
from hushfind.settings import Settings
from hushfind.wire.snapshot import FORMAT

HEADERS = {
    b"content-security-policy": POLICY.encode(),
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
    b"x-dns-prefetch-control": b"off",
    b"cross-origin-opener-policy": b"same-origin",
    b"cache-control": b"no-store",
}
_ERROR_HEADERS: dict[type, dict[str, str]] = {
    ReaderKeyError: {"www-authenticate": 'Basic realm="The reader key is the password"'},
    AccessError: {"www-authenticate": "Bearer"},
    BusyError: {"retry-after": "5"},
    RateError: {"retry-after": "5"},
}

IsStaff = Callable[[Headers], bool]

log = logging.getLogger(__name__)


def guarded(
    routes: Sequence[BaseRoute], settings: Settings, is_staff: IsStaff | None = None
) -> ASGIApp:
    """Return the application that serves these routes. Staff may ask as often as they like."""
    app: Any = _Middleware(Router(routes, redirect_slashes=False), settings, is_staff)
    if settings.cors_origins:
        origins = [origin.rstrip("/") for origin in settings.cors_origins]
        app = CORSMiddleware(app, origins, allow_methods=["GET", "POST"], max_age=7200)
    return cast(ASGIApp, ProxyHeadersMiddleware(app, list(map(str, settings.trusted_proxies))))


class _Middleware:
    def __init__(self, app: ASGIApp, settings: Settings, is_staff: IsStaff | None) -> None:
        self._app, self._is_staff, self._limiter = app, is_staff, RateLimiter(settings)
        names = ["localhost", settings.host, *settings.allowed_hosts]
        self._names = {name.lower() for name in names}
        self._forget_visitors()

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
        visitor.set(address_key(scope["client"][0]))
        try:
            self._check_host(host_name(headers := Headers(scope=scope)))
            if not (self._is_staff and self._is_staff(headers)):
                self._limiter.count(scope, headers)
            _refuse_first_client(scope, headers)
            await self._app(scope, receive, send_with_headers)
        except ClientDisconnect:
            return
        except Exception as error:
            response = page_for_browser(_problem(error), Headers(scope=scope))
            if not started:
                await response(scope, receive, send_with_headers)

    def _forget_visitors(self) -> None:
        self._limiter.forget()
        asyncio.get_running_loop().call_later(MINUTE, self._forget_visitors)

    def _check_host(self, name: str) -> None:
        """Refuse names that someone else's DNS could point here. An address is no such name."""
        if name in self._names:
            return
        try:
            ipaddress.ip_address(name)
        except ValueError:
            raise InputError(
                "This server does not answer to that host name. Add it to HUSHFIND_ALLOWED_HOSTS."
            ) from None


def _refuse_first_client(scope: Scope, headers: Headers) -> None:
    """Tell the `Client` of 0.1 to upgrade. It names no format, and only its HTTP library shows."""
    is_bare = scope["path"].endswith("/api/v1/snapshot") and not scope["query_string"]
    if is_bare and headers.get("user-agent", "").startswith("python-httpx2/"):
        raise InputError(
            f"The site's snapshot has format {FORMAT}. Upgrade this client. A program that reads "
            f"that format asks for snapshot?format={FORMAT}."
        )


def _problem(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": f"{error.detail}."}, error.status_code, error.headers)
    if isinstance(error, HushfindError):
        kinds = type(error).__mro__
        status = next((STATUSES[kind] for kind in kinds if kind in STATUSES), 503)
        headers = next((_ERROR_HEADERS[kind] for kind in kinds if kind in _ERROR_HEADERS), None)
        return JSONResponse({"error": str(error)}, status, headers)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        # Workers keep trying, and a line in the log for each try would use more of the disk.
        return JSONResponse({"error": "The server's disk is full. Free some space on it."}, 503)
    place = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s at\n%s", type(error).__name__, place)
    if isinstance(error, OSError):
        return JSONResponse({"error": f"The server's system said: {error.strerror}."}, 503)
    return JSONResponse({"error": "The server failed. Its log says where."}, 500)
