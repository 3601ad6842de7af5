"""Versions, and the change log that is made from them."""

from datetime import date, datetime
from typing import Final, Literal

from hushfind.wire import Model
from hushfind.wire.sites import Doubt, Health, Outage
from hushfind.wire.snapshot import File

FORMAT: Final = 2

ChangeKind = Literal["new", "changed", "removed"]


class Place(Model):
    """Where in a document something changed."""

    section: str | None = None
    """The label of its section as a reader cites that, such as `9.6`, or else its heading."""
    label: str | None = None
    """The label of the innermost provision, such as `9.6(1)(a)`."""
    headings: list[str] = []
    """Those that it stands under, outermost first."""
    anchor: str | None = None
    """The fragment that leads there, without `#` and not percent-encoded."""
    row: str | None = None
    column: str | None = None
    """With `row`, the headings that a table's cell is known by."""


EditKind = Literal["text", "moved", "struck", "unstruck", "link"]


class Edit(Place):
    """One difference in brief, to act on without opening the diff."""

    kind: EditKind = "text"
    old: str
    """What it said, in whole words and amounts. Empty if text was only added."""
    new: str
    before: str = ""
    after: str = ""
    """With `before`, a few unchanged words around it."""


class Change(Model):
    """Something that happened to one document."""

    id: int
    """Later changes have higher ones. Use it as a cursor."""
    url: str
    kind: ChangeKind
    title: str
    site: int
    seen: datetime
    """When Hushfind saw it."""
    published: date | None
    """How the publisher dates the document."""
    type: str
    language: str | None
    category: str | None
    version: int
    previous: int | None
    """With `version`, what to ask a diff of."""
    added_lines: int
    removed_lines: int
    excerpt: str
    """The start of what was added, or else of what was removed."""
    previous_seen: datetime | None = None
    """When the previous version was last seen. The change came between then and `seen`."""
    via: str | None = None
    """The address to open instead of `url`, if that needs a signature: one that leads to it."""
    sections: list[str] = []
    """The sections that changed: their labels, or their headings where they have none."""
    edits: list[Edit] = []
    """The most telling differences, in brief."""
    more_edits: int = 0
    """How many others there are."""
    minor: str | None = None
    """Why it is not news, or null if it is."""
    group: int | None = None
    """The same edit on several pages has the same number: the id of the first to show it."""
    group_size: int = 1
    """In a list that folds groups, how many entries this one stands for."""
    key: str | None = None
    """The same if a hub that was restored from a backup finds this change again, under a new id."""
    sitewide: bool = False
    """The edit was made across much of a large site, as with a banner."""
    backdated: bool = False
    """It was already past when a web archive brought it. No watch matches it."""
    withdrawn: bool = False
    """The document was withdrawn, so this has none of its text, and there is no diff."""
    private: bool = False
    """The site's earlier versions are private, so this has none of their text, and no diff."""


class Changes(Model):
    """A page of the change log."""

    changes: list[Change]
    next: int | None
    """Pass as `after`, or as `before` if that was asked, for the following page."""


class Hunk(Place):
    """Neighbouring lines that changed. A new or removed document is one hunk with all its text."""

    before: str = ""
    """Up to 32 unchanged words, so that a phrase that only ends in the change is found."""
    removed: list[str] = []
    added: list[str] = []
    after: str = ""
    kind: EditKind = "text"
    minor: str | None = None
    """Why it is not news, or null if it is."""
    edits: list[Edit] = []
    """Its first differences, in brief. A new or removed document has none."""
    sitewide: bool = False
    """It was made across much of a large site. The change may have others that were not."""


class LoggedChange(Change):
    """A change with all that a watch needs to match it and to show it."""

    hunks: list[Hunk]


class LogPart(Model):
    """What a file of the log holds, as JSON in raw deflate."""

    format: Literal[1, 2]
    """Format 1 has no minor entries, and its hunks have no places."""
    changes: list[LoggedChange]
    families: list[list[str]]
    """Folded words that share a stem: those of these changes, and their other forms.

    A form that the hub knows only by its hash is `#` and that.
    """


class LogFile(File):
    """Downloaded from `changes/files/{name}`. The last is replaced as its day goes on."""

    first: int
    last: int
    """With `first`, the ids of the changes in it."""


class WatchedSite(Model):
    """Whether silence from a site means that nothing changed."""

    id: int
    label: str
    crawled: bool
    """False if its documents are imported, so that nothing checks it."""
    paused: bool
    checked: datetime | None
    """When it last answered as it should."""
    health: Health
    places: list[str] = []
    """The hosts, or starts of addresses, that its documents can have."""
    outages: list[Outage] = []
    """The latest, oldest first."""
    doubts: list[Doubt] = []
    """The first of those that are held back."""
    doubted: int = 0
    """How many are held back in all."""


class Log(Model):
    """The change log's files, the same for everyone."""

    format: int
    """A reader must refuse one that is higher than it knows."""
    name: str
    """Ids mean nothing in a log of another name. A backup keeps it, and no id is used twice."""
    latest: int
    """The highest id so far, or 0."""
    files: list[LogFile]
    sites: list[WatchedSite]


class Version(Model):
    """What a URL said for a while."""

    id: int
    removed: bool
    """It said nothing: the document had gone."""
    first_seen: datetime
    last_seen: datetime
    content: str | None
    original: str | None
    """The SHA-256 of the bytes that were downloaded. An import has none."""
    headers: dict[str, str]
    published: date | None = None
    """How the publisher dates it."""


class History(Model):
    """A URL's versions, oldest first."""

    url: str
    versions: list[Version]
