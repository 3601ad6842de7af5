"""Picture files as documents whose pages all await OCR. Only a TIFF has more than one page."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from PIL import Image, ImageOps, ImageSequence

from hushfind.fetcher.convert import screenshots
from hushfind.fetcher.convert.conversion import Conversion, SourceFile
from hushfind.fetcher.convert.pdf.draft import MAX_PAGES, Draft, check_page_count
from hushfind.fetcher.convert.pdf.sheet import Sheet
from hushfind.fetcher.failures import FetchError

FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
MAX_PIXELS = 80_000_000  # A3 at 600 dots an inch.
SMALL_PIXELS = 1_500_000  # A smaller picture is enlarged for OCR.


def convert_image(source: SourceFile) -> Conversion:
    """Return a document with a title and a screenshot, and no text yet."""
    return draft_image(source).finish(source)


def draft_image(source: SourceFile) -> Draft:
    with open_image(source) as image:
        frames = islice(ImageSequence.Iterator(image), MAX_PAGES + 1)
        count = sum(1 for _ in frames) if image.format == "TIFF" else 1
        check_page_count(count)
        image.seek(0)
        image.draft(None, (screenshots.WIDTH, screenshots.WIDTH))
        screenshot = screenshots.small_webp(flattened(image))
    pages = [Sheet() for _ in range(count)]
    return Draft("image", pages, unread=set(range(count)), screenshot=screenshot)


def draw_image_page(source: SourceFile, index: int, max_pixels: int) -> Image.Image:
    """Return a page in shades of grey, at a size that suits OCR."""
    with open_image(source) as image:
        image.seek(index)
        image.draft("L", None)
        page = flattened(image).convert("L")
    pixels = page.width * page.height
    # Letters as small as a screen's are misread.
    scale = 2 if pixels < SMALL_PIXELS else min(1, math.sqrt(max_pixels / pixels))
    return page.resize((math.ceil(page.width * scale), math.ceil(page.height * scale)))


@contextmanager
def open_image(source: SourceFile, formats: tuple[str, ...] = FORMATS) -> Iterator[Image.Image]:
    """Open a picture for the block, in which any fault of the file raises a `FetchError`."""
    try:
        with source.open() as file, Image.open(file, formats=formats) as image:
            yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_large() from None
    except (OSError, EOFError, SyntaxError, TypeError, ValueError):  # Pillow raises them all.
        detail = "This picture is damaged or cut short. If a viewer opens it, save a new copy."
        raise FetchError("damaged", detail) from None


def _too_large() -> FetchError:
    return FetchError("too-large", f"It has over {MAX_PIXELS:,} pixels. Save a smaller copy.")


def flattened(image: Image.Image) -> Image.Image:
    """Decode the current page as a viewer shows it: upright, and white where it is clear."""
    if image.width * image.height > MAX_PIXELS:
        raise _too_large()
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # Converting would clip all but the darkest grey to white.
        return image.convert("I").point(lambda shade: shade / 256).convert("L")
    if not image.has_transparency_data:
        return image
    layer = image.convert("RGBA")
    paper = Image.new("RGB", image.size, "white")
    paper.paste(layer, mask=layer)
    return paper
