"""What the workers can do, and how fast they read scans. It is all learnt again after a restart."""

from collections import deque
from collections.abc import Callable
from typing import Literal

from hushfind.wire.work import LeaseRequest

Ability = Literal["ocr", "browser", "folder"]

ABSENCE_SECONDS = 120
SETTLING_SECONDS = 2  # A worker's first requests arrive within this of each other.
PACE_PAGES = 200


class Capabilities:
    """Learns what workers can do from their requests for leases."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._first_seen_at: float | None = None
        self._last_seen_at = 0.0
        self._seen_at: dict[Ability, float] = {}
        self._in_hand: dict[str, int] = {}  # Pages read so far, by lease.
        self._finishes: deque[float] = deque(maxlen=PACE_PAGES)

    def saw(self, request: LeaseRequest, local: bool) -> None:
        """Note what a worker says that it can do."""
        now = self._last_seen_at = self._clock()
        self._first_seen_at = self._first_seen_at or now
        claims: dict[Ability, bool] = {
            "ocr": request.ocr,
            "browser": request.browser,
            "folder": local,
        }
        self._seen_at |= {ability: now for ability, claimed in claims.items() if claimed}

    def can(self, ability: Ability) -> bool:
        """Say whether some worker has an ability. Until workers have spoken, one may."""
        if self._first_seen_at is None or self._clock() < self._first_seen_at + SETTLING_SECONDS:
            return True
        # A worker that is full asks for nothing, so absence is measured against the others.
        busy = ability == "ocr" and bool(self._in_hand)
        return busy or self._seen_at.get(ability, -1e9) > self._last_seen_at - ABSENCE_SECONDS

    def note_pages(self, lease: str, pages: int) -> None:
        """Note how many pages of an OCR job have been read."""
        now, before = self._clock(), self._in_hand.get(lease, 0)
        if self._finishes and now - self._finishes[-1] > ABSENCE_SECONDS:
            self._finishes.clear()
        self._finishes.extend([now] * (pages - before))
        self._in_hand[lease] = max(pages, before)
        self._seen_at["ocr"] = now

    def forget(self, lease: str) -> None:
        """Note that a lease has ended."""
        self._in_hand.pop(lease, None)

    @property
    def pages_in_hand(self) -> int:
        """How many pages of unfinished jobs have been read."""
        return sum(self._in_hand.values())

    def seconds_for(self, pages: int) -> float | None:
        """Estimate how long OCR will take over so many pages."""
        finishes = list(self._finishes)
        later = [time for time in finishes if time > finishes[0]]
        return pages * (later[-1] - finishes[0]) / len(later) if later and pages else None
