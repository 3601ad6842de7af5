"""The limits and the result of rendering. They are apart from the modules that load Playwright."""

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


@dataclass(frozen=True)
class Limits:
    """What one page and one browser may cost."""

    tabs: int = 2
    """How many pages are rendered at once."""
    settle_seconds: float = 15
    """A page that is still loading or changing by then is read as it stands."""
    page_seconds: float = 45
    """A page that cannot be read by then has failed."""
    max_traffic_bytes: int = 100_000_000
    max_dom_characters: int = 20_000_000
    pages_per_browser: int = 100
    idle_seconds: float = 30
    recycle_memory_bytes: int = 450_000_000
    """Above this the browser is replaced once its pages are done."""
    max_memory_bytes: int = 1_500_000_000
    """Above this it is ended at once, and its pages fail."""
