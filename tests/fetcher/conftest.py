import pytest

from tests.support.fetching import Harness


@pytest.fixture
async def fetch(request):
    harness = Harness(**getattr(request, "param", {}))
    yield harness
    await harness.fetcher.close()
