from importlib.resources import files

import pytest

from tests.support.browser import browser, make_proxy, open_page

__all__ = ["browser", "make_proxy", "open_page"]


@pytest.fixture
def web_folder(make_site):
    """The files of web/, served with no hub behind them."""
    return make_site(folder=files("hushfind.web"))


@pytest.fixture
async def blank_page(web_folder, open_page):
    """An empty page that can import the modules."""
    web_folder.serve("/blank", html='<link rel="icon" href="icon.svg">')
    return await open_page(web_folder.url("/blank"))
