"""The log's name and its ids, which stay good for readers when a backup is restored."""

import hashlib

# A restored hub cannot know which ids were issued after its backup, so it goes on from the clock.
IDS_A_SECOND = 1000


def log_name(state: dict[str, int]) -> str:
    """Return the name of the log of the hub that has this state."""
    return hashlib.sha256(f"log {_log_identity(state)}".encode()).hexdigest()[:16]


def next_id(state: dict[str, int]) -> int:
    """Return the id for the next entry."""
    return max(state.get("latest_change", 0), state.get("skipped_changes", 0)) + 1


def carried_over(backed_up: dict[str, int], now: float) -> dict[str, int]:
    """Return the state with which a restored hub goes on with the log of its backup."""
    return {
        "log_identity": _log_identity(backed_up),
        "latest_change": backed_up.get("latest_change", 0),
        "skipped_changes": max(next_id(backed_up), int(now * IDS_A_SECOND)),
    }


def _log_identity(state: dict[str, int]) -> int:
    return state.get("log_identity", state["identity"])
