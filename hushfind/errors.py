"""What can go wrong, arranged by what a caller can do about it.

A message names the cause and the remedy in one line. It never holds a token or a searched word.
"""


class HushfindError(Exception):
    """Anything that Hushfind can explain."""


class InputError(HushfindError):
    """The request, file or setting is wrong: repeating it will not help."""


class NotFoundError(InputError):
    """The site, document or file that was named does not exist."""


class TooLargeError(InputError):
    """The input is past a stated limit."""


class AccessError(HushfindError):
    """The token is missing, wrong, or not meant for this request."""


class UnavailableError(HushfindError):
    """A server is down or busy: the same request may work later."""


class DamagedError(HushfindError):
    """Stored or downloaded data is not what its name or format promises."""


# How each travels over HTTP.
STATUSES: dict[type[HushfindError], int] = {
    InputError: 400,
    AccessError: 401,
    NotFoundError: 404,
    TooLargeError: 413,
    DamagedError: 500,
    UnavailableError: 503,
}
