"""What an operator does in the console, for its tests."""

from playwright.async_api import expect


def sign_in_link(site_url, token):
    return f"{site_url.rstrip('/')}/admin#token={token}"


async def signed_in(page):
    await expect(page.get_by_role("heading", name="Progress")).to_be_visible()
    return page


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def refresh(page):
    """Have it ask the hub now, as on coming back to the tab, and not at its next tick."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def count(page, name):
    """Return a locator for one count of each site."""
    return page.locator(".counts div", has_text=name).locator("dd")
