"""The operator's synonyms: reads their file, and finds their entries in a text.

An entry is found as a search would find its words, in any form of their families, but in order.
"""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from w3lib.encoding import read_bom

from hushfind.analysis.terms import LINE_END_HYPHEN, document_terms, fold, normalise
from hushfind.errors import InputError
from hushfind.hub.analysis.stemming import stem

MAX_BYTES = 1_000_000
MAX_ENTRY_WORDS = 16
MAX_GROUP_ENTRIES = 50

Groups = tuple[tuple[str, ...], ...]

_LINE_END = re.compile("\r\n?|\n")
_COMMENT = re.compile(r"(?:^|\s)#.*")  # Not the sign of `C#`.
_ENTRY = re.compile(r' *"[^"]*"|[^,;\t、]+')


def read_file(path: Path) -> bytes:
    """Return the file's content."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Correct HUSHFIND_SYNONYMS."
        ) from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} has more than {MAX_BYTES:,} bytes of synonyms. Shorten it.")
    return content


@lru_cache(maxsize=1)
def parse(content: bytes, path: Path) -> Groups:
    """Return the groups of a file, whose path is only for errors."""
    groups = []
    for number, line in enumerate(_LINE_END.split(_decoded(content, path)), start=1):
        written = _ENTRY.findall(_COMMENT.sub("", normalise(line)))
        if entries := [entry for each in written if (entry := each.strip().strip('"').strip())]:
            if fault := _fault(entries):
                raise InputError(f"{path}, line {number}: {fault}")
            groups.append(tuple(entries))
    return tuple(groups)


def synonyms_for(text: str, language: str, groups: Groups) -> list[str]:
    """Return the entries that share a group with one that the text has."""
    index, given = _index(groups, language), set[str]()
    stems = _stems(text, language) if index else ()
    for length, others in index.items():
        runs = zip(*(islice(stems, start, None) for start in range(length)), strict=False)
        given.update(*(others[run] for run in runs if run in others))
    return sorted(given)


@lru_cache(maxsize=8)
def _index(groups: Groups, language: str) -> dict[int, dict[tuple[str, ...], set[str]]]:
    """By an entry's length and stems, the others of its groups."""
    index: dict[int, dict[tuple[str, ...], set[str]]] = defaultdict(dict)
    for group in groups:
        for entry in group:
            stems = _stems(entry, language)
            others = (other for other in group if fold(other) != fold(entry))
            index[len(stems)].setdefault(stems, set()).update(others)
    return index


def _stems(text: str, language: str) -> tuple[str, ...]:
    tokens = text.replace(LINE_END_HYPHEN, "").split()
    known = {token: _token_stems(token, language) for token in set(tokens)}
    return tuple(chain.from_iterable(map(known.__getitem__, tokens)))


@lru_cache(maxsize=100_000)
def _token_stems(token: str, language: str) -> list[str]:
    # Of the terms that cover one word the last is the fullest, such as `c++`.
    words = {at: text for text, at, width, *_ in document_terms(fold(token)) if width == 1}
    return [stem(word, language) for word in words.values()]


def _decoded(content: bytes, path: Path) -> str:
    encoding, mark = read_bom(content)
    encoding, body = encoding or "utf-8", content[len(mark or b"") :]
    try:
        return body.decode(encoding)
    except UnicodeDecodeError as error:
        number = len(_LINE_END.split(body[: error.start].decode(encoding)))
        raise InputError(
            f"{path}, line {number}: this is not {encoding.upper()}. Save the file as UTF-8."
        ) from None


def _fault(entries: list[str]) -> str | None:
    if any("\0" in entry for entry in entries):
        return "this is not plain text. Save the file as UTF-8."
    if any("=>" in entry for entry in entries):
        return "synonyms work both ways. Write a comma for `=>`."
    if not 2 <= len(entries) <= MAX_GROUP_ENTRIES:
        return (
            f"a group needs 2 to {MAX_GROUP_ENTRIES} entries, and this has {len(entries)}. "
            "Put commas between them, as in `AML, anti-money laundering`."
        )
    for entry in entries:
        if not 1 <= (count := len(_stems(entry, ""))) <= MAX_ENTRY_WORDS:
            return (
                f"an entry needs 1 to {MAX_ENTRY_WORDS} words, and {entry[:40]!r} has {count}. "
                "Correct it, or take it out."
            )
    return None
