"""The long-running commands: `hub`, `serve`, and `up`, which is all parts on one machine."""

import asyncio
import gc
import logging
import multiprocessing
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import Any

import aiohttp
from starlette.requests import Request
from starlette.types import ASGIApp

from hushfind.app import output
from hushfind.app.cache import Cache
from hushfind.app.fronting import collection_routes
from hushfind.app.guard import guarded
from hushfind.app.local_worker import work
from hushfind.app.pages import page_routes
from hushfind.app.progress import show_progress
from hushfind.app.relay import Relay
from hushfind.app.server import Listener, listen, serving, stop_signal
from hushfind.errors import InputError
from hushfind.folder import DataFolder
from hushfind.hub import api
from hushfind.hub.blobs import write_durably
from hushfind.hub.home import occupy
from hushfind.hub.hub import Hub, open_hub
from hushfind.settings import Settings
from hushfind.wire.sites import NewSite

SITE_PORT = 8000
HUB_PORT = 8100
WORKER_PATIENCE_SECONDS = 8

log = logging.getLogger(__name__)


def run(service: Coroutine[Any, Any, None]) -> None:
    """Run a service on the fastest event loop that this system has."""
    if sys.platform == "win32":
        asyncio.run(service)
    else:
        import uvloop

        uvloop.run(service)


async def up(settings: Settings, sources: list[NewSite]) -> None:
    """Run hub, one worker and the public site until told to stop."""
    stop = stop_signal()
    async with _hub_serving(settings, SITE_PORT, sources) as (hub, url, local_url):
        output.say(f"Hushfind is running at {url}/  (Ctrl-C stops it)", "bold")
        output.say(f"The console is at {url}/admin#token={hub.gate.sign_in_token}")
        output.say(f"Data is in {settings.data}", "dim")
        tasks = [
            asyncio.create_task(_keep_a_worker(local_url, hub.home.tokens["local"], settings)),
            asyncio.create_task(show_progress(hub)),
            asyncio.create_task(hub.warm_up()),
        ]
        await stop.wait()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def hub_alone(settings: Settings) -> None:
    """Run the hub until told to stop."""
    stop = stop_signal()
    async with _hub_serving(settings, HUB_PORT, []) as (hub, url, _):
        output.say(f"The hub is running at {url}/", "bold")
        token_file = hub.home.folder.token_file("admin")
        output.say(f"The console is at {url}/admin, and its token in {token_file}", "dim")
        output.say("To add a worker: hushfind worker add NAME", "dim")
        await stop.wait()


async def serve(settings: Settings, hub_urls: dict[str, str]) -> None:
    """Run the public site until told to stop, in front of named hubs or one with no name."""
    stop, listener, cache = stop_signal(), listen(settings, SITE_PORT), Cache()
    timeout = aiohttp.ClientTimeout(sock_connect=5, sock_read=60)
    async with AsyncExitStack() as stack:
        sites = {}
        for name, url in hub_urls.items():
            # One each, so that a hub that hangs holds no connection that another needs.
            session = aiohttp.ClientSession(timeout=timeout, cookie_jar=aiohttp.DummyCookieJar())
            relay = Relay(url, await stack.enter_async_context(session), cache, name)
            sites[name] = [*relay.routes(), *page_routes(relay.refusal, console=False)]
        app = guarded(sites.get("") or collection_routes(sites), settings)
        async with serving(app, listener):
            output.say(f"The public site is running at {listener.url}/", "bold")
            await stop.wait()


@asynccontextmanager
async def _hub_serving(
    settings: Settings, default_port: int, sources: list[NewSite]
) -> AsyncIterator[tuple[Hub, str, str]]:
    """Yield a hub, its address, and the address that commands on this machine use."""
    async with AsyncExitStack() as stack:
        home = stack.enter_context(occupy(DataFolder(settings.data)))
        listener = local = listen(settings, default_port)
        stack.enter_context(closing(listener.socket))
        hub = await stack.enter_async_context(open_hub(settings, home))
        for source in await hub.sites.private_sources():
            hub.gate.check_may_hold(source)
        await _add_all(hub, sources)
        await hub.sites_changed()
        app = _hub_app(hub, settings)
        await stack.enter_async_context(serving(app, listener))
        if not listener.is_plain_loopback:
            # A certificate names the public host, which need not lead here from this machine.
            local = Listener("127.0.0.1", 0)
            await stack.enter_async_context(serving(app, local))
        stack.callback(hub.leasing.close)
        gc.freeze()  # Or each full collection would hold up a search to walk over the libraries.
        write_durably(home.folder.address, local.url.encode())
        yield hub, listener.url, local.url


def _hub_app(hub: Hub, settings: Settings) -> ASGIApp:
    async def refusal(request: Request) -> None:
        hub.gate.admit(request, "public")

    pages = page_routes(refusal, console=True)
    return guarded([*api.routes(hub), *pages], settings, hub.gate.is_staff)


async def _add_all(hub: Hub, sources: list[NewSite]) -> None:
    """Add sites. A bad one among several is named, and costs only itself."""
    for source in sources:
        try:
            await hub.sites.add(source)
        except InputError as error:
            if len(sources) == 1:
                raise
            output.complain(error)


async def _keep_a_worker(hub_url: str, token: str, settings: Settings) -> None:
    """Run a worker in a child process, and another if that one ends."""
    while True:
        process = multiprocessing.get_context("spawn").Process(
            target=work, args=(hub_url, token, settings)
        )
        process.start()
        try:
            while process.is_alive():
                await asyncio.sleep(1)
        finally:
            process.terminate()
            await asyncio.to_thread(process.join, WORKER_PATIENCE_SECONDS)
            process.kill()
        log.warning("The worker ended with code %s. Starting another.", process.exitcode)
