"""A mail server on loopback that keeps what it is sent."""

import email
import email.policy

from aiosmtpd.controller import Controller

from tests.support.services import PATIENCE_SECONDS, free_port


class Mailbox:
    def __init__(self):
        port = free_port()
        self.url = f"mailto://127.0.0.1:{port}?from=hub@example.org&to=me@example.org"
        self.messages, self.refusing = [], False
        self.unknown, self.recipients = set(), []
        self.server = Controller(
            self, "127.0.0.1", port, server_hostname="localhost", ready_timeout=PATIENCE_SECONDS
        )
        self.server.start()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "451 Try again later"
        self.recipients += envelope.rcpt_tos
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"

    def take(self, kind="plain"):
        taken, self.messages = self.messages, []
        return [message.get_body([kind]).get_content() for message in taken]

    def close(self):
        self.server.stop()
