"""Where a digest goes: standard output, or a service that Apprise knows.

A service's URL holds credentials, so it is never printed, logged or stored.
"""

import hashlib
import logging
import re
from datetime import UTC, datetime
from typing import Protocol

from hushfind.app import output
from hushfind.app.digests.digest import Digest
from hushfind.errors import InputError, UnavailableError
from hushfind.watching.file import WatchFile, write_private

MIN_BODY_LENGTH = 1000
FOOTER_LENGTH = 300

_BETWEEN_URLS = re.compile(r"[\s,]+(?=[a-z0-9]+://)", re.IGNORECASE)
# Chat services read these even in plain text: mentions, and links that hide their address.
_LIVE = re.compile(r"@(?=everyone|here|channel|room)|(?<![\w/])@(?=[\w&!])|\](?=\()")


class Target(Protocol):
    """Somewhere to deliver."""

    key: str
    """Tells it from the others, run after run."""

    def send(self, digest: Digest) -> None:
        """Deliver a digest, or raise `UnavailableError`."""


class Printer:
    """Standard output. JSON takes one line for each digest."""

    key = "output"

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json

    def send(self, digest: Digest) -> None:
        """Print all of a digest."""
        text = f"{digest.subject()}\n\n{digest.text()}\n"
        try:
            print(digest.model_dump_json(ensure_ascii=True) if self._as_json else text, flush=True)
        except (OSError, UnicodeError) as error:
            raise UnavailableError(
                f"Cannot print the digest: {error}. The next run tries again."
            ) from None


class Service:
    """A mailbox or chat. What does not fit one message is saved beside the watch file."""

    def __init__(self, url: str, number: int, file: WatchFile) -> None:
        import apprise  # Slow to load, and no other command needs it.

        # Its log holds message bodies, and at times a URL.
        logging.getLogger("apprise").disabled = True
        if not (service := apprise.Apprise.instantiate(url)):
            raise InputError(
                f"Notify URL {number} is not one that Apprise takes. Write it like "
                "mailtos://user:password@example.org, with special characters percent-encoded."
            )
        service.overflow_mode = apprise.OverflowMode.SPLIT  # For those that take only a few lines.
        self.key = hashlib.sha256(url.encode(errors="replace")).hexdigest()
        self._name, self._file = f"notify URL {number} ({service.service_name})", file
        self._apprise = apprise.Apprise(service)
        # Escaping for the service lengthens the text.
        self._length = max(service.body_maxlen * 4 // 5, MIN_BODY_LENGTH) - FOOTER_LENGTH

    def send(self, digest: Digest) -> None:
        """Send a digest as one message."""
        body, left_out = digest.within(self._length)
        whole = self._file.beside(f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{self.key[:4]}.txt")
        if left_out:
            write_private(whole, digest.text(len(digest.changes)) + "\n")
            body += f"\n\nAnd {output.counted(left_out, 'other')}. The whole digest is in {whole}"
        body = _LIVE.sub("\\g<0>\u200b", body)
        if not self._apprise.notify(body, digest.subject(), body_format="text"):
            whole.unlink(missing_ok=True)
            raise UnavailableError(
                f"Could not deliver to {self._name}. Check its address and credentials with "
                "`hushfind watch run --test`. Nothing is lost: the next run tries again."
            )


def services(typed: list[str], file: WatchFile) -> list[Target]:
    """Return a target for each distinct URL. One string may hold several."""
    urls = dict.fromkeys(url for each in typed for url in _BETWEEN_URLS.split(each.strip()))
    return [Service(url, number, file) for number, url in enumerate(urls, start=1)]
