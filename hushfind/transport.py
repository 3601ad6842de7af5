"""HTTP to a hub or public site, with every failure turned into one clear error."""

from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx2
from pydantic import BaseModel, ValidationError

from hushfind.errors import STATUSES, DamagedError, HushfindError, InputError, UnavailableError
from hushfind.wire import Problem

Answer = TypeVar("Answer", bound=BaseModel)
OnRequest = Callable[[str, bytes], None]

MAX_ANSWER_BYTES = 1_000_000_000
MAX_PROBLEM_BYTES = 1_000_000

_ERRORS = {status: kind for kind, status in STATUSES.items()}


class Transport:
    """One keep-alive connection. It keeps no cookies and follows no redirects."""

    def __init__(
        self, url: str, token: str | None = None, on_request: OnRequest | None = None
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise InputError(f"{url!r} is not an address. Write it like http://127.0.0.1:8000.")
        self.url = url.rstrip("/")
        self._token, self._on_request = token, on_request
        local = urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
        self._http = httpx2.Client(
            base_url=f"{self.url}/api/v1/",
            timeout=httpx2.Timeout(120, connect=10),
            trust_env=not local,  # A proxy cannot reach this machine's loopback.
        )

    def close(self) -> None:
        """Close the connection."""
        self._http.close()

    def call(
        self, model: type[Answer], route: str, body: BaseModel | None = None, **query: Any
    ) -> Answer:
        """Send JSON to a route such as `GET sites`, and return the parsed answer."""
        content = body.model_dump_json(exclude_defaults=True).encode() if body else None
        headers = {"content-type": "application/json"} if body else {}
        try:
            answer = self.send(route, content=content, headers=headers, params=query)
            return model.model_validate_json(answer)
        except ValidationError:
            raise self._not_a_hub("200") from None

    def send(
        self,
        route: str,
        headers: dict[str, str] | None = None,
        most_bytes: int = MAX_ANSWER_BYTES,
        **options: Any,
    ) -> bytes:
        """Make a request and return the body of its answer."""
        method, path = route.split()
        headers = (headers or {}) | (
            {"authorization": f"Bearer {self._token}"} if self._token else {}
        )
        if self._on_request:
            self._on_request(route, options.get("content") or b"")
        body = bytearray()
        try:
            with self._http.stream(method, path, headers=headers, **options) as answer:
                for chunk in answer.iter_bytes():
                    body += chunk
                    if len(body) > (most_bytes if answer.is_success else MAX_PROBLEM_BYTES):
                        raise DamagedError(
                            f"{path} is longer than it should be. Try again shortly."
                        )
        except httpx2.HTTPError as error:
            raise UnavailableError(
                f"Cannot reach Hushfind at {self.url}: {error or 'no answer'}. "
                "Start it with `hushfind up`, or check the address."
            ) from error
        finally:
            self._http.cookies.clear()
        if answer.is_success:
            return bytes(body)
        try:
            problem = Problem.model_validate_json(body)
        except ValidationError:
            raise self._not_a_hub(str(answer.status_code)) from None
        raise _ERRORS.get(answer.status_code, HushfindError)(problem.error)

    def _not_a_hub(self, status: str) -> UnavailableError:
        return UnavailableError(
            f"{self.url} answered {status}, but not as Hushfind does. Check the address."
        )
