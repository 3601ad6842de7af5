import pytest

from tests.support.hubs import Clock, hub_on


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def hub(tmp_path, clock, deployment):
    """An empty hub in each deployment: tests that take it are the contract of both."""
    async with hub_on(tmp_path / "data", clock, **deployment) as opened:
        yield opened
