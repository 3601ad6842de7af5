"""The OpenSearch description, by which a browser's address bar searches without sending the words.

It has no suggestions URL, as that would be sent every keystroke.
"""

import re
from html import escape

from starlette.requests import Request
from starlette.responses import Response

from hushfind.errors import InputError
from hushfind.settings import Settings

MEDIA_TYPE = "application/opensearchdescription+xml"
SHORT_NAME_CHARACTERS = 16

_AUTHORITY = re.compile(r"([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?", re.ASCII | re.IGNORECASE)
# Unless a `?` comes before the words, Chromium leaves `+` and `&` in them unescaped.
_DESCRIPTION = """<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{short_name}</ShortName>
  <Description>{name}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">{address}icon.svg</Image>
  <Url type="text/html" method="get" template="{address}?#q={{searchTerms}}"/>
</OpenSearchDescription>
"""


def link(short_name: str) -> str:
    """Return the element by which a page announces the description."""
    title = _shortened(short_name)
    return f'<link rel="search" type="{MEDIA_TYPE}" title="{title}" href="opensearch.xml" />'


def description(request: Request, settings: Settings, short_name: str, name: str) -> Response:
    """Return the description of the site that was asked."""
    front = settings.public_url or _origin(request)
    address = f"{front.rstrip('/')}{request.scope.get('root_path', '')}/"
    fields = {"short_name": _shortened(short_name), "name": escape(name)}
    return Response(_DESCRIPTION.format(address=escape(address), **fields), media_type=MEDIA_TYPE)


def _origin(request: Request) -> str:
    """The middleware has checked the host, and takes the scheme only from a trusted proxy."""
    host = request.headers.get("host", "")
    if not _AUTHORITY.fullmatch(host):
        raise InputError("The Host header is not a name or address with a port. Send only those.")
    return f"{request.scope['scheme']}://{host}"


def _shortened(name: str) -> str:
    return escape(name[:SHORT_NAME_CHARACTERS].rstrip())
