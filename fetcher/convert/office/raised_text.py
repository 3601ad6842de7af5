"""Brackets superscripts in a Word, OpenDocument or RTF file, since anydoc reads them as plain text.

The brackets are private characters. `resolve` replaces them once the file has been parsed.
"""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import groupby
from zipfile import ZipFile

from hushfind.fetcher.convert.outline import Run
from hushfind.fetcher.convert.superscripts import CONTEXT_LENGTH, superscript

MAX_XML_BYTES = 100_000_000  # A package with more is read as it is.
OPEN, CLOSE = "\ueffe", "\uefff"
NO_BRACKETS = str.maketrans("", "", OPEN + CLOSE)

_BRACKETED = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]*){CLOSE}")
_XML_BRACKETS = b"&#xEFFE;%b&#xEFFF;"
_WORD_STYLE = re.compile(rb'w:styleId="([^"]*)"(?:(?!w:styleId).)*?w:val="superscript"', re.DOTALL)
_OPEN_STYLE = re.compile(
    rb'style:name="([^"]*)"[^<>]*>\s*<style:text-properties[^<>]*text-position="(?:super|[1-9])'
)
_RTF = re.compile(
    rb"(\\super(?![a-z0]) ?)([^{}]{1,300}?)(?=\}|\\nosupersub|\\plain|\\super0)", re.DOTALL
)


def bracket_package(content: bytes, archive: ZipFile) -> bytes:
    """Return a docx or odt file with its superscripts bracketed, and then without its pictures."""
    parts = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    if sum(each.file_size for each in parts) > MAX_XML_BYTES:
        return content
    xml = {each.filename: archive.read(each) for each in parts}
    bracketed = _bracket_word(xml) | _bracket_open_document(xml)
    if all(xml[name] == data for name, data in bracketed.items()):
        return content
    xml |= bracketed
    with ZipFile(packed := BytesIO(), "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            with archive.open(name) as part:  # Its first bytes tell a part's type.
                copy.writestr(name, xml.get(name) or part.read(200))
    return packed.getvalue()


def bracket_rtf(content: bytes) -> bytes:
    """Return an RTF file with its superscripts bracketed."""
    return _RTF.sub(rb"\1{\\uc1\\u-4098?}\2{\\uc1\\u-4097?}", content)


def resolve(runs: Iterable[Run]) -> Iterator[Run]:
    """Yield a paragraph's runs, with what is bracketed written as superscripts are."""
    before = ""
    for marking, alike in groupby(runs, lambda run: run[1:]):  # An edit may split a number in two.
        run = Run("".join(each.text for each in alike), *marking)
        if OPEN in run.text or CLOSE in run.text:
            text = ""
            for at, piece in enumerate(_BRACKETED.split(run.text.replace(CLOSE + OPEN, ""))):
                context = before + text[-CONTEXT_LENGTH:]
                text += superscript(context, piece) if at % 2 and piece else piece
            run = run._replace(text=text.translate(NO_BRACKETS))
        before = (before + run.text)[-CONTEXT_LENGTH:]
        yield run


def _bracket_word(xml: dict[str, bytes]) -> dict[str, bytes]:
    values = [b"superscript", *_WORD_STYLE.findall(xml.get("word/styles.xml", b""))]
    # From a run's property to its text, within the run.
    raised = re.compile(
        rb'(<w:(?:vertAlign|rStyle) w:val="(?:%b)"(?:(?!</w:rPr>).){0,999}</w:rPr>'
        rb"\s*(?:<w:lastRenderedPageBreak/>)?<w:t(?: [^<>]*)?>)([^<]+)"
        % b"|".join(map(re.escape, values)),
        re.DOTALL,
    )
    names = ("word/document.xml", "word/footnotes.xml", "word/endnotes.xml")
    return {name: raised.sub(_bracket, xml[name]) for name in names if name in xml}


def _bracket_open_document(xml: dict[str, bytes]) -> dict[str, bytes]:
    body = xml.get("content.xml", b"")
    if not (names := _OPEN_STYLE.findall(body + xml.get("styles.xml", b""))):
        return {}
    raised = rb'(<text:span text:style-name="(?:%b)">)([^<]+)' % b"|".join(map(re.escape, names))
    return {"content.xml": re.sub(raised, _bracket, body)}


def _bracket(opening_and_text: re.Match[bytes]) -> bytes:
    return opening_and_text[1] + _XML_BRACKETS % opening_and_text[2]
