"""Sorts a MIME message's parts into what a mail program shows, and what it offers as files."""

import base64
import html
import mimetypes
import re
from email.errors import MessageError
from email.message import Message
from typing import cast

from selectolax.lexbor import LexborHTMLParser

from hushfind.fetcher.convert.conversion import InnerFile
from hushfind.fetcher.convert.decoding import decode
from hushfind.fetcher.convert.file_names import decoded_words, download_name
from hushfind.fetcher.convert.html.whole import body_markup
from hushfind.fetcher.convert.plain import without_controls

MAX_SUBJECT_IN_NAME = 80

_SIGNATURE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/=]+")
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n(?:>+ ?)?", re.MULTILINE)


class Parts:
    """A message's bodies, as HTML, and its attachments."""

    def __init__(self, message: Message) -> None:
        self.bodies: list[str] = []
        self.files: list[InnerFile] = []
        self.title: str | None = None  # Of the first body that is a page.
        self.is_encrypted = False
        self._add(message)

    def _add(self, part: Message) -> None:
        kind, name = part.get_content_type(), _file_name(part)
        if kind == "multipart/encrypted" or part.get_param("smime-type") == "enveloped-data":
            self.is_encrypted = True
        elif kind in ("message/rfc822", "message/global"):
            self._add_forwarded(part, name)
        elif kind == "message/delivery-status":
            self._add_plain("\n".join(map(str, _children(part))))
        elif kind == "multipart/alternative" and part.is_multipart():
            self._add_best(_children(part))
        elif part.is_multipart():
            for child in _children(part):
                self._add(child)
        elif not name and kind == "text/html":
            self._add_html(_text(part))
        # A multipart whose boundary never comes is text.
        elif not name and kind.startswith(("text/plain", "multipart/")):
            self._add_plain(_unflowed(part))
        elif not _SIGNATURE.fullmatch(kind):
            name = name or f"attachment{mimetypes.guess_extension(kind) or ''}"
            self.files.append(InnerFile.of(name, _bytes(part), _raw(part, "Content-Type")))

    def _add_best(self, alternatives: list[Message]) -> None:
        """Keep the last body, which is the richest, unless it has under half another's words."""
        before, best, most = self.bodies, list[str](), 0
        for each in reversed(alternatives):
            self.bodies = []
            self._add(each)
            length = len("".join(LexborHTMLParser("".join(self.bodies)).text().split()))
            if length > 2 * most:
                best, most = self.bodies, length
        self.bodies = before + best

    def _add_html(self, markup: str) -> None:
        tree = LexborHTMLParser(markup)
        if not self.bodies and (title := tree.css_first("title")):
            self.title = title.text()
        self.bodies.append(body_markup(tree))

    def _add_plain(self, text: str) -> None:
        self.bodies.append(f"<pre>{html.escape(without_controls(text))}</pre>")

    def _add_forwarded(self, part: Message, name: str | None) -> None:
        for message in _children(part):
            try:
                content = message.as_bytes(policy=message.policy.clone(max_line_length=None))
            except MessageError:  # Its headers are too broken to be written, so read it in place.
                self._add(message)
                continue
            if _raw(part, "Content-Transfer-Encoding").lower() == "base64":  # Against the standard.
                content = _from_base64(content.decode("latin-1"))
            name = name or f"{subject_name(message)}.eml"
            self.files.append(InnerFile.of(name, content, "message/rfc822"))


def header(message: Message, name: str) -> str:
    """Return a header as it is shown, or "" if there is none."""
    return decoded_words(_raw(message, name))


def subject_name(message: Message) -> str:
    """Return the subject, made fit to be a file's name."""
    subject = re.sub(r"[/\\\s]+", " ", header(message, "Subject"))
    return subject[:MAX_SUBJECT_IN_NAME].strip(". ") or "message"


def _raw(message: Message, name: str) -> str:
    values = (str(value) for key, value in message.raw_items() if key.lower() == name.lower())
    return decode(", ".join(values).encode(errors="surrogateescape")).strip()


def _file_name(part: Message) -> str | None:
    named = download_name(_raw(part, "Content-Disposition"))
    return named or download_name(_raw(part, "Content-Type"), "name")


def _children(part: Message) -> list[Message]:
    return cast(list[Message], part.get_payload())


def _bytes(part: Message) -> bytes:
    if _raw(part, "Content-Transfer-Encoding").lower() == "base64":
        return _from_base64(str(part.get_payload()))
    return cast(bytes, part.get_payload(decode=True)) or b""


def _from_base64(text: str) -> bytes:
    """Decode all of it. `email` stops at the first padding, and gives up on what is cut short."""
    runs = _NOT_BASE64.sub("", text).split("=")
    return b"".join(base64.b64decode(run[: len(run) - (len(run) % 4 == 1)] + "==") for run in runs)


def _text(part: Message) -> str:
    charset = part.get_content_charset("us-ascii")
    # Programs write `us-ascii` over any text.
    return decode(_bytes(part), "" if charset == "us-ascii" else f"text/plain; charset={charset}")


def _unflowed(part: Message) -> str:
    """Return plain text, with the lines joined that were broken only for sending (RFC 3676)."""
    if str(part.get_param("format")).lower() != "flowed":
        return _text(part)
    return _SOFT_BREAK.sub(
        "" if str(part.get_param("delsp")).lower() == "yes" else " ", _text(part)
    )
