"""Adds to a request what names a document and a provision in it: a title, initials, a citation.

Their words stay in the clauses, so a query that names nothing is searched as any other.
"""

import regex

from hushfind.analysis.names import SMALL_WORDS, name_term
from hushfind.analysis.terms import fold, hex_hash, query_terms
from hushfind.query.citations import Citation, find_citation
from hushfind.wire.search import MAX_NAME_WORDS, SearchRequest

MAX_INITIALS = 12
MAX_NAMED_LENGTH = 1200  # A longer query is no title with a citation.
MAX_ACRONYMS = 2  # Each costs a blind round a read.
CHANCE_INITIALS = 3  # So few letters are some title's initials by chance.

_CAPITALS = regex.compile(r"(?<![\p{L}\p{N}])\p{Lu}{2,}(?![\p{L}\p{N}])")
_OPERATOR = regex.compile(
    r'(?<![^ ])(?:-?(?:site|type|lang|category|after|before|in|sort):|-(?=[^ ]))(?:"[^"]*"|[^ ]+)',
    regex.IGNORECASE,
)
_LONG_NUMBER = regex.compile("[0-9][.–-][0-9]")
_CONNECTOR = regex.compile(r"(?<![^ (])(?:OR|NOT|/[^ ]+|(?:title|section|like):[^ ]+)(?![^ ])")


def capital_words(text: str) -> list[str]:
    """Return the words that are typed in capitals, folded."""
    return list(dict.fromkeys(map(fold, _CAPITALS.findall(text))))


def add_names(request: SearchRequest, text: str) -> None:
    """Add what the tidied text of a search names."""
    capitals = capital_words(text)
    text = " ".join(_OPERATOR.sub("", text).split()) if len(text) <= MAX_NAMED_LENGTH else ""
    cited, name = None if _CONNECTOR.search(text) else find_citation(text), ""
    if cited and not text.count('"', 0, cited.start) % 2:
        name = f"{text[: cited.start]} {text[cited.end :]}"
        _add_citation(request, text, cited, name)
    elif _CAPITALS.fullmatch(letters := text.replace(".", "")) and len(letters) <= MAX_INITIALS:
        name, request.names = text, [hex_hash(name_term(letters))]
        request.name_words = [hex_hash(fold(letters))] if len(letters) <= CHANCE_INITIALS else []
    _add_forms(request, capitals, _title_words(name))


def _add_forms(request: SearchRequest, capitals: list[str], name: list[str]) -> None:
    """Let a word in capitals, or a name of one word, match the documents that it names."""
    acronyms = [*(name if len(name) == 1 else ()), *filter(_is_acronym, capitals)]
    forms = {hex_hash(word): hex_hash(name_term(word)) for word in acronyms}
    as_typed, room = set(map(hex_hash, capitals)), MAX_ACRONYMS
    for choice in (each for each in request.leaves() if not each.exact):
        if choice.terms[0] in as_typed:
            choice.shorter = []
        if room and (form := forms.get(choice.terms[0])):
            choice.forms, room = [*choice.forms, form], room - 1


def _add_citation(request: SearchRequest, text: str, cited: Citation, rest: str) -> None:
    if not name_term(rest):
        # With `site:`, the filter names the document. A long number needs no name.
        has_site = any(each.facet == "site" and not each.exclude for each in request.filters)
        if has_site or (cited.is_sure and _LONG_NUMBER.search(cited.label)):
            request.pinpoint = list(map(hex_hash, cited.terms()))
        return
    acronyms = list(filter(_is_acronym, capital_words(rest)))
    names = [text if cited.word else "", rest, text[: cited.start], *acronyms[:1]]
    request.pinpoint = list(map(hex_hash, cited.terms()))
    request.names = [hex_hash(term) for term in dict.fromkeys(map(name_term, names)) if term]
    request.name_words = list(map(hex_hash, _title_words(rest))) if cited.is_sure else []


def _is_acronym(word: str) -> bool:
    return len(word) <= MAX_INITIALS and word not in SMALL_WORDS


def _title_words(name: str) -> list[str]:
    words = dict.fromkeys(term.text for run in query_terms(fold(name)) for term in run)
    return [word for word in words if word not in SMALL_WORDS][:MAX_NAME_WORDS]
