import aiohttp
import pytest

from hushfind.fetcher.browser.proxy import HOST, USER, Proxy


async def status_through(proxy, password, url):
    address = f"http://{USER}:{password}@{HOST}:{proxy.port}"
    async with aiohttp.ClientSession() as session, session.get(url, proxy=address) as response:
        return response.status


async def test_only_the_holder_of_the_password_is_served_and_only_during_the_render(site):
    site.serve("/page?a=1", "text")
    url = site.url("/page?a=1")

    async with Proxy(site.origin, 10_000, aiohttp.ThreadedResolver()) as proxy:
        assert await status_through(proxy, "guess", url) == 407
        assert await status_through(proxy, proxy.password, url) == 200
    with pytest.raises(aiohttp.ClientProxyConnectionError):
        await status_through(proxy, proxy.password, url)

    assert site.requested_paths == ["/page?a=1"]
