"""Where a digest goes: standard output, or a service that Apprise knows.

A service's URL holds credentials, so it is never printed, logged or stored.
"""

import hashlib
import re
from datetime import UTC, datetime
from typing import Any, Protocol

from pydantic import BaseModel

from hushfind.app.digests import mail
from hushfind.app.digests.digest import Digest
from hushfind.app.digests.recipients import recipients
from hushfind.app.terminal import output
from hushfind.errors import UnavailableError
from hushfind.watching.file import WatchFile, write_private

MIN_BODY_LENGTH = 1000
MIN_PART_LENGTH = 40
TITLE_MARGIN = 12  # What Apprise keeps free beside a title, for a count of parts.
FOOTER_LENGTH = 300
MAIL_LENGTH = 90_000  # Gmail cuts a message off at about 100 kB.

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


class Message(BaseModel):
    """A digest, or one part of it for a service that takes only a few lines at a time."""

    title: str
    body: str
    format: str = "text"


class PartlySentError(UnavailableError):
    """A digest's first parts have arrived, and `unsent` have not."""

    unsent: list[Message]


class Service:
    """One mailbox or chat. What does not fit its messages is saved beside the watch file."""

    def __init__(self, service: Any, name: str, identity: str, url: str, file: WatchFile) -> None:
        import apprise

        # Escaping for the service may take a message past what it was cut to.
        service.overflow_mode = apprise.OverflowMode.SPLIT
        self._is_html = hasattr(service, "smtp_host") and service.resolve_format("html") == "html"
        if self._is_html:
            service.overflow_mode = apprise.OverflowMode.UPSTREAM
        self.key, self.url_key = _hash(identity), _hash(url)
        self._name, self._file = name, file
        self._apprise = apprise.Apprise(service)
        self._message_length: int = service.body_maxlen - service.overflow_buffer
        self._length = max(service.body_maxlen * 4 // 5, MIN_BODY_LENGTH) - FOOTER_LENGTH

    def send(self, digest: Digest) -> None:
        """Send a digest as one message, or as few as the service allows."""
        if self._is_html:
            parts, left_out = digest.within(MAIL_LENGTH, mail.LAYOUT)
        else:
            parts, left_out = digest.within(self._length)
        whole = self._file.beside(f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{self.key[:4]}.txt")
        footer = ""
        if left_out:
            write_private(whole, digest.whole_text() + "\n")
            footer = f"And {output.counted(left_out, 'other')}. The whole digest is in {whole}"
        first, *rest = self._messages(digest.subject(), parts, footer)
        if not self._deliver(first):
            whole.unlink(missing_ok=True)
            raise UnavailableError(self._failure())
        self.finish(rest)

    def finish(self, messages: list[Message]) -> None:
        """Send the rest of a digest, or raise `PartlySentError`."""
        for index, message in enumerate(messages):
            if not self._deliver(message):
                error = PartlySentError(self._failure())
                error.unsent = messages[index:]
                raise error

    def _messages(self, title: str, paragraphs: list[str], footer: str) -> list[Message]:
        if self._is_html:
            return [Message(title=title, body=mail.page(title, paragraphs, footer), format="html")]
        body = _LIVE.sub("\\g<0>\u200b", "\n\n".join(filter(None, [*paragraphs, footer])))
        # Some services put the title in the body, or count it as part of it.
        most = max(self._message_length - len(title) - TITLE_MARGIN, MIN_PART_LENGTH)
        parts = re.findall(rf".{{1,{most}}}\Z|.{{0,{most - 1}}}\s|.{{{most}}}", body, re.DOTALL)
        return [Message(title=title, body=part) for part in parts if part.strip()]

    def _deliver(self, message: Message) -> bool:
        return bool(self._apprise.notify(message.body, message.title, body_format=message.format))

    def _failure(self) -> str:
        return (
            f"Could not deliver to {self._name}. Check its address and credentials with "
            "`hushfind watch run --test`. Nothing is lost: the next run tries again."
        )


def services(typed: list[str], file: WatchFile) -> list[Target]:
    """Return a target for each recipient of each URL. One string may hold several URLs."""
    urls = dict.fromkeys(url for each in typed for url in _BETWEEN_URLS.split(each.strip()))
    found = (
        Service(*recipient, url, file)
        for number, url in enumerate(urls, start=1)
        for recipient in recipients(url, f"notify URL {number}")
    )
    return list({service.key: service for service in found}.values())


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
