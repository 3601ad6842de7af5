import pytest

from hushfind import Client
from tests.support.harbour_act import DOCUMENTS
from tests.support.running import Running


@pytest.fixture(scope="package")
def hub(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client") / "data"
    with Running(folder, command="hub", whole_cards_bytes=0) as running:
        running.push(DOCUMENTS)
        yield running


@pytest.fixture(autouse=True)
def short_tick(monkeypatch):
    monkeypatch.setattr("hushfind.blind.rounds.TICK_SECONDS", 0.001)


@pytest.fixture
def visitor(proxy):
    with Client(proxy.url) as client:
        client.load()
        proxy.exchanges.clear()
        yield client
