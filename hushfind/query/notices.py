"""Tells what in a query is not read as it may have been meant, and what to type instead."""

from hushfind.wire.notices import Notice, NoticeKind
from hushfind.wire.search import MAX_OPERANDS

MAX_NOTICES = 8

_MESSAGES: dict[NoticeKind, str] = {
    "unsupported": "“{typed}” is not a connector here, so it is left out. Write “{instead}”.",
    "word": "“{typed}” is read as an ordinary word. A connector goes between words in lower case.",
    "dangling": "“{typed}” lacks a word on one side, so it is left out. Add one, or quote it.",
    "bracket": "A “{typed}” has no partner, so it is left out. Add the other bracket.",
    "field": "“{typed}” is not a filter, or not with that value, so it is read as words. "
    "Try title:, section:, site:, type:, lang:, category:, after: or before:.",
    "wildcard": "“{typed}” is not a wildcard there. Put * after a word's start, as in regul*.",
    "operand": f"“{{typed}}” is read as AND. It joins up to {MAX_OPERANDS} words, phrases or "
    "alternatives in a row, as in (a OR b) /s c.",
    "filter": "“{typed}” applies to the whole query, and filters of one kind are alternatives. "
    "Put it last, with no connector or bracket.",
    "heading": "In a search, “{typed}” takes a label, as in section:12(1). Quote a heading alone.",
}


def note(notices: list[Notice], kind: NoticeKind, typed: str, instead: str | None = None) -> None:
    """Add a notice, unless it is there already or there are enough."""
    if len(notices) < MAX_NOTICES and all((n.kind, n.typed) != (kind, typed) for n in notices):
        message = _MESSAGES[kind].format(typed=typed, instead=instead)
        notices.append(Notice(kind=kind, typed=typed, instead=instead, message=message))
