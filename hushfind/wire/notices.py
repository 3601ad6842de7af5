"""What a client says of a query that it could not read as typed. The hub never has one."""

from typing import Literal

from hushfind.wire import Model

NoticeKind = Literal[
    "unsupported",
    "word",
    "dangling",
    "bracket",
    "field",
    "wildcard",
    "operand",
    "filter",
    "heading",
]


class Notice(Model):
    """Something in a query that looks like syntax, and is not read as such."""

    kind: NoticeKind
    typed: str
    """The connector, sign or filter's name."""
    instead: str | None
    """For an unsupported connector, an example of the nearest that there is."""
    message: str
    """What was done with it and what to type, in English."""
