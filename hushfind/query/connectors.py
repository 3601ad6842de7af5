"""Decides which words of a query are connectors, and names what only looks like syntax."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from string import digits

import regex

from hushfind.query.notices import note
from hushfind.query.tokens import Kind, Token
from hushfind.wire.notices import Notice
from hushfind.wire.search import MAX_DISTANCE, Distance

_KINDS: dict[str, Kind] = {
    "AND": "AND",
    "&&": "AND",
    "OR": "OR",
    "||": "OR",
    "NOT": "NOT",
    "AND NOT": "NOT",
    "BUT NOT": "NOT",
}
_UNITS: dict[str, Distance] = {"s": "sentence", "p": "paragraph"}
_NEAR = re.compile("(?:w|near)?/([0-9]{1,3}|[sp])", re.IGNORECASE | re.ASCII)
# Other systems' connectors, each with the nearest that there is here.
_UNSUPPORTED = [
    (re.compile(pattern), instead)
    for pattern, instead in [
        (r"[+][sS]|[wW]/sent|WITH", "a /s b"),
        (r"[+][pP]|[wW]/(?:para|seg)|SAME", "a /p b"),
        (r"ADJ", '"a b"'),
        (r"(?:ADJ|O?NEAR|WITHIN)/?[0-9]*|AROUND\([0-9]+\)|[+][0-9]{1,2}", "a /5 b"),
        (r"(?:pre|PRE|Pre|adj|onear|not|NOT|[nN])/(?:[0-9]{1,3}|[sp])", "a /5 b"),
        (r"&|ET|UND", "a AND b"),
        (r"[|]|XOR|OU|ODER", "a OR b"),
        (r"%|!|ANDNOT|SAUF|NON|NICHT", "a NOT b"),
    ]
]
_SLOP = re.compile(r"[~^][0-9.]*")  # After a phrase.
_CAPITALS = regex.compile(r"(?![+-])[^\p{Ll}\p{Lu}]*\p{Lu}\P{Ll}*")
_FIELD = re.compile(r"([A-Za-z]{2,20}:)(?![/\\:])(.?)")
_WILDCARD = regex.compile(r"\p{L}+(!|~[0-9]?)|\p{L}*(\*)\p{L}+\*?|\p{L}+(\?)\p{L}+")


def with_connectors(tokens: list[Token], notices: list[Notice]) -> list[Token]:
    """Return the tokens with their connectors marked as such."""
    marked = [_marked(tokens, at) for at in range(len(tokens))]
    ordinary, result = _ordinary(marked), []
    for at, token in enumerate(marked):
        if at in ordinary:
            note(notices, "word", token.source)
            token = replace(tokens[at], value=token.value.lower())
        elif token.kind == "unsupported":
            note(notices, "unsupported", token.source, _instead(token.source) or "a /5 b")
        elif token.kind == "word" and not token.quoted:
            token = _checked(token, any(each.touches for each in tokens[at + 1 : at + 2]), notices)
        result.append(token)
    return result


def _marked(tokens: list[Token], at: int) -> Token:
    token, before = tokens[at], tokens[at - 1] if at else None
    source = token.source
    if token.kind != "word":
        return token
    if source in _KINDS:
        return replace(token, kind=_KINDS[source])
    if near := _NEAR.fullmatch(source):
        distance = _UNITS.get(near[1].lower()) or int(near[1])
        is_allowed = isinstance(distance, str) or 1 <= distance <= MAX_DISTANCE
        return replace(token, kind="near" if is_allowed else "unsupported", distance=distance)
    if before and before.quoted and token.touches and _SLOP.fullmatch(source):
        return replace(token, kind="unsupported")
    # `5 %` and `+1 555 0100` have no connector.
    is_percent = source == "%" and before and before.source[-1] in digits
    is_between = before and at + 1 < len(tokens) and not is_percent
    is_foreign = _instead(source) and (is_between or "/" in source or source in ("+s", "+p"))
    return replace(token, kind="unsupported") if is_foreign else token


def _instead(source: str) -> str | None:
    return next((instead for pattern, instead in _UNSUPPORTED if pattern.fullmatch(source)), None)


def _ordinary(tokens: list[Token]) -> set[int]:
    """Return the places of connectors that are all of the query, or are in a title in capitals.

    A title has two words in a row that nothing joins, which `GST AND HST` has not.
    """
    places = [at for at, token in enumerate(tokens) if token.kind not in ("(", ")")]
    if len(places) == 1 and tokens[places[0]].kind not in ("word", "filter"):
        return set(places)
    found = set[int]()
    for is_capitals, group in groupby(places, lambda at: _is_in_capitals(tokens[at])):
        run = list(group)
        if is_capitals and any(
            tokens[a].kind == tokens[b].kind == "word" for a, b in pairwise(run)
        ):
            within = run[run[0] != places[0] : len(run) - (run[-1] != places[-1])]
            found.update(at for at in within if tokens[at].kind not in ("word", "OR"))
    return found


def _is_in_capitals(token: Token) -> bool:
    is_bare = not (token.quoted or token.name or "/" in token.source)
    return is_bare and bool(_CAPITALS.fullmatch(token.source))


def _checked(word: Token, is_touched: bool, notices: list[Notice]) -> Token:
    """Name a filter or a wildcard that there is not. A wildcard at the end is taken off."""
    field = _FIELD.match(word.value)
    if word.name not in ("", "title"):
        note(notices, "field", f"{word.name}:")
    elif field and (field[2] or is_touched):
        note(notices, "field", field[1])
    elif wildcard := _WILDCARD.fullmatch(word.value):
        note(notices, "wildcard", wildcard[1] or wildcard[2] or wildcard[3])
        return replace(word, value=word.value.removesuffix(wildcard[1] or ""))
    return word
