"""The limits and the result of rendering. They are apart from the modules that load Playwright."""

import ssl
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

Allows = Callable[[str, bool], Awaitable[bool]]
"""Says whether a page may request a URL, given whether its text may depend on that."""


@dataclass(frozen=True)
class Paging:
    """The site's pace and limit, for turning the pages of a listing."""

    pause_seconds: float
    max_pages: int


@dataclass(frozen=True)
class Visit:
    """What a page may reach, and what is done with it."""

    private_origin: str | None
    """The one origin that need not be at a public address."""
    allows: Allows | None = None
    trust: ssl.SSLContext | None = None
    """Checks certificates in the browser's place, for a site that has its own CA."""
    cookies: Sequence[str] = ()
    """The `Set-Cookie` lines that came with the page. Its pager may need them."""
    paging: Paging | None = None
    """Without it, no pager is followed."""


@dataclass(frozen=True)
class Rendered:
    """A page after its scripts have run, or else a redirect."""

    html: bytes = b""
    """In UTF-8, whatever its meta tags say, with absolute links and without scripts."""
    screenshot: bytes | None = None
    redirect: str | None = None
    """Where a script sent the page. It has not been requested."""
    gate_cookies: Sequence[str] | None = None
    """The `Set-Cookie` lines with which a script wanted the page again. It was not requested."""
    got_data: bool = False
    """Its scripts fetched data."""
    failure: str | None = None
    """How a server of its data failed one of its scripts' requests."""
    miss: str | None = None
    """The URL of a script, or of data, that did not come."""
    pages: int = 1
    """How many pages of a listing `html` joins."""
    links: Sequence[str] = ()
    """Where its pager's buttons lead. They have not been requested."""
    unread: str | None = None
    """Why a listing was not read to its end."""
    may_mend: bool = False
    """That was a failure, which may pass."""


@dataclass(frozen=True)
class Limits:
    """What one page and one browser may cost."""

    tabs: int = 2
    """How many pages are rendered at once."""
    settle_seconds: float = 15
    """A page that is still loading or changing by then is read as it stands."""
    page_seconds: float = 45
    """A page that cannot be read by then has failed."""
    listing_pages: int = 1000
    listing_seconds: float = 1800
    """A listing is read as far as it has come by either."""
    max_traffic_bytes: int = 100_000_000
    max_dom_characters: int = 20_000_000
    pages_per_browser: int = 100
    idle_seconds: float = 30
    recycle_memory_bytes: int = 450_000_000
    """Above this the browser is replaced once its pages are done."""
    max_memory_bytes: int = 1_500_000_000
    """Above this it is ended at once, and its pages fail."""
