import pytest

from hushfind.hub.limits import Limits
from tests.support.hubs import Clock, hub_on
from tests.support.simulation import Simulation


@pytest.fixture(autouse=True)
def always_quick_children(quick_children):
    """Every test here has a hub of its own."""


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def limits():
    """A test gives `hub` and `web` other limits by parametrizing or overriding this."""
    return Limits()


@pytest.fixture
async def hub(tmp_path, clock, limits, deployment):
    """An empty hub in each deployment: tests that take it are the contract of both."""
    async with hub_on(tmp_path / "data", clock, limits, **deployment) as opened:
        yield opened


@pytest.fixture
async def web(tmp_path, clock, limits):
    """A simulated site, and an embedded hub to crawl it."""
    async with hub_on(tmp_path / "data", clock, limits) as opened:
        yield Simulation(opened, clock)


@pytest.fixture
def web_on_both(hub, clock):
    return Simulation(hub, clock)
