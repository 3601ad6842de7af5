"""The names by which a document is cited: its title, its short titles and their initials."""

import re
from collections.abc import Iterator

from hushfind.analysis.names import SMALL_WORDS, Strength, name_term, name_words
from hushfind.query.naming import MAX_INITIALS

MAX_TITLE_LENGTH = 1000
MAX_PARTS = 4  # Of a title, and of its brackets.

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_LAST_BRACKETS = re.compile(rf"(?:{_BRACKETS.pattern} ?)+$")
_SEPARATOR = re.compile(r" [-–—|·] |: ")
_YEAR = re.compile(r",? (?:of |de |du )?(?:1[6-9]|20)\d\d\W*$")
_STANDARD = re.compile(r"([A-Z]{2,}(?:[/ ][A-Z]{2,}){0,3}) (\d+(?:[.-]\d+)*)(:\d{4})?")
# Each starts with a plain word, which makes it quick to look for in a long text.
_SHORT_TITLES = [
    re.compile(rf"{lead}\s*((?:[^.;\n]|\.(?= ?\d)){{2,200}})")
    for lead in (
        r"cited (?<=be cited )(?:for all purposes )?as ",
        r"sous le titre(?:(?<=citée sous le titre)|(?<=cité sous le titre))\s?:?",
        r"Titre abrégé\s?:",
    )
]
_QUOTED = re.compile(r"[“\"«‘]+([^“”\"«»‘]+)")
_NEXT_CLAUSE = re.compile(r",? and (?:shall|comes?|extends?|appl(?:y|ies)) ")


def document_names(title: str, text: str) -> dict[str, Strength]:
    """Return the term of each name, and how surely it means this document."""
    found = sorted(_names(" ".join(title[:MAX_TITLE_LENGTH].split()), text))
    return {term: strength for strength, name in found if (term := name_term(name))}


def _names(title: str, text: str) -> Iterator[tuple[Strength, str]]:
    yield Strength.TITLE, title
    yield from ((Strength.INITIALS, each) for each in _initials(title))
    if standard := _STANDARD.match(title):  # As `ISO/IEC 27001:2022`.
        bodies, number, year = standard.groups("")
        for body in {bodies, re.split("[/ ]", bodies)[0]}:
            yield from ((Strength.INITIALS, f"{body} {number}{each}") for each in ("", year))
    # A page's title often has its site's name too, and the separator may be inside brackets.
    masked = _BRACKETS.sub(lambda match: "x" * len(match[0]), title)
    cuts = [0, *(end for each in _SEPARATOR.finditer(masked) for end in each.span()), len(title)]
    parts = [title[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    for name in [*parts[:MAX_PARTS], *_short_titles(text)]:
        yield Strength.SHORT_TITLE, name
        yield from ((Strength.INITIALS, each) for each in _initials(name))
        bare = _BRACKETS.sub("", name).strip()
        for shorter in {bare, _YEAR.sub("", bare), _YEAR.sub("", name)} - {name}:
            yield Strength.INITIALS, shorter
            yield from ((Strength.OTHER_INITIALS, each) for each in _initials(shorter))
        last = _LAST_BRACKETS.search(name)
        for inside in _BRACKETS.findall(last[0])[:MAX_PARTS] if last else ():
            for given in _SEPARATOR.split(inside)[:MAX_PARTS]:
                yield Strength.IN_BRACKETS, given
                yield from ((Strength.OTHER_INITIALS, each) for each in _initials(given))


def _short_titles(text: str) -> list[str]:
    """Return the first that the text gives. Later ones are of laws that it enacts or quotes."""
    match = next(filter(None, (pattern.search(text) for pattern in _SHORT_TITLES)), None)
    if not match:
        return []
    return _QUOTED.findall(match[1])[:MAX_PARTS] or _NEXT_CLAUSE.split(match[1])[:1]


def _initials(name: str) -> set[str]:
    """Return a name's initials: without small words, with `of`, and with all of them."""
    words = [word for word in name_words(re.sub(r"['’]s\b", "", name)) if word[0].isalpha()]
    words = words[words[:1] == ["the"] :]
    found = {
        "".join(word[0] for word in words if word not in dropped)
        for dropped in (SMALL_WORDS, SMALL_WORDS - {"of"}, ())
    }
    return {each for each in found if 2 <= len(each) <= MAX_INITIALS}
