"""Lists the log's entries by site, kind and time. Words are for the visitor's device to match."""

import re
from datetime import UTC, date, datetime, time

from pydantic import AwareDatetime, Field, field_validator
from sqlalchemy import ColumnElement, Connection, FromClause, Select, exists, func, select

from hushfind.hub.history.redaction import redact
from hushfind.hub.history.required_redactions import required, with_redactions
from hushfind.hub.history.retention import DAY_SECONDS
from hushfind.sql.tables import changes, documents
from hushfind.wire import Request
from hushfind.wire.changes import Change, ChangeKind, Changes

MAX_ID = 10**15


class Selection(Request):
    """Which changes."""

    site: int = Field(default=0, ge=0, le=10**9)
    """Its id; 0 is all."""
    kind: ChangeKind | None = None
    all: bool = False
    """Minor changes too."""
    minor: bool = False
    """Minor changes alone."""


class Period(Selection):
    """Which changes, from when."""

    after: int = Field(default=0, ge=0, le=MAX_ID)
    """Only those with higher ids, oldest first."""
    day: date | None = None
    """Only those seen on this day, in UTC."""
    since: AwareDatetime | None = None
    """Only those seen at this time or later."""
    until: AwareDatetime | None = None
    """Only those seen before this time."""

    @field_validator("day", "since", "until", mode="before")
    @classmethod
    def _refuse_numbers(cls, value: object) -> object:
        """Pydantic would read `2027` or `20270102` as seconds since 1970."""
        if isinstance(value, str) and not re.match(r"\d{4}-\d\d-\d\d", value):
            raise ValueError("write a day as 2027-01-02, and a time as 2027-01-02T09:30:00Z")
        return value


class ChangesQuery(Period):
    """A page of changes."""

    before: int = Field(default=-1, ge=-1, le=MAX_ID)
    """Newest first, and only those with lower ids unless this is 0."""
    limit: int = Field(default=100, ge=1, le=1000)
    group: int = Field(default=0, ge=0, le=MAX_ID)
    """Only those of this group."""
    fold: bool = False
    """Of each group only the newest, with its `group_size`."""


def page(connection: Connection, query: ChangesQuery, is_public: bool) -> Changes:
    """Return the changes that a query asks for, as visitors may read them."""
    rows = with_redactions(is_public).where(changes.c.id > query.after, *_filters(changes, query))
    is_whole = required(is_public).is_(None)  # One that is not is in no group.
    if query.before > 0:
        rows = rows.where(changes.c.id < query.before)
    if query.group:
        rows = rows.where(changes.c.group_id == query.group, is_whole)
    member = changes.alias()
    if query.fold:
        later = (member.c.group_id == changes.c.group_id) & (member.c.id > changes.c.id)
        is_newest = ~_members(member, query).where(later).correlate(changes).exists()
        rows = rows.where(changes.c.group_id.is_(None) | is_newest | ~is_whole)
    order = changes.c.id if query.before < 0 else changes.c.id.desc()
    found = connection.execute(rows.order_by(order).limit(query.limit + 1)).all()
    shown = [
        redact(Change.model_validate_json(r.summary), r.required) for r in found[: query.limit]
    ]
    if query.fold:
        counted = _members(member, query).add_columns(func.count()).group_by(member.c.group_id)
        counted = counted.where(member.c.group_id.in_({c.group for c in shown if c.group}))
        sizes = {row[0]: row[1] for row in connection.execute(counted)}
        for change in shown:
            change.group_size = sizes.get(change.group, 1)
    return Changes(changes=shown, next=shown[-1].id if len(found) > query.limit else None)


def _members(table: FromClause, query: Period) -> Select[int]:
    """Select the group of each entry that passes the filters and is not withdrawn."""
    page = documents.alias()
    is_withdrawn = exists().where(
        page.c.url_hash == table.c.url_hash, page.c.withdrawn.is_not(None)
    )
    return select(table.c.group_id).where(~is_withdrawn, *_filters(table, query))


def _filters(table: FromClause, query: Period) -> list[ColumnElement[bool]]:
    filters: list[ColumnElement[bool]] = []
    if query.minor or not query.all:
        filters.append(table.c.minor == query.minor)
    if query.site:
        filters.append(table.c.site_id == query.site)
    if query.kind:
        filters.append(table.c.kind == query.kind)
    if query.day:
        start = datetime.combine(query.day, time.min, UTC).timestamp()
        filters += [table.c.seen_at >= start, table.c.seen_at < start + DAY_SECONDS]
    if query.since:
        filters.append(table.c.seen_at >= query.since.timestamp())
    if query.until:
        filters.append(table.c.seen_at < query.until.timestamp())
    return filters
