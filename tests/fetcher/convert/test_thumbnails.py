import base64
from io import BytesIO

import pytest
from PIL import ExifTags, Image

from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.thumbnails import convert_shown
from hushfind.fetcher.failures import FetchError
from hushfind.hub.analysis.passages import passages
from hushfind.wire.work import MAX_CAPTION_LENGTH, Showing
from tests.fetcher.convert.test_html import PROSE, URL, convert
from tests.support.photos import photo, saved
from tests.support.simulation import prose

SHOWING = Showing(url="https://site.test/a.jpg", page=URL)


def document(data, showing=SHOWING):
    return convert_shown(SourceFile(showing.url, "", data), showing)


def thumbnail(data):
    return Image.open(BytesIO(base64.b64decode(document(data).picture.thumbnail)))


def shown(html):
    images = convert(f"<header><img src=logo.png></header><main>{PROSE}{html}</main>").images
    return [(each.url.rpartition("/")[2], each.alt, each.caption) for each in images]


@pytest.mark.parametrize(
    "html",
    [
        "<img src=a,1.jpg><img src=a,1.jpg#again>",
        "<img src='data:image/gif;base64,R0lG' data-src=a,1.jpg>",
        "<img src=blank.gif data-lazy-src=a,1.jpg width=100%>",
        "<img src=big.jpg srcset='big.jpg 2000w,small.jpg 300w,\n a,1.jpg 800w'>",
        "<img srcset='a,1.jpg, big.jpg 2x'>",
        "<picture><source srcset='small.jpg 100w, a,1.jpg 200w'><img></picture>",
    ],
)
def test_an_images_address_is_found_wherever_the_page_keeps_it(html):
    assert shown(html) == [("a,1.jpg", "", "")]


def test_what_the_markup_shows_to_be_decoration_is_left_out():
    html = """<img src=pixel.gif width=1 height=1><img src=plan.SVG?v=2><img>
        <nav><img src=a.png></nav><img src=d.png hidden>
        <img src=b.png role=presentation><img src=c.png class="user-avatar">"""

    assert shown(html) == []


def test_an_image_takes_its_alt_text_and_its_own_caption():
    html = f"""<figure><a href=x><img src=a alt=" An\notter"></a><figcaption>At <b>sea</b></figure>
        <div class=wp-caption><img src=b alt=IMG_0042.jpg><p class=wp-caption-text>Kelp</p></div>
        <p><img src=c alt={"海" * 500}></p>"""

    assert shown(html) == [
        ("a", "An otter", "At sea"),
        ("b", "", "Kelp"),
        ("c", "海" * MAX_CAPTION_LENGTH, ""),
    ]


@pytest.mark.parametrize("words", [0, 5, 27])
def test_an_image_is_one_card_with_its_thumbnail(words):
    url, page = (f"https://site.test/{prose(n, words).replace(' ', '-')}" for n in ("url", "page"))
    said = {name: prose(name, words) for name in ("alt", "caption", "page_title")}
    image = document(saved(photo(1)), Showing(url=url, page=page, **said))

    (passage,) = passages(url, image)

    assert passage.card.picture == (image.picture.thumbnail, page)
    assert (image.title, image.text, image.type) == (said["alt"], said["caption"], "jpeg")
    assert (image.picture.width, image.picture.height, image.picture.page) == (640, 480, page)


def test_the_hash_is_near_for_a_resized_copy_and_far_for_another_picture():
    files = saved(photo(1)), saved(photo(1).resize((200, 150)), "PNG"), saved(photo(2))
    first, copy, other = (int(document(each).picture.hash, 16) for each in files)

    assert (first ^ copy).bit_count() <= 2
    assert (first ^ other).bit_count() >= 20


def test_a_thumbnail_is_upright_and_white_where_the_image_is_clear():
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    turned, clear = saved(photo(1), exif=exif), Image.new("RGBA", (300, 300))
    clear.paste((255, 0, 0, 255), (100, 100, 200, 200))

    assert (document(turned).picture.width, document(turned).picture.height) == (480, 640)
    assert thumbnail(turned).width < thumbnail(turned).height
    assert min(thumbnail(saved(clear, "PNG")).getpixel((2, 2))) > 240


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: saved(photo(1, (128, 128))), "icon"),
        (lambda: saved(photo(1, (728, 90))), "icon"),
        (lambda: saved(Image.new("RGBA", (400, 400)), "GIF"), "icon"),
        (lambda: saved(photo(1))[:3000], "damaged"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "damaged"),
        (lambda: saved(Image.new("1", (9000, 9000)), "PNG"), "too-large"),
    ],
)
def test_icons_and_unreadable_images_give_no_document(make, reason):
    with pytest.raises(FetchError) as raised:
        document(make())

    assert raised.value.failure.reason == reason
