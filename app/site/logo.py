"""Makes the icons of the pages, the tab and the web app from an operator's logo."""

from base64 import b64encode
from io import BytesIO
from typing import NamedTuple
from xml.etree import ElementTree

from hushfind.errors import InputError

APP_ICON_PIXELS = (192, 512)
TAB_ICON_PIXELS = 64
PAGE_LOGO_PIXELS = (640, 160)
MAX_PIXELS = 25_000_000

_SVG = "http://www.w3.org/2000/svg"


class Logo(NamedTuple):
    """`files` are by path. `tab_icon` is a data URL, as a linked one is fetched at each search."""

    files: dict[str, bytes]
    tab_icon: str


def read_logo(content: bytes) -> Logo:
    """Return the icons. An `InputError` says what is wrong with the file, as a predicate."""
    if _is_svg(content):
        return Logo({"/icon.svg": content}, _data_url("image/svg+xml", content))
    from PIL import Image, ImageOps  # Most sites never need it.

    def png(image: Image.Image) -> bytes:
        image.save(file := BytesIO(), "PNG")
        return file.getvalue()

    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG", "WEBP")) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            logo = ImageOps.exif_transpose(opened).convert("RGBA")
        square = {n: png(ImageOps.pad(logo, (n, n))) for n in (TAB_ICON_PIXELS, *APP_ICON_PIXELS)}
    except Image.DecompressionBombError:
        raise InputError(f"has over {MAX_PIXELS:,} pixels. Scale it down.") from None
    except (OSError, ValueError, SyntaxError):
        raise InputError("is not a sound PNG, JPEG, WebP or SVG. Save it as one.") from None
    logo.thumbnail(PAGE_LOGO_PIXELS)
    size = f'width="{logo.width}" height="{logo.height}"'
    wrapped = (
        f'<svg xmlns="{_SVG}" {size} viewBox="0 0 {logo.width} {logo.height}">'
        f'<image {size} href="{_data_url("image/png", png(logo))}"/></svg>'
    )
    files = {f"/icon-{pixels}.png": square[pixels] for pixels in APP_ICON_PIXELS}
    files["/icon.svg"] = wrapped.encode()
    return Logo(files, _data_url("image/png", square[TAB_ICON_PIXELS]))


def _is_svg(content: bytes) -> bool:
    try:
        tag = ElementTree.fromstring(content).tag
    except (ElementTree.ParseError, ValueError, LookupError):
        return False
    if tag == "svg":
        raise InputError(f'browsers would not draw. Add xmlns="{_SVG}" to its <svg>.')
    return tag == f"{{{_SVG}}}svg"


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
