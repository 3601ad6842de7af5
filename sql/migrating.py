"""Runs the migrations. One that is cut short can be run again, on either database."""

from importlib.resources import files

from sqlalchemy import Connection, inspect

from hushfind.errors import InputError

SCRIPTS = "hushfind.sql:migrations"


def migrate(connection: Connection, revision: str = "head") -> None:
    """Bring the tables up to a revision, by default the latest."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")  # The driver starts none for CREATE TABLE.
    if _revisions(connection) == [latest_revision()] and revision == "head":
        return
    # Alembic is slow to load, and most starts have no use for it.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS)
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise InputError(
            f"The tables come from a newer release ({error}). Upgrade Hushfind."
        ) from error


def latest_revision() -> str:
    """Return the revision that `tables` describes. Each script's name begins with its own."""
    names = (script.name for script in (files("hushfind.sql") / "migrations/versions").iterdir())
    return max(name.partition("_")[0] for name in names if name.endswith(".py"))


def _revisions(connection: Connection) -> list[str]:
    if not inspect(connection).has_table("alembic_version"):
        return []
    return list(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalars())
