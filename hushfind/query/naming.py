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
_CONNECTOR = regex.compile(r"(?<![^ (])(?:OR|NOT|/[^ ]+|(?:title|section|like):[^ ]+)(?![^ ])")


def capital_words(text: str) -> list[str]:
    """Return the words that are typed in capitals, folded."""
    return list(dict.fromkeys(map(fold, _CAPITALS.findall(text))))


def add_names(request: SearchRequest, text: str) -> None:
    """Add what the tidied text of a search names."""
    capitals = capital_words(text)
    _keep_as_typed(request, capitals)
    if len(text) > MAX_NAMED_LENGTH:
        return
    text = " ".join(_OPERATOR.sub("", text).split())
    if _CONNECTOR.search(text):
        return
    cited = find_citation(text)
    if cited and not text.count('"', 0, cited.start) % 2:
        _add_citation(request, text, cited)
    elif _CAPITALS.fullmatch(letters := text.replace(".", "")) and len(letters) <= MAX_INITIALS:
        request.names = [hex_hash(name_term(letters))]
        request.name_words = _title_words(letters) if len(letters) <= CHANCE_INITIALS else []


def _keep_as_typed(request: SearchRequest, capitals: list[str]) -> None:
    """A word in capitals is never shortened, and matches the documents that it is a name of."""
    words, room = {hex_hash(word): word for word in capitals}, MAX_ACRONYMS
    for choice in request.leaves():
        if not choice.exact and (word := words.get(choice.terms[0])):
            choice.shorter = []
            if room and _is_acronym(word):
                choice.forms, room = [hex_hash(name_term(word))], room - 1


def _add_citation(request: SearchRequest, text: str, cited: Citation) -> None:
    before = text[: cited.start]
    rest = f"{before} {text[cited.end :]}"
    if not name_term(rest):
        # With `site:`, the filter names the document.
        if any(each.facet == "site" and not each.exclude for each in request.filters):
            request.pinpoint = list(map(hex_hash, cited.terms()))
        return
    acronyms = list(filter(_is_acronym, capital_words(rest)))
    names = [text if cited.word else "", rest, before, *acronyms[:1]]
    request.pinpoint = list(map(hex_hash, cited.terms()))
    request.names = [hex_hash(term) for term in dict.fromkeys(map(name_term, names)) if term]
    request.name_words = _title_words(rest) if cited.is_sure else []


def _is_acronym(word: str) -> bool:
    return len(word) <= MAX_INITIALS and word not in SMALL_WORDS


def _title_words(name: str) -> list[str]:
    words = dict.fromkeys(term.text for run in query_terms(fold(name)) for term in run)
    return [hex_hash(word) for word in words if word not in SMALL_WORDS][:MAX_NAME_WORDS]
