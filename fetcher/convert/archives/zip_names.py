"""The name of a ZIP entry. Old programs write it in a code page, and do not say which."""

import re
import struct
import zlib
from contextlib import suppress
from zipfile import ZipInfo

UTF8_FLAG = 0x800
UNICODE_PATH = 0x7075  # An extra field: a version, the CRC of the old name, and the name in UTF-8.

_LANGUAGES = {
    "cp932": "ja",
    "cp950": "zh-tw zh-hk zh-hant",
    "gbk": "zh",
    "cp949": "ko",
    "cp866": "ru uk be bg",
    "cp852": "pl cs sk hu sl hr ro",
    "cp857": "tr",
    "cp737": "el",
    "cp775": "lt lv et",
    "cp862": "he",
    "cp720": "ar",
    "cp874": "th",
}
_CODE_PAGES = {tag: page for page, tags in _LANGUAGES.items() for tag in tags.split()}
# Where no language is known, the first whose name looks like words of its script.
_GUESSES = {
    "cp932": r"(?=.*[ぁ-ヿ]{2})[ -~　-ヿ一-鿿！-～]+",
    "cp866": r"(?=.*[А-я]{3})[ -~А-яЁё№]+",
    "gb2312": r"(?=.*[一-鿿]{2}).+",
}


def name_of(entry: ZipInfo, languages: tuple[str, ...]) -> str:
    if entry.flag_bits & UTF8_FLAG or entry.orig_filename.isascii():
        return _stated(entry, entry.orig_filename.encode()) or entry.filename
    raw = entry.orig_filename.encode("cp437")  # As `zipfile` decoded it.
    if name := _stated(entry, raw):
        return name
    tags = [tag for each in languages for tag in (each.lower(), each.lower().partition("-")[0])]
    spoken = [(_CODE_PAGES[tag], ".+") for tag in tags if tag in _CODE_PAGES]
    for page, looks in [("utf-8", ".+"), *spoken, *_GUESSES.items()]:
        with suppress(UnicodeDecodeError):
            if re.fullmatch(looks, name := raw.decode(page)):
                return name
    return raw.decode("cp850")


def _stated(entry: ZipInfo, raw: bytes) -> str:
    start = 0
    while start + 4 <= len(entry.extra):
        kind, size = struct.unpack_from("<HH", entry.extra, start)
        field = entry.extra[start + 4 : start + 4 + size]
        if kind == UNICODE_PATH and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw)):
            return field[5:].decode(errors="replace")
        start += 4 + size
    return ""
