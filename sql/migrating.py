"""Runs the migrations. One that is cut short can be run again, on either database."""

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import Connection

from hushfind.errors import InputError

SCRIPTS = "hushfind.sql:migrations"


def migrate(connection: Connection, revision: str = "head") -> None:
    """Bring the tables up to a revision, by default the latest."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")  # The driver starts none for CREATE TABLE.
    try:
        command.upgrade(_config(connection), revision)
    except CommandError as error:
        raise InputError(
            f"The tables come from a newer release ({error}). Upgrade Hushfind."
        ) from error


def latest_revision() -> str:
    """Return the revision that `tables` describes."""
    return str(ScriptDirectory.from_config(_config()).get_current_head())


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS)
    return config
