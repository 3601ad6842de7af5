"""One small file of each common type. Each maker takes the text that its file is to hold."""

import bz2
import gzip
import json
import lzma
import random
import tarfile
from email.message import EmailMessage
from io import BytesIO

from tests.support.office import docx, open_document, pptx, xlsx, zipped
from tests.support.outlook import msg
from tests.support.pdfs import text_pdf
from tests.support.photos import photo, saved


def _typed(template):
    return lambda text: template.replace("TEXT", text).encode()


def _mail(text):
    message = EmailMessage()
    message["From"], message["Subject"] = "clerk@example.org", "Notice"
    message.set_content(text, cte="base64")
    return message.as_bytes()


def _tar(text):
    with tarfile.open(fileobj=(file := BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("notes.txt")).size = len(text)
        archive.addfile(member, BytesIO(text.encode()))
    return file.getvalue()


def _epub(text):
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>',
            "a.xhtml": f"<html><body><p>{text}</p></body></html>",
        }
    )


def _binary(magic):
    return lambda text: magic + random.Random(text).randbytes(3000)


TEXTS = {
    "pdf": lambda text: text_pdf([text]),
    "docx": lambda text: docx(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"),
    "xlsx": lambda text: xlsx(f'<row><c t="inlineStr"><is><t>{text}</t></is></c></row>'),
    "pptx": lambda text: pptx(
        f"<p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody>"
        "</p:sp></p:spTree></p:cSld>"
    ),
    "odt": lambda text: open_document("text", f"<text:p>{text}</text:p>"),
    "ods": lambda text: open_document(
        "spreadsheet",
        f"<table:table><table:table-row><table:table-cell><text:p>{text}</text:p>"
        "</table:table-cell></table:table-row></table:table>",
    ),
    "rtf": _typed(r"{\rtf1 TEXT\par}"),
    "epub": _epub,
    "html": _typed("<title>Notice</title><p>TEXT"),
    "xhtml": _typed('<html xmlns="http://www.w3.org/1999/xhtml"><body><p>TEXT</p></body></html>'),
    "mht": _typed(
        "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\n"
        "Content-Type: text/html\n\n<p>TEXT\n--b--\n"
    ),
    "xml": _typed('<?xml version="1.0"?><act><section>TEXT</section></act>'),
    "txt": _typed("TEXT"),
    "md": _typed("# Notice\n\nTEXT"),
    "csv": _typed("fee,note\n5,TEXT\n"),
    "tsv": _typed("fee\tnote\n5\tTEXT\n"),
    "json": lambda text: json.dumps({"note": text}).encode(),
    "yaml": _typed("note: TEXT\n"),
    "log": _typed("2024-03-25 10:00 INFO TEXT\n"),
    "tex": _typed("\\documentclass{article}\n\\begin{document}\nTEXT\n\\end{document}\n"),
    "py": _typed("# TEXT\nprint(1 < 2)\n"),
    "ics": _typed("BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nSUMMARY:TEXT\r\nEND:VEVENT\r\nEND:VCALENDAR"),
    "vcf": _typed("BEGIN:VCARD\r\nFN:The clerk\r\nNOTE:TEXT\r\nEND:VCARD\r\n"),
    "srt": _typed("1\n00:00:01,000 --> 00:00:02,000\nTEXT\n"),
    "eml": _mail,
    "msg": lambda text: msg({0x1A: "IPM.Note", 0x37: "Notice", 0x1000: text}),
}
CONTAINERS = {
    "mbox": lambda text: b"From clerk@example.org Mon Mar 25 10:00:00 2024\n" + _mail(text),
    "zip": lambda text: zipped({"notice.pdf": text_pdf([text])}),
    "tar": _tar,
    "tgz": lambda text: gzip.compress(_tar(text)),
    "gz": lambda text: gzip.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}
PICTURES = {"jpg": lambda text: saved(photo(1, (64, 48)))}
OTHERS = {
    "mp4": _binary(b"\0\0\0\x18ftypmp42"),
    "mp3": _binary(b"ID3\x04\0\0"),
    "wav": _binary(b"RIFF\0\0\0\0WAVE"),
    "exe": _binary(b"MZ\x90\0"),
    "woff2": _binary(b"wOF2"),
    "psd": _binary(b"8BPS\0\x01"),
    "dwg": _binary(b"AC1032\0\0"),
    "sqlite": _binary(b"SQLite format 3\0"),
    "pst": _binary(b"!BDN"),
}
