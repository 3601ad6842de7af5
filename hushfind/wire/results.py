"""What a search returns, and what there is to search."""

from datetime import date
from typing import Literal

from hushfind.wire import Model
from hushfind.wire.notices import Notice
from hushfind.wire.search import Facet, Tab

Mark = tuple[int, int]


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
