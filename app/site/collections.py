"""One public site in front of several hubs, each under a path of its own.

A collection is a whole site: pages, API and reader key. The list names them, and asks no hub.
"""

from html import escape

from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Mount, Route, Router

from hushfind.app.site.brand import load_brand
from hushfind.app.site.pages import file_route, web_files
from hushfind.settings import Settings

_SHARED = {
    "/": "/index.html",
    "/base.css": "/style/base.css",
    "/list.css": "/style/list.css",
    "/style/name.css": "/style/name.css",
    "/brand.css": "/brand.css",
    "/icon.svg": "/icon.svg",
}
_PAGE = """<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Collections · Hushfind</title>
    <link rel="icon" href="icon.svg" />
    <link rel="stylesheet" href="base.css" />
    <link rel="stylesheet" href="list.css" />
    {head}
  </head>
  <body>
    <main>
      <h1><img src="icon.svg" alt="" />Hushfind</h1>
      <p>Choose a collection to search.</p>
      <ul>{items}</ul>
    </main>
  </body>
</html>
"""


def collection_routes(sites: dict[str, list[Route]], settings: Settings) -> list[BaseRoute]:
    """Return each site's routes under its name, and the page that lists them."""
    items = "".join(f'<li><a href="{name}/">{name}</a></li>' for name in map(escape, sites))
    brand = load_brand(settings)
    listing = _PAGE.format(items=items, head="".join(brand.head)).encode()
    web = brand.apply(web_files() | {"/index.html": listing})

    async def open_to_all(request: Request) -> None:
        return None

    return [
        *(
            file_route(path, web[name], open_to_all)
            for path, name in _SHARED.items()
            if name in web
        ),
        *(Route(f"/{name}", RedirectResponse(f"{name}/"), methods=["GET"]) for name in sites),
        *(Mount(f"/{name}", Router(own, redirect_slashes=False)) for name, own in sites.items()),
    ]
