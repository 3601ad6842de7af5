"""Picture files, and the previews made of them."""

from io import BytesIO

import pytest
from PIL import Image

from hushfind.fetcher.convert import images
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.images import convert_image, draw_image_page
from hushfind.fetcher.convert.screenshots import small_webp
from hushfind.fetcher.failures import FetchError


def saved(image, format, **options):
    output = BytesIO()
    image.save(output, format, **options)
    return SourceFile("https://files.example/scan", "", output.getvalue())


@pytest.mark.parametrize("format", images.FORMATS)
def test_a_picture_is_one_page_that_awaits_ocr(format):
    conversion = convert_image(saved(Image.new("RGB", (60, 40)), format))

    assert (conversion.document.type, conversion.ocr_pages) == ("image", 1)
    assert conversion.screenshot[8:12] == b"WEBP"


@pytest.mark.parametrize(("format", "pages"), [("TIFF", 3), ("GIF", 1)])
def test_frames_are_pages_only_in_a_tiff(format, pages):
    first, *rest = (Image.new("L", (60, 40), shade) for shade in (0, 100, 200))

    assert convert_image(saved(first, format, save_all=True, append_images=rest)).ocr_pages == pages


@pytest.mark.parametrize(("mode", "colour", "shade"), [("RGBA", 0, 255), ("I;16", 25600, 100)])
def test_clear_and_deep_pictures_are_drawn_as_a_viewer_shows_them(mode, colour, shade):
    source = saved(Image.new(mode, (60, 40), colour), "PNG")

    assert draw_image_page(source, 0, 10_000).getextrema() == (shade, shade)


def test_a_photograph_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[0x0112] = 6

    page = draw_image_page(saved(Image.new("RGB", (60, 40)), "JPEG", exif=exif), 0, 10_000)

    assert page.height > page.width


def test_damaged_and_oversized_pictures_are_refused(monkeypatch):
    source = saved(Image.linear_gradient("L"), "PNG")
    with pytest.raises(FetchError, match="damaged"):
        convert_image(SourceFile(source.url, "", source.data[:100]))

    monkeypatch.setattr(images, "MAX_PIXELS", 1000)
    with pytest.raises(FetchError, match="over 1,000 pixels"):
        convert_image(source)


@pytest.mark.parametrize(
    ("size", "expected"), [((1280, 9000), (480, 300)), ((9000, 1), (480, 1)), ((9, 9), (9, 9))]
)
def test_a_preview_shows_the_top_of_the_page(size, expected):
    with Image.open(BytesIO(small_webp(Image.new("P", size)))) as preview:
        assert preview.size == expected
