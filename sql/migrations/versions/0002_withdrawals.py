"""Add what withdrawing a document needs, and withdraw those that format 1 only removed."""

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
    for reason, which in _WITHDRAWN.items():
        op.execute(f"UPDATE documents SET withdrawn = '{reason}' WHERE content IS NULL AND {which}")
    op.execute("UPDATE hosts SET robots_due_at = 0")  # Reading it withdraws what it forbids.
