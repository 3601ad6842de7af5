"""Splits a notify URL into its recipients, so that one who is refused costs the others nothing.

Apprise says only whether all of a URL's recipients were reached.
"""

import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from hushfind.errors import InputError

# What Apprise's services call their lists of recipients.
_LISTS = ("targets", "channels", "topics")


class Recipient(NamedTuple):
    """One mailbox, chat or phone."""

    service: Any
    """Apprise's service, set to reach no other."""
    name: str
    """For messages. It holds no credentials."""
    identity: str
    """The same from run to run. It may hold credentials."""


def recipients(url: str, name: str) -> Iterator[Recipient]:
    """Yield a URL's recipients. Error messages call the URL `name`."""
    service = _service(url, name)
    name = f"{name} ({service.service_name})"
    if hasattr(service, "smtp_host"):
        yield from _mailboxes(service, url, name)
        return
    for attribute in _LISTS:
        listed = vars(service).get(attribute)
        if isinstance(listed, list) and len(listed) == len(service) > 1:
            for number, each in enumerate(listed, start=1):
                setattr(single := _service(url, name), attribute, [each])
                yield Recipient(single, f"recipient {number} of {name}", f"{url} {each}")
            return
    yield Recipient(service, name, url)


def _mailboxes(service: Any, url: str, name: str) -> Iterator[Recipient]:
    """Each gets a mail of its own, and stays the same when the URL's others or password change."""
    if service.invalid_targets or not service.targets:
        raise InputError(f"A recipient of {name} is not a mail address. Mend it, or take it out.")
    copies = [(service.names.get(each, False), each) for each in sorted(service.cc | service.bcc)]
    for person, address in service.targets + copies:
        single = _service(url, name)
        single.targets, single.cc, single.bcc = [(person, address)], set(), set()
        identity = f"{service.user}@{service.smtp_host}:{service.port} {address.lower()}"
        yield Recipient(single, f"{name} for {address}", identity)


def _service(url: str, name: str) -> Any:
    try:
        import apprise  # Slow to load, and no other command needs it.
    except ModuleNotFoundError:
        raise InputError(
            "Sending a digest needs the client's notify extra. Install it again as "
            '"hushfind[notify] @ ADDRESS", with the address that you installed it from.'
        ) from None

    # Its log holds message bodies, and at times a URL.
    logging.getLogger("apprise").disabled = True
    if not (service := apprise.Apprise.instantiate(url)):
        raise InputError(
            f"{name[0].upper()}{name[1:]} is not one that Apprise takes. Write it like "
            "mailtos://user:password@example.org, with special characters percent-encoded."
        )
    return service
