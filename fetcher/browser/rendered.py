"""What a render is given, and gives back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

Allows = Callable[[str, bool], Awaitable[bool]]
"""Says whether a page may request a URL, given whether its text may depend on that."""


@dataclass(frozen=True)
class Rendered:
    """A page after its scripts have run, or else a redirect."""

    html: bytes = b""
    """In UTF-8, whatever its meta tags say, with absolute links and without scripts."""
    screenshot: bytes | None = None
    redirect: str | None = None
    """Where a script sent the page. It has not been requested."""
