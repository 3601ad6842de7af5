import pytest

from hushfind.hub.limits import Limits
from tests.support.hubs import Clock, hub_on
from tests.support.simulation import Simulation
from tests.support.templates import EmptyTables, share_compiled_statements


@pytest.fixture(scope="session", autouse=True)
def compiled_statements():
    with pytest.MonkeyPatch.context() as patch:
        share_compiled_statements(patch)
        yield


@pytest.fixture(scope="session")
def empty_tables(tmp_path_factory):
    return EmptyTables(tmp_path_factory.mktemp("tables"))


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def limits():
    """A test gives `hub` and `web` other limits by parametrizing or overriding this."""
    return Limits()


@pytest.fixture
async def hub(tmp_path, clock, limits, deployment, empty_tables, request):
    """An empty hub in each deployment: tests that take it are the contract of both."""
    if url := deployment.get("database_url"):
        await empty_tables.copy_to_server(request.getfixturevalue("mariadb"), url)
    else:
        await empty_tables.copy_to_folder(tmp_path / "data")
    async with hub_on(tmp_path / "data", clock, limits, **deployment) as opened:
        yield opened


@pytest.fixture
async def web(tmp_path, clock, limits, empty_tables):
    """A simulated site, and an embedded hub to crawl it."""
    await empty_tables.copy_to_folder(tmp_path / "data")
    async with hub_on(tmp_path / "data", clock, limits) as opened:
        yield Simulation(opened, clock)


@pytest.fixture
def web_on_both(hub, clock):
    return Simulation(hub, clock)
