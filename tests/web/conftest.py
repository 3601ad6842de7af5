from importlib.resources import files
from pathlib import Path

import pytest
import pytest_asyncio

from tests.support.browser import browser, make_proxy, open_page, settled, switch_to
from tests.support.running import Running
from tests.web import showcase as shown
from tests.web.library import CIRCULARS, DOCUMENTS
from tests.web.visit import Visit

__all__ = ["browser", "make_proxy", "open_page"]


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents and pytest_asyncio.is_async_test(item):
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A `hushfind up` that holds the documents of library.py. Tests only read from it."""
    with Running(tmp_path_factory.mktemp("library") / "data") as running:
        running.push(DOCUMENTS)
        yield running


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """As `library`, with more documents and with postings and cards that are read blindly."""
    with Running(tmp_path_factory.mktemp("archive") / "data", whole_cards_bytes=0) as running:
        running.push(DOCUMENTS + CIRCULARS)
        yield running


@pytest.fixture(scope="session")
def showcase(tmp_path_factory):
    """As `archive`, with the documents of showcase.py."""
    with Running(tmp_path_factory.mktemp("showcase") / "data", whole_cards_bytes=0) as running:
        running.push(shown.DOCUMENTS)
        yield running


@pytest_asyncio.fixture(loop_scope="session")
async def visit(showcase, make_proxy, open_page):
    return await Visit.start(make_proxy(showcase.url), open_page)


@pytest_asyncio.fixture(loop_scope="session")
async def page(library, open_page):
    page = await open_page(library.url)
    await settled(page)
    return page


@pytest_asyncio.fixture(loop_scope="session")
async def hashed_page(page):
    await switch_to(page, "Hashed")
    return page


@pytest.fixture
def web_folder(make_site):
    """The files of web/, served with no hub behind them."""
    return make_site(folder=files("hushfind.web"))


@pytest_asyncio.fixture(loop_scope="session")
async def blank_page(web_folder, open_page):
    """An empty page that can import the modules."""
    web_folder.serve("/blank", html='<link rel="icon" href="icon.svg">')
    return await open_page(web_folder.url("/blank"))
