"""Cuts a query into words, phrases, `name:value` pairs and brackets.

A bracket that opens inside a word, as in `12(1)(a)` or `f(x, y)`, is part of the word, and so is
the one that closes it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from hushfind.analysis.terms import Term, fold, is_unspaced, query_terms
from hushfind.wire.search import Distance, Occur

SHORTEST_PREFIX = 2

Kind = Literal["word", "filter", "(", ")", "AND", "OR", "NOT", "near", "unsupported"]

_OCCURS: dict[str, Occur] = {"": "should", "+": "must", "-": "not"}
_SEVERAL = r':\((?:[^ "()]|\([^ ()]*\))*[ "](?:[^()]|\([^()]*\))*\)'  # Values, in brackets.
_OPEN = re.compile(
    rf"([+-]?)(?:(title|(?:site|type|lang|category|section)(?={_SEVERAL})):)?\("
    r'(?![^ "()]*\)(?!(?:and|or|not)[ ("]|/)[^ ")])',  # `(re)insurance` is a word.
    re.IGNORECASE | re.ASCII,
)
_CLOSE = re.compile(r"\)[.,;:?!]*")
# These end at a bracket, or have a space in them.
_CONNECTOR = re.compile(r'(?:(?:AND |BUT )?NOT|AND|OR|&&|\|\||/[0-9]+|/[spSP])(?=[ "(]|$)')
# `250 000` is surely one number, as no other starts with 0.
_NUMBER = "(?<![0-9])[1-9][0-9]{0,2}(?=(?: [0-9]{3}){0,3} 0)(?: [0-9]{3}){1,4}(?![0-9])"
_WORD = re.compile(
    r"([+-]?)(?:(site|type|lang|category|after|before|in|sort|like|section|with|title):(?=[^ ]))?"
    rf'(?:"([^"]*)"|("?(?:{_NUMBER}|[^ "])+))',
    re.IGNORECASE | re.ASCII,
)
_BRACKET = re.compile("[()]")


@dataclass(frozen=True)
class Token:
    """A piece of a query."""

    source: str  # As typed, once tidied.
    kind: Kind = "word"
    occur: Occur = "should"
    name: str = ""  # What stands before a colon, in lower case.
    value: str = ""
    quoted: bool = False
    touches: bool = False  # No space comes before it.
    distance: Distance = 1

    @cached_property
    def runs(self) -> list[list[Term]]:
        """Return the terms that it searches for."""
        text = self.value if self.name in ("", "title") else f"{self.name} {self.value}"
        return query_terms(fold(text)) if self.kind == "word" else []

    @cached_property
    def is_prefix(self) -> bool:
        """Say whether its last term is a `prefix*`."""
        term = self.runs[-1][-1].text if self.runs and not self.quoted else ""
        is_word = len(term) >= SHORTEST_PREFIX and term[0].isalpha() and not is_unspaced(term)
        return is_word and fold(self.value).endswith(f"{term}*")

    @property
    def is_plain(self) -> bool:
        """Say whether it is a word that is no prefix, and is neither quoted nor excluded."""
        return bool(self.runs) and not (self.quoted or self.occur == "not" or self.is_prefix)


def cut(text: str) -> Iterator[Token]:
    """Yield the pieces of tidied text. All but brackets are words, so far."""
    opened: list[str | None] = []  # Each open bracket's name, or None for one within a word.
    at = 0
    while at < len(text):
        if match := _OPEN.match(text, at):
            name = (match[2] or "").lower()
            opened.append("" if name == "title" else name)
            source = f"{match[1]}(" if opened[-1] else match[0]
            yield Token(source, "(", _OCCURS[match[1]], name)
        elif opened[-1:] != [None] and (match := _CLOSE.match(text, at)):
            del opened[-1:]
            yield Token(match[0], ")")
        elif match := _CONNECTOR.match(text, at):
            yield Token(match[0], value=match[0])
        elif match := _WORD.match(text, at):
            shared = opened[-1] if opened and not match[2] else ""
            end = _word_end(match, opened)
            yield _word(match, end, shared or "")
            at = end
            continue
        at = match.end() if match else at + 1


def written(sources: Iterable[str]) -> str:
    """Return the text that tokens make."""
    return "".join(
        source if not before or source[0] == ")" or _OPEN.fullmatch(before) else f" {source}"
        for before, source in pairwise(["", *sources])
    )


def _word_end(match: re.Match[str], opened: list[str | None]) -> int:
    """Return where a word ends: before a bracket that closes a group, if it has one."""
    if match[4] is None or (match[2] and not opened and match[2].lower() != "title"):
        return match.end()
    for bracket in _BRACKET.finditer(match.string, match.start(4), match.end()):
        if bracket[0] == "(":
            opened.append(None)
        elif opened[-1:] == [None]:
            opened.pop()
        else:
            return bracket.start()
    return match.end()


def _word(match: re.Match[str], end: int, shared: str) -> Token:
    """`shared` is the name before its bracket, as in `type:(pdf OR html)`."""
    text, start, (sign, name, quoted, _) = match.string, match.start(), match.groups()
    value = text[match.start(4) : end] if quoted is None else quoted
    source = f"{sign}{shared}:{text[start + len(sign) : end]}" if shared else text[start:end]
    # `--verbose` is an option's name, not an exclusion.
    occur = "should" if quoted is None and not name and value.startswith("-") else _OCCURS[sign]
    touches = text[start - 1 : start] not in ("", " ")
    return Token(
        source, "word", occur, (name or shared).lower(), value, quoted is not None, touches
    )
