"""Who may use which route.

A reader key may come as the password of HTTP Basic, so that browsers and feed readers can ask for
it and no cookie is needed. A browser resends Basic by itself, so tokens count only as Bearer.
"""

import binascii
import hmac
import ipaddress
import secrets
import time
from base64 import b64decode
from typing import Literal

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection

from hushfind.errors import AccessError, ForbiddenError, InputError, ReaderKeyError
from hushfind.hub.crawl.workers import Member, WorkerTokens
from hushfind.settings import Settings

Access = Literal["anyone", "public", "history", "worker", "admin"]

SIGN_IN_SECONDS = 86_400
PROXY_HEADERS = ("x-forwarded-for", "x-real-ip", "forwarded", "via")

_REMEDY = "Set HUSHFIND_READER_KEY for the hub, or start it with --public to let anyone read it."


class Auth:
    """`holds_private` is true while any site is a folder or has a private address."""

    def __init__(self, settings: Settings, admin_token: str, workers: WorkerTokens) -> None:
        self._settings, self._admin_token, self._workers = settings, admin_token, workers
        self._unguarded = not (settings.reader_key or settings.public)
        # For the link that `up` prints, so that no log holds a secret that lasts.
        self.sign_in_token = secrets.token_hex(24)
        self._sign_in_until = time.monotonic() + SIGN_IN_SECONDS
        self.holds_private = False

    def admit(self, request: HTTPConnection, access: Access) -> Member | None:
        """Raise `AccessError` unless the request may go on. On a worker's route, say whose."""
        token = bearer(request.headers)
        if access == "worker":
            if member := self._workers.find(token):
                return member
            raise AccessError(
                "This needs a worker token that has not been revoked. "
                "Set HUSHFIND_TOKEN to one from `hushfind worker add`."
            )
        if access == "anyone" or self._is_admin(token):
            return None
        if access == "admin":
            raise AccessError(
                f"This needs the hub's admin token, and got {'another' if token else 'none'}. "
                "Set HUSHFIND_TOKEN to what is in admin.token in the hub's data folder."
            )
        self._admit_reader(request)
        if access == "history" and self._settings.private_history:
            raise ForbiddenError("This site's operator keeps its changes and history private.")
        return None

    def is_operator(self, headers: Headers) -> bool:
        """Say whether a request carries the admin token."""
        return self._is_admin(bearer(headers))

    def is_staff(self, headers: Headers) -> bool:
        """Say whether a request comes from the operator or a worker."""
        token = bearer(headers)
        return bool(token) and (self._is_admin(token) or bool(self._workers.find(token)))

    def check_may_hold(self, private_source: str) -> None:
        """Refuse a folder or private-address site that these settings would hand to strangers."""
        names = [self._settings.host, *self._settings.allowed_hosts]
        if self._unguarded and not all(map(is_loopback, names)):
            raise InputError(
                f"{private_source} is not public, and whoever can reach this server could "
                f"download all of it. {_REMEDY}"
            )

    def hold_private(self, private_source: str) -> None:
        """Shut out strangers before a private site gets its row, or refuse the site."""
        self.check_may_hold(private_source)
        self.holds_private = True

    def _is_admin(self, token: str) -> bool:
        return _same(token, self._admin_token) or (
            _same(token, self.sign_in_token) and time.monotonic() < self._sign_in_until
        )

    def _admit_reader(self, request: HTTPConnection) -> None:
        key = self._settings.reader_key
        if key and not _same(offered_key(request.headers), key):
            raise ReaderKeyError(
                "This site needs its reader key. In a browser, give it as the password, with any "
                "user name. Elsewhere, set HUSHFIND_READER_KEY or pass it as the token."
            )
        if self._unguarded and self.holds_private and is_from_outside(request):
            raise ForbiddenError(
                f"This holds a folder or a private site, so it stays on its machine. {_REMEDY}"
            )


def bearer(headers: Headers) -> str:
    """Return the token that a request carries, or nothing."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def offered_key(headers: Headers) -> str:
    """Return what a request offers as the reader key, or nothing."""
    scheme, _, encoded = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return bearer(headers)
    try:
        user, _, password = b64decode(encoded.encode()).decode(errors="replace").partition(":")
    except binascii.Error:
        return ""
    return password or user


def is_from_outside(request: HTTPConnection) -> bool:
    """Say whether a request came from another machine, directly or through a proxy."""
    return not (
        request.client
        and is_loopback(request.client.host)
        and is_loopback(host_name(request.headers))
        and not any(name in request.headers for name in PROXY_HEADERS)
    )


def host_name(headers: Headers) -> str:
    """Return the Host header without its port."""
    host = headers.get("host", "").lower()
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def is_loopback(name: str) -> bool:
    """Say whether a name or address can only be this machine."""
    try:
        return name.lower() == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _same(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(), secret.encode())
