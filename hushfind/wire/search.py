"""A search as hashes. No field of a request can hold a word."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hushfind.wire import Request

MAX_TERMS = 256
MAX_PHRASE_TERMS = 32
MAX_SUBJECT_TERMS = 12
MAX_SUBJECT_FORMS = 8
MAX_FORMS = 64
MAX_FILTERS = 64
MAX_NESTING = 8  # Groups within groups.
MAX_OPERANDS = 8  # In one chain of proximity connectors.
MAX_DISTANCE = 255  # In words.
MAX_SECTIONS = 16
MAX_LABEL_TERMS = 8
MAX_NAMES = 4
MAX_NAME_WORDS = 32
MAX_OFFSET = 100_000
MAX_LIMIT = 100
MAX_MORE = 200  # How often a blind search can be asked to go on.

TermHash = Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
Occur = Literal["should", "must", "not"]
Facet = Literal["site", "type", "lang", "category"]
Tab = Literal["all", "images", "news", "video"]
Distance = Annotated[int, Field(ge=1, le=MAX_DISTANCE)] | Literal["sentence", "paragraph"]
Expected = Literal["period", "frequency", "amount", "number", "time", "party", "place", "reason"]


class Choice(Request):
    """One word, one phrase, a group in brackets, or words that stand near each other."""

    terms: list[TermHash] = Field(default=[], max_length=MAX_PHRASE_TERMS)
    """Several terms are a phrase, which is always exact."""
    exact: bool = False
    """Match only this form of the word, not its family."""
    shorter: list[TermHash] = Field(default=[], max_length=4)
    """The word less one letter, two letters and so on: tried in turn if the index lacks it."""
    instead: TermHash | None = None
    """A correction of the word: tried before `shorter`, and only if the word finds nothing."""
    forms: list[TermHash] = Field(default=[], max_length=MAX_FORMS)
    """More terms that count as this one word, without their families, as for a `prefix*`."""
    title: bool = False
    """Match the word, the phrase or `near` only in a document's title."""
    group: list["Clause"] = Field(default=[], max_length=MAX_TERMS)
    """In place of `terms`: matches where all of these clauses do. `should` counts as `must`."""
    near: "Near | None" = None
    """In place of `terms`: matches where its operands stand close together."""

    def inner(self) -> list["Choice"]:
        """Return the choices that stand directly within this one."""
        operands = self.near.operands if self.near else [clause.any for clause in self.group]
        return [choice for operand in operands for choice in operand]

    def leaves(self) -> Iterator["Choice"]:
        """Yield its words and phrases, however deep they are."""
        if self.terms:
            yield self
        for choice in self.inner():
            yield from choice.leaves()

    def nesting(self) -> int:
        """Return how many groups deep it goes."""
        return 1 + max(choice.nesting() for choice in self.inner()) if self.group else 0

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.terms) + bool(self.group) + bool(self.near) != 1:
            raise ValueError("a choice takes exactly one of terms, group and near")
        if not self.terms and (self.exact or self.shorter or self.instead or self.forms):
            raise ValueError("exact, shorter, instead and forms go only with terms")
        if self.group and self.title:
            raise ValueError("a group takes no title, so set it on the choices within")
        if self.nesting() > MAX_NESTING:
            raise ValueError(f"groups go at most {MAX_NESTING} deep")
        return self


class Near(Request):
    """A chain of operands, each close to the one before it, in either order."""

    operands: list[Annotated[list[Choice], Field(min_length=1, max_length=MAX_TERMS)]] = Field(
        min_length=2, max_length=MAX_OPERANDS
    )
    """Each is one or more words or phrases, joined by OR."""
    distances: list[Distance] = Field(max_length=MAX_OPERANDS - 1)
    """One between each two operands: at most so many words on (1 is next to it), or in the same
    sentence, or in the same paragraph."""

    @model_validator(mode="after")
    def _is_chain(self) -> Self:
        if len(self.distances) != len(self.operands) - 1:
            raise ValueError("near takes one distance between each two operands")
        if any(each.title or not each.terms for operand in self.operands for each in operand):
            raise ValueError("an operand of near takes only words and phrases, without title")
        return self


class Clause(Request):
    """Choices joined by OR."""

    any: list[Choice] = Field(min_length=1, max_length=MAX_TERMS)
    occur: Occur = "should"
    """A `should` clause that holds a phrase, a group, `near` or `title` counts as `must`."""


Choice.model_rebuild()


class Filter(Request):
    """Keeps documents with one value. Filters on the same facet are joined by OR."""

    facet: Facet
    value: TermHash
    """The hash of the folded value, such as that of `pdf` or `example.org`."""
    exclude: bool = False


class SectionFilter(Request):
    """Counts only the words that stand inside a section, or with `exclude` outside it."""

    label: list[TermHash] = Field(min_length=1, max_length=MAX_LABEL_TERMS)
    """The terms of its label and of those that it is within, the narrowest first."""
    exclude: bool = False


class SearchRequest(Request):
    """A hashed query."""

    terms: list[TermHash] = Field(default=[], max_length=MAX_TERMS)
    """Plain words: short for one `should` clause each."""
    clauses: list[Clause] = Field(default=[], max_length=MAX_TERMS)
    filters: list[Filter] = Field(default=[], max_length=MAX_FILTERS)
    sections: list[SectionFilter] = Field(default=[], max_length=MAX_SECTIONS)
    """Those that are not excluded are joined by OR."""
    pinpoint: list[TermHash] = Field(default=[], max_length=MAX_LABEL_TERMS)
    """The label terms of a cited provision, the narrowest first. The provision leads."""
    names: list[TermHash] = Field(default=[], max_length=MAX_NAMES)
    """Terms of what may be a document's title or initials. The first that any result has says which
    documents lead, and in which `pinpoint` is sought. Without names it is sought in all."""
    name_words: list[TermHash] = Field(default=[], max_length=MAX_NAME_WORDS)
    """If no result has one of `names`, `pinpoint` is sought under the shortest title with all these
    words. Without `pinpoint`, `names` count only if no title has them."""
    after: date | None = None
    """Keep documents published on or after this day."""
    before: date | None = None
    """Keep documents published before this day."""
    tab: Tab = "all"
    """`all` is everything but images. `news` is dated articles, and `video` pages with one."""
    sort: Literal["relevance", "date"] | None = None
    """By default news comes newest first, and all else best first."""
    like: str | None = Field(default=None, pattern=r"^[0-9a-f]{16}$")
    """A hit's `like`. Keeps the documents most like it; without words, the closest come first."""
    subject: list[TermHash] = Field(default=[], max_length=MAX_SUBJECT_TERMS)
    """A phrase whose `definitions` are to be quoted."""
    subject_forms: list[Annotated[list[TermHash], Field(max_length=MAX_SUBJECT_TERMS)]] = Field(
        default=[], max_length=MAX_SUBJECT_FORMS
    )
    """Tried in turn if nothing defines `subject`: the same words in other forms of their families,
    or with another correction for a word that has an `instead`."""
    question: bool = False
    """Quote the sentence that best answers the words, unless there is a definition."""
    expects: Expected | None = None
    """The kind of thing that the sentence must give."""
    offset: int = Field(default=0, ge=0, le=MAX_OFFSET)
    limit: int = Field(default=10, ge=1, le=MAX_LIMIT)

    def all_clauses(self) -> list[Clause]:
        """Return the clauses, with one for each of `terms`."""
        return [Clause(any=[Choice(terms=[term])]) for term in self.terms] + self.clauses

    def leaves(self) -> list[Choice]:
        """Return the words and phrases of `clauses`, however deep they are."""
        return [leaf for clause in self.clauses for each in clause.any for leaf in each.leaves()]

    def asks_anything(self) -> bool:
        """Say whether it holds anything to search for."""
        dated, narrowed = self.after or self.before, self.tab != "all" or self.like
        filtered = self.filters or self.sections
        return bool(self.terms or self.clauses or filtered or dated or narrowed)

    @model_validator(mode="after")
    def _cap_terms(self) -> Self:
        total = len(self.terms) + sum(len(choice.terms) for choice in self.leaves())
        if total > MAX_TERMS:
            raise ValueError(f"a search takes at most {MAX_TERMS} terms, and this has {total}")
        if sum(len(choice.forms) for choice in self.leaves()) > MAX_TERMS:
            raise ValueError(f"a search takes at most {MAX_TERMS} forms in all")
        return self
