"""Pictures that compress about as badly as photographs do."""

from io import BytesIO

import numpy as np
from PIL import Image


def photo(seed, size=(640, 480)):
    """Return blots of colour at several scales, which no other seed gives."""
    rng = np.random.default_rng(seed)
    layers = (Image.fromarray(rng.integers(0, 256, (n, n, 3), np.uint8)) for n in (4, 16, 64))
    coarse, middle, fine = (each.resize(size, Image.Resampling.BICUBIC) for each in layers)
    return Image.blend(coarse, Image.blend(middle, fine, 0.4), 0.4)


def saved(image, kind="JPEG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()
