"""Small PDFs made to order. A page is given as a string, with a line feed between its lines."""

import math
import string
import textwrap
import zlib
from itertools import chain, pairwise

from PIL import Image, ImageDraw, ImageFont

from hushfind.analysis.terms import document_terms, fold, query_terms


def text_pdf(pages, title=None, outline=()):
    """Return a PDF with a text layer. `outline` holds titles with their page indexes.

    A third element is the outline below that entry.
    """
    maker = PdfMaker()
    for text in pages:
        maker.add_page(text)
    return maker.finish(title, outline)


def scanned_pdf(pages, stamp="", hidden=False):
    """Return a PDF of pictures of text. `stamp` is real text on each, invisible if `hidden`."""
    maker = PdfMaker()
    for text in pages:
        maker.add_page(stamp, picture(text), hidden)
    return maker.finish()


def picture(text):
    """Return a picture of ASCII text, no larger than it must be, since OCR is slow."""
    lines = wrapped(text, 60)
    image = Image.new("L", (1100, 160 + 44 * len(lines)), "white")
    font = ImageFont.load_default(32)
    ImageDraw.Draw(image).text((50, 80), "\n".join(lines), "black", font, spacing=12)
    return image


def pages_with(phrase, document):
    """Return the pages, counted from 1, on which a search for the phrase would match."""
    lines = document.text.split("\n")
    bounds = pairwise([*document.pages, len(lines)])
    texts = ("\n".join(lines[start:end]) for start, end in bounds)
    return [number for number, text in enumerate(texts, 1) if holds(text, phrase)]


def holds(text, phrase):
    terms = document_terms(fold(text))
    ends = {position for _, position, *_ in terms}
    for wanted in chain.from_iterable(query_terms(fold(phrase))):
        ends = {at + width for term, at, width, *_ in terms if term == wanted.text and at in ends}
    return bool(ends)


def wrapped(text, width):
    lines = text.split("\n")
    return [part for line in lines for part in textwrap.wrap(line, width, break_on_hyphens=False)]


def pdf_string(text):
    return f"<feff{text.encode('utf-16-be').hex()}>"


class PdfMaker:
    """Writes pages in Helvetica, with up to 128 different characters from beyond ASCII."""

    def __init__(self, compression=1):
        self._compression = compression
        self._objects = [b""] * 4  # Catalogue, page tree, font and metadata come last.
        self._pages = []
        self._pictures = []
        self._codes = {}

    def add_page(self, text, image=None, hidden=False, annotations=""):
        """Add a page. Letters are 6.16 wide, from 40. Baselines are 14 apart, down from 776."""
        lines = wrapped(text, 90)
        width, height = 612, max(792, 100 + 14 * len(lines))
        drawing = resources = ""
        if image:
            width, height = image.width * 0.36, image.height * 0.36
            number = self._add_image(image)
            drawing = f"q {width} 0 0 {height} 0 0 cm /Scan Do Q"
            resources = f"/XObject<</Scan {number} 0 R>>"
        shown = " ".join(f"<{bytes(map(self._code, line)).hex()}> Tj T*" for line in lines)
        drawing += f" BT /Font 11 Tf {3 * hidden} Tr 14 TL 40 {height - 16} Td {shown} ET"
        self._add_page(drawing, resources, annotations, width, height)

    def add_printed(self, *parts, annotations=""):
        """Add a letter page of what `at` and `figure` return."""
        pictures = "".join(f"/P{number} {number} 0 R" for number in self._pictures)
        self._add_page(" ".join(parts), f"/XObject<<{pictures}>>", annotations, 612, 792)

    def at(self, x, y, text, size=11, degrees=0, grey=0):
        """Return text to print. What stands between two `^` is small and raised."""
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        runs = (
            f"/Font {size * (1, 0.6)[at % 2]:f} Tf {size * 0.35 * (at % 2):f} Ts "
            f"<{bytes(map(self._code, run)).hex()}> Tj"
            for at, run in enumerate(text.split("^"))
        )
        return f"BT {grey} g {cos:f} {sin:f} {-sin:f} {cos:f} {x} {y} Tm {' '.join(runs)} ET"

    def figure(self, x, y, image):
        """Return a grey picture to print, at 200 dots an inch."""
        self._pictures.append(number := self._add_image(image))
        return f"q {image.width * 0.36} 0 0 {image.height * 0.36} {x} {y} cm /P{number} Do Q"

    def add_object(self, entries, stream=None):
        """Return a reference to a new dictionary or stream."""
        if stream is None:
            return f"{self._add(f'<<{entries}>>'.encode())} 0 R"
        return f"{self._add_stream(stream, entries)} 0 R"

    def _add_image(self, image):
        return self._add_stream(
            zlib.compress(image.tobytes(), self._compression),
            f"/Subtype/Image/Width {image.width}/Height {image.height}"
            "/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode",
        )

    def _add_page(self, drawing, resources, annotations, width, height):
        page = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]"
            f"/Resources<</Font<</Font 3 0 R>>{resources}>>/Annots[{annotations}]"
            f"/Contents {self._add_stream(drawing.encode())} 0 R>>"
        )
        self._pages.append(self._add(page.encode()))

    def finish(self, title=None, outline=(), catalogue="", copies_as=None):
        """`copies_as` gives, for a letter, the false one that the text layer is to hold."""
        mapping = ""
        if copies_as:
            pairs = "".join(
                f"1 beginbfchar <{ord(each):02x}> <{copies_as(each).encode('utf-16-be').hex()}> "
                "endbfchar "
                for each in string.ascii_letters
            )
            mapping = "/ToUnicode " + self.add_object("", f"begincmap {pairs} endcmap".encode())
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        names = "".join(f"/uni{ord(character):04X}" for character in self._codes)
        heads = [
            f"<</Type/Catalog/Pages 2 0 R{self._add_outline(outline)}{catalogue}>>",
            f"<</Type/Pages/Count {len(self._pages)}/Kids[{kids}]>>",
            f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/FirstChar 32/LastChar 255"
            f"/Widths[{'560 ' * 224}]/Encoding<</BaseEncoding/WinAnsiEncoding"
            f"/Differences[128{names}]>>{mapping}>>",
            f"<</Title{pdf_string(title or '')}/Author(Ada Clerk)/CreationDate(D:20240229)>>",
        ]
        self._objects[:4] = [head.encode() for head in heads]
        file, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
        for number, body in enumerate(self._objects, 1):
            table += f"{len(file):010} 00000 n \n"
            file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        size = len(self._objects) + 1
        trailer = f"trailer<</Size {size}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
        return bytes(file) + f"xref\n0 {size}\n{table}{trailer}".encode()

    def _code(self, character):
        if character.isascii():
            return ord(character)
        return self._codes.setdefault(character, 128 + len(self._codes))

    def _add(self, body):
        self._objects.append(body)
        return len(self._objects)

    def _add_stream(self, data, entries=""):
        return self._add(
            f"<<{entries}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream"
        )

    def _add_outline(self, outline):
        return f"/Outlines {self._add(f'<<{self._add_bookmarks(outline)}>>'.encode())} 0 R"

    def _add_bookmarks(self, outline):
        following = ""
        for title, page, *below in reversed(outline):
            links = following + "".join(map(self._add_bookmarks, below))
            entry = f"<</Title{pdf_string(title)}/Dest[{self._pages[page]} 0 R/Fit]{links}>>"
            following = f"/Next {self._add(entry.encode())} 0 R"
        return following.replace("Next", "First")
