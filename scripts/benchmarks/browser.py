"""A page in the system's Chromium, with an empty profile, that can reach only loopback."""

from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from tests.support.needs import program


@contextmanager
def chromium_page() -> Iterator[Page]:
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program("chromium"), args=[rules]) as browser,
    ):
        yield browser.new_page()
