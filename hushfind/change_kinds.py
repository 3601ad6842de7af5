"""What a change is called in feeds, tables and digests."""

from hushfind.wire.changes import Change


def shown_kind(change: Change) -> str:
    """Return its kind, but `withdrawn` for a removal that was not the publisher's."""
    return "withdrawn" if change.withdrawn and change.kind == "removed" else change.kind
