"""HTTP to a hub or public site, with every failure turned into one clear error.

The HTTP library is imported late, as hubs, workers and `--help` load this module and never use it.
"""

import ssl
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from hushfind.errors import (
    STATUSES,
    DamagedError,
    HushfindError,
    InputError,
    UnavailableError,
    UnreachableError,
)
from hushfind.wire import Problem

Answer = TypeVar("Answer", bound=BaseModel)
OnRequest = Callable[[str, bytes], None]

MAX_ANSWER_BYTES = 1_000_000_000
MAX_PROBLEM_BYTES = 1_000_000
TIMEOUT = (10, 120, 120, 120)  # Seconds to connect, read, write and wait for the connection.

# For plain HTTP. It trusts nobody, where httpx's own would load every certificate of the system.
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_ERRORS = {status: kind for kind, status in STATUSES.items()}


class Transport:
    """One keep-alive connection. It keeps no cookies and follows no redirects.

    With `shy`, it sends its token only once the server has refused a request without it.
    """

    def __init__(
        self, url: str, token: str | None, on_request: OnRequest | None = None, shy: bool = False
    ) -> None:
        from http.cookiejar import CookieJar, DefaultCookiePolicy

        import httpx2

        self.url = site_address(url)
        self.ended_at = 0.0  # When the last request did, by `time.monotonic`.
        self._token, self._on_request, self._shy = token, on_request, shy
        local = urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
        self._http = httpx2.Client(
            base_url=f"{self.url}/api/v1/",
            timeout=TIMEOUT,
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            verify=_ssl_context() if url.startswith("https://") else _NO_TLS,
            trust_env=not local,  # A proxy cannot reach this machine's loopback.
        )

    def close(self) -> None:
        """Close the connection."""
        self._http.close()

    def call(
        self,
        model: type[Answer],
        route: str,
        body: BaseModel | None = None,
        patient: bool = False,
        **query: Any,
    ) -> Answer:
        """Send JSON to a route such as `GET sites`, and return the parsed answer."""
        content = body.model_dump_json(exclude_defaults=True).encode() if body else None
        headers = {"content-type": "application/json"} if body else {}
        timeout = None if patient else TIMEOUT
        answer = self.send(route, content=content, headers=headers, params=query, timeout=timeout)
        try:
            return model.model_validate_json(answer)
        except ValidationError:
            raise self._not_a_hub("200") from None

    def send(self, route: str, most_bytes: int = MAX_ANSWER_BYTES, **options: Any) -> bytes:
        """Make a request and return the body of its answer."""
        with closing(self.stream(route, **options)) as chunks:
            return _read_at_most(chunks, most_bytes, route)

    def stream(
        self, route: str, headers: dict[str, str] | None = None, **options: Any
    ) -> Generator[bytes]:
        """Make a request and yield the body of its answer in pieces."""
        import httpx2

        method, path = route.split()
        signed = {} if self._shy or not self._token else {"authorization": f"Bearer {self._token}"}
        if self._on_request:
            self._on_request(route, options.get("content") or b"")
        try:
            with self._http.stream(
                method, path, headers=(headers or {}) | signed, **options
            ) as got:
                if got.is_success:
                    yield from got.iter_bytes()
                    return
                body = _read_at_most(got.iter_bytes(), MAX_PROBLEM_BYTES, route)
        except httpx2.HTTPError as error:
            raise UnreachableError(
                f"Cannot reach Hushfind at {self.url}: {error or 'no answer'}. "
                "Start it with `hushfind up`, or check the address."
            ) from error
        finally:
            self.ended_at = time.monotonic()
        if got.status_code in (401, 403) and self._token and not signed:
            self._shy = False
            if not path.endswith("/reads"):  # A blind read is never sent twice.
                yield from self.stream(route, headers, **options)
                return
        try:
            problem = Problem.model_validate_json(body)
        except ValidationError:
            raise self._not_a_hub(str(got.status_code)) from None
        raise _ERRORS.get(got.status_code, HushfindError)(problem.error)

    def _not_a_hub(self, status: str) -> UnavailableError:
        return UnavailableError(
            f"{self.url} answered {status}, but not as Hushfind does. Check the address."
        )


def site_address(url: str) -> str:
    """Return a site's address without a last slash, or refuse what is none."""
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{url!r} is not an address. Write it like http://127.0.0.1:8000.")
    return url.rstrip("/")


def _ssl_context() -> ssl.SSLContext:
    """Load the trusted certificates. Without `trust_env`, httpx would ignore SSL_CERT_FILE."""
    import httpx2

    try:
        context = httpx2.create_ssl_context()
    except OSError as error:
        raise InputError(
            f"Cannot load SSL_CERT_FILE: {error.strerror}. Set it to a file of PEM certificates."
        ) from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # It refuses a CA from `openssl req -x509`.
    return context


def _read_at_most(chunks: Iterator[bytes], most_bytes: int, route: str) -> bytes:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if len(body) > most_bytes:
            raise DamagedError(
                f"The answer to {route} is longer than it should be. Try again shortly."
            )
    return bytes(body)
