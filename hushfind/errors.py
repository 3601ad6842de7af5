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


class VersionError(HushfindError):
    """The two sides run releases that do not fit together."""


class AccessError(HushfindError):
    """The token is missing, wrong, or not meant for this request."""


class ReaderKeyError(AccessError):
    """The site is private, and the request lacks its reader key."""


class ForbiddenError(AccessError):
    """The operator keeps this from visitors."""


class UnavailableError(HushfindError):
    """A server is down or busy: the same request may work later."""


class UnreachableError(UnavailableError):
    """The server gave no answer at all."""


class BusyError(UnavailableError):
    """The server has no room for this request beside the others."""

    def __str__(self) -> str:
        return "The site is busy with other visitors. Try again in a moment."


class RateError(UnavailableError):
    """This address has asked too often."""


class BucketError(UnavailableError, OSError):
    """The bucket cannot be used. Like a failing disk, that is no document's fault."""


class DamagedError(HushfindError):
    """Stored or downloaded data is not what its name or format promises."""


class DamagedFileError(DamagedError):
    """One of a site's stored files is damaged."""

    def __init__(self, site: int, name: str, path: str) -> None:
        super().__init__(site, name, path)  # So that it can be pickled.
        self.site, self.name, self.path = site, name, path

    def __str__(self) -> str:
        return f"{self.path} is missing or damaged."


# How each travels over HTTP.
STATUSES: dict[type[HushfindError], int] = {
    InputError: 400,
    AccessError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    VersionError: 409,
    TooLargeError: 413,
    RateError: 429,
    DamagedError: 500,
    UnavailableError: 503,
}
