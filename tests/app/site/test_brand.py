"""An operator's files are checked at the start. tests/web/test_your_site.py shows them in use."""

from io import BytesIO

import pytest
from PIL import Image

from hushfind.app.site.brand import MAX_FILE_BYTES, load_brand
from hushfind.errors import InputError
from hushfind.settings import load_settings
from tests.support.running import hushfind


def picture(kind, size=(300, 100), mode="RGB"):
    Image.new(mode, size, "red").save(file := BytesIO(), kind)
    return file.getvalue()


def brand(tmp_path, setting, content):
    (tmp_path / "file").write_bytes(content)
    return load_brand(load_settings(**{setting: tmp_path / "file"}))


@pytest.mark.parametrize("command", ["up", "serve"])
def test_a_missing_file_stops_the_start(tmp_path, command):
    settings = {"data": tmp_path / "data", "port": 0, "logo": tmp_path / "logo.png"}
    if command == "serve":
        settings["url"] = "http://hub.invalid"

    done = hushfind(command, **settings)

    assert done.returncode == 1
    assert "HUSHFIND_LOGO names" in done.stderr
    assert "No such file" in " ".join(done.stderr.split())
    assert not (tmp_path / "data").exists()


WRONG = {
    "text": ("logo", b"A logo", "not a sound PNG"),
    "empty": ("logo", b"", "not a sound PNG"),
    "cut short": ("logo", picture("PNG")[:90], "not a sound PNG"),
    "a page": ("logo", b"<html><svg/></html>", "not a sound PNG"),
    "no namespace": ("logo", b"<svg/>", "Add xmlns"),
    "many pixels": ("logo", picture("PNG", (6000, 5000), "1"), "Scale it down"),
    "many bytes": ("stylesheet", b" " * (MAX_FILE_BYTES + 1), "shrink it"),
    "a picture": ("stylesheet", picture("PNG"), "not text in UTF-8"),
    "markup": ("stylesheet", b"<style>a { color: red }</style>", "not CSS"),
    "import": ("stylesheet", b'@import "more.css";', "loads another file"),
    "image": ("stylesheet", b".hit { background: URL( 'a.png' ) }", "loads another file"),
    "image set": ("stylesheet", b'a { background: image-set("a.png" 1x) }', "loads another file"),
}


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_file_is_refused_with_the_reason(tmp_path, case):
    setting, content, reason = WRONG[case]

    with pytest.raises(InputError, match=f"HUSHFIND_{setting.upper()} names .*{reason}"):
        brand(tmp_path, setting, content)


@pytest.mark.parametrize("name", [" ", "two\nlines", "x" * 61])
def test_a_name_is_one_short_line(name):
    with pytest.raises(InputError, match="HUSHFIND_NAME"):
        load_settings(name=name)


def test_a_stylesheet_may_hold_its_own_images_and_be_saved_on_windows(tmp_path):
    image = """url("data:image/svg+xml,%3Csvg fill='url(%23a)'/%3E")"""
    css = f"\ufeff/* No @import. */\r\na {{ background: {image}; content: 'url(' }}\r\n".encode()

    assert brand(tmp_path, "stylesheet", css).stylesheet == css


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_wide_logo_becomes_square_icons_without_being_stretched(tmp_path, kind):
    files = brand(tmp_path, "logo", picture(kind)).logo.files

    icon = Image.open(BytesIO(files["/icon-192.png"]))

    assert (icon.size, icon.getbbox()) == ((192, 192), (0, 64, 192, 128))
