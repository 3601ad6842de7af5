"""Pages as Chromium shows them. Start at `renderer`."""

from hushfind.fetcher.browser.rendered import Rendered
from hushfind.fetcher.browser.renderer import Renderer

__all__ = ["Rendered", "Renderer"]
