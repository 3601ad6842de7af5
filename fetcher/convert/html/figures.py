"""The images in a page's main content, with the words that go with them."""

import re
from collections.abc import Iterator
from textwrap import shorten

from selectolax.lexbor import LexborNode

from hushfind.fetcher.convert.titles import is_junk
from hushfind.urls import resolve
from hushfind.wire.work import MAX_CAPTION_LENGTH, MAX_IMAGES, Showing

MIN_SIDE_PIXELS = 64
AMPLE_WIDTH_PIXELS = 600  # Of several sizes, the smallest that has this is fetched.
CAPTION_LEVELS = 4  # An image may be wrapped in a picture, a link and a box.
MAX_CANDIDATES = 2000

# A lazy loader keeps the real address in another attribute, and a placeholder in `src`.
SOURCES = (
    *("data-srcset", "data-lazy-srcset", "data-src", "data-lazy-src", "data-original"),
    *("srcset", "src"),
)

_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|\s*+(?:(\d++(?:\.\d++)?)([wx]))?[^,]*+)")
_NEVER_A_PHOTO = re.compile(r"\.(?:svgz?|ico)(?:$|\?)", re.IGNORECASE)
_DECORATIVE_CLASS = re.compile(r"(?<![a-z])(?:icon|avatar|emoji|smiley|spacer)(?![a-z])")
_PIXELS = re.compile(r"\s*(\d{1,5})(?:px)?\s*")


def shown_images(content: LexborNode, base: str) -> list[Showing]:
    """Return each image once, but for those that the markup shows to be icons or decoration."""
    found: dict[str, Showing] = {}
    for node in content.css("img")[:MAX_CANDIDATES]:
        if len(found) == MAX_IMAGES:
            break
        if _is_decoration(node) or not (url := next(_addresses(node, base), None)):
            continue
        if not (url in found or _NEVER_A_PHOTO.search(url)):
            alt = clipped(node.attrs.get("alt") or node.attrs.get("title") or "")
            found[url] = Showing(url=url, alt="" if is_junk(alt) else alt, caption=_caption(node))
    return list(found.values())


def clipped(text: str) -> str:
    """Return a text as one line that fits a `Showing`."""
    line = " ".join(text.split())[: MAX_CAPTION_LENGTH + 1]
    short = shorten(line, MAX_CAPTION_LENGTH, placeholder="…")
    return line[:MAX_CAPTION_LENGTH] if short == "…" else short


def _is_decoration(image: LexborNode) -> bool:
    attributes = image.attrs
    sides = (_PIXELS.fullmatch(attributes.sget(name)) for name in ("width", "height"))
    return (
        any(side and int(side[1]) < MIN_SIDE_PIXELS for side in sides)
        or attributes.get("role") in ("presentation", "none")
        or bool(_DECORATIVE_CLASS.search(attributes.sget("class").lower()))
    )


def _addresses(image: LexborNode, base: str) -> Iterator[str]:
    """Yield the image's http(s) addresses, best first."""
    in_picture = image.parent if image.parent and image.parent.tag == "picture" else None
    for node in (image, *(in_picture.css("source") if in_picture else ())):
        for name in SOURCES:
            value = node.attrs.sget(name).strip()
            reference = _chosen(value) if name.endswith("srcset") else value
            if reference and (url := resolve(reference, base)):
                yield url


def _chosen(srcset: str) -> str | None:
    """Return the smallest candidate that is ample, or else the largest."""
    widths = sorted(
        (float(size or 1) * (1 if unit == "w" else AMPLE_WIDTH_PIXELS), reference.rstrip(","))
        for reference, size, unit in _CANDIDATE.findall(srcset.strip(", \t\r\n"))
    )
    ample = (reference for width, reference in widths if width >= AMPLE_WIDTH_PIXELS)
    return next(ample, widths[-1][1] if widths else None)


def _caption(image: LexborNode) -> str:
    """Return the caption of the nearest box around the image that is a figure, or holds no more."""
    box = image
    for _ in range(CAPTION_LEVELS):
        if not box.parent:
            break
        box = box.parent
        children = [each for each in box.iter() if each.is_element_node]
        if box.tag != "figure" and len(children) > 2:
            break
        if caption := next((each for each in children if _is_caption(each)), None):
            return clipped(caption.text())
    return ""


def _is_caption(node: LexborNode) -> bool:
    return node.tag == "figcaption" or "caption" in node.attrs.sget("class").lower()
