"""Bytes to text, as a browser would read them, with two exceptions.

UTF-8 survives stray Latin-1 bytes and a Latin-1 label. UTF-16 and UTF-32 need no BOM.
"""

import codecs
import re

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

SAMPLE_BYTES = 1024
SURE_SIGN_WEIGHT = 10

# UTF-32 comes first, as its little-endian BOM begins with UTF-16's.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
# An accented letter within a word, a dash or a curly quote. Other encodings seldom have these.
_SURE_SIGN = re.compile(rb"\xc3(?<=[a-z].)[\x9f-\xbf][a-z]|\xe2\x80[\x93\x94\x98\x99\x9c\x9d]")
_ALPHABETIC = re.compile(r"[\x00-\u20ff]")  # The alphabets, with their punctuation.


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def decode(content: bytes, content_type: str = "", url: str | None = None) -> str:
    """Return the text. The URL's top-level domain helps where no encoding is declared."""
    content = narrowed(content)
    encoding, text = html_to_unicode(content_type, content, url=url)
    if encoding == "utf-8":
        is_misread = "\ufffd" in text
    elif http_content_type_encoding(content_type) or html_body_declared_encoding(content):
        # Many servers call everything Latin-1.
        is_misread = encoding == "cp1252" and _utf8_lead(content) > 0
    else:
        is_misread = not (encoding.startswith("utf-16") or content.isascii())
        is_misread = is_misread and _utf8_lead(content) >= 0
    return content.decode("utf-8-sig", "windows-1252") if is_misread else text


def narrowed(content: bytes) -> bytes:
    """Return UTF-16 or UTF-32 as UTF-8 with a BOM, which outranks any label, and the rest as is."""
    if not (encoding := _wide_encoding(content[:SAMPLE_BYTES])):
        return content
    return content.decode(encoding, "replace").removeprefix("\ufeff").encode("utf-8-sig")


def control_share(sample: bytes) -> float:
    """Return the share of bytes that are control characters. In random bytes it is a tenth."""
    return len(_CONTROL.findall(sample)) / max(len(sample), 1)


def _wide_encoding(sample: bytes) -> str | None:
    for encoding in _WIDE_ENCODINGS:
        if sample.startswith("\ufeff".encode(encoding)):
            return encoding
    if b"\0" not in sample or control_share(sample) < 1 / 50:
        return None
    # The sample may end within a character.
    readings = {
        e: codecs.getincrementaldecoder(e)("replace").decode(sample) for e in _WIDE_ENCODINGS
    }
    texts = [encoding for encoding, text in readings.items() if _is_wide_text(text, sample)]
    return max(texts, key=lambda e: len(readings[e].encode("ascii", "ignore")), default=None)


def _is_wide_text(text: str, sample: bytes) -> bool:
    if len(text) < 4 or len(_NOT_TEXT.findall(text)) > len(text) / 200:
        return False
    if len(_ALPHABETIC.findall(text)) > len(text) * 2 / 3:
        return max(text) <= "\xff" or " " in text or "\n" in text
    # Pairs of ASCII letters read as Chinese characters too.
    return ("\n" in text or " " in text) and sum(byte > 127 for byte in sample) > len(text) / 5


def _utf8_lead(content: bytes) -> int:
    """Return by how much the signs of UTF-8 outweigh the bytes that are not UTF-8.

    Windows-1252 can be valid UTF-8 by chance, as `ß“` is, but seldom as often as it is not.
    """
    valid = content.decode("utf-8", "ignore")
    strays = len(content) - len(valid.encode())
    signs = len(valid) - len(valid.encode("ascii", "ignore"))
    return signs + SURE_SIGN_WEIGHT * len(_SURE_SIGN.findall(content)) - strays
