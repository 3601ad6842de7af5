"""Bytes to text, as a browser would read them, except that UTF-8 survives a stray Latin-1 byte."""

import codecs

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def decode(content: bytes, content_type: str = "", url: str | None = None) -> str:
    """Return the text. The URL's top-level domain helps where no encoding is declared."""
    encoding, text = html_to_unicode(content_type, content, url=url)
    if encoding == "utf-8":
        has_strays = "\ufffd" in text
    else:
        declared = http_content_type_encoding(content_type) or html_body_declared_encoding(content)
        has_strays = not (declared or encoding.startswith("utf-16")) and _is_mostly_utf8(content)
    return content.decode("utf-8-sig", "windows-1252") if has_strays else text


def _is_mostly_utf8(content: bytes) -> bool:
    """Windows-1252 can be valid UTF-8 by chance, as `ß“` is, but seldom as often as it is not."""
    valid = content.decode("utf-8", "ignore")
    strays = len(content) - len(valid.encode())
    return 0 < strays <= len(valid) - len(valid.encode("ascii", "ignore"))
