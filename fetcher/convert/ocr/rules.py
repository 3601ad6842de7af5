"""Erases the ruled lines of a table. Tesseract takes a small grid for a drawing, and skips it."""

from PIL import Image, ImageChops, ImageFilter

MAX_INK_SHADE = 200
# A rule is longer than any stroke of a letter that is as thin, and thinner than a shaded row.
MIN_HALF_HEIGHT_PIXELS = 50
MIN_HALF_LENGTH_PIXELS = 120  # The bar that joins the letters of a Hindi word is shorter.
MAX_HALF_WIDTH_PIXELS = 5
FRINGE_PIXELS = 2


def without_rules(picture: Image.Image) -> Image.Image:
    """Return a grey picture with the lines of its grids made white."""
    ink = picture.point(lambda shade: 255 * (shade <= MAX_INK_SHADE))
    upright = _runs(ink, 0, MIN_HALF_HEIGHT_PIXELS)
    if not upright.getbbox():
        return picture
    solid = _runs(ink, MAX_HALF_WIDTH_PIXELS, MAX_HALF_WIDTH_PIXELS)
    # Inside a dark area, the strips between lines of pale text are long and thin too.
    around = ink.filter(ImageFilter.BoxBlur(4 * MAX_HALF_WIDTH_PIXELS))
    dark = ImageChops.lighter(solid, around.point(lambda share: 255 * (share > 150)))
    lines = ImageChops.lighter(_runs(ink, MIN_HALF_LENGTH_PIXELS, 0), upright)
    rules = _dilated(ImageChops.subtract(lines, dark), FRINGE_PIXELS, FRINGE_PIXELS)
    return ImageChops.lighter(picture, rules)


def _runs(mask: Image.Image, x: int, y: int) -> Image.Image:
    """Return the parts of a mask that can hold a box of these radii: a morphological opening."""
    eroded = mask.filter(ImageFilter.BoxBlur((x, y))).point(lambda share: 255 * (share == 255))
    return _dilated(eroded, x, y) if eroded.getbbox() else eroded


def _dilated(mask: Image.Image, x: int, y: int) -> Image.Image:
    return mask.filter(ImageFilter.BoxBlur((x, y))).point(lambda share: 255 * (share > 0))
