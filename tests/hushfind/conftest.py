from contextlib import closing

import pytest

from tests.support.proxy import Proxy


@pytest.fixture
def proxy(hub):
    """Records what passes to the `hub` of the test's own file."""
    with closing(Proxy(hub.url)) as recording:
        yield recording
