"""What a render gives back."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rendered:
    """A page after its scripts have run, or else a redirect."""

    html: bytes = b""
    """In UTF-8, whatever its meta tags say, with absolute links and without scripts."""
    screenshot: bytes | None = None
    redirect: str | None = None
    """Where a script sent the page. It has not been requested."""
