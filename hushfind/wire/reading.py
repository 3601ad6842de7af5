"""Reading in a document: what is asked for, and the text that is given."""

from typing import Literal

from pydantic import Field

from hushfind.wire import Model
from hushfind.wire.documents import DocumentQuery
from hushfind.wire.results import Mark
from hushfind.wire.search import MAX_LABEL_TERMS, SearchRequest, TermHash


class ReadRequest(DocumentQuery):
    """Asks for the text around a place in a document, or for the passages that match."""

    search: SearchRequest | None = None
    """Its words are marked, and are what `seek` looks for."""
    passage: int = Field(default=0, ge=0)
    """Where to read, or to start seeking, counted from 0. Past the end, the last is read."""
    seek: Literal["next", "previous", "all"] | None = None
    """Go to the nearest passage with a mark, or list those from `passage` on."""
    quote: SearchRequest | None = None
    """Without `seek`: a phrase that stood at the place. It wins over `labels` and `passage`."""
    labels: list[TermHash] = Field(default=[], max_length=MAX_LABEL_TERMS)
    """Without `seek`: the label terms of its section, narrowest first. They win over `passage`."""


class PassageSection(Model):
    """A section, as far as one passage has it. A text that it lacks is empty."""

    first: int
    """Its first line, or -1 if it opened in an earlier passage."""
    end: int | None
    """The line after its last, or null if it goes on."""
    label: str
    heading: str
    subsection: bool


class Passage(Model):
    """One passage of a document, with the search's words marked."""

    index: int
    count: int
    """How many passages the document has."""
    page: int | None
    url: str
    link: str
    title: str
    language: str | None
    text: str
    marks: list[Mark]
    headings: list[int]
    """Which lines of the text are headings, counted from 0."""
    section: str | None
    """The heading that its first line stands under, or is."""
    sections: list[PassageSection]
    """Each comes before those within it."""


class Excerpt(Model):
    """The passages that one step of reading gives."""

    passages: list[Passage]
    """In order: the target and its neighbours or, for `all`, those with a mark."""
    target: int | None = None
    """The passage that was asked for or found."""
    resume: int | None = None
    """Where to seek from next, if there is more to look through."""


class Reading(Model):
    """A section or a passage, as `Client.read` returns it."""

    url: str
    link: str
    title: str
    text: str
    label: str | None
    """The number of the section, such as `45`. For a passage, that of its first line."""
    headings: list[str]
    """The headings above the text, the outermost first."""
    citation: str
    page: int | None
    first: int
    last: int
    """With `first`, the passages that the text is from, counted from 0."""
    count: int
    """How many passages the document has."""
    previous: int | None
    next: int | None
    """With `previous`, the passage to read on in, where the text is not the whole section.
    For a passage these are its neighbours."""
