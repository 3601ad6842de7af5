"""A search as hashes, and its results. No field of a request can hold a word."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hushfind.wire import Model, Request
from hushfind.wire.notices import Notice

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
Mark = tuple[int, int]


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


class Word(Model):
    """A word that the search looked for. Hits refer to these by their place in `words`."""

    term: str
    """Its hash."""
    documents: int
    """How many documents hold it or its family, before any filter."""
    shortened_by: int = 0
    """How many letters were dropped because the index lacks the word as typed."""
    corrected: bool = False
    """The word as typed finds nothing, so this is its `instead`."""
    common: bool = False
    """It is in over half of a large collection, so it counts only in titles and phrases.
    `documents` is then a lower bound."""
    partial: bool = False
    """Its postings have not all been read, so `documents` is an estimate."""
    text: str | None = None
    """The word itself. The hub never has it: clients fill it in. A prefix ends in `*`."""
    typed: str | None = None
    """What was typed, if this is a correction of that. Clients fill it in."""


class PageMap(Model):
    """Where the words are in a document. A cell is one hex digit: a count that stops at 15."""

    rows: list[str]
    """For each of the result's `words`, one cell a passage."""
    shown: int
    """Which passage the snippet is from, counted from 0."""
    detail: list[str]
    """For each word, one cell for each 24th of the passage shown."""
    pages: list[int] | None = None
    """The page that each passage is on, for documents that have pages."""


class Copy(Model):
    """A near copy of a hit, such as its print view or its PDF. It has the same numbers."""

    site: str
    type: str
    url: str | None
    """Null in blind mode if the rounds so far had no room to read it."""
    link: str | None


class Thumbnail(Model):
    """What an image looks like, and where it was found."""

    data: str
    """A small WebP picture, as a `data:` URL."""
    page: str
    """The URL of the page that shows the image."""


class Answer(Model):
    """A document's own words, quoted."""

    kind: Literal["definition", "sentence"]
    text: str
    """A definition may run over several lines."""
    marks: list[Mark]
    url: str
    link: str
    title: str
    label: str | None = None
    """The number of the provision that it stands in, such as `2(1)`."""
    section: str | None
    language: str | None


class SectionMatch(Model):
    """A section that has words of the query, as far as one passage holds it."""

    label: str | None
    heading: str | None
    """Its own, or else that of the nearest section around it."""
    link: str
    passage: int
    """Counted from 0."""
    line: int
    """The line of that passage with its first match, counted from 0."""
    matches: int
    """How many words are marked in it."""
    words: list[int]
    """Which of the result's `words` those are."""
    continued: bool
    """It opened in an earlier passage."""


class Hit(Model):
    """One matching document."""

    url: str
    link: str
    """The URL with a fragment for the best section or page, where there is one.

    A folder's file opens through the site: the hub gives that link relative to the site's
    address, as it does `preview`, and clients complete both.
    """
    preview: str | None
    """A small picture of the document. Asking for it tells the server which document."""
    title: str
    title_marks: list[Mark]
    snippet: str
    marks: list[Mark]
    """Start and end of each match in the snippet, counted in Unicode code points."""
    section: str | None
    """The heading that the snippet stands under."""
    label: str | None = None
    """The number of the snippet's section as a reader would cite it, such as `45(1)`."""
    cited_as: str = "section"
    """What goes before a label that is a number: `section`, `Article`, `§`, or nothing."""
    headings: list[str] = []
    """The headings above the snippet, the outermost first, without the document's title."""
    line: int = 0
    """The line that the snippet's match is on, counted from 0 in the passage `map.shown`."""
    sections: list[SectionMatch] = []
    """The other sections of that passage that have words of the query, in order."""
    citation: str = ""
    """The title, the section, the address and `seen`."""
    seen: date | None = None
    """The day that this version of the document was first stored, in UTC."""
    page: int | None
    """The page that the snippet is on, counted from 1."""
    author: str | None
    published: date | None
    site: str
    type: str
    language: str | None
    category: str | None
    score: int
    parts: dict[str, int]
    """What the score is the sum of, leaving out zeros. docs/ranking.md names the parts."""
    missing: list[int]
    """The `words` that a short query asked for and this document lacks."""
    related: list[int]
    """The `words` that this document lacks, but is close to in meaning or has a synonym of."""
    keywords: list[str]
    like: str | None
    """Search for `like:` and this to find similar documents."""
    copies: list[Copy]
    """Up to five near copies that match too, and are not hits of their own."""
    thumbnail: Thumbnail | None
    map: PageMap


class Count(Model):
    """How many results a filter would leave."""

    value: str
    count: int
    unchecked: int
    """How many of `count` may hold a phrase but were not checked."""


class SearchResult(Model):
    """One page of results, best first."""

    hits: list[Hit]
    pending: int = 0
    """How many more hits this page may have, once more has been read. They come after `hits`."""
    total: int
    """How many documents match, near copies as one. An upper bound unless `unchecked` is 0."""
    unchecked: int
    """How many of `total` may hold a phrase but were not checked. These are never in `hits`."""
    words: list[Word]
    facets: dict[Facet, list[Count]]
    """For each facet, counted under the filters on the other facets."""
    dated: bool = False
    """Some of the results, on any page, may have a date."""
    answer: Answer | None = None
    """Only on the first page, and only where `subject` or `question` asks for one."""
    definitions: list[Answer] | None = None
    """The definitions of `subject`, the surest first: those of ten passages for each of `limit`.
    Empty if no result defines it, and null if that was not asked or is not known yet."""
    definitions_pending: int = 0
    """How many more passages have one for this page, once more has been read."""
    definitions_later: int = 0
    """How many more have one for later pages."""
    incomplete: bool = False
    """The index is being rebuilt, so documents may be missing."""
    partial: bool = False
    """In blind mode, some postings did not fit the rounds so far. Hits and counts may be too few,
    and out of order."""
    truncated: bool = False
    """Some of the query was left out: words that were past a limit, or words that a `prefix*`
    may stand for. Clients fill it in."""
    suggestion: str | None = None
    """The whole query with its spelling corrected, applied or not. Clients fill it in."""
    understood: str | None = None
    """The query as it was read, with each connector and bracket written out. It is null for plain
    words. Clients fill it in."""
    notices: list[Notice] = []
    """What looks like syntax and was not read as such. Clients fill it in."""


class OutlineEntry(Model):
    """A section in a document's table of contents."""

    depth: int
    """How many sections it is within."""
    label: str | None
    heading: str | None
    anchor: str | None
    cited: bool
    """It is what a reader calls a section, and not a part or an item of a schedule."""
    passage: int
    """The passage that it opens in, counted from 0."""


class Outline(Model):
    """A document's table of contents: its sections in order, without their subsections."""

    entries: list[OutlineEntry]
    unlisted: int
    """How many sections are left out for lack of room. The deepest go first."""
    passages: int
    """How many passages the document has."""


class SiteSummary(Model):
    """What any visitor may know of a site."""

    label: str
    documents: int
    url: str | None = None
    """Its front page. A folder has none."""
    title: str | None = None
    description: str | None = None
    """With `title`, what that page says of itself."""


class Collection(Model):
    """What there is to search."""

    documents: int
    sites: list[SiteSummary]
    tabs: dict[Tab, int]
    """How many images, news articles and pages with video there are. `documents` has no image."""
    crawling: bool
    """Pages are being fetched or indexed right now."""
    history: bool
    """Visitors may see changes and versions."""
