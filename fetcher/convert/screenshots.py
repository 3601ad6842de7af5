"""Previews of pages: pictures small enough to keep one for every document."""

from io import BytesIO

from PIL import Image

WIDTH = 480
MAX_HEIGHT = 300
MAX_BYTES = 14_000
QUALITIES = (35, 8)


def small_webp(image: Image.Image) -> bytes:
    """Return the top of a page as WebP: the best quality that fits MAX_BYTES, or else the least."""
    scale = min(1, WIDTH / image.width)
    top = image.crop((0, 0, image.width, min(image.height, round(MAX_HEIGHT / scale))))
    preview = top.convert("RGB")
    preview.thumbnail((WIDTH, MAX_HEIGHT))
    for quality in QUALITIES:
        output = BytesIO()
        preview.save(output, "WEBP", quality=quality, method=2)
        if output.tell() <= MAX_BYTES:
            break
    return output.getvalue()
