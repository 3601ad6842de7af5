"""Why a URL gave no document, in words for the operator: a short reason, then cause and remedy."""

import http.client

from hushfind.errors import HushfindError
from hushfind.wire.work import Failure

MAX_DETAIL_LENGTH = 500


class FetchError(HushfindError):
    """Ends the work on one URL. `retry` says that a later attempt may do better."""

    def __init__(self, reason: str, detail: str, retry: bool = False) -> None:
        super().__init__(reason, detail, retry)
        # Details quote servers, whose words may be long, many lines, or not even Unicode.
        line = " ".join(detail.encode(errors="replace").decode().split())
        self.failure = Failure(reason=reason, detail=line[:MAX_DETAIL_LENGTH], retry=retry)


def status_error(status: int, retry: bool = False) -> FetchError:
    """Explain an HTTP status that brings neither content nor a redirect."""
    retry = retry or status in (408, 425, 429) or status >= 500
    if status in (401, 403, 407, 451):
        remedy = "It needs a login or turns crawlers away; ask its owner to admit Hushfind."
    elif status == 429:
        remedy = "If this goes on, give the site a longer delay."
    elif retry:
        remedy = "If this goes on, check that the site works in a browser."
    else:
        remedy = "Check the address."
    answer = f"{status} {http.client.responses.get(status, '')}".strip()
    return FetchError(f"http-{status}", f"The server answered {answer}. {remedy}", retry)
