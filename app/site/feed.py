"""Names the brand as the feed's author. The hub makes the feed, but the site has the brand."""

from urllib.parse import parse_qs, urlencode

from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from hushfind.app.site.brand import load_brand
from hushfind.settings import Settings

_PATH = "/api/v1/changes.atom"


def with_branded_feed(routes: list[Route], settings: Settings) -> list[Route]:
    """Return the routes of the API, with the feed's asking for this site's name as its author."""
    author = urlencode({"author": load_brand(settings).name}).encode()
    return [
        Route(_PATH, _WithAuthor(author, route), methods=["GET"]) if route.path == _PATH else route
        for route in routes
    ]


class _WithAuthor:
    """Passes requests to a route with an author, unless they name one."""

    def __init__(self, parameter: bytes, route: Route) -> None:
        self._parameter, self._route = parameter, route

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        query = scope["query_string"]
        if "author" not in parse_qs(query.decode("latin-1")):
            query = b"&".join(filter(None, [self._parameter, query]))
        await self._route.handle({**scope, "query_string": query}, receive, send)
