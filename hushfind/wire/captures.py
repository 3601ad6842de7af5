"""Captures: what a web archive says that URLs held, and when, converted and ready to store."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from hushfind.wire import Model, Request
from hushfind.wire.work import MAX_FILES, InnerReport, Url

MAX_CAPTURES = 1000

Outcome = Literal[
    "new",
    "changed",
    "unchanged",
    "removed",
    "not-held",
    "crawled",
    "same-time",
    "future",
    "purged",
]


class Capture(Request):
    """One URL at one time: a file, or else a sign that it had gone."""

    url: Url
    captured: AwareDatetime
    headers: dict[str, Annotated[str, Field(max_length=8192)]] = Field(default={}, max_length=128)
    files: list[InnerReport] = Field(default=[], max_length=MAX_FILES)
    """The file itself and then those within it. Their frames come in turn in the `files` part."""
    redirect: Url | None = None
    """Where it had moved to for good."""
    noindex: bool = False


class Captures(Request):
    """Send the earliest first, as a removal is kept only if the page was held before it."""

    captures: list[Capture] = Field(max_length=MAX_CAPTURES)


class Outcomes(Model):
    """What became of each capture, in turn. Only the first four outcomes store anything."""

    outcomes: list[Outcome]
