"""Alembic's entry point. The hub hands it an open connection."""

from alembic import context

import hushfind.sql.repeatable  # noqa: F401

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
