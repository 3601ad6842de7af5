"""The query syntax: typed text in, a request made of hashes out.

Parsing refuses nothing: what is not syntax is read as plain words.
`web/term-vectors.json` has examples.
"""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import compress, takewhile
from typing import NamedTuple, cast

from hushfind.analysis.terms import Term, fold, hex_hash, is_unspaced, normalise, query_terms
from hushfind.errors import InputError
from hushfind.query.naming import add_names
from hushfind.wire.search import (
    MAX_FILTERS,
    MAX_PHRASE_TERMS,
    MAX_SUBJECT_TERMS,
    MAX_TERMS,
    Choice,
    Clause,
    Facet,
    Filter,
    Occur,
    SearchRequest,
    SearchResult,
)

MAX_QUERY_LENGTH = 10_000
SHORTEST_STEM = 4
SHORTEST_PREFIX = 2

_QUOTES = re.compile('["“”„‟«»「」]')
_SPACES = re.compile("[\x00-\x20\x85\u1680\u2028\u2029]+")
_PART = re.compile(
    r"(?P<sign>[+-]?)"
    r"(?:(?P<name>site|type|lang|category|after|before|in|sort|like|section|with):(?=[^ ]))?"
    r'(?:"(?P<quoted>[^"]*)"|(?P<bare>"?[^ "]+))',
    re.IGNORECASE | re.ASCII,
)
_DATE = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
# How a question, or a request for a definition, starts in English or French.
_ARTICLE = "(?:(?:an?|the|une?|les?|la) )?"
_DEFINE = re.compile(f"(?:define|definir|definition (?:of|de|du)) {_ARTICLE}")
_WHAT_IS = re.compile(f"(?:what (?:is|are|s)|qu est ce (?:que|qu une?)|que signifie) {_ARTICLE}")
_QUESTION = re.compile(
    "(?:what|when|where|which|who|whom|why|how(?: (?:long|many|much|often))?"
    "|quand|comment|pourquoi|combien(?: de)?|quel(?:le)?s?|qui|ou) "
    "(?P<verb>(?:is|are|was|were|do|does|did|can|could|may|must|should|has|have|est|sont) )?"
)
_OCCURS: dict[str, Occur] = {"": "should", "+": "must", "-": "not"}
_OPTIONS = {
    "in": ("tab", re.compile("images|news|video")),
    "sort": ("sort", re.compile("relevance|date")),
    "like": ("like", re.compile("[0-9a-f]{16}")),
}


class Token(NamedTuple):
    """A word, phrase or filter as it was typed."""

    source: str
    is_plain: bool  # It is no filter or prefix, and is neither quoted nor excluded.


class Operator(NamedTuple):
    """A `name:value` as it was typed."""

    name: str
    value: str
    exclude: bool


@dataclass
class Query:
    """A parsed query. Only `request` may leave this machine."""

    request: SearchRequest = field(default_factory=SearchRequest)
    words: dict[str, str] = field(default_factory=dict)  # By hash.
    truncated: bool = False
    widened: bool = False  # What was left out may have kept documents from the results.
    tokens: list[Token] = field(default_factory=list)

    def prefixes(self) -> list[Choice]:
        """Return the choices that are a `prefix*`. As parsed, each stands only for itself."""
        return [choice for choice in self.request.leaves() if choice.exact and choice.forms]

    def label(self, result: SearchResult) -> SearchResult:
        """Put the words back into a result that knows only their hashes."""
        for word in result.words:
            word.text = self.words.get(word.term)
        result.truncated = self.truncated
        return result


@dataclass
class _Part:
    """What stood between two spaces or two quotes."""

    occur: Occur
    quoted: bool
    runs: list[list[Term]]
    is_or: bool
    is_prefix: bool  # Its last term is.


def parse(text: str) -> Query:
    """Read a query as a person types it."""
    is_cut = len(text) > MAX_QUERY_LENGTH
    query = Query(truncated=is_cut, widened=is_cut)
    text = tidy(text[:MAX_QUERY_LENGTH])
    parts = []
    for match in _PART.finditer(text):
        sign, name, quoted, bare = match.groups()
        value = bare if quoted is None else quoted
        if name and _add_filter(query, name.lower(), value, exclude=sign == "-"):
            query.tokens.append(Token(match[0], False))
            continue
        if bare and bare.startswith("-"):
            sign = ""  # `--verbose` is an option's name, not an exclusion.
        runs = query_terms(folded := fold(f"{name} {value}" if name else value))
        is_prefix = bool(bare and runs) and _is_prefix(runs[-1][-1].text, folded)
        query.tokens.append(Token(match[0], bool(bare) and sign != "-" and not is_prefix))
        if runs:
            parts.append(_Part(_OCCURS[sign], not bare, runs, match[0] == "OR", is_prefix))
    parts = _without_lead(parts, query.request, text.rstrip(" ").endswith("?"))
    clauses = [clause for group in _join_alternatives(parts) for clause in _clauses(group, query)]
    return fit(query, clauses, MAX_TERMS)


def fit(query: Query, clauses: list[Clause], room: int) -> Query:
    """Return the query with as much of the clauses as has `room` terms.

    Leaving out a plain word or an alternative adds no document to the results, so long as one
    stays. Exclusions and what is required would, so they get their room first.
    """
    first_plain = next((clause for clause in clauses if clause.occur == "should"), None)
    if any(clause.occur == "must" for clause in clauses):
        first_plain = None
    is_vital = [clause.occur != "should" or clause is first_plain for clause in clauses]
    spare = room - sum(len(clause.any[0].terms) for clause in compress(clauses, is_vital))
    widened, truncated, kept = spare < 0, False, []
    for clause, vital in zip(clauses, is_vital, strict=True):
        choices = clause.any[:1] if vital and (room := room - len(clause.any[0].terms)) >= 0 else []
        choices += [each for each in clause.any[vital:] if (spare := spare - len(each.terms)) >= 0]
        truncated |= len(choices) < len(clause.any)
        kept += [clause.model_copy(update={"any": choices})] if choices else []
    return replace(
        query,
        request=query.request.model_copy(update={"clauses": kept}),
        truncated=query.truncated or truncated,
        widened=query.widened or widened,
    )


def operators(text: str) -> list[Operator]:
    """Return a query's operators, but those with nothing in them."""
    parts = (match.groups() for match in _PART.finditer(tidy(text[:MAX_QUERY_LENGTH])))
    return [
        Operator(name.lower(), value, sign == "-")
        for sign, name, quoted, bare in parts
        if name and filter_value("site", value := bare if quoted is None else quoted)
    ]


def parse_search(text: str) -> Query:
    """Read a search. Refuse one that has what only a watch can use, or that is past shortening."""
    for name, value, _ in operators(text):
        if _is_for_watches(name, value):
            raise InputError(
                f"{name}: works only in a watch. To search, take it out or put a space after it."
            )
    if (query := parse(text)).widened:
        raise InputError(
            f"The query is too long. A search takes up to {MAX_QUERY_LENGTH:,} characters, "
            f"{MAX_FILTERS} filters, {MAX_TERMS} words that are quoted, required or excluded, "
            f"and {MAX_PHRASE_TERMS} words in a phrase beside OR. Take some out."
        )
    add_names(query.request, tidy(text))
    return query


def tidy(text: str) -> str:
    """Return typed text normalised, with one kind of quote and single spaces."""
    return _SPACES.sub(" ", _QUOTES.sub('"', normalise(text)))


def shorter_forms(word: str) -> list[str]:
    """Return the word less one letter, two letters and so on, for an index that lacks it."""
    lengths = range(len(word) - 1, SHORTEST_STEM - 1, -1)[:4]
    return [word[:length] for length in lengths] if word.isalpha() else []


def filter_value(facet: str, value: str) -> str:
    """Return a filter's value as it is hashed, the same for a query and for a document."""
    # A query cannot put a quote inside a value, so a label's own quotes must not count.
    value = _SPACES.sub(" ", _QUOTES.sub(" ", fold(value))).strip()
    if facet == "site":
        return re.sub(r"^(?:https?://)?(?:www\.)?", "", value).rstrip("/")
    if facet == "lang":
        return re.split("[-_]", value)[0]
    return value.removeprefix(".") if facet == "type" else value.rstrip("/")


def _is_prefix(term: str, folded: str) -> bool:
    is_word = len(term) >= SHORTEST_PREFIX and term[0].isalpha() and not is_unspaced(term)
    return is_word and folded.endswith(f"{term}*")


def _is_for_watches(name: str, value: str) -> bool:
    return name == "section" or (name == "with" and value.lower() == "minor")


def _add_filter(query: Query, name: str, value: str, exclude: bool) -> bool:
    """Add a filter to the query, or return False if this is none."""
    if name in ("section", "with"):
        return _is_for_watches(name, value)
    if name in _OPTIONS:
        option, pattern = _OPTIONS[name]
        if is_option := not exclude and bool(pattern.fullmatch(value.lower())):
            setattr(query.request, option, value.lower())
        return is_option
    if name in ("after", "before"):
        day = _day(value)
        if day:
            opposite = "before" if name == "after" else "after"
            setattr(query.request, opposite if exclude else name, day)
        return day is not None
    if not (value := filter_value(name, value)):
        return False
    if len(query.request.filters) < MAX_FILTERS:
        facet = cast(Facet, name)
        query.request.filters.append(Filter(facet=facet, value=hex_hash(value), exclude=exclude))
    else:
        query.truncated = query.widened = True
    return True


def _day(text: str) -> date | None:
    match = _DATE.fullmatch(text)
    try:
        return date(*(int(number or 1) for number in match.groups())) if match else None
    except ValueError:
        return None


def _question_prefix(words: list[str], has_mark: bool) -> tuple[int, bool, bool]:
    """Return how many words only introduce a question, and whether a definition and a sentence
    are wanted. `words` are folded, with a space between terms, and lack the query's last.
    """
    text = "".join(f"{word} " for word in words)
    define, what_is, question = (each.match(text) for each in (_DEFINE, _WHAT_IS, _QUESTION))
    # `WHO guidelines` and `comment letters` are no questions.
    if question and not (has_mark or question["verb"]):
        question = None
    match = define or what_is or question
    length, count = match.end() if match else 0, 0
    while count < len(words) and (length := length - len(words[count]) - 1) >= 0:
        count += 1
    return count, bool(define or what_is), bool(what_is or question or (has_mark and words))


def _without_lead(parts: list[_Part], request: SearchRequest, has_mark: bool) -> list[_Part]:
    """Take off a `define` or the first words of a question, and note what answer is wanted."""
    plain = takewhile(lambda part: part.occur == "should" and not part.quoted, parts[:-1])
    words = [" ".join(term.text for run in part.runs for term in run) for part in plain]
    count, wants_definition, is_question = _question_prefix(words, has_mark)
    if count and (parts[count].is_or or parts[count].occur == "not"):
        return parts  # As in `define OR declare`, they are words to search for.
    request.question = is_question
    subject = [
        term for part in parts[count:] if part.occur != "not" for run in part.runs for term in run
    ]
    if wants_definition and len(subject) <= MAX_SUBJECT_TERMS:
        request.subject = [hex_hash(term.text) for term in subject]
    return parts[count:]


def _join_alternatives(parts: list[_Part]) -> list[list[_Part]]:
    """Group the parts that OR joins. Where it joins nothing, it is dropped."""
    groups: list[list[_Part]] = []
    for before, part in zip([None, *parts], parts, strict=False):
        if part.is_or and len(parts) > 1:
            continue
        if before and before.is_or and groups and "not" not in (groups[-1][0].occur, part.occur):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


def _clauses(group: list[_Part], query: Query) -> list[Clause]:
    first = group[0]
    if len(group) == 1 and first.occur == "should" and not first.quoted and len(first.runs) > 1:
        # `broker-dealer` on its own is two plain words.
        singles = [_Part("should", False, [run], False, False) for run in first.runs]
        singles[-1].is_prefix = first.is_prefix
        return [clause for single in singles for clause in _clauses([single], query)]
    pieces = [_choices(part, query.words) for part in group]
    is_phrase = any(choices[0].exact and not choices[0].forms for choices in pieces)
    required = is_phrase or any(part.occur == "must" for part in group)
    occur: Occur = "not" if first.occur == "not" else "must" if required else "should"
    if len(group) == 1 and occur == "must":
        return [Clause(any=[choice], occur=occur) for choice in pieces[0]]
    # Only a required phrase can be checked in pieces.
    has_cut_phrase = any(len(choices) > 1 for choices in pieces)
    query.truncated |= len(pieces) > MAX_TERMS or has_cut_phrase
    query.widened |= has_cut_phrase and occur != "not"
    return [Clause(any=[choices[0] for choices in pieces[:MAX_TERMS]], occur=occur)]


def _choices(part: _Part, words: dict[str, str]) -> list[Choice]:
    """Return the part's word or phrase. A phrase too long to check at once comes in pieces."""
    terms = [term for run in part.runs for term in run]
    word = terms[0].text
    if len(terms) == 1 and part.is_prefix:
        # No document has the term with the star. It names the word that the forms make up.
        words[name := hex_hash(f"{word}*")] = f"{word}*"
        return [Choice(terms=[name], exact=True, forms=[hex_hash(word)])]
    words.update((hex_hash(term.text), term.text) for term in terms)
    if len(terms) == 1 and not part.quoted and not is_unspaced(word):
        tries = [] if part.occur == "not" else shorter_forms(word)
        return [Choice(terms=[hex_hash(word)], shorter=list(map(hex_hash, tries)))]
    pieces = [[terms[0]]]
    for term in terms[1:]:
        if term.position + term.width - pieces[-1][0].position > MAX_PHRASE_TERMS:
            pieces.append([pieces[-1][-1]])
        pieces[-1].append(term)
    return [Choice(terms=[hex_hash(term.text) for term in piece], exact=True) for piece in pieces]
