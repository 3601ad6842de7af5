import pytest

from hushfind import Client


@pytest.fixture
def visitor(proxy, monkeypatch):
    """A client behind the proxy that hardly waits between two rounds."""
    monkeypatch.setattr("hushfind.blind.rounds.TICK_SECONDS", 0.001)
    with Client(proxy.url) as client:
        yield client
