"""All that a hub serves: its API, the pages and the console."""

from starlette.requests import Request
from starlette.types import ASGIApp

from hushfind.app.server.middleware import guarded
from hushfind.app.site.feed import with_branded_feed
from hushfind.app.site.pages import page_routes
from hushfind.hub.api.routes import Answer, routes
from hushfind.hub.node import Node
from hushfind.settings import Settings


def hub_app(hub: Node, settings: Settings, answer: Answer | None = None) -> ASGIApp:
    """Return the application. With `answer`, that decides how each endpoint is answered."""

    async def refusal(request: Request) -> None:
        hub.auth.admit(request, "public")

    pages = page_routes(refusal, settings, console=True)
    return guarded(
        [*with_branded_feed(routes(hub, answer), settings), *pages], settings, hub.auth.is_staff
    )
