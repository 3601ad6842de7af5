"""What one page and one browser may cost."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    tabs: int = 2
    """How many pages are rendered at once."""
    settle_seconds: float = 15
    """A page that is still loading or changing by then is read as it stands."""
    page_seconds: float = 45
    """A page that cannot be read by then has failed."""
    max_traffic_bytes: int = 100_000_000
    pages_per_browser: int = 100
    idle_seconds: float = 30
    recycle_memory_bytes: int = 450_000_000
    """Above this the browser is replaced once its pages are done."""
    max_memory_bytes: int = 1_500_000_000
    """Above this it is ended at once, and its pages fail."""
