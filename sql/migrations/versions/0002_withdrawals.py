"""Add what withdrawing a document needs, and give each column of `urls` one meaning.

Changes of data come after all changes of structure: see `repeatable.py`.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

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
_MOVES = (
    "UPDATE urls SET nesting = barren, barren = 0 WHERE role IN ('list', 'guess')",
    "UPDATE urls SET revisit_at = 0 WHERE revisit_at <= 1000001",  # It was a depth, not a time.
    "UPDATE sites SET file_system = (SELECT max(file_stamp) FROM urls"
    " WHERE site_id = sites.id AND depth = 0) WHERE kind = 'folder'",
    f"UPDATE urls SET file_stamp = NULL WHERE depth = 0 AND {_SITE_IS.format('folder')}",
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
    op.add_column("purged", sa.Column("pending", sa.JSON(none_as_null=True)))
    op.create_index("documents_withdrawn", "documents", ["withdrawn"])
    op.create_index("changes_by_url", "changes", ["url_hash"])
    _split_columns()
    for statement in _MOVES:
        op.execute(statement)
    _split_held()
    for reason, which in _WITHDRAWN.items():
        op.execute(f"UPDATE documents SET withdrawn = '{reason}' WHERE content IS NULL AND {which}")
    op.execute("UPDATE hosts SET robots_due_at = 0")  # Reading it withdraws what it forbids.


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
    json = (sa.column(name, sa.JSON) for name in ("held", "held_images"))
    urls = sa.table("urls", sa.column("id"), sa.column("held_canonical"), *json)
    holding = sa.select(urls.c.id, urls.c.held).where(urls.c.held.is_not(None))
    for key, held in op.get_bind().execute(holding).all():
        if held and isinstance(held[0], list):
            parts = dict(zip(("held", "held_canonical", "held_images"), held, strict=True))
            op.execute(urls.update().where(urls.c.id == key).values(parts))
