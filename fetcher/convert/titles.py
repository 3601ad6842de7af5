"""The title of a file, whose metadata is often whatever a program left there.

It is never taken from the file's address, because a document must not depend on where it is kept.
"""

import re

from hushfind.fetcher.convert.conversion import SourceFile, label

MAX_TITLE_LENGTH = 200  # Of a line of the text that is taken for a title or a heading.

_PLACEHOLDER = re.compile(
    r"""
    microsoft\ (?:office\ )?(?:word|excel|powerpoint)(?:\ -\ .*|\ document)?
    | adobe\ \w+\ pdf
    | (?:
        untitled(?:\ \w+)? | no\ title | title | unknown | none | null | blank | default | normal
        | (?:new\ |scanned\ |word\ )?(?:document|image) | (?:powerpoint\ )?presentation
        | (?:work)?(?:book|sheet) | slide | page | layout | scan | print | (?:.*\ )?template
        | sans\ titre | présentation\ powerpoint | diapositive | classeur | feuil
        | unbenannt | ohne\ titel | dokument | powerpoint-präsentation | folie | mappe | tabelle
        | sin\ título | documento | presentación\ de\ powerpoint | diapositiva | hoja
    )[\ -]?\d{0,3}
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILE_OR_ADDRESS = re.compile(
    r"(?:https?://|file:|www\.|[a-z]:\\|\\\\|/\w+/).*"
    r"|.*\.(?:pdf|do[ct][xm]?|xls[xmb]?|pp[ts]x?|od[tsp]|rtf|txt|md|[ct]sv|html?|xml|tex|dvi"
    r"|e?ps|indd|qx[dp]|fm|p65|pmd|pub|cdr|wpd|tmp|tiff?|jpe?g|png)",
    re.IGNORECASE,
)
_CODE = re.compile(r"(?=.*[\d_])[!-~]+")
_WORD_AND_NUMBER = re.compile(r"[A-Z][A-Za-z]{4,}-\d{1,4}")
_SIZE = re.compile(r"\d[\d.,]*\s*(?:[kmg]i?[bo]|bytes|pages?)\b", re.IGNORECASE)
# What a server adds to a name at each download: a date, a time, or a random code.
_STAMP = re.compile(
    r"[-_ ]*(?:[\da-f]{8}-[-\da-f]{27}|[\da-f]{12,}"
    r"|(?:\d{8,}|\d{4}[-_.]\d\d[-_.]\d\d|\d\d[-_.]\d\d[-_.]\d{4})(?:[-_.:T ]?\d\d)*+)"
)
_WORD = re.compile(r"[^\W\d_]+")
_LINK_WORD = re.compile(
    r"click|here|this|the|a|an|as|in|to|for|it|link|download|view|open|opens|new|window|tab|read"
    r"|more|see|get|now|full|text|file|document|attachment|version|format|print|printable|english"
    r"|pdf|word|excel|powerpoint|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|txt|en|fr|de"
    r"|ici|cliquez|télécharger|le|français|hier|herunterladen|deutsch|aquí|descargar",
    re.IGNORECASE,
)


def choose_title(metadata_title: str | None, source: SourceFile, first_heading: str | None) -> str:
    """Return the first of the three that tells a reader something, or else a download's name."""
    if (title := label(metadata_title)) and not is_junk(title):
        return title
    if (link := label(source.link_text)) and not is_junk(link) and not _is_generic(link):
        return link
    return label(first_heading) or _unstamped(source.file_name) or ""


def is_junk(title: str) -> bool:
    """Say whether a title is a placeholder, a file name or a bare code."""
    return bool(
        not _WORD.search(title)
        or _PLACEHOLDER.fullmatch(title.strip("()[]<> "))
        or _FILE_OR_ADDRESS.fullmatch(title)
        or (_CODE.fullmatch(title) and not _WORD_AND_NUMBER.fullmatch(title))
    )


def _unstamped(file_name: str | None) -> str | None:
    """Return the part of a name that stays the same, as a new title would be news."""
    name = _STAMP.sub("", file_name or "").lstrip("-_ ")
    return None if name.startswith(".") else label(name)


def _is_generic(link_text: str) -> bool:
    """Say whether a link says no more than that there is a file, as "Download (2 MB)" does."""
    return all(map(_LINK_WORD.fullmatch, _WORD.findall(_SIZE.sub("", link_text))))
