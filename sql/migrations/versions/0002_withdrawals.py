"""Add what withdrawals and structured documents need, and give each column of `urls` one meaning.

Changes of data come after all changes of structure: see `repeatable.py`.
"""

import json
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.mysql import MEDIUMTEXT

revision = "0002"
down_revision = "0001"

_SITE_IS = "site_id IN (SELECT id FROM sites WHERE kind = '{}')"
_HAS_URL = "EXISTS (SELECT 1 FROM urls WHERE urls.id = documents.url_hash AND {})"
_WITHDRAWN = {
    "deleted": _SITE_IS.format("folder"),
    "noindex": _HAS_URL.format("urls.reason = 'noindex'"),
    "excluded": f"{_SITE_IS.format('crawl')} AND NOT {_HAS_URL.format('1 = 1')}",
    "purged": "url_hash IN (SELECT id FROM purged)",  # By a purge that was cut short.
}
_EMPTY = sa.text("('[]')")  # MySQL takes a default for JSON only as an expression.
_MOVES = (
    "UPDATE urls SET nesting = barren, barren = 0 WHERE role IN ('list', 'guess')",
    "UPDATE urls SET revisit_at = 0 WHERE revisit_at <= 1000001",  # It was a depth, not a time.
    "UPDATE sites SET file_system = (SELECT max(file_stamp) FROM urls"
    " WHERE site_id = sites.id AND depth = 0) WHERE kind = 'folder'",
    f"UPDATE urls SET file_stamp = NULL WHERE depth = 0 AND {_SITE_IS.format('folder')}",
    # The files that only this release reads are no news.
    f"UPDATE urls SET baseline = 1 WHERE depth = 0 AND {_SITE_IS.format('folder')}",
    "UPDATE urls SET showing_hash = file_stamp, file_stamp = NULL WHERE role = 'image'",
    "UPDATE urls SET lastmod = file_stamp, file_stamp = NULL"
    f" WHERE file_stamp IS NOT NULL AND {_SITE_IS.format('crawl')}",
)


def upgrade() -> None:
    op.add_column(
        "sites", sa.Column("public_history", sa.Boolean, nullable=False, server_default="0")
    )
    op.add_column("documents", sa.Column("withdrawn", sa.String(16)))
    op.add_column("changes", sa.Column("redaction", sa.String(16)))
    op.add_column("urls", sa.Column("link_from", sa.BigInteger))
    op.add_column("urls", sa.Column("latest_url", sa.Text))
    op.add_column("urls", sa.Column("embedded", sa.Boolean))
    op.add_column("purged", sa.Column("pending", sa.JSON(none_as_null=True)))
    op.create_index("documents_withdrawn", "documents", ["withdrawn"])
    op.create_index("changes_by_url", "changes", ["url_hash"])
    _split_columns()
    _add_for_structure()
    _add_for_labels()
    _add_for_coverage()
    _add_for_rendering()
    for name in ("urls", "documents"):
        op.add_column(name, sa.Column("container_id", sa.BigInteger))
        op.create_index(f"{name}_inner", name, ["container_id"])
    for statement in _MOVES:
        op.execute(statement)
    _split_held()
    _copy_from_summaries()
    for reason, which in _WITHDRAWN.items():
        op.execute(f"UPDATE documents SET withdrawn = '{reason}' WHERE content IS NULL AND {which}")
    op.execute("UPDATE hosts SET robots_due_at = 0")  # Reading it withdraws what it forbids.


def _add_for_structure() -> None:
    for name in ("ignore", "ignore_selectors"):
        op.add_column("sites", sa.Column(name, sa.JSON, nullable=False, server_default=_EMPTY))
    op.add_column(
        "versions", sa.Column("backdated", sa.Boolean, nullable=False, server_default="0")
    )
    op.add_column("versions", sa.Column("digest", sa.String(64)))
    op.add_column("versions", sa.Column("search_hash", sa.BigInteger))
    op.add_column("documents", sa.Column("search_hash", sa.BigInteger))
    op.add_column(
        "documents", sa.Column("outdated", sa.Integer, nullable=False, server_default="0")
    )
    op.create_index("documents_outdated", "documents", ["outdated"])
    op.create_table(
        "outages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("site_id", sa.Integer, nullable=False),
        sa.Column("health", sa.String(16), nullable=False),
        sa.Column("began_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double),
        mysql_charset="utf8mb4",
    )
    op.create_index("outages_of_site", "outages", ["site_id", "ended_at"])


def _add_for_labels() -> None:
    for name, sql_type, default in (
        ("kind", sa.String(8), "changed"),
        ("seen_at", sa.Double(), "0"),
        ("minor", sa.Boolean(), "0"),
    ):
        op.add_column("changes", sa.Column(name, sql_type, nullable=False, server_default=default))
    op.add_column("changes", sa.Column("group_id", sa.BigInteger))
    op.add_column("changes", sa.Column("sign", sa.BigInteger))
    op.create_index("changes_by_group", "changes", ["group_id"])
    op.create_index("changes_by_sign", "changes", ["sign"])
    op.create_index("changes_by_time", "changes", ["seen_at"])
    if op.get_bind().dialect.name == "mysql":  # SQLite's text has no limit.
        op.alter_column("changes", "summary", type_=MEDIUMTEXT(), existing_nullable=False)


def _add_for_coverage() -> None:
    op.create_table(
        "unfollowed",
        sa.Column("site_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("reason", sa.String(32), nullable=False),
        sa.Column("page_id", sa.BigInteger, nullable=False),
        mysql_charset="utf8mb4",
    )


def _add_for_rendering() -> None:
    none = sa.text("('{}')")
    op.add_column("sites", sa.Column("templates", sa.JSON, nullable=False, server_default=none))
    op.add_column("urls", sa.Column("template", sa.String(8)))
    op.add_column("urls", sa.Column("rendered", sa.Boolean, nullable=False, server_default="0"))


def _copy_from_summaries() -> None:
    changes = sa.table("changes", *map(sa.column, ("id", "summary", "kind", "seen_at")))
    rows = []
    for key, text in op.get_bind().execute(sa.select(changes.c.id, changes.c.summary)):
        summary = json.loads(text)
        seen_at = datetime.fromisoformat(summary["seen"]).timestamp()
        rows.append({"key": key, "kind": summary["kind"], "seen_at": seen_at})
    if rows:
        op.get_bind().execute(changes.update().where(changes.c.id == sa.bindparam("key")), rows)


def _split_columns() -> None:
    op.add_column("sites", sa.Column("file_system", sa.String(64)))
    op.add_column("urls", sa.Column("nesting", sa.Integer, nullable=False, server_default="0"))
    op.add_column("urls", sa.Column("held_canonical", sa.BigInteger))
    op.add_column("urls", sa.Column("held_images", sa.JSON(none_as_null=True)))
    op.add_column("urls", sa.Column("showing_hash", sa.String(64)))
    op.add_column("urls", sa.Column("lastmod", sa.String(64)))
    op.alter_column("urls", "stamp", new_column_name="file_stamp", existing_type=sa.String(64))
    as_before: dict[str, Any] = {"existing_type": sa.Integer, "existing_nullable": False}
    op.alter_column("urls", "hints", new_column_name="lastmod_changes", **as_before)
    op.drop_index("urls_revisit", "urls")
    op.create_index("urls_revisit", "urls", ["host_id", "revisit_order", "depth"])
    op.drop_column("documents", "depth")


def _split_held() -> None:
    """A page that waited for another URL had [version, canonical, images] in `held`."""
    parts_held = (sa.column(name, sa.JSON) for name in ("held", "held_images"))
    urls = sa.table("urls", sa.column("id"), sa.column("held_canonical"), *parts_held)
    holding = sa.select(urls.c.id, urls.c.held).where(urls.c.held.is_not(None))
    for key, held in op.get_bind().execute(holding).all():
        if held and isinstance(held[0], list):
            parts = dict(zip(("held", "held_canonical", "held_images"), held, strict=True))
            op.execute(urls.update().where(urls.c.id == key).values(parts))
