"""How raised text is written in a document: footnote marks, powers and the endings of ordinals.

A footnote mark is written in superscript characters after a space, as in `section 58 ⁴ of`. Those
give no term, so a phrase matches across them, but they are still shown and compared.
"""

import re

CONTEXT_LENGTH = 30  # So much of the text before a superscript decides what it is.
RAISED = str.maketrans(
    "0123456789()[]-–abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁽⁾⁻⁻ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
)
_LABEL = r"(?:[0-9]{1,4}[a-p]?|[a-pr-z]|[ivx]{2,5})"
# Such as `4`, `[4]`, `(a)`, `4)` or `4, 7-9`.
MARKS = re.compile(rf"(?:[(\[]?{_LABEL}\b[)\]]?(?:[,–-]? ?(?=.)|\Z)){{1,8}}+")
NOTE_WORD = re.compile(r"\b(?:(?:foot|end)?note(?: de bas de page)?|fn|fu(?:ß|ss)note)\.? ?", re.I)
ORDINAL_ENDING = re.compile(r"st|nd|rd|th|(?:i?[eèé]me|[eè]re|er|re|me|nde|e|d|o|a)s?", re.I)
ABBREVIATION_ENDING = re.compile(r"(?:me|lle|gr|ie|te|e|o|r)s?")
TAKES_ORDINAL_ENDING = re.compile(r"(?:\d|\b[IVXL]+)\Z")
TAKES_ABBREVIATION_ENDING = re.compile(r"\b(?:[A-Z]|n)\Z")
EXPONENT = re.compile(r"[-+−–]?[0-9]{1,3}(?:\.[0-9]+)?|[nx]")
# A unit of length or time, or a variable.
TAKES_EXPONENT = re.compile(r"(?<![^\W\d])(?<!['’])(?:[kcdmµμn]?m|ft|yd|mi|[b-z]|R)\Z")
BASE = re.compile(r"(?<![\w.,/-])(?:10|2)\Z|[0-9] ?[x×]10\Z")
PROVISION = re.compile(
    r"(?:§|\b(?:s|ss|r|no|art|sec|para|(?:sub)?(?:section|paragraphe?|clause)|article|rule"
    r"|regulation|part|chapter|schedule|annexe?|item|page|table|form)s?\.?)\s*[0-9]+\Z",
    re.I,
)


def superscript(before: str, raised: str, is_note: bool = False) -> str:
    """Return what to append to a line's text for a raised run, with the spaces that it needs.

    `is_note` says that the file itself marks the run as a reference to a note.
    """
    before, text = before[-CONTEXT_LENGTH:], " ".join(raised.split())
    if not text or not before.strip():
        return f" {text} "  # The number of a note or a paragraph.
    after = " " * raised[-1].isspace()
    if not is_note and (attached := _attached(before, text)):
        return attached + after
    if MARKS.fullmatch(mark := NOTE_WORD.sub("", text)):
        return " " * (not before[-1].isspace()) + mark.translate(RAISED) + after
    return f" {text} "


def _attached(before: str, text: str) -> str | None:
    """Return raised text that is part of the word or number before it."""
    if ORDINAL_ENDING.fullmatch(text) and TAKES_ORDINAL_ENDING.search(before):
        return text
    if ABBREVIATION_ENDING.fullmatch(text) and TAKES_ABBREVIATION_ENDING.search(before):
        return text
    if not EXPONENT.fullmatch(text):
        return None
    if TAKES_EXPONENT.search(before):
        return text.translate(RAISED) if text.isdigit() else f"^{text}"
    is_power = not text.isalnum() or (BASE.search(before) and not PROVISION.search(before))
    return f"^{text}" if is_power else None
