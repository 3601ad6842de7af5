"""Fixtures for a page that searches blindly, behind a proxy that records all that it sends."""

import pytest
import pytest_asyncio

from tests.support.browser import downloaded


@pytest.fixture
def proxy(archive, make_proxy):
    return make_proxy(archive.url)


@pytest_asyncio.fixture(loop_scope="session")
async def page(proxy, open_page):
    """A page that has downloaded all it will, behind a proxy that has forgotten that."""
    page = await open_page(proxy.url, tolerated="Failed to load resource")
    await downloaded(page, proxy)
    proxy.exchanges.clear()
    return page
