"""What an operator can set on a site, and on which kind of site."""

from typing import Annotated

from pydantic import Field

from hushfind.wire import Model, Request, shaped
from hushfind.wire.documents import MAX_URL_LENGTH
from hushfind.wire.work import Render

SCOPING = ("include", "exclude", "file_hosts")
IGNORING = ("ignore", "ignore_selectors")
LISTS = (*SCOPING, *IGNORING)
NARROWING = (*SCOPING, "max_depth", "max_pages")  # A change of these can remove documents.
MAX_LISTED = 100

SiteLabel = Annotated[
    str,
    shaped(
        r'^[^"\x00-\x1f]*[^"\x00-\x20][^"\x00-\x1f]*$',
        "Write one line of text, without double quotes.",
        max_length=200,
    ),
]
LanguageTag = Annotated[
    str,
    shaped(
        r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$",
        "Write each language as its code, such as en for English or fr for French.",
        max_length=35,
    ),
]
# `*` is any text and a final `$` the end. One that starts with `/` matches from the path's start.
Pattern = Annotated[str, Field(min_length=1, max_length=500)]
IgnoreRule = Annotated[
    str, shaped(r"^[^\n]*\S[^\n]*$", "Write one line of text that is not blank.", max_length=500)
]
HostName = Annotated[str, Field(min_length=1, max_length=300)]


class SiteOptions(Request):
    """What can be set on a site. A field that is left out or null stays as it is.

    A folder takes `label`, `paused`, `languages`, `include`, `exclude`, `public_history`, `ignore`
    and `ignore_selectors`, and an import `label`, `languages` and `ignore`. A change of any other
    is refused.
    """

    label: SiteLabel | None = None
    """What results and filters call it, without double quotes. Its address by default."""
    delay_seconds: float | None = Field(default=None, ge=0, le=3600)
    """The pause between requests to its host: 1 by default, and 0 for loopback."""
    paused: bool | None = None
    languages: list[LanguageTag] | None = Field(default=None, max_length=8)
    """For OCR. The first is also taken for documents that do not name their own."""
    render: Render | None = None
    """When pages go through a browser. With `auto`, those whose plain HTML lacks the content."""
    screenshots: bool | None = None
    """Take one of every page, not only of those that are rendered."""
    images: bool | None = None
    """Fetch the images that its pages show, to be found under Images. True by default."""
    include: list[Pattern] | None = Field(default=None, max_length=MAX_LISTED)
    """If any are given, the pages of its host that match one are crawled, not its directory."""
    exclude: list[Pattern] | None = Field(default=None, max_length=MAX_LISTED)
    """URLs that match one are left out, and removed if they are in."""
    file_hosts: list[HostName] | None = Field(default=None, max_length=MAX_LISTED)
    """Other hosts from which to fetch the documents that its pages link to."""
    ignore: list[IgnoreRule] | None = Field(default=None, max_length=MAX_LISTED)
    """A change to a line that holds one of these texts is minor."""
    ignore_selectors: list[IgnoreRule] | None = Field(default=None, max_length=MAX_LISTED)
    """A change within an element that one of these CSS selectors matches is minor."""
    max_depth: int | None = Field(default=None, ge=0, le=1_000_000)
    """How many links from the start URL. A sitemap's URLs count as 3."""
    max_pages: int | None = Field(default=None, ge=1, le=100_000_000)
    trap_limit: int | None = Field(default=None, ge=1, le=100_000_000)
    """How many pages with nothing new to follow, as in a calendar, before giving up on them."""
    min_recrawl_hours: float | None = Field(default=None, ge=0.01, le=100_000)
    max_recrawl_hours: float | None = Field(default=None, ge=0.01, le=100_000)
    ca_certificate: str | None = Field(default=None, max_length=60_000)
    """PEM certificates to trust for it, besides the system's. Empty takes them away."""
    public_history: bool | None = None
    """Give visitors of a public hub a folder's earlier versions and changed lines."""


class NewSite(SiteOptions):
    """A site to crawl. Adding one that is known sets the options, and adds to its lists."""

    source: str = Field(min_length=1, max_length=MAX_URL_LENGTH)
    """Its start URL. A bare `example.org` is taken as `https://example.org/`.

    Or the full path of a folder on the hub's machine.
    """


class Preview(Model):
    """What a request would do, which has not been done."""

    removed: int
    """How many documents it would take out of search."""


OPTIONS_BY_KIND = {
    "crawl": SiteOptions.model_fields.keys() - {"public_history"},
    "folder": {"label", "paused", "languages", "include", "exclude", "public_history", *IGNORING},
    "import": {"label", "languages", "ignore"},
}
