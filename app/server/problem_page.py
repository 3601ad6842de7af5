"""An error as a page, for a person who opened an address in a browser. Programs get JSON.

The page loads nothing, as its reader may not be allowed to load anything else.
"""

import base64
import hashlib
import json
from html import escape

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, Response

_STYLE = (
    ":root{color-scheme:light dark}"
    "body{max-width:34rem;margin:14vh auto;padding:0 1.25rem;font:1rem/1.55 system-ui,sans-serif}"
    "h1{font:500 1.7rem/1.25 Georgia,serif}"
    "details{margin-top:2rem;font-size:.88rem;overflow-wrap:anywhere}"
)
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; frame-ancestors 'none'"

# A heading and advice, by status.
_WORDS = {
    401: (
        "This site is private",
        "Reload the page, and give the site's reader key as the password, with any user name. "
        "Whoever runs the site can give you the key.",
    ),
    403: ("This is not open to visitors", "Whoever runs the site can give you access."),
    404: (
        "This is not here",
        "It may have been renamed, moved or deleted. "
        "Go back, reload the page and search for it again.",
    ),
    429: ("Too many requests", "Wait a few seconds, then reload the page."),
}
_STAFF_ONLY = ("This is for the site's operator", "It needs a token, which a link cannot carry.")
_WRONG_ADDRESS = ("This address does not work", "Check that it was copied whole.")
_FAILURE = ("The site cannot answer just now", "Try again in a moment.")


def page_for_browser(problem: Response, request: Headers) -> Response:
    """Return a JSON error as a page if the request is a browser's navigation, or else as it is."""
    if "text/html" not in request.get("accept", ""):
        return problem
    status, detail = problem.status_code, json.loads(bytes(problem.body))["error"]
    heading, advice = _WORDS.get(status, _WRONG_ADDRESS if status < 500 else _FAILURE)
    if problem.headers.get("www-authenticate") == "Bearer":
        heading, advice = _STAFF_ONLY
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{heading}</title><style>{_STYLE}</style><main><h1>{heading}</h1><p>{advice}</p>"
        f"<details><summary>For whoever runs the site</summary><p>{escape(detail)}</p></details>"
        "</main></html>"
    )
    kept = {name: each for name, each in problem.headers.items() if not name.startswith("content-")}
    return HTMLResponse(page, status, kept | {"content-security-policy": _POLICY})
