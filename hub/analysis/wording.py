"""Decides whether two documents say the same, as a page does with its print view and its PDF.

They must have the same characters in the same order, whatever their layout and typography. One may
add furniture: page numbers, running heads, and a few labels such as "Print" around the text.
A label is known by its words, as nothing else tells "Print" and "Share" from "Refused".
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import regex
from xxhash import xxh32_intdigest

from hushfind.analysis.terms import fold, normalise
from hushfind.wire.documents import MARGIN_SIGN

MAX_LABELS = 3  # At each end of a text.

_PAGE_NUMBER = re.compile(
    r"(?:[-–—] |page |p\. ?)?([0-9]+)(?: ?(?:of|de|sur|/) ?[0-9]+| [-–—])?", re.IGNORECASE
)
_NOT_IN_SKELETON = bytes(set(range(256)) - set(b"0123456789,;."))
# A dash before a digit may be a sign. U+F0B7 is the bullet of the Symbol font.
_TYPOGRAPHY = regex.compile(r"""[\s"'\p{Pi}\p{Pf}„‧•◦▪\uf0b7]+|\p{Pd}(?!\p{Sc}?\d)""")
_DASH = regex.compile(r"[\p{Pd}−]")
_NUMBER_END = re.compile(r"\d(?!\S)")
_DIGIT = re.compile(r"\d")
_LABEL = regex.compile(r"[\p{L}\p{M}\p{Pd} '’|«»←→]{1,40}")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
# Folded, in English, French, German and Spanish. A label has a control, and else only fillers.
_CONTROL_WORDS = """
print printed printable printer back close share download pdf home top next previous menu
skip search email
imprimer imprimable retour fermer partager telecharger accueil haut suivant suivante precedent
precedente drucken druckansicht druckversion zuruck schliessen teilen herunterladen startseite
imprimir volver cerrar compartir descargar inicio
"""
_FILLER_WORDS = """
this page view version friendly window to the of as go main content article document site
cette la le de en au fenetre seite diese fenster zur als esta pagina al
"""
_CONTROLS, _FILLERS = frozenset(_CONTROL_WORDS.split()), frozenset(_FILLER_WORDS.split())
# In a title or a running head, where any other words may be the publisher's name.
_STATUS = re.compile(
    r"\b(?:draft|proposed|void|(?:un)?official|obsolete|superseded|repealed|revoked|withdrawn"
    r"|rescinded|expired|archived|cancell?ed|suspended|amended|corrected|approved|granted|refused"
    r"|rejected|denied|dismissed|overruled|vacated|not in force|projet|brouillon|entwurf|borrador"
    r"|(?:abrog|annul|archiv|retir|refus|rejet|approuv|modifi)ee?s?|aufgehoben|ausser kraft"
    r"|abgelehnt|genehmigt|derogad[oa])\b"
)
_TITLE_SEPARATOR = re.compile(r" (?:[-–—|·»]|::) ")


class Wording(NamedTuple):
    """What is compared of a document. Its hashes hold within one process."""

    whole: int  # The hash of its text.
    trimmed: set[int]  # That, and the hashes of the text without some of its labels.
    names: set[str]  # Its running heads and the parts of its title, unless they head the text.
    opening: set[str]  # Its first lines.
    vital: set[str]  # The names that a copy must have too: numbered ones, stamps and statuses.

    @classmethod
    def of(cls, title: str, lines: Sequence[str], pages: Sequence[int]) -> "Wording":
        """`pages` has the line that each page starts at."""
        lines, running = _body(lines, pages)
        plain = list(map(_plain, lines))
        heads = [part for each in running for part in _TITLE_SEPARATOR.split(each)]
        parts = [*_TITLE_SEPARATOR.split(title), *heads]
        names = set(map(_plain, parts)) - {""}
        vital = {*filter(_DIGIT.search, names), *map(_plain, filter(str.isupper, heads))}
        vital.update(_plain(part) for part in parts if _STATUS.search(fold(part)))
        titled = int(bool(plain) and plain[0] in {*names, _plain(title)})
        leading = _count_labels(lines[titled:])
        trailing = _count_labels(lines[: titled + leading : -1])
        if trailing and lines[-1 - trailing].endswith((":", ",")):
            trailing = 0  # They are the items of a list.
        starts = range(titled + leading + 1)
        trimmed = {
            hash("".join(plain[:kept] + plain[start:end]))
            for kept in {0, titled}
            for start in starts[kept:]
            for end in {len(plain), len(plain) - trailing}
        }
        opening = set(plain[: MAX_LABELS + 1])
        if _plain(title) in opening:  # The title is the heading, whatever dashes it has.
            opening.update(map(_plain, _TITLE_SEPARATOR.split(title)))
        return cls(hash("".join(plain)), trimmed, names - opening, opening, vital)

    def says_the_same(self, other: "Wording") -> bool:
        """Say whether one of the two only adds furniture to the other."""
        ours, theirs = self.names | self.opening, other.names | other.opening
        conflict = self.names - theirs and other.names - ours
        if conflict or self.vital - theirs or other.vital - ours:
            return False
        return self.whole in other.trimmed or other.whole in self.trimmed


def skeleton(text: str, pages: Sequence[int]) -> int:
    """Return a hash of a text's digits and stops. Its copies share it, and few other texts do."""
    body = "".join(_body(text.split("\n"), pages)[0]) if pages else text
    kept = body.encode(errors="replace").translate(None, _NOT_IN_SKELETON)
    return xxh32_intdigest(kept) >> 1 | 1 << 30  # It is above 0, and fits a signed 32 bits.


def _body(lines: Sequence[str], pages: Sequence[int]) -> tuple[list[str], set[str]]:
    """Return the lines but for page numbers and running heads, and then the running heads."""
    sheets, running = [], set[str]()
    for number, (start, end) in enumerate(pairwise([0, *pages[1:], len(lines)]), start=1):
        sheet = list(filter(None, map(str.strip, lines[start:end])))
        running.update(line[1:] for line in sheet if line[0] == MARGIN_SIGN)
        sheet = [line for line in sheet if line[0] != MARGIN_SIGN]
        for edge in (0, -1) if pages else ():
            found = sheet and len(sheet[edge]) < 40 and _PAGE_NUMBER.fullmatch(sheet[edge])
            if found and abs(int(found[1]) - number) <= 1:
                del sheet[edge]
        sheets.append(sheet)
    for edge in (0, -1):
        counts = Counter(sheet[edge] for sheet in sheets if len(sheet) > 1)
        heads = {line for line, count in counts.items() if count >= max(2, len(sheets) - 1)}
        running |= heads
        for sheet in sheets[edge == 0 :]:  # The very first line may be the text's own heading.
            if len(sheet) > 1 and sheet[edge] in heads:
                del sheet[edge]
    return [line for sheet in sheets for line in sheet], running


def _plain(line: str) -> str:
    """Return a line without what a layout may change. A mark keeps `1 23` apart from `12 3`."""
    marked = _NUMBER_END.sub(r"\g<0>#", normalise(line).casefold())
    return _DASH.sub("-", _TYPOGRAPHY.sub("", marked))


def _count_labels(lines: Sequence[str]) -> int:
    """Count the labels that the lines start with. More than a few are a list, which is content."""
    count = len(list(takewhile(_is_label, lines[: MAX_LABELS + 1])))
    return count if count <= MAX_LABELS else 0


def _is_label(line: str) -> bool:
    """Say whether a line only names a control, such as "Print this page"."""
    words = set(_WORD.findall(fold(line))) - _FILLERS if _LABEL.fullmatch(line) else set()
    return bool(words) and words <= _CONTROLS
