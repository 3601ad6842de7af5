"""An image that a page shows, as a document: its words, a thumbnail and a perceptual hash."""

import base64
from collections.abc import Iterator
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, features

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.html.figures import MIN_SIDE_PIXELS
from hushfind.fetcher.convert.images import flattened, open_image
from hushfind.fetcher.failures import FetchError
from hushfind.wire.documents import MAX_THUMBNAIL_LENGTH, Document, Picture
from hushfind.wire.work import Showing

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", *["AVIF"] * ("avif" in features.get_supported()))
MIN_PIXELS = 129 * 129  # Icons come in sizes up to 128.
MAX_ASPECT_RATIO = 6  # Longer shapes are rules and banners.
MIN_CONTRAST = 8  # Between the darkest and the lightest of 256 shades.
SIDES_PIXELS = (192, 160, 144, 128, 112, 96, 80, 64, 48, 32)
QUALITIES = (60, 35, 18)
WORKING_PIXELS = 2 * SIDES_PIXELS[0]
HASHED_PIXELS, DCT_FREQUENCIES = 32, 8

_DCT = np.cos(
    np.outer(np.arange(DCT_FREQUENCIES), np.arange(HASHED_PIXELS) + 0.5) * np.pi / HASHED_PIXELS
)


def convert_shown(source: SourceFile, showing: Showing) -> Document:
    """Return the document, or raise a `FetchError` if the image is an icon or cannot be read."""
    with open_image(source, FORMATS) as image:
        kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
        short, long = sorted(image.size)
        if short < MIN_SIDE_PIXELS or short * long < MIN_PIXELS or long > MAX_ASPECT_RATIO * short:
            raise FetchError("icon", "It has the size of an icon, a rule or a spacer.")
        image.draft(None, (WORKING_PIXELS, WORKING_PIXELS))
        small = ImageOps.contain(flattened(image).convert("RGB"), (min(long, WORKING_PIXELS),) * 2)
    shades = np.asarray(small.convert("L").resize((HASHED_PIXELS,) * 2, Image.Resampling.LANCZOS))
    if np.ptp(shades) < MIN_CONTRAST:
        raise FetchError("icon", "It is all of one shade, as a spacer is.")
    width, height = (long, short) if small.width >= small.height else (short, long)
    title = showing.alt or showing.caption
    return Document(
        title=title,
        text=showing.caption,
        description=showing.page_title or None,
        language=showing.language,
        type=kind,
        picture=Picture(
            thumbnail=next(
                each for each in _thumbnails(small) if len(each) <= MAX_THUMBNAIL_LENGTH
            ),
            hash=_perceptual_hash(shades),
            page=showing.page,
            width=width,
            height=height,
        ),
    )


def _thumbnails(image: Image.Image) -> Iterator[str]:
    """Yield ever smaller ones, in base64."""
    for side in SIDES_PIXELS:
        small = image.copy()
        small.thumbnail((side, side), Image.Resampling.LANCZOS)
        small.info.clear()
        for quality in QUALITIES:
            file = BytesIO()
            small.save(file, "WEBP", quality=quality)
            yield base64.b64encode(file.getvalue()).decode()


def _perceptual_hash(shades: np.ndarray) -> str:
    """Return the pHash: a bit for each of the 64 lowest DCT terms, set if it is over the median."""
    terms = _DCT @ shades @ _DCT.T
    return np.packbits(terms > np.median(terms)).tobytes().hex()
