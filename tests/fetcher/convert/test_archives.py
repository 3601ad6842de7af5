"""Files that hold files: each is read, or named with a reason."""

import warnings
import zipfile
from io import BytesIO

from hushfind.fetcher.convert.archives.walk import walk
from hushfind.fetcher.convert.conversion import SourceFile
from hushfind.fetcher.convert.formats import convert


def zipped(*files, method=zipfile.ZIP_DEFLATED):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


def read(content, url="https://example.org/download", content_type=""):
    """Return each member's text, or else its reason, by its path."""
    source = SourceFile(url, content_type, content)
    return {
        " > ".join(each.path): each.failure.reason if each.failure else document.text
        for each in walk(source, convert(source))
        if each.failure or (document := each.conversion.document)
    }


def test_files_are_read_at_every_level_under_names_of_their_own():
    inner = zipped(("a.txt", "Kelp"), ("a.txt", "Urchins"), ("a (2).txt", "Crabs"), ("..", "Eels"))
    assert read(zipped(("2024/more.zip", inner), ("../../b.html", "<p>Otters"))) == {
        "2024/more.zip > a.txt": "Kelp",
        "2024/more.zip > a (2).txt": "Urchins",
        "2024/more.zip > a (2) (2).txt": "Crabs",
        "2024/more.zip > unnamed": "Eels",
        "b.html": "Otters",
    }
