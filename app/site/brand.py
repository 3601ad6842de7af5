"""An operator's name, logo and stylesheet, which are read once, at the start."""

import re
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

from hushfind.app.site.logo import Logo, read_logo
from hushfind.errors import InputError
from hushfind.settings import Settings

MAX_FILE_BYTES = 1_000_000

_NAME = re.compile(rb"Hushfind(?=</title>|</a></h1>|</h1>)")
_TAB_ICON = re.compile(rb'(?<=href=")data:image/svg\+xml,[^"]*')
_INERT_CSS = re.compile(
    r"""/\*.*?\*/ | url\(\s*(?:"(?:data:|\#)[^"]*"|'(?:data:|\#)[^']*'|(?:data:|\#)[^)]*)"""
    r"""| "[^"\n]*" | '[^'\n]*'""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_FETCHING_CSS = re.compile(r"@import|url\(|image-set\(", re.IGNORECASE)


@dataclass(frozen=True)
class Brand:
    """Without a logo or a stylesheet, the built-in ones stay."""

    name: str
    logo: Logo | None
    stylesheet: bytes | None

    @property
    def head(self) -> list[str]:
        """What a page needs at the end of its head."""
        is_own = self.name != "Hushfind" or self.logo
        sheets = {"style/name.css": is_own, "brand.css": self.stylesheet}
        return [f'<link rel="stylesheet" href="{path}" />' for path in sheets if sheets[path]]

    def apply(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Return a site's files with this brand's in place of the built-in ones."""
        own = {path: self._page(each) for path, each in files.items() if path.endswith(".html")}
        if self.stylesheet:
            own["/brand.css"] = self.stylesheet
        if self.logo:
            files = {path: each for path, each in files.items() if not path.startswith("/icon")}
            own |= self.logo.files
        return files | own

    def _page(self, page: bytes) -> bytes:
        if self.logo:
            page = _TAB_ICON.sub(self.logo.tab_icon.encode(), page)
        return _NAME.sub(lambda _: escape(self.name).encode(), page)


def load_brand(settings: Settings) -> Brand:
    """Return the brand, or raise `InputError` if a file cannot be used."""
    return _load(settings.name.strip(), settings.logo, settings.stylesheet)


@cache
def _load(name: str, logo: Path | None, stylesheet: Path | None) -> Brand:
    setting, path = "LOGO", logo
    try:
        image = read_logo(_read(logo)) if logo else None
        setting, path = "STYLESHEET", stylesheet
        return Brand(name, image, _checked_css(_read(stylesheet)) if stylesheet else None)
    except InputError as error:
        raise InputError(f"HUSHFIND_{setting} names {path}, which {error}") from None


def _read(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}. Give a file's full path.") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"has over {MAX_FILE_BYTES:,} bytes. Every visitor loads it: shrink it.")
    return content


def _checked_css(content: bytes) -> bytes:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("is not text in UTF-8. Give a CSS file in that encoding.") from None
    rules = _INERT_CSS.sub("", text).strip()
    if rules.startswith("<") or (rules and "{" not in rules and "@" not in rules):
        raise InputError("is not CSS. Give a file of rules alone, with no <style> around them.")
    # A browser fetches an image or a font only when a rule applies, which depends on the results.
    if fetching := _FETCHING_CSS.search(rules):
        raise InputError(
            f"loads another file, with `{fetching[0]}`. Such a request could say what a search "
            "found. Put the rules in this file, and images and fonts in url(data:...)."
        )
    return content
