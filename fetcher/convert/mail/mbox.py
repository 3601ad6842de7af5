"""A mailbox to its messages, each an inner file."""

import hashlib
import re
from collections.abc import Iterator
from email.parser import BytesHeaderParser
from io import BytesIO

from hushfind.fetcher.convert.conversion import Conversion, InnerFile, SourceFile
from hushfind.fetcher.convert.decoding import SAMPLE_BYTES, narrowed
from hushfind.fetcher.convert.mail.parts import header, subject_name

_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S+ .*\d:\d\d")
_ESCAPED = re.compile(rb">+From ")


def convert_mbox(source: SourceFile) -> Conversion:
    return Conversion(inner=map(_named, _messages(source)))


def _messages(source: SourceFile) -> Iterator[bytes]:
    lines: list[bytes] = []
    head = source.head(SAMPLE_BYTES)
    with source.open() if narrowed(head) == head else BytesIO(narrowed(source.content)) as file:
        for line in file:
            if not _SEPARATOR.match(line):
                lines.append(line[1:] if _ESCAPED.match(line) else line)
                continue
            if message := b"".join(lines).strip():
                yield message
            lines = []
    if message := b"".join(lines).strip():
        yield message


def _named(content: bytes) -> InnerFile:
    """Name a message by its headers, so that it keeps its address when others come and go."""
    message = BytesHeaderParser().parsebytes(content)
    identity = "\n".join(header(message, name) for name in ("Message-ID", "Date", "From", "To"))
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    return InnerFile.of(f"{subject_name(message)} {digest}.eml", content, "message/rfc822")
