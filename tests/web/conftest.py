from importlib.resources import files

import pytest

from tests.support.browser import browser, make_proxy, open_page
from tests.support.running import Running
from tests.web.library import DOCUMENTS

__all__ = ["browser", "make_proxy", "open_page"]


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A `hushfind up` that holds the documents of library.py. Tests only read from it."""
    with Running(tmp_path_factory.mktemp("library") / "data") as running:
        running.push(DOCUMENTS)
        yield running


@pytest.fixture
async def page(library, open_page):
    return await open_page(library.url)


@pytest.fixture
def web_folder(make_site):
    """The files of web/, served with no hub behind them."""
    return make_site(folder=files("hushfind.web"))


@pytest.fixture
async def blank_page(web_folder, open_page):
    """An empty page that can import the modules."""
    web_folder.serve("/blank", html='<link rel="icon" href="icon.svg">')
    return await open_page(web_folder.url("/blank"))
