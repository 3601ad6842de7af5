"""The long-running commands: `hub`, `serve`, and `up`, which is all parts on one machine."""

import gc
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial

from starlette.types import ASGIApp

from hushfind.app.server.hub_app import hub_app
from hushfind.app.server.listener import Listener, listen, serving, stop_signal
from hushfind.app.server.local_worker import work
from hushfind.app.server.middleware import guarded
from hushfind.app.server.supervision import keep_running
from hushfind.app.site.brand import load_brand
from hushfind.app.site.collections import collection_routes
from hushfind.app.site.feed import with_branded_feed
from hushfind.app.site.pages import page_routes
from hushfind.app.terminal import output
from hushfind.app.terminal.progress import show_progress
from hushfind.errors import InputError, UnavailableError
from hushfind.hub.hub import Hub, open_hub
from hushfind.hub.jobs.scheduler import in_background
from hushfind.hub.limits import Limits
from hushfind.hub.node import Node
from hushfind.hub.storage.database import Database
from hushfind.hub.storage.durable import write_durably
from hushfind.hub.storage.home import Home, occupy
from hushfind.settings import Settings
from hushfind.system.data_folder import DataFolder
from hushfind.wire.sites import NewSite, Status

SITE_PORT = 8000
HUB_PORT = 8100
LIMITS = Limits()


async def up(settings: Settings, sources: list[NewSite]) -> None:
    """Run hub, one worker and the public site until told to stop."""
    stop = stop_signal()
    async with _hub_serving(settings, SITE_PORT, sources) as (current, url, local_url):
        hub = current()
        output.say(f"Hushfind is running at {url}/  (Ctrl-C stops it)", "bold")
        sign_in = f"#token={hub.auth.sign_in_token}" if isinstance(hub, Hub) else ""
        output.say(f"The console is at {url}/admin{sign_in}")
        output.say(f"Data is in {settings.data}", "dim")
        token = hub.home.tokens["local"]
        async with (
            in_background(keep_running("The worker", work, local_url, token, settings)),
            in_background(show_progress(lambda: _status(current()))),
            in_background(hub.warm_up()),
        ):
            await stop.wait()


async def hub_alone(settings: Settings) -> None:
    """Run the hub until told to stop."""
    stop = stop_signal()
    async with _hub_serving(settings, HUB_PORT, []) as (current, url, _):
        output.say(f"The hub is running at {url}/", "bold")
        token_file = current().home.folder.token_file("admin")
        output.say(f"The console is at {url}/admin, and its token in {token_file}", "dim")
        output.say("To add a worker: hushfind worker add NAME", "dim")
        await stop.wait()


async def serve(settings: Settings, hub_urls: dict[str, str]) -> None:
    """Run the public site until told to stop, in front of named hubs or one with no name."""
    # These load aiohttp, for which a hub has no use.
    from hushfind.app.server.cache import Cache
    from hushfind.app.server.site_proxy import SiteProxy

    stop, listener, cache = stop_signal(), listen(settings, SITE_PORT), Cache()
    async with AsyncExitStack() as stack:
        sites = {}
        for name, url in hub_urls.items():
            proxy = SiteProxy(url, cache, name)
            stack.push_async_callback(proxy.close)
            pages = page_routes(proxy.refusal, settings, console=False, collection=name)
            sites[name] = [*with_branded_feed(proxy.routes(), settings), *pages]
        app = guarded(sites.get("") or collection_routes(sites, settings), settings)
        async with serving(app, listener):
            output.say(f"The public site is running at {listener.url}/", "bold")
            await stop.wait()


@asynccontextmanager
async def _hub_serving(
    settings: Settings, default_port: int, sources: list[NewSite]
) -> AsyncIterator[tuple[Callable[[], Node], str, str]]:
    """Yield a getter of the serving node, its address, and the address for local commands."""
    load_brand(settings)  # A wrong file is named before anything starts.
    async with AsyncExitStack() as stack:
        home = stack.enter_context(occupy(DataFolder(settings.data), settings.s3_url))
        listener = local = listen(settings, default_port)
        stack.enter_context(closing(listener.socket))
        if settings.is_shared:
            start = _one_of_several(settings, home, listener)
            current, app = await stack.enter_async_context(start)
        else:
            hub = await stack.enter_async_context(_leading(settings, home))
            current, app = lambda: hub, hub_app(hub, settings)
        await _add_all(current(), sources)
        await stack.enter_async_context(serving(app, listener))
        if not listener.is_plain_loopback or settings.processes > 1:
            # A certificate names the public host, which need not lead here from this machine.
            local = Listener("127.0.0.1", 0)
            await stack.enter_async_context(serving(app, local))
        if settings.processes > 1:
            from hushfind.app.server.followers import children

            await stack.enter_async_context(children(settings, home, listener, local.url))
        stack.callback(lambda: _release_workers(current()))
        gc.freeze()  # Or each full collection would hold up a search to walk over the libraries.
        write_durably(home.folder.address, local.url.encode())
        yield current, listener.url, local.url


@asynccontextmanager
async def _one_of_several(
    settings: Settings, home: Home, listener: Listener
) -> AsyncIterator[tuple[Callable[[], Node], ASGIApp]]:
    from hushfind.app.server.followers import as_candidate

    if not settings.peer_url and settings.host in ("0.0.0.0", "::"):
        raise InputError(
            "Other hubs on these servers could not find this one. "
            "Set HUSHFIND_PEER_URL to its address, such as http://10.0.0.1:8100."
        )
    address = (settings.peer_url or listener.url).rstrip("/")
    async with as_candidate(
        settings, home, partial(_leading, settings, home, address)
    ) as candidate:
        yield lambda: candidate.hub, candidate


@asynccontextmanager
async def _leading(
    settings: Settings, home: Home, address: str = "", locked: Database | None = None
) -> AsyncIterator[Hub]:
    async with open_hub(settings, home, locked=locked, address=address, limits=LIMITS) as hub:
        for source in await hub.sites.private_sources():
            hub.auth.check_may_hold(source)
        yield hub


async def _status(hub: Node) -> Status:
    if not isinstance(hub, Hub):
        raise UnavailableError("Only the hub that leads knows the status.")
    return await hub.status()


def _release_workers(hub: Node) -> None:
    if isinstance(hub, Hub):
        hub.leasing.close()


async def _add_all(hub: Node, sources: list[NewSite]) -> None:
    """Add sites. A bad one among several is named, and costs only itself."""
    if not sources:
        return
    if not isinstance(hub, Hub):
        raise InputError("Another hub leads. Start this one with no source, then use `site add`.")
    for source in sources:
        try:
            await hub.sites.add(source)
        except InputError as error:
            if len(sources) == 1:
                raise
            output.complain(error)
    await hub.sites_changed()
