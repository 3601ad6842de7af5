"""The language that a site's documents are taken to be in when they name none."""

from sqlalchemy import Connection, select

from hushfind.sql.tables import sites


def site_languages(connection: Connection) -> dict[int, str]:
    """Return the first language of each site that lists any, by its id."""
    named = connection.execute(select(sites.c.id, sites.c.languages))
    return {site.id: site.languages[0] for site in named if site.languages}
