"""A hub's log may be in a later format than its reader knows."""

import json
from contextlib import closing

import pytest

from hushfind.errors import UnavailableError
from hushfind.transport import Transport
from hushfind.watching.log import LogReader
from hushfind.wire.changes import FORMAT


def test_a_reader_of_a_newer_log_is_told_to_upgrade(site):
    listing = {"format": FORMAT + 1, "name": "log", "latest": 0, "files": [], "sites": []}
    site.serve("/api/v1/changes/log", body=json.dumps(listing).encode())
    with (
        closing(Transport(site.origin, None)) as hub,
        pytest.raises(UnavailableError, match="Upgrade"),
    ):
        LogReader(hub)
