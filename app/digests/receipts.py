"""What each target has been told, kept beside the watch file so that none is told twice."""

from datetime import datetime

from pydantic import BaseModel

from hushfind.app.digests.targets import Message, Service, Target
from hushfind.watching.progress import Keys, Progress, Range


class Receipt(BaseModel):
    """What one target has been told."""

    faults: dict[str, str] = {}
    log: str | None = None
    ahead: dict[str, int] = {}
    """By query, its own cursor while the watch's waits for another target."""
    done: dict[str, list[Range]] = {}
    """By query, what it has been told beyond that cursor."""
    sites: dict[int, str] = {}
    """By id, the label of each site that the hub had."""
    keys: Keys = {}
    """Those of the changes that it was sent."""
    outages_until: datetime | None = None
    """When the last outage that it knows of ended."""
    doubts: list[str] = []
    unread: list[int] = []
    """The unread matches in the file that it was sent, while another target waits for them."""
    unsent: list[Message] = []
    """The rest of a digest whose first parts have arrived."""

    def has_had(self, query: str, change_id: int) -> bool:
        """Say whether a change has been dealt with for a query."""
        progress = Progress(self.ahead.get(query, 0), self.done.get(query, ()))
        return progress.has_read(change_id, change_id)

    def with_unsent(self, unsent: list[Message]) -> "Receipt":
        """Return a copy that has these left to send."""
        return self.model_copy(update={"unsent": unsent})


class Receipts(BaseModel):
    """The receipts of all targets, by key."""

    targets: dict[str, Receipt] = {}
    keys: Keys = {}
    """Those of the news that every watch has dealt with, or that is older than the watches."""
    outages_until: datetime | None = None
    """For a new target, when the last outage that is no news ended."""

    def of(self, target: Target) -> Receipt:
        """Return a target's receipt, or else the one that is kept for its whole URL."""
        shared = self.targets.get(target.url_key) if isinstance(target, Service) else None
        return self.targets.get(target.key) or shared or Receipt(outages_until=self.outages_until)
